//! The objects, faces, distances and pixels at which the user's picker is wrong.

use super::list;
use super::pattern::{Claim, mostly, region, threshold};
use super::picks::{Comparison, Row};
use super::transform::{self, degrees_between};
use crate::math::Vec3;
use crate::query::Hit;

/// What raypick's hits have in common where the two differ, and lack where they agree.
pub(super) fn describe(comparison: &Comparison) -> Vec<String> {
    // At an outline the two may name different objects and both be right, which says nothing.
    let says_something = |row: &&Row| {
        row.ours.is_some_and(|ours| !row.fields.is_empty() || row.theirs.is_some_and(|theirs| theirs.id == ours.id))
    };
    let (wrong, right): (Vec<_>, Vec<_>) =
        comparison.rows.iter().filter(says_something).partition(|row| !row.fields.is_empty());
    let [wrong_hits, right_hits] = [&wrong, &right].map(|rows| Vec::from_iter(rows.iter().filter_map(|row| row.ours)));
    let scale = |hit: &Hit| transform::uniform_scale(comparison.model(hit));
    let traits: [Claim<Hit>; 8] = [
        ("on back faces", &|hit| !hit.front_face),
        ("on mirrored objects", &|hit| comparison.model(hit).is_mirrored()),
        ("on objects that are scaled unevenly", &|hit| scale(hit).is_none()),
        ("on objects that are scaled", &|hit| scale(hit).is_none_or(|scale| (scale - 1.0).abs() > 1e-3)),
        ("on objects that are turned", &|hit| {
            transform::axes(comparison.model(hit))
                .iter()
                .zip(0..)
                .any(|(axis, place)| axis[place] < 0.9999 * axis.length())
        }),
        ("on objects away from the origin", &|hit| comparison.model(hit).translation() != Vec3::ZERO),
        ("on triangles of odd number", &|hit| hit.primitive().is_some_and(|number| number % 2 == 1)),
        ("on triangles of even number", &|hit| hit.primitive().is_some_and(|number| number % 2 == 0)),
    ];
    let is_telling = |(_, has): &&Claim<Hit>| {
        right_hits.len() >= 3 && mostly(&wrong_hits, has) && mostly(&right_hits, |hit| !has(hit))
    };
    let mut findings = Vec::from_iter(
        traits.iter().find(is_telling).map(|(words, _)| format!("It is wrong {words}, and right on the others.")),
    );
    let sound = right_hits.iter().map(|hit| hit.id).filter(|id| !comparison.objects.contains_key(id));
    findings.extend(sound.clone().next().map(|_| format!("It is right on {}.", list("object", sound))));
    findings.extend(threshold(
        &wrong,
        &right,
        &[
            ("the distance", &|row| Some(row.ours?.distance)),
            ("the depth", &|row| {
                Some((row.ours?.point - comparison.camera.position()).dot(comparison.camera.forward()))
            }),
            ("the triangle's number", &|row| row.ours?.primitive().map(f64::from)),
            ("the angle in degrees between the ray and the normal", &|row| {
                Some(degrees_between(row.ours?.facing_normal(), -row.ray.direction))
            }),
            ("the id", &|row| Some(row.ours?.id as f64)),
        ],
    ));
    let [wrong_pixels, right_pixels] = [&wrong, &right].map(|rows| Vec::from_iter(rows.iter().map(|row| row.pixel)));
    // One object keeps to a part of the picture by itself.
    let is_one_object =
        wrong_hits.iter().all(|hit| hit.id == wrong_hits[0].id && right_hits.iter().all(|other| other.id != hit.id));
    findings.extend(region(&comparison.rig, &wrong_pixels, &right_pixels).filter(|_| !is_one_object));
    findings
}
