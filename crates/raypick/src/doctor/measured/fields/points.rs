//! How the user's points are related to raypick's, on the same object.

use std::collections::BTreeSet;

use super::{Both, distances};
use crate::doctor::fit::{mean, rms};
use crate::doctor::measured::misplacings::{MISPLACINGS, misplaced};
use crate::doctor::measured::pattern::{first_true, mostly};
use crate::doctor::measured::picks::Comparison;
use crate::doctor::measured::{Measured, extent, number, range, transform};
use crate::math::{Matrix4, Vec3};

fn is(both: &Both, point: Vec3) -> bool {
    both.theirs.point.distance(point) <= 4.0 * both.tolerance
}

pub(super) fn describe(comparison: &Comparison, all: &[Both], measured: &mut Measured) -> Option<String> {
    measured.transform = transform_of(all.iter());
    if let Some(relation) = known_relation(comparison, all) {
        return Some(format!("Those points are {relation}."));
    }
    let is_along =
        |both: &Both, axis: Vec3| (both.theirs.point - both.ours.point).cross(axis).length() <= both.tolerance;
    if all.len() >= 3 && mostly(all, |both| is_along(both, both.ray.direction)) {
        let along = |both: &Both| (both.theirs.point - both.ray.origin).dot(both.ray.direction);
        let rule = distances::rule(comparison, all, &along);
        return rule
            .map(|rule| format!("Along the ray, the distance of those points is {rule}."))
            .or_else(|| level(all));
    }
    let lift = |both: &Both| (both.theirs.point - both.ours.point).dot(both.ours.normal);
    if mostly(all, |both| is_along(both, both.ours.normal)) {
        return Some(format!(
            "Those points are lifted off the surface, by {} along the normal.",
            range(all.iter().map(lift))
        ));
    }
    if let Some(matrix) = measured.transform {
        let words = format!("In the world, {} takes raypick's points to yours.", transform::words(matrix));
        return Some(level(all).map_or(words.clone(), |level| format!("{level} {words}")));
    }
    let eye = comparison.camera.position();
    let put_back = MISPLACINGS.iter().find(|(_, place)| {
        mostly(all, |it| {
            is(it, misplaced(it.model, eye, *place).transform_point(it.inverse.transform_point(it.ours.point)))
        })
    });
    if let Some((words, _)) = put_back {
        return Some(format!("Those points are right in the object's own space, and are put into the world {words}."));
    }
    if let Some(step) = grid_step(all) {
        return Some(format!("Those points are raypick's, rounded to multiples of {step}."));
    }
    if mostly(all, |both| lift(both).abs() <= both.tolerance) {
        return Some("Those points are in the plane of the right triangle, but elsewhere in it, as with weights in the wrong order.".into());
    }
    by_object(all)
}

fn known_relation(comparison: &Comparison, all: &[Both]) -> Option<&'static str> {
    let (camera, rig) = (comparison.camera, &comparison.rig);
    let corners = |both: &Both| comparison.corners(&both.ours).into_iter().flatten();
    let clip = |both: &Both| rig.projection * rig.view * both.ours.point.to::<glam::DVec3, _>().extend(1.0);
    let starts_with = |both: &Both, [x, y]: [f64; 2], tolerance: f64| {
        libm::hypot(both.theirs.point.x - x, both.theirs.point.y - y) < tolerance
    };
    first_true(
        all,
        &[
            ("not finite", &|it| !it.theirs.point.is_finite()),
            ("in the object's own space", &|it| is(it, it.inverse.transform_point(it.ours.point))),
            ("raypick's put through the model matrix again", &|it| is(it, it.model.transform_point(it.ours.point))),
            ("in view space", &|it| is(it, rig.view_from_world().transform_point(it.ours.point))),
            ("in clip space", &|it| is(it, Vec3::of(clip(it).truncate()))),
            ("in device coordinates", &|it| starts_with(it, [clip(it).x, clip(it).y].map(|at| at / clip(it).w), 2e-3)),
            ("relative to the camera's position", &|it| is(it, it.ours.point - camera.position())),
            ("relative to the ray's origin", &|it| is(it, it.ours.point - it.ray.at(it.ray.start))),
            ("without the object's translation", &|it| is(it, it.ours.point - it.model.translation())),
            ("the object's own origin", &|it| is(it, it.model.translation())),
            ("the middle of the object's box", &|it| {
                comparison.scene.bounds(it.ours.object).is_some_and(|bounds| is(it, bounds.center()))
            }),
            ("corners of the triangle that is hit", &|it| corners(it).any(|corner| is(it, corner))),
            ("the middle of the triangle that is hit", &|it| is(it, mean(corners(it)))),
            ("the triangle's weights, and not a position", &|it| {
                let weights = it.ours.triangle().map(|triangle| triangle.barycentric);
                weights.is_some_and(|[w, u, v]| starts_with(it, [u, v], 2e-3) || starts_with(it, [w, u], 2e-3))
            }),
            ("on another object on the same ray: the id and the point come from different hits", &|it| {
                it.other_objects().any(|hit| is(it, hit.point))
            }),
        ],
    )
}

fn transform_of<'a>(all: impl Iterator<Item = &'a Both> + Clone) -> Option<Matrix4> {
    let pairs = Vec::from_iter(all.clone().map(|both| [both.ours.point, both.theirs.point]));
    transform::between(&pairs, rms(all.map(|both| both.tolerance)))
}

/// The coordinate that all the points share, though raypick's do not.
fn level(all: &[Both]) -> Option<String> {
    let tolerance = rms(all.iter().map(|both| both.tolerance));
    (0..3).find_map(|axis| {
        let [low, high] = extent(all.iter().map(|both| both.theirs.point[axis]));
        let [our_low, our_high] = extent(all.iter().map(|both| both.ours.point[axis]));
        (high - low <= tolerance && our_high - our_low > 20.0 * tolerance)
            .then(|| format!("Those points all lie in the plane {} = {}.", ["x", "y", "z"][axis], number(low)))
    })
}

/// The largest step of a grid that the points are rounded to.
fn grid_step(all: &[Both]) -> Option<f64> {
    [10.0, 5.0, 2.0, 1.0, 0.5, 0.25, 0.2, 0.125, 0.1, 0.0625, 0.05, 0.01].into_iter().find(|step| {
        mostly(all, |Both { ours, theirs, .. }| {
            let off_grid = (theirs.point / *step).map(|steps| (steps - steps.round()).abs());
            off_grid.max_element() < 1e-3 && (theirs.point - ours.point).abs().max_element() <= *step
        })
    })
}

/// A transform for each of the first few objects.
fn by_object(all: &[Both]) -> Option<String> {
    let ids = BTreeSet::from_iter(all.iter().map(|both| both.ours.id));
    let words = ids.iter().filter_map(|&id| {
        let matrix = transform_of(all.iter().filter(|both| both.ours.id == id))?;
        Some(format!("on object {id}, {}", transform::words(matrix)))
    });
    let words = Vec::from_iter(words);
    (2 * words.len() > ids.len()).then(|| {
        let shown = words[..words.len().min(3)].join("; ");
        format!("Those points are raypick's after a transform for each object, so look at how they are put into the world: {shown}.")
    })
}
