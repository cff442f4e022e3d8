//! A capture file, set up as a scene that can be asked again.

use std::collections::BTreeMap;

use super::answers::RecordedFilter;
use super::error::{CaptureError, Result, at_most};
use super::instances::Instances;
use super::schema::{File, Topic};
use super::{Capture, camera, object};
use crate::bvh::Indexing;
use crate::camera::Camera;
use crate::detective::{Explanation, Question};
use crate::math::Matrix4;
use crate::query::{Faces, Hit, Options};
use crate::scene::{Handle, Scene};

pub(super) struct Stage {
    pub scene: Scene,
    pub camera: Camera,
    /// Of the file's objects, in their order.
    pub handles: Vec<Handle>,
    /// The inverse of `handles`.
    pub numbers: BTreeMap<Handle, usize>,
    /// Stands for any object that had been removed.
    removed: Handle,
}

impl Stage {
    /// Checks all of a file.
    pub fn new(file: &File) -> Result<Self> {
        at_most(file.objects.len().max(file.about.len()), Capture::MAX_OBJECTS, "objects")?;
        let (mut scene, mut instances) = (Scene::new(), Instances::new(&file.buffers));
        // One pick can cast a ray for each point near the pointer, and so earn an index. It needs no thread for that.
        scene.set_indexing(Indexing::Slices);
        scene.set_sections(file.sections.iter().map(object::read_plane).collect::<Result<Vec<_>>>()?);
        let removed = scene.insert(crate::Shape::sphere([0.0; 3], 1.0), Matrix4::IDENTITY)?;
        scene.remove(removed);

        let mut handles = Vec::new();
        for (number, saved) in file.objects.iter().enumerate() {
            let mut insert = || {
                let (object, world_from_local) = object::read(saved, &mut instances)?;
                at_most(
                    file.sections.len() + object.sections.len(),
                    Capture::MAX_SECTIONS,
                    "section planes for an object",
                )?;
                Ok(scene.insert(object, world_from_local)?)
            };
            handles.push(insert().map_err(|error: CaptureError| error.within(format_args!("objects[{number}]")))?);
        }
        let asked =
            file.about.iter().filter_map(|topic| if let Topic::Object(number) = topic { Some(number) } else { None });
        let filtered = file.options.filter.iter().flatten().map(|answer| &answer.object);
        let picked = file.answer.as_ref().map(|answer| &answer.object);
        let leaders = file.objects.iter().filter_map(|object| object.group.as_ref());
        let mut mentioned = asked.chain(&file.options.exclude).chain(filtered).chain(picked).chain(leaders);
        if let Some(number) = mentioned.find(|&&number| number >= handles.len()) {
            return Err(CaptureError::damaged(format!("it refers to objects[{number}], which it does not have")));
        }
        for (number, saved) in file.objects.iter().enumerate() {
            let Some(leader) = saved.group else { continue };
            // With no chains, a leader is found in one step, whatever the file holds.
            if file.objects[leader].group.is_some() {
                return Err(CaptureError::damaged(format!("objects[{number}]: its leader is in a group itself")));
            }
            scene.modify(handles[number], |object| object.group = Some(handles[leader]))?;
        }
        let camera = camera::read(&file.camera).map_err(|error| error.within("camera"))?;
        Ok(Self { scene, camera, numbers: handles.iter().copied().zip(0..).collect(), handles, removed })
    }

    pub fn replay(&self, file: &File) -> Explanation {
        let filter = file.options.filter.as_deref().map(RecordedFilter::new);
        self.ask(file, &|number, hit| filter.as_ref().is_none_or(|filter| filter.accepts(number, hit)))
    }

    /// Asks the file's question. If the file has a filter, `filter` stands for it, and is given each object's number.
    pub fn ask(&self, file: &File, filter: &(dyn Fn(usize, &Hit) -> bool + Sync)) -> Explanation {
        let (saved, numbers) = (&file.options, &self.numbers);
        let mut exclude: Vec<_> = saved.exclude.iter().map(|&number| self.handles[number]).collect();
        exclude.sort();
        exclude.dedup();
        let filter = |hit: &Hit| filter(numbers[&hit.object], hit);
        let options = Options {
            is_sorted: false,
            layers: saved.layers,
            exclude: &exclude,
            faces: if saved.both_faces { Faces::Both } else { Faces::Drawn },
            range: saved.range.map(|end| end.0),
            radius: saved.radius.0,
            surface_radius: saved.surface_radius.0,
            filter: saved.filter.is_some().then_some(&filter),
        };
        let names = |handle, _| file.objects[numbers[&handle]].name.as_deref().map(shortened);
        let mut question = Question::at(file.pointer.into()).with_names(&names);
        question.held_by = file.held_by.as_deref().map(shortened);
        let question = file.about.iter().fold(question, |question, topic| match *topic {
            Topic::Object(number) => question.about(self.handles[number]),
            Topic::Id(id) => question.about_id(id),
            Topic::Removed => question.about(self.removed),
        });
        self.scene.query(options).explain(&self.camera, question)
    }
}

/// A name as verdicts quote it. Each has a copy, so a small file with a long name could ask for any amount of memory.
fn shortened(name: &str) -> String {
    let end = name.floor_char_boundary(256);
    if end < name.len() { format!("{}...", &name[..end]) } else { name.to_owned() }
}
