//! The faces, distances and pixels at which the user's picker is wrong.

use super::pattern::{region, telling, thresholds};
use super::picks::{Comparison, Row};
use super::transform::degrees_between;
use super::{lost, which_objects};
use crate::math::{Aabb, Matrix4, Ray, Vec3};
use crate::query::Hit;

/// Many quantities are tried, so the chance that each parts the hits by luck must be small.
const LUCK: f64 = 1e-3;

/// A hit of raypick's, and what there is to know about it.
struct Case {
    pixel: [f64; 2],
    ray: Ray,
    hit: Hit,
    /// The object's transform, inverted.
    inverse: Matrix4,
    /// The object's box, in the world.
    bounds: Aabb,
    /// The triangle's corners in the world, and the number of triangles in its mesh.
    triangle: Option<([Vec3; 3], usize)>,
    highest_vertex: Option<u32>,
}

impl Case {
    fn new(comparison: &Comparison, row: &Row) -> Option<Self> {
        let hit = row.ours?;
        let mesh = comparison.scene.instance(hit.object)?.object.geometry.attributes();
        let vertices = mesh.and_then(|mesh| mesh.triangle_vertices(hit.primitive()? as usize));
        Some(Self {
            pixel: row.pixel,
            ray: row.ray,
            hit,
            inverse: comparison.model(&hit).inverse()?,
            bounds: comparison.scene.bounds(hit.object)?,
            triangle: comparison.corners(&hit).zip(mesh.map(|mesh| mesh.triangle_count())),
            highest_vertex: vertices.and_then(|vertices| vertices.into_iter().max()),
        })
    }

    fn weight(&self, corner: usize) -> Option<f64> {
        Some(self.hit.triangle()?.barycentric[corner])
    }

    /// The cross product of the triangle's edges, after a transform.
    fn cross(&self, matrix: Matrix4) -> Option<Vec3> {
        let [a, b, c] = self.triangle?.0.map(|corner| matrix.transform_point(corner));
        Some((b - a).cross(c - a))
    }

    /// How far from the middle of the object the ray passes.
    fn passing(&self) -> f64 {
        (self.bounds.center() - self.ray.origin).cross(self.ray.direction).length()
    }

    fn local_point(&self) -> Vec3 {
        self.inverse.transform_point(self.hit.point)
    }

    fn local_direction(&self) -> Vec3 {
        self.inverse.transform_vector(self.ray.direction)
    }
}

/// What raypick's hits have in common where the two differ, and lack where they agree. If the fault `has_rule` that has
/// been found, this is brief, so as not to bury that.
pub(super) fn describe(comparison: &Comparison, has_rule: bool) -> Vec<String> {
    let cases = |keeps: &dyn Fn(&Row) -> bool| {
        Vec::from_iter(comparison.rows.iter().filter(|row| keeps(row)).filter_map(|row| Case::new(comparison, row)))
    };
    // Where another object is wrongly in front, raypick's hit says nothing.
    let wrong = cases(&|row| row.ours.is_some_and(|ours| comparison.culprit(row) == Some(ours.id)));
    let mut right = cases(&|row| row.agreed().is_some());
    let culprits = comparison.culprits();
    // If the objects are wrong throughout, a pattern in the hits may only say where they happen to be.
    let is_by_object = right.iter().all(|case| !culprits.contains(&case.hit.id));
    let patterns = |right: &[Case]| match right.len() {
        0..3 => Default::default(),
        _ => [in_the_test(comparison, &wrong, right), in_space(comparison, &wrong, right)],
    };
    let [mut tested, mut spatial] = patterns(&right);
    if !is_by_object && tested.is_empty() && spatial.is_empty() {
        right.retain(|case| culprits.contains(&case.hit.id));
        [tested, spatial] = patterns(&right);
        tested.iter_mut().chain(&mut spatial).for_each(|it| it.replace_range(..2, "On the objects that differ, it"));
    }
    let is_alone = is_by_object || (tested.is_empty() && spatial.is_empty());
    let mut findings = Vec::from_iter((!has_rule).then(|| lost::describe(comparison, tested.is_empty())).flatten());
    let by_object = which_objects::describe(comparison, has_rule, is_alone);
    let most = match (has_rule, is_by_object) {
        (true, true) => 0,
        (false, false) => 3,
        (true, false) => tested.len().min(1),
        (false, true) => tested.len().clamp(usize::from(culprits.len() > 1), 2),
    };
    findings.extend(tested.into_iter().chain(spatial).take(most).chain(by_object));
    findings
}

/// Patterns in the values that an intersection test works out.
fn in_the_test(comparison: &Comparison, wrong: &[Case], right: &[Case]) -> Vec<String> {
    let number = |case: &Case| case.hit.primitive();
    let after = |case: &Case| Some(case.triangle?.1 - 1 - number(case)? as usize);
    let mut findings = telling(
        wrong,
        right,
        &[
            ("on back faces (if you cull those, say so with `Sides::Front`)", &|it| !it.hit.front_face),
            ("on the last triangle of a mesh", &|it| after(it) == Some(0)),
            ("on the first triangle of a mesh", &|it| number(it) == Some(0)),
            ("on triangles of odd number", &|it| number(it).is_some_and(|number| number % 2 == 1)),
            ("on triangles of even number", &|it| number(it).is_some_and(|number| number % 2 == 0)),
            ("on rays whose direction has a zero in it", &|it| zeros(it.ray.direction) > 0),
        ],
    );
    let (camera, world) = (comparison.camera, Matrix4::IDENTITY);
    let parted = thresholds(
        wrong,
        right,
        LUCK,
        &[
            ("the distance", &|it| Some(it.hit.distance)),
            ("the depth", &|it| Some((it.hit.point - camera.position()).dot(camera.forward()))),
            ("the distance in the object's own units", &|it| Some(it.hit.distance * it.local_direction().length())),
            ("the triangle's number", &|it| it.hit.primitive().map(f64::from)),
            ("the triangle's number, as a share of its mesh's count,", &|it| {
                Some(f64::from(it.hit.primitive()?) / it.triangle?.1 as f64)
            }),
            ("the triangle's highest vertex index", &|it| it.highest_vertex.map(f64::from)),
            ("the weight of the triangle's first corner, 1 - u - v,", &|it| it.weight(0)),
            ("the weight of the triangle's second corner, u,", &|it| it.weight(1)),
            ("the weight of the triangle's third corner, v,", &|it| it.weight(2)),
            ("the least weight, which is 0 on the triangle's edges,", &|it| {
                Some(it.weight(0)?.min(it.weight(1)?).min(it.weight(2)?))
            }),
            ("the angle in degrees between the ray and the normal", &|it| {
                Some(degrees_between(it.hit.facing_normal(), -it.ray.direction))
            }),
            ("the triangle test's determinant, which is small for small or grazing triangles,", &|it| {
                Some(it.cross(world)?.dot(it.ray.direction).abs())
            }),
            ("the triangle test's determinant, in the object's own space,", &|it| {
                Some(it.cross(it.inverse)?.dot(it.local_direction()).abs())
            }),
            ("the triangle's area", &|it| Some(0.5 * it.cross(world)?.length())),
            ("the triangle's area in the object's own space", &|it| Some(0.5 * it.cross(it.inverse)?.length())),
        ],
    );
    findings.extend(parted.iter().map(|words| format!("It is {words}.")));
    findings
}

/// Patterns in where the hits are, and in which way they face.
fn in_space(comparison: &Comparison, wrong: &[Case], right: &[Case]) -> Vec<String> {
    let mut findings = telling(
        wrong,
        right,
        &[
            ("on faces that are square to an axis of the world", &|it| zeros(it.hit.normal) == 2),
            ("on faces that are parallel to an axis of the world", &|it| zeros(it.hit.normal) > 0),
        ],
    );
    let parted = thresholds(
        wrong,
        right,
        LUCK,
        &[
            ("the ray's distance from the object's middle", &|it| Some(it.passing())),
            ("the ray's distance from the object's middle, over half its box's diagonal,", &|it| {
                Some(2.0 * it.passing() / it.bounds.size().length())
            }),
            ("the direction's x", &|it| Some(it.ray.direction.x)),
            ("the direction's y", &|it| Some(it.ray.direction.y)),
            ("the direction's z", &|it| Some(it.ray.direction.z)),
            ("the point's x", &|it| Some(it.hit.point.x)),
            ("the point's y", &|it| Some(it.hit.point.y)),
            ("the point's z", &|it| Some(it.hit.point.z)),
            ("the point's distance from the world's origin", &|it| Some(it.hit.point.length())),
            ("the point's x in the object's own space", &|it| Some(it.local_point().x)),
            ("the point's y in the object's own space", &|it| Some(it.local_point().y)),
            ("the point's z in the object's own space", &|it| Some(it.local_point().z)),
            ("the normal's x", &|it| Some(it.hit.normal.x)),
            ("the normal's y", &|it| Some(it.hit.normal.y)),
            ("the normal's z", &|it| Some(it.hit.normal.z)),
        ],
    );
    let [wrong, right] = [wrong, right].map(|cases| Vec::from_iter(cases.iter().map(|case| case.pixel)));
    let mut parted = Vec::from_iter(parted.iter().map(|words| format!("It is {words}.")));
    // Several quantities follow any part of the picture, so that comes after only the first of them.
    parted.splice(parted.len().min(1)..parted.len().min(1), region(&comparison.rig, &wrong, &right));
    findings.extend(parted);
    findings
}

fn zeros(vector: Vec3) -> usize {
    vector.to_array().iter().filter(|part| part.abs() < 1e-9).count()
}
