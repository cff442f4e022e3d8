//! How the user's distances are related to raypick's.

use std::collections::BTreeMap;

use super::Both;
use crate::doctor::fit::{linear, mean};
use crate::doctor::measured::choice::entry;
use crate::doctor::measured::pattern::{first_true, mostly};
use crate::doctor::measured::picks::Comparison;
use crate::doctor::measured::{extent, number, range};
use crate::math::Vec3;

/// The distance that is in question, of a pair of hits.
type Distance<'a> = &'a dyn Fn(&Both) -> f64;

pub(super) fn describe(comparison: &Comparison, all: &[Both]) -> Option<String> {
    let theirs = |both: &Both| both.theirs.distance.unwrap_or(f64::NAN);
    let ratios = || format!("{} times raypick's", range(all.iter().map(|both| theirs(both) / both.ours.distance)));
    (!all.is_empty()).then(|| format!("Those distances are {}.", rule(comparison, all, &theirs).unwrap_or_else(ratios)))
}

/// How a distance follows from raypick's, measured from the eye or from the near plane.
pub(super) fn rule(comparison: &Comparison, all: &[Both], theirs: Distance) -> Option<String> {
    known_relation(comparison, all, theirs).map(str::to_owned).or_else(|| fitted(all, theirs))
}

fn known_relation(comparison: &Comparison, all: &[Both], theirs: Distance) -> Option<&'static str> {
    let camera = comparison.camera;
    let slope = |both: &Both| both.ray.direction.dot(camera.forward());
    // A point is placed from the near plane, so its distance from the eye has that added again.
    let is = |both: &Both, rule: &dyn Fn(f64) -> f64| {
        let (whole, near) = (both.ours.distance, both.ray.start);
        [rule(whole), rule(whole - near), near + rule(whole - near)]
            .iter()
            .any(|ours| (theirs(both) - ours).abs() <= 1e-3 * ours.abs())
    };
    let is_to = |both: &Both, point: Vec3| {
        [0.0, both.ray.start].iter().any(|&from| is(both, &|_| point.distance(both.ray.at(from))))
    };
    let is_of = |both: &Both, distance: f64| is(both, &|t| t + distance - both.ours.distance);
    let local = |both: &Both| both.inverse.transform_vector(both.ray.direction).length();
    let bounds = |both: &Both| comparison.scene.bounds(both.ours.object);
    let corners = |both: &Both| comparison.corners(&both.ours).into_iter().flatten();
    let along = |both: &Both| both.ray.direction.abs().to_array();
    first_true(
        all,
        &[
            ("not finite", &|it| !theirs(it).is_finite()),
            ("the depth along the view direction, and not the length along the ray", &|it| is(it, &|t| t * slope(it))),
            ("the z in view space", &|it| is(it, &|t| -t * slope(it))),
            ("raypick's times the length of a direction that is not normalised", &|it| is(it, &|t| t / slope(it))),
            ("in the object's own units", &|it| is(it, &|t| t * local(it))),
            ("multiplied by the object's scale", &|it| is(it, &|t| t / local(it))),
            ("raypick's squared", &|it| is(it, &|t| t * t)),
            ("the square root of raypick's", &|it| is(it, &f64::sqrt)),
            ("one over raypick's", &|it| is(it, &f64::recip)),
            ("raypick's negated", &|it| is(it, &|t| -t)),
            ("a share of the way from the near plane to the far plane", &|it| {
                is(it, &|t| t / (it.ray.end - it.ray.start))
            }),
            ("measured from the far plane", &|it| is(it, &|_| it.ray.end - it.ours.distance)),
            ("the value in the depth buffer", &|it| {
                camera.project(it.ours.point).and_then(|at| at.stored_depth).is_some_and(|depth| is(it, &|_| depth))
            }),
            ("measured from the world's origin", &|it| is(it, &|_| it.ours.point.length())),
            ("measured to the point in the object's own space", &|it| {
                is_to(it, it.inverse.transform_point(it.ours.point))
            }),
            ("that of the object's origin", &|it| is_to(it, it.model.translation())),
            ("that of the middle of the object", &|it| bounds(it).is_some_and(|bounds| is_to(it, bounds.center()))),
            ("that of the middle of the triangle", &|it| is_to(it, mean(corners(it)))),
            ("that of a corner of the triangle", &|it| corners(it).any(|corner| is_to(it, corner))),
            ("measured square to the triangle's plane, and not along the ray", &|it| {
                is(it, &|t| t * it.ours.normal.dot(it.ray.direction).abs())
            }),
            // If the point is on the box too, the box is what is hit, and is described as such.
            ("that at which the ray enters the object's box", &|it| {
                it.is_in_place() && bounds(it).is_some_and(|bounds| is_of(it, entry(&it.ray, bounds)))
            }),
            ("that of another object on the same ray", &|it| it.other_objects().any(|hit| is_of(it, hit.distance))),
            ("that at which the ray meets the object again", &|it| {
                it.is_in_place() && it.behind.iter().any(|hit| is_of(it, hit.distance))
            }),
            ("the sum of the differences in x, y and z", &|it| is(it, &|t| t * along(it).iter().sum::<f64>())),
            ("the difference in one coordinate", &|it| along(it).iter().any(|part| is(it, &|t| t * part))),
            ("measured in two coordinates, with the third left out", &|it| {
                along(it).iter().any(|part| is(it, &|t| t * (1.0 - part * part).sqrt()))
            }),
            ("raypick's, rounded to a whole number", &|it| is(it, &f64::floor) || is(it, &f64::ceil)),
            ("off by the distance to the near plane", &|it| {
                [1.0, -1.0].iter().any(|sign| is(it, &|_| it.ours.distance + sign * it.ray.start))
            }),
        ],
    )
}

/// The simplest formula with fitted numbers.
fn fitted(all: &[Both], theirs: Distance) -> Option<String> {
    let constant = |all: &[&Both], value: Distance| {
        let [low, high] = extent(all.iter().map(|both| value(both)));
        (all.len() >= 3 && high - low <= 0.01 * high.abs()).then(|| number(0.5 * (low + high)))
    };
    let ratio = |it: &Both, from: f64| (theirs(it) - from) / (it.ours.distance - from);
    let factor = |all: &[&Both]| {
        let from_near = || constant(all, &|it| theirs(it) / (it.ours.distance - it.ray.start));
        constant(all, &|it| ratio(it, 0.0)).or_else(|| constant(all, &|it| ratio(it, it.ray.start))).or_else(from_near)
    };
    let every = Vec::from_iter(all);
    let line = || {
        let ours = Vec::from_iter(all.iter().map(|both| both.ours.distance));
        let found = linear(&[ours, vec![1.0; all.len()]], &Vec::from_iter(all.iter().map(theirs)));
        let fits = |it: &Both| (found[0] * it.ours.distance + found[1] - theirs(it)).abs() <= it.tolerance;
        (all.len() >= 6 && mostly(all, fits))
            .then(|| format!("raypick's times {}, plus {}", number(found[0]), number(found[1])))
    };
    let mut by_object = BTreeMap::<u64, Vec<&Both>>::new();
    all.iter().for_each(|both| by_object.entry(both.ours.id).or_default().push(both));
    let for_each_object = || {
        let factors = by_object.iter().filter_map(|(id, all)| Some(format!("{} on object {id}", factor(all)?)));
        let factors = Vec::from_iter(factors);
        (factors.len() > 1 && 4 * factors.len() > 3 * by_object.len()).then(|| {
            format!(
                "raypick's times a factor for each object, such as its scale: {}",
                factors[..factors.len().min(4)].join(", ")
            )
        })
    };
    let plus = || Some(format!("raypick's plus {}", constant(&every, &|it| theirs(it) - it.ours.distance)?));
    let always = constant(&every, theirs).map(|value| format!("always {value}"));
    always
        .or_else(plus)
        .or_else(|| Some(format!("raypick's times {}", factor(&every)?)))
        .or_else(line)
        .or_else(for_each_object)
}
