//! From a live pick to a capture file.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::buffers::Packer;
use super::custom::ShapeRecorder;
use super::error::{Result, at_most};
use super::schema::{self, Answer, File, FilterAnswer, Real};
use super::stage::Stage;
use super::{Capture, camera, object};
use crate::camera::Camera;
use crate::detective::question::Topic;
use crate::detective::{Parts, Question};
use crate::geometry::{Geometry, Shape};
use crate::query::{Faces, Hit, Options, Query};
use crate::scene::InstanceRef;

pub(super) fn record(query: &Query, camera: &Camera, question: &Question) -> Result<File> {
    let (explanation, involved) = query.inquire(camera, question);
    at_most(involved.len().max(question.topics.len()), Capture::MAX_OBJECTS, "objects")?;
    let mut objects: Vec<_> = involved.into_iter().filter_map(|handle| query.scene.instance(handle)).collect();
    // Ties go to the object that was inserted first.
    objects.sort_by_key(|instance| instance.order);
    let numbers: BTreeMap<_, _> = objects.iter().map(|instance| instance.handle).zip(0..).collect();

    // A leader that had no bearing on the pick stays out of the file, and the first of its members stands in.
    let (mut packer, mut leaders) = (Packer::default(), numbers.clone());
    let saved = objects.iter().zip(0..).map(|(&instance, number)| {
        let group =
            Some(*leaders.entry(query.scene.leader(instance.handle)).or_insert(number)).filter(|&it| it != number);
        let world_from_local = instance.world_from_local().to_matrix();
        object::write(instance.object, world_from_local, question.subject(instance).name, group, &mut packer)
    });
    let Options { layers, faces, range, radius, surface_radius, filter, .. } = query.options;
    let mut file = File {
        format: schema::FORMAT.to_owned(),
        version: schema::VERSION,
        notes: BTreeMap::new(),
        answer: explanation.hit.map(|hit| Answer {
            object: numbers[&hit.object],
            primitive: hit.primitive(),
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance,
            front_face: hit.front_face,
        }),
        pointer: question.pointer.into(),
        held_by: question.held_by.clone(),
        about: Vec::from_iter(question.topics.iter().map(|topic| match topic {
            Topic::Object(handle) => {
                numbers.get(handle).map_or(schema::Topic::Removed, |&at| schema::Topic::Object(at))
            }
            &Topic::Id(id) => schema::Topic::Id(id),
        })),
        camera: camera::write(camera),
        options: schema::Options {
            layers,
            exclude: (0..objects.len()).filter(|&number| query.excludes(objects[number].handle)).collect(),
            both_faces: faces == Faces::Both,
            range: range.map(Real),
            radius: Real(radius),
            surface_radius: Real(surface_radius),
            filter: filter.map(|_| Vec::new()),
        },
        sections: query.scene.sections().iter().map(object::write_plane).collect(),
        objects: saved.collect::<Result<_>>()?,
        buffers: Vec::new(),
    };
    file.buffers = packer.buffers;
    let is_custom = |instance: &InstanceRef| matches!(instance.object.geometry, Geometry::Shape(Shape::Custom(_)));
    if filter.is_some() || objects.iter().any(is_custom) {
        record_answers(&mut file, query, &objects)?;
    }
    Ok(file)
}

/// Rehearses the replay with the caller's own filter and shapes, and writes down what they say.
fn record_answers(file: &mut File, query: &Query, objects: &[InstanceRef]) -> Result<()> {
    let (mut stage, mut recorders) = (Stage::new(file)?, Vec::new());
    // The caller's own geometry goes onto the stage, and it is the caller who says whether that gets an index.
    stage.scene.set_indexing(query.scene.indexing());
    for (number, instance) in objects.iter().enumerate() {
        // The filter must see the hits that it saw before, posed normals included.
        let mut geometry = instance.object.geometry.clone();
        if let Geometry::Shape(Shape::Custom(shape)) = &mut geometry {
            let recorder = Arc::new(ShapeRecorder::new(shape.clone()));
            *shape = recorder.clone();
            recorders.push((number, recorder));
        }
        stage.scene.modify(stage.handles[number], |object| object.geometry = geometry)?;
    }
    let (handles, filter) = (Vec::from_iter(objects.iter().map(|instance| instance.handle)), query.options.filter);
    let heard = Mutex::new(Vec::new());
    let explanation = stage.ask(file, &|object, hit| {
        let accepted = filter.is_none_or(|filter| filter(&Hit { object: handles[object], ..*hit }));
        let (primitive, front_face, point) = (hit.primitive(), hit.front_face, hit.point.into());
        let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
        heard.extend(hit.point.is_finite().then_some(FilterAnswer { object, primitive, front_face, point, accepted }));
        accepted
    });
    if let Some(answers) = &mut file.options.filter {
        *answers = heard.into_inner().unwrap_or_else(PoisonError::into_inner);
        answers.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        answers.dedup();
    }
    if !recorders.is_empty() {
        // The drawing asks the shapes for their triangles.
        explanation.draw(Parts::ALL);
    }
    let mut packer = Packer::default();
    packer.buffers = std::mem::take(&mut file.buffers);
    for (number, recorder) in recorders {
        if let schema::Geometry::Custom(custom) = &mut file.objects[number].geometry {
            recorder.write(custom, &mut packer)?;
        }
    }
    file.buffers = packer.buffers;
    Ok(())
}
