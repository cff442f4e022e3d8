//! How a hit's id, point, normal and distance are related to raypick's.

use std::collections::BTreeSet;

use super::pattern::{first_true, mostly};
use super::picks::Comparison;
use super::transform::{self, degrees_between};
use super::{Field, Measured, extent, number, range};
use crate::doctor::TheirHit;
use crate::doctor::fit::rms;
use crate::math::{Matrix4, Ray, Vec3};
use crate::query::Hit;

/// Both hits at a pixel.
struct Both {
    ray: Ray,
    ours: Hit,
    theirs: TheirHit,
    model: Matrix4,
    inverse: Matrix4,
    tolerance: f64,
}

/// Adds a finding for each field that differs, and returns whether the points follow a rule.
pub(super) fn describe(comparison: &Comparison, measured: &mut Measured) -> bool {
    let having = |field| -> Vec<Both> {
        let both = comparison.rows_with(&[field]).into_iter().filter_map(|row| {
            let (ours, theirs) = (row.ours?, row.theirs?);
            let (model, tolerance) = (comparison.model(&ours), comparison.tolerance(ours.point));
            Some(Both { ray: row.ray, ours, theirs, model, inverse: model.inverse().unwrap_or_default(), tolerance })
        });
        both.collect()
    };
    let is_in_place = |both: &Both| both.theirs.point.distance(both.ours.point) <= 20.0 * both.tolerance;
    let moved = having(Field::Point);
    let rule = points(comparison, &moved, measured);
    // At another point, another normal and distance are to be expected.
    let [ids_alone, normals_alone, distances_alone] = [Field::Id, Field::Normal, Field::Distance].map(|field| {
        let all = having(field);
        if (rule.is_some() && field != Field::Id) || mostly(&all, is_in_place) { all } else { Vec::new() }
    });
    let has_rule = rule.is_some();
    let sizes = (!moved.is_empty()).then(|| {
        let along = range(moved.iter().map(|it| (it.theirs.point - it.ours.point).dot(it.ray.direction)));
        format!(
            "Those points are {} units from raypick's, and {along} further along the ray.",
            range(moved.iter().map(|it| it.theirs.point.distance(it.ours.point)))
        )
    });
    let findings =
        [rule.or(sizes), ids(&ids_alone), normals(comparison, &normals_alone), distances(comparison, &distances_alone)];
    measured.findings.extend(findings.into_iter().flatten());
    has_rule
}

fn ids(all: &[Both]) -> Option<String> {
    let pairs = BTreeSet::from_iter(all.iter().map(|both| (both.ours.id, both.theirs.id)));
    let step = |&(ours, theirs): &(u64, u64)| theirs.wrapping_sub(ours) as i64;
    let first = step(pairs.first()?);
    let shown = Vec::from_iter(pairs.iter().take(6).map(|(ours, theirs)| format!("{theirs} for {ours}"))).join(", ");
    let rule = if pairs.len() > 1 && pairs.iter().all(|pair| step(pair) == first) {
        format!(" Each is off by {first}.")
    } else if all.iter().all(|both| both.ours.primitive().map(u64::from) == Some(both.theirs.id)) {
        " Each is the number of the triangle.".into()
    } else {
        String::new()
    };
    Some(format!("The points there are right, and only the id is wrong: it gives {shown}.{rule}"))
}

fn points(comparison: &Comparison, all: &[Both], measured: &mut Measured) -> Option<String> {
    let (camera, view) = (comparison.camera, comparison.rig.view_from_world());
    let is = |both: &Both, point: Vec3| both.theirs.point.distance(point) <= 4.0 * both.tolerance;
    let corners = |both: &Both| {
        let instance = comparison.scene.instance(both.ours.object);
        instance
            .map(|instance| {
                Vec::from_iter(
                    both.ours
                        .stored_corners(instance)
                        .iter()
                        .map(|&it| instance.world_from_stored().to_matrix().transform_point(it)),
                )
            })
            .unwrap_or_default()
    };
    let relation = first_true(
        all,
        &[
            ("not finite", &|it| !it.theirs.point.is_finite()),
            ("in the object's own space", &|it| is(it, it.inverse.transform_point(it.ours.point))),
            ("raypick's put through the model matrix again", &|it| is(it, it.model.transform_point(it.ours.point))),
            ("in view space", &|it| is(it, view.transform_point(it.ours.point))),
            ("relative to the camera's position", &|it| is(it, it.ours.point - camera.position())),
            ("relative to the ray's origin", &|it| is(it, it.ours.point - it.ray.at(it.ray.start))),
            ("without the object's translation", &|it| is(it, it.ours.point - it.model.translation())),
            ("the object's own origin", &|it| is(it, it.model.translation())),
            ("the middle of the object's box", &|it| {
                comparison.scene.bounds(it.ours.object).is_some_and(|bounds| is(it, bounds.center()))
            }),
            ("corners of the triangle that is hit", &|it| corners(it).into_iter().any(|corner| is(it, corner))),
            ("the middle of the triangle that is hit", &|it| is(it, crate::doctor::fit::mean(corners(it)))),
        ],
    );
    let pairs: Vec<_> = all.iter().map(|both| [both.ours.point, both.theirs.point]).collect();
    measured.transform = transform::between(&pairs, rms(all.iter().map(|both| both.tolerance)));
    if let Some(relation) = relation {
        return Some(format!("Those points are {relation}."));
    }
    let is_along =
        |both: &Both, axis: Vec3| (both.theirs.point - both.ours.point).cross(axis).length() <= both.tolerance;
    if all.len() >= 3 && mostly(all, |both| is_along(both, both.ray.direction)) {
        let along = |both: &Both| (both.theirs.point - both.ray.origin).dot(both.ray.direction);
        return Some(format!(
            "Along the ray, the distance of those points is {}.",
            distance_rule(comparison, all, &along)?
        ));
    }
    let lift = |both: &Both| (both.theirs.point - both.ours.point).dot(both.ours.normal);
    if mostly(all, |both| is_along(both, both.ours.normal)) {
        return Some(format!(
            "Those points are lifted off the surface, by {} along the normal.",
            range(all.iter().map(lift))
        ));
    }
    if let Some(matrix) = measured.transform {
        return Some(format!("In the world, {} takes raypick's points to yours.", transform::words(matrix)));
    }
    let is_in_triangle = |both: &Both| lift(both).abs() <= both.tolerance;
    mostly(all, is_in_triangle).then(|| "Those points are in the plane of the right triangle, but elsewhere in it, as with weights in the wrong order.".into())
}

fn normals(comparison: &Comparison, all: &[Both]) -> Option<String> {
    let (view, first) = (comparison.rig.view_from_world(), all.first()?.theirs.normal?);
    let theirs = |both: &Both| both.theirs.normal.unwrap_or(Vec3::ZERO);
    let is = |both: &Both, normal: Vec3| degrees_between(theirs(both), normal) < 0.5;
    let local =
        |both: &Both| both.model.transposed().transform_vector(both.ours.normal).normalized().unwrap_or(Vec3::ZERO);
    let relation = first_true(
        all,
        &[
            ("zero, or not finite", &|it| theirs(it).normalized().is_none()),
            ("negated", &|it| is(it, -it.ours.normal)),
            ("in the object's own space", &|it| is(it, local(it))),
            ("put through the model matrix, and not its inverse transpose", &|it| {
                is(it, it.model.transform_vector(local(it)))
            }),
            ("put through the inverse of the model matrix, without the transpose", &|it| {
                is(it, it.inverse.transform_vector(local(it)))
            }),
            ("transformed as points, with the object's translation", &|it| is(it, it.model.transform_point(local(it)))),
            ("transformed twice", &|it| {
                is(it, it.model.transform_vector(it.ours.normal))
                    || is(it, it.inverse.transposed().transform_vector(it.ours.normal))
            }),
            ("in view space", &|it| is(it, view.transform_vector(it.ours.normal))),
            ("along the ray", &|it| is(it, it.ray.direction) || is(it, -it.ray.direction)),
            ("pointing away from the object's origin, as on a sphere", &|it| {
                is(it, it.ours.point - it.model.translation())
            }),
            ("packed into 0..1, as in a texture", &|it| is(it, it.ours.normal + Vec3::splat(1.0))),
            ("all the same", &|it| is(it, first)),
        ],
    );
    let ends = |both: &Both| {
        [1.0, -1.0].map(|sign| [both.ours.normal * sign, theirs(both).normalized().unwrap_or(Vec3::ZERO) * sign])
    };
    let turn = || {
        transform::between(&Vec::from_iter(all.iter().flat_map(ends)), 0.005)
            .filter(|&it| transform::uniform_scale(it).is_some())
    };
    let relation =
        relation.map(str::to_owned).or_else(|| Some(format!("raypick's after {}", transform::words(turn()?))));
    let angles = range(all.iter().map(|both| degrees_between(theirs(both), both.ours.normal)));
    Some(format!(
        "Those normals are {angles}° off{}.",
        relation.map(|it| format!(": they are {it}")).unwrap_or_default()
    ))
}

fn distances(comparison: &Comparison, all: &[Both]) -> Option<String> {
    let theirs = |both: &Both| both.theirs.distance.unwrap_or(f64::NAN);
    let ratios = || format!("{} times raypick's", range(all.iter().map(|both| theirs(both) / both.ours.distance)));
    (!all.is_empty())
        .then(|| format!("Those distances are {}.", distance_rule(comparison, all, &theirs).unwrap_or_else(ratios)))
}

/// How a distance follows from raypick's, measured from the eye or from the near plane.
fn distance_rule(comparison: &Comparison, all: &[Both], theirs: &dyn Fn(&Both) -> f64) -> Option<String> {
    let camera = comparison.camera;
    let slope = |both: &Both| both.ray.direction.dot(camera.forward());
    // A point is placed from the near plane, so its distance from the eye has that added again.
    let is = |both: &Both, rule: &dyn Fn(f64) -> f64| {
        let (whole, near) = (both.ours.distance, both.ray.start);
        [rule(whole), rule(whole - near), near + rule(whole - near)]
            .iter()
            .any(|ours| (theirs(both) - ours).abs() <= 1e-3 * ours.abs())
    };
    let relation = first_true(
        all,
        &[
            ("the depth along the view direction, and not the length along the ray", &|it| is(it, &|t| t * slope(it))),
            ("raypick's times the length of a direction that is not normalised", &|it| is(it, &|t| t / slope(it))),
            ("in the object's own units", &|it| {
                is(it, &|t| t * it.inverse.transform_vector(it.ray.direction).length())
            }),
            ("raypick's squared", &|it| is(it, &|t| t * t)),
            ("raypick's negated", &|it| is(it, &|t| -t)),
            ("a share of the way from the near plane to the far plane", &|it| {
                is(it, &|t| t / (it.ray.end - it.ray.start))
            }),
            ("the value in the depth buffer", &|it| {
                camera.project(it.ours.point).and_then(|at| at.stored_depth).is_some_and(|depth| is(it, &|_| depth))
            }),
            ("that of the object's origin", &|it| is(it, &|_| it.model.translation().distance(camera.position()))),
            ("off by the distance to the near plane", &|it| {
                [1.0, -1.0].iter().any(|sign| is(it, &|_| it.ours.distance + sign * it.ray.start))
            }),
        ],
    );
    let constant = |value: &dyn Fn(&Both) -> f64| {
        let [low, high] = extent(all.iter().map(value));
        (all.len() >= 3 && high - low <= 0.01 * high.abs()).then(|| number(0.5 * (low + high)))
    };
    let plus = || Some(format!("raypick's plus {}", constant(&|it| theirs(it) - it.ours.distance)?));
    let ratio = |it: &Both, from: f64| (theirs(it) - from) / (it.ours.distance - from);
    let times = || {
        Some(format!(
            "raypick's times {}",
            constant(&|it| ratio(it, 0.0)).or_else(|| constant(&|it| ratio(it, it.ray.start)))?
        ))
    };
    relation.map(str::to_owned).or_else(plus).or_else(times)
}
