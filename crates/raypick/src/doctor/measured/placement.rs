//! Where the user's picker has the objects, when its rays are right and its points are off their surfaces.

use std::collections::BTreeSet;

use super::misplacings::{MISPLACINGS, misplaced};
use super::picks::{Comparison, Sample};
use super::stray::{Stray, shared_motion};
use super::{Measured, MovedObject, list, numbers, range, spread, transform};
use crate::camera::Pixel;
use crate::doctor::fit::mean;
use crate::doctor::naive::rearranged;
use crate::doctor::{Cause, Mistake};
use crate::math::{Matrix4, Vec3};
use crate::scene::{Object, Scene};

/// How many objects are looked at closely.
const MOST_STUDIED: usize = 6;

/// Adds what is found, and returns the causes that fit if one motion accounts for all of it.
pub(super) fn describe(
    comparison: &Comparison,
    ask: &mut dyn FnMut([f64; 2]) -> Option<Sample>,
    measured: &mut Measured,
) -> Vec<Cause> {
    let mut samples: Vec<Sample> = comparison.rows.iter().map(|row| (row.pixel, row.theirs)).collect();
    let hits = samples.iter().filter_map(|sample| sample.1);
    let ids: BTreeSet<_> = hits.filter(|hit| !comparison.is_on_surface(hit)).map(|hit| hit.id).collect();
    let mut strays: Vec<_> = spread(Vec::from_iter(&ids), MOST_STUDIED)
        .into_iter()
        .filter_map(|&id| Stray::study(comparison, id, ask, &mut samples))
        .collect();
    strays.retain(|stray| stray.points.len() >= 6);
    if strays.is_empty() {
        return Vec::new();
    }
    if misplaced_alike(comparison, &mut strays, measured) {
        return Vec::new();
    }
    let ids = BTreeSet::from_iter(ids.into_iter().filter(|&id| measured.moved.iter().all(|it| it.id != id)));
    let (objects, is_partly_described) = (list("object", ids.iter().copied()), !measured.moved.is_empty());
    let fills = |stray: &Stray, motion| stray.fills_outline(comparison, &samples, motion);
    let resized = |stray: &Stray, count| stray.resized(count).filter(|(_, moved)| fills(stray, moved.transform));
    if let Some(resized) = strays.iter().map(|stray| resized(stray, 1)).collect::<Option<Vec<_>>>() {
        let factors = range(resized.iter().map(|(factors, _)| factors[0]));
        measured.findings.push(format!("It has {objects} at {factors} times the size."));
        measured.moved.extend(resized.into_iter().map(|(_, moved)| moved));
        return Vec::new();
    }
    let Some(motion) =
        shared_motion(&strays).filter(|&motion| !is_partly_described && strays.iter().any(|it| fills(it, motion)))
    else {
        let mut fitted = Vec::new();
        for stray in strays.iter().take(4) {
            let motion = shared_motion(std::slice::from_ref(stray));
            let moved = motion.map(|transform| MovedObject { id: stray.id, transform });
            fitted.extend(moved);
            if let Some(finding) = by_another_object(comparison, stray, measured) {
                measured.findings.push(finding);
            } else if let Some((factors, moved)) = motion.is_none().then(|| resized(stray, 3)).flatten() {
                let factors = numbers(factors);
                measured.findings.push(format!("It has object {} scaled by {factors} along its own axes.", stray.id));
                measured.moved.push(moved);
            } else if motion.is_some_and(|motion| !fills(stray, motion)) {
                measured.findings.push(format!(
                    "Its points on object {} cover only part of a moved copy, so its size may differ too, as when a scaled parent is forgotten.",
                    stray.id
                ));
            } else {
                measured.moved.extend(moved);
                measured.findings.push(stray.words(motion));
            }
        }
        measured.findings.extend(in_own_spaces(comparison, &fitted));
        return Vec::new();
    };
    measured.moved = ids.iter().map(|&id| MovedObject { id, transform: motion }).collect();
    measured.findings.push(format!("Its points on {objects} fit the scene's after {}.", transform::words(motion)));
    // An object that it never finds may have moved out of view with the others.
    let moved = &ids | &comparison.never_found();
    let is_all = replays(comparison, &samples, &comparison.scene.iter().map(|(_, object)| object.id).collect(), motion);
    if !is_all && !replays(comparison, &samples, &moved, motion) {
        return Vec::new();
    }
    let mistakes: &[_] = if is_all {
        &[
            Mistake::StaleScene,
            Mistake::StaleObjects,
            Mistake::ForgottenParent,
            Mistake::OtherWorldSpace,
            Mistake::DrawnElsewhere,
        ]
    } else {
        &[Mistake::StaleObjects, Mistake::ForgottenParent, Mistake::DrawnElsewhere]
    };
    mistakes.iter().map(|&mistake| Cause::new(vec![(mistake, objects.clone())], 0.0)).collect()
}

/// Adds the wrong way of making a model matrix that fits the most strays, takes those out, and returns whether it fits
/// them all.
fn misplaced_alike(comparison: &Comparison, strays: &mut Vec<Stray>, measured: &mut Measured) -> bool {
    let eye = comparison.camera.position();
    let fitting = |place| {
        let moved = strays.iter().map(|stray| (stray, stray.motion_to(|model| misplaced(model, eye, place))));
        let moved = moved.filter(|(stray, motion)| stray.is_at(*motion));
        Vec::from_iter(moved.map(|(stray, transform)| MovedObject { id: stray.id, transform }))
    };
    // Children have their parents' errors too, so a mistake may fit only the objects that have no parent.
    let best = MISPLACINGS.iter().rev().map(|&(words, place)| (words, fitting(place))).max_by_key(|it| it.1.len());
    // One stray of several can fit by luck, as when it has moved by its own position.
    let Some((words, moved)) = best.filter(|(_, moved)| moved.len() >= strays.len().min(2)) else { return false };
    measured.findings.push(format!("It has {} placed {words}.", list("object", moved.iter().map(|it| it.id))));
    strays.retain(|stray| moved.iter().all(|it| it.id != stray.id));
    measured.moved = moved;
    strays.is_empty()
}

/// How a stray's place or shape follows from another object's. The scene is flat, so any of them may be its parent.
fn by_another_object(comparison: &Comparison, stray: &Stray, measured: &mut Measured) -> Option<String> {
    let model = comparison.objects.get(&stray.id)?.model;
    let others = Vec::from_iter(comparison.scene.instances().filter(|other| other.object.id != stray.id).take(64));
    let by_transform = others.iter().find_map(|other| {
        let parent = other.placement.world_from_local.to_matrix();
        let (local, [shift, turn, scale]) = (parent.inverse()? * model, transform::parts(parent));
        let ways = [
            ("with the transform of", "", parent),
            ("without the transform of", ", as when a parent is forgotten", local),
            ("with its own transform multiplied on the wrong side of that of its parent,", "", local * parent),
            ("with the transform applied twice of its parent,", "", parent * model),
            ("with only the translation of its parent,", "", shift * local),
            ("without the scale of its parent,", "", shift * turn * local),
            ("without the rotation of its parent,", "", shift * scale * local),
        ];
        let (words, example, placed) = ways.into_iter().find(|way| stray.is_at(stray.motion_to(|_| way.2)))?;
        measured.moved.push(MovedObject { id: stray.id, transform: stray.motion_to(|_| placed) });
        Some(format!("It has object {} placed {words} object {}{example}.", stray.id, other.object.id))
    });
    by_transform.or_else(|| {
        others.iter().find_map(|other| {
            let mut scene = Scene::new();
            scene.insert(Object::new(other.object.geometry.clone()), model).ok()?;
            let is_on_it =
                |&point: &Vec3| scene.closest_point_within(point, 3.0 * comparison.tolerance(point)).is_some();
            let words = format!("It has object {} with the geometry of object {}.", stray.id, other.object.id);
            stray.points.iter().all(is_on_it).then_some(words)
        })
    })
}

/// What motions that differ in the world have in common in the objects' own spaces.
fn in_own_spaces(comparison: &Comparison, moved: &[MovedObject]) -> Option<String> {
    let local = |it: &MovedObject| {
        let alone = comparison.objects.get(&it.id)?;
        let (inverse, origin) = (alone.model.inverse()?, alone.model.translation());
        let shift = it.transform.transform_point(origin) - origin;
        Some((inverse.transform_vector(shift), shift.length() < 0.05 * alone.bounds.size().length()))
    };
    let shifts: Vec<_> = moved.iter().filter_map(local).collect();
    let like = |shift: Vec3| {
        Vec::from_iter(shifts.iter().map(|it| it.0).filter(|it| it.distance(shift) < 0.4 * shift.length()))
    };
    let alike = shifts.iter().map(|shift| like(shift.0)).max_by_key(Vec::len)?;
    let usual = mean(alike.iter().copied());
    let is_most = |count: usize| count >= 2 && 2 * count > shifts.len();
    if is_most(shifts.iter().filter(|shift| shift.1).count()) {
        return Some("Their origins stay in place, so it is their rotation that differs.".into());
    }
    is_most(alike.len())
        .then(|| format!("In each object's own space that is a move by about {usual:.2}, as with another pivot."))
}

/// Whether the scene, with these objects moved, gives the user's answers. The motion is only as good as the outlines
/// that it was fitted to, so a few pixels at those may differ.
fn replays(comparison: &Comparison, samples: &[Sample], moved: &BTreeSet<u64>, motion: Matrix4) -> bool {
    let scene = rearranged(comparison.scene, |id, model| if moved.contains(&id) { motion * model } else { model });
    let ours = |pixel| Some(scene.cast(&comparison.camera.ray(Pixel::Physical(pixel)).ok()?)?.id);
    let answers = samples.iter().map(|&(pixel, theirs)| [ours(pixel), theirs.map(|hit| hit.id)]);
    let on_moved: Vec<_> =
        answers.filter(|ids| ids[0] != ids[1] || ids[0].is_some_and(|id| moved.contains(&id))).collect();
    on_moved.iter().filter(|ids| ids[0] != ids[1]).count() * 12 <= on_moved.len()
}
