//! How the user's normals are related to raypick's.

use super::Both;
use crate::doctor::measured::pattern::first_true;
use crate::doctor::measured::picks::Comparison;
use crate::doctor::measured::range;
use crate::doctor::measured::transform::{self, degrees_between};
use crate::math::{Matrix4, Vec3};

fn theirs(both: &Both) -> Vec3 {
    both.theirs.normal.unwrap_or(Vec3::ZERO)
}

fn is(both: &Both, normal: Vec3) -> bool {
    normal != Vec3::ZERO && degrees_between(theirs(both), normal) < 0.5
}

/// Whether theirs is this function of the face's normal or of the smooth one, each in the object's own space.
fn is_from_local(both: &Both, change: impl Fn(Vec3) -> Vec3) -> bool {
    let normals = [Some(both.ours.normal), both.ours.triangle().and_then(|triangle| triangle.smooth_normal)];
    let local =
        normals.into_iter().flatten().filter_map(|it| both.model.transposed().transform_vector(it).normalized());
    local.map(change).any(|normal| is(both, normal))
}

fn to_world(both: &Both, normal: Vec3) -> Vec3 {
    both.inverse.transposed().transform_vector(normal)
}

pub(super) fn describe(comparison: &Comparison, all: &[Both]) -> Option<String> {
    all.first()?.theirs.normal?;
    // The turn or mirror that takes one set of normals to the other, in some space.
    let turn = |space: &dyn Fn(&Both) -> Matrix4| {
        let ends = |both: &Both| {
            let pair = [both.ours.normal, theirs(both)].map(|normal| space(both).transform_vector(normal).normalized());
            [1.0, -1.0].map(|sign| pair.map(|normal| normal.unwrap_or(Vec3::ZERO) * sign))
        };
        let matrix = transform::between(&Vec::from_iter(all.iter().flat_map(ends)), 0.005)?;
        transform::uniform_scale(matrix).map(|_| transform::words(matrix))
    };
    let relation = wrong_space(comparison, all)
        .map(str::to_owned)
        .or_else(|| Some(format!("raypick's after {}", turn(&|_| Matrix4::IDENTITY)?)))
        .or_else(|| Some(format!("raypick's after {}, in the object's own space", turn(&|it| it.model.transposed())?)))
        .or_else(|| wrong_source(comparison, all).map(str::to_owned));
    let angles = range(all.iter().map(|both| degrees_between(theirs(both), both.ours.normal)));
    Some(format!(
        "Those normals are {angles}° off{}.",
        relation.map(|it| format!(": they are {it}")).unwrap_or_default()
    ))
}

/// The right normal, wrongly transformed.
fn wrong_space(comparison: &Comparison, all: &[Both]) -> Option<&'static str> {
    let view = comparison.rig.view_from_world();
    let turn = |both: &Both| transform::parts(both.model)[1];
    first_true(
        all,
        &[
            ("zero, or not finite", &|it| theirs(it).normalized().is_none()),
            ("negated", &|it| is_from_local(it, |n| -to_world(it, n))),
            ("in the object's own space", &|it| is_from_local(it, |n| n)),
            ("put through the model matrix, and not its inverse transpose", &|it| {
                is_from_local(it, |n| it.model.transform_vector(n))
            }),
            ("put through the inverse of the model matrix, without the transpose", &|it| {
                is_from_local(it, |n| it.inverse.transform_vector(n))
            }),
            ("put through the transpose of the model matrix, without the inverse", &|it| {
                is_from_local(it, |n| it.model.transposed().transform_vector(n))
            }),
            ("turned with the object, but leave out its scale", &|it| {
                is_from_local(it, |n| turn(it).transform_vector(n))
            }),
            ("transformed as points, with the object's translation", &|it| {
                is_from_local(it, |n| it.model.transform_point(n))
                    || is_from_local(it, |n| to_world(it, n) + it.model.translation())
            }),
            ("transformed twice", &|it| {
                is(it, it.model.transform_vector(it.ours.normal)) || is(it, to_world(it, it.ours.normal))
            }),
            ("in view space", &|it| is_from_local(it, |n| view.transform_vector(to_world(it, n)))),
            ("packed into 0..1, as in a texture", &|it| is(it, it.ours.normal + Vec3::splat(1.0))),
            ("without their signs", &|it| is(it, it.ours.normal.abs())),
        ],
    )
}

/// Something else in the normal's place.
fn wrong_source(comparison: &Comparison, all: &[Both]) -> Option<&'static str> {
    let first = theirs(all.first()?);
    let mesh = |both: &Both| comparison.scene.instance(both.ours.object)?.object.geometry.attributes();
    let is_of_triangle = |both: &Both, number: &dyn Fn(usize) -> usize| {
        let corners = || {
            let mesh = mesh(both)?;
            mesh.triangle(number(both.ours.primitive()? as usize + mesh.triangle_count()) % mesh.triangle_count())
        };
        corners().is_some_and(|[a, b, c]| is(both, to_world(both, (b - a).cross(c - a))))
    };
    let is_blend = |both: &Both, weights: &dyn Fn([f64; 3]) -> [f64; 3]| {
        let blend = || {
            let (mesh, hit) = (mesh(both)?, both.ours.triangle()?);
            let (normals, weights) = (mesh.normals()?, weights(hit.barycentric));
            let [a, b, c] = mesh.triangle_vertices(hit.index as usize)?.map(|it| Vec3::of(normals[it as usize]));
            Some(a * weights[0] + b * weights[1] + c * weights[2])
        };
        blend().is_some_and(|normal| is(both, to_world(both, normal)))
    };
    let orders = [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let is_on_an_axis = |normal: Vec3| normal.abs().max_element() > 0.9999 * normal.length();
    first_true(
        all,
        &[
            ("all the same", &|it| is(it, first)),
            ("along the ray", &|it| is(it, it.ray.direction) || is(it, -it.ray.direction)),
            ("the ray, reflected", &|it| {
                is(it, it.ray.direction - it.ours.normal * (2.0 * it.ours.normal.dot(it.ray.direction)))
            }),
            ("pointing away from the object's origin, as on a sphere", &|it| {
                is(it, it.ours.point - it.model.translation())
            }),
            ("pointing away from the world's origin: the point's own direction", &|it| is(it, it.ours.point)),
            ("those of another surface on the same ray", &|it| {
                it.behind.iter().any(|hit| is(it, hit.normal) || is(it, hit.facing_normal()))
            }),
            ("those of the next triangle", &|it| is_of_triangle(it, &|number| number + 1)),
            ("those of the triangle before", &|it| is_of_triangle(it, &|number| number - 1)),
            ("those of one corner of the triangle, not interpolated", &|it| {
                (0..3).any(|corner| is_blend(it, &|_| [0, 1, 2].map(|other| f64::from(other == corner))))
            }),
            ("the mean of the corners' normals, not interpolated", &|it| is_blend(it, &|_| [1.0; 3])),
            ("the corners' normals, with the weights in the wrong order", &|it| {
                orders.iter().any(|order| is_blend(it, &|weights| order.map(|corner| weights[corner])))
            }),
            ("along the world's axes, as on a box around the object", &|it| is_on_an_axis(theirs(it))),
            ("those of another triangle of the same mesh", &|it| {
                // A fine mesh has a triangle with almost any normal.
                let count = mesh(it).map(|mesh| mesh.triangle_count()).filter(|&count| count < 5000);
                (0..count.unwrap_or(0)).any(|number| is_of_triangle(it, &|_| number))
            }),
            ("in the surface, as an edge or a tangent is", &|it| {
                (degrees_between(theirs(it), it.ours.normal) - 90.0).abs() < 0.5
            }),
            ("the cross product of two corners, and not of two edges", &|it| {
                comparison.corners(&it.ours).is_some_and(|world| {
                    let local = world.map(|corner| it.inverse.transform_point(corner));
                    [(0, 1), (1, 2), (0, 2)].iter().any(|&(a, b)| {
                        is(it, world[a].cross(world[b])) || is(it, to_world(it, local[a].cross(local[b])))
                    })
                })
            }),
        ],
    )
}
