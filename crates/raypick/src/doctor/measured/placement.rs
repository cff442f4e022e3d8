//! Where the user's picker has the objects, when its rays are right and its points are off their surfaces.

use std::collections::BTreeSet;

use super::picks::{Comparison, Sample};
use super::stray::{MISPLACINGS, Stray, shared_motion};
use super::{Measured, MovedObject, list, range, spread, transform};
use crate::camera::Pixel;
use crate::doctor::fit::mean;
use crate::doctor::naive::rearranged;
use crate::doctor::{Cause, Mistake};
use crate::math::Matrix4;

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
    let objects = list("object", ids.iter().copied());
    if let Some((words, place)) =
        MISPLACINGS.iter().find(|(_, place)| strays.iter().all(|it| it.is_at(it.motion_to(*place))))
    {
        measured.moved = strays.iter().map(|it| MovedObject { id: it.id, transform: it.motion_to(*place) }).collect();
        measured.findings.push(format!("It has {objects} placed {words}."));
        return Vec::new();
    }
    let resized: Option<Vec<_>> = strays.iter().map(Stray::resized).collect();
    if let Some(resized) = resized {
        let factors = range(resized.iter().filter_map(|it| transform::uniform_scale(it.transform)));
        measured.findings.push(format!("It has {objects} at {factors} times the size."));
        measured.moved = resized;
        return Vec::new();
    }
    let fills = |stray: &Stray, motion| stray.fills_outline(comparison, &samples, motion);
    let Some(motion) = shared_motion(&strays).filter(|&motion| strays.iter().any(|it| fills(it, motion))) else {
        let mut fitted = Vec::new();
        for stray in strays.iter().take(4) {
            let motion = shared_motion(std::slice::from_ref(stray));
            let moved = motion.map(|transform| MovedObject { id: stray.id, transform });
            fitted.extend(moved);
            if motion.is_some_and(|motion| !fills(stray, motion)) {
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

/// What motions that differ in the world have in common in the objects' own spaces.
fn in_own_spaces(comparison: &Comparison, moved: &[MovedObject]) -> Option<String> {
    let local = |it: &MovedObject| {
        let alone = comparison.objects.get(&it.id)?;
        let (inverse, origin) = (alone.model.inverse()?, alone.model.translation());
        let shift = it.transform.transform_point(origin) - origin;
        Some((inverse.transform_vector(shift), shift.length() < 0.05 * alone.bounds.size().length()))
    };
    let shifts: Vec<_> = moved.iter().filter_map(local).collect();
    let usual = mean(shifts.iter().map(|shift| shift.0));
    let is_most = |count: usize| count >= 2 && 2 * count > shifts.len();
    if is_most(shifts.iter().filter(|shift| shift.1).count()) {
        return Some("Their origins stay in place, so it is their rotation that differs.".into());
    }
    is_most(shifts.iter().filter(|shift| shift.0.distance(usual) < 0.3 * usual.length()).count())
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
