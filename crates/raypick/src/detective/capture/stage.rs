//! A capture file, set up as a scene that can be asked again.

use std::collections::BTreeMap;

use super::answers::RecordedFilter;
use super::buffers::Unpacker;
use super::error::{CaptureError, Result, at_most};
use super::schema::{File, Topic};
use super::{Capture, camera, object};
use crate::bvh::Indexing;
use crate::camera::Camera;
use crate::detective::{Explanation, Question};
use crate::geometry::Geometry;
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
        at_most(file.objects.len(), Capture::MAX_OBJECTS, "objects")?;
        let (mut scene, mut unpacker) = (Scene::new(), Unpacker::new(&file.buffers));
        // One pick never earns an index.
        scene.set_indexing(Indexing::Manual);
        scene.set_sections(file.sections.iter().map(object::read_plane).collect::<Result<Vec<_>>>()?);
        let removed = scene.insert(crate::Shape::sphere([0.0; 3], 1.0), Matrix4::IDENTITY)?;
        scene.remove(removed);

        let (mut handles, mut primitives) = (Vec::new(), 0usize);
        for (number, saved) in file.objects.iter().enumerate() {
            let mut insert = || {
                let (object, world_from_local) = object::read(saved, &mut unpacker)?;
                at_most(
                    file.sections.len() + object.sections.len(),
                    Capture::MAX_SECTIONS,
                    "section planes for an object",
                )?;
                primitives = primitives.saturating_add(primitive_count(&object.geometry));
                at_most(primitives, Capture::MAX_PRIMITIVES, "triangles, segments and points")?;
                Ok(scene.insert(object, world_from_local)?)
            };
            handles.push(insert().map_err(|error: CaptureError| error.within(format_args!("objects[{number}]")))?);
        }
        let asked =
            file.about.iter().filter_map(|topic| if let Topic::Object(number) = topic { Some(number) } else { None });
        let mut mentioned = asked.chain(&file.options.exclude).chain(file.answer.as_ref().map(|answer| &answer.object));
        if let Some(number) = mentioned.find(|&&number| number >= handles.len()) {
            return Err(CaptureError::damaged(format!("it refers to objects[{number}], which it does not have")));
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
            layers: saved.layers,
            exclude: &exclude,
            faces: if saved.both_faces { Faces::Both } else { Faces::Drawn },
            range: saved.range.map(|end| end.0),
            radius: saved.radius.0,
            surface_radius: saved.surface_radius.0,
            filter: saved.filter.is_some().then_some(&filter),
        };
        let names = |handle, _| file.objects[numbers[&handle]].name.clone();
        let mut question = Question::at(file.pointer.into()).with_names(&names);
        question.held_by = file.held_by.clone();
        let question = file.about.iter().fold(question, |question, topic| match *topic {
            Topic::Object(number) => question.about(self.handles[number]),
            Topic::Id(id) => question.about_id(id),
            Topic::Removed => question.about(self.removed),
        });
        self.scene.query(options).explain(&self.camera, question)
    }
}

fn primitive_count(geometry: &Geometry) -> usize {
    match geometry {
        Geometry::Mesh(mesh) => mesh.triangle_count(),
        Geometry::Posed(posed) => posed.rig().mesh().triangle_count(),
        Geometry::Lines(lines) => lines.segment_count(),
        Geometry::Points(points) => points.point_count(),
        Geometry::Sprites(sprites) => sprites.points.point_count(),
        Geometry::Shape(crate::Shape::Custom(shape)) => shape.triangles(usize::MAX).len(),
        Geometry::Shape(_) => 1,
    }
}
