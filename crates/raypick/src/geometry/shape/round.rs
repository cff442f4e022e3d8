//! Where a line enters and leaves each solid that is round about an axis.
//!
//! Each is solved in a frame whose z is that axis, from the line's closest point, so a distant ray loses no digits.

use super::solids::{Passage, cross_box, cross_sphere};
use crate::geometry::LocalHit;
use crate::math::{Aabb, Affine, Vec3};

/// The passage of a line that never leaves.
const ALL_INSIDE: Passage = [
    Some(LocalHit::on_shape(f64::NEG_INFINITY, Vec3::ZERO, true)),
    Some(LocalHit::on_shape(f64::INFINITY, Vec3::ZERO, false)),
];

/// Takes a solid's radius and length, then a point and the unit direction of a line in its frame.
pub(super) type Solver = fn(f64, f64, Vec3, Vec3) -> Passage;

/// A right-handed frame at the start of a segment, whose z runs along it.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub local_from_frame: Affine,
    pub length: f64,
}

impl Axis {
    pub fn new(start: Vec3, along: Vec3) -> Self {
        let z = along.normalized().unwrap_or(Vec3::Z);
        let x = z.any_perpendicular();
        Self { local_from_frame: Affine { axes: [x, z.cross(x), z], translation: start }, length: along.dot(z) }
    }

    /// Where a local line passes through a solid around this axis.
    pub fn cross(&self, radius: f64, origin: Vec3, direction: Vec3, solve: Solver) -> Passage {
        let Some(unit) = direction.normalized() else { return [None; 2] };
        let offset = origin - self.local_from_frame.translation;
        let (speed, lead) = (direction.dot(unit), -offset.dot(unit));
        let into_frame = |v: Vec3| Vec3::from(self.local_from_frame.axes.map(|axis| axis.dot(v)));
        solve(radius, self.length, into_frame(offset + unit * lead), into_frame(unit)).map(|crossing| {
            crossing.map(|LocalHit { distance, normal, front_face, .. }| {
                LocalHit::on_shape((lead + distance) / speed, self.local_from_frame.vector(normal), front_face)
            })
        })
    }
}

/// For a closed cylinder from z = 0 to `length`.
pub(super) fn cross_cylinder(radius: f64, length: f64, origin: Vec3, direction: Vec3) -> Passage {
    // Seen along the axis, the side is a circle.
    let (from, onward) = (Vec3 { z: 0.0, ..origin }, Vec3 { z: 0.0, ..direction });
    let side = if onward.length() > 0.0 {
        cross_sphere(radius, from, onward)
    } else if from.length() <= radius {
        ALL_INSIDE
    } else {
        [None; 2]
    };
    overlap(cross_slab(length, origin, direction), side)
}

/// For the points within `radius` of the axis from z = 0 to `length`.
pub(super) fn cross_capsule(radius: f64, length: f64, origin: Vec3, direction: Vec3) -> Passage {
    let parts = [
        cross_sphere(radius, origin, direction),
        cross_sphere(radius, origin - Vec3::Z * length, direction),
        cross_cylinder(radius, length, origin, direction),
    ];
    // The whole is convex, so the line is inside from its first entry to its last exit.
    let distances = |end: usize| parts.iter().filter_map(move |part| Some(part[end]?.distance));
    let at = |distance: f64, front_face| {
        let point = origin + direction * distance;
        LocalHit::on_shape(distance, point - Vec3::Z * point.z.max(0.0).min(length), front_face)
    };
    [
        distances(0).reduce(f64::min).map(|entry| at(entry, true)),
        distances(1).reduce(f64::max).map(|exit| at(exit, false)),
    ]
}

/// For a closed cone with its apex at the origin and its base at z = `length`.
pub(super) fn cross_cone(radius: f64, length: f64, origin: Vec3, direction: Vec3) -> Passage {
    // Stretched along z, the side is x² + y² = z². On the line that is a·t² + 2b·t + c = 0.
    let slope = radius / length;
    let (p, d) = (Vec3 { z: origin.z * slope, ..origin }, Vec3 { z: direction.z * slope, ..direction });
    let form = |u: Vec3, v: Vec3| u.x * v.x + u.y * v.y - u.z * v.z;
    let (a, b, c) = (form(d, d), form(p, d), form(p, p));
    // This equals b² - ac, and does not cancel for a line that passes near the apex.
    let moment = p.cross(d);
    let discriminant = form(moment, moment);
    if (a > 0.0 && discriminant < 0.0) || (a == 0.0 && b == 0.0 && c > 0.0) {
        return [None; 2];
    }
    let q = -(b + discriminant.max(0.0).sqrt().copysign(b));
    // A line parallel to the side counts as a shade steeper.
    let [outer, inner] = if q == 0.0 { [0.0; 2] } else { [q / if a == 0.0 { -0.0 } else { a }, c / q] };
    let [entry, exit] = if b.is_sign_positive() { [outer, inner] } else { [inner, outer] };
    // A steep line passes from one half of the double cone to the other, and stays in ours on one side.
    let [entry, exit] = match (a > 0.0, d.z > 0.0) {
        (true, _) => [entry.min(exit), exit],
        (false, true) => [entry, f64::INFINITY],
        (false, false) => [f64::NEG_INFINITY, exit],
    };
    let at = |distance: f64, front_face| {
        let outward = Vec3 { z: 0.0, ..origin + direction * distance }.normalized().unwrap_or_default();
        Some(LocalHit::on_shape(distance, outward - Vec3::Z * slope, front_face))
    };
    overlap(cross_slab(length, origin, direction), [at(entry, true), at(exit, false)])
}

fn cross_slab(length: f64, origin: Vec3, direction: Vec3) -> Passage {
    let Aabb { min, max } = Aabb::EVERYTHING;
    cross_box(Aabb { min: Vec3 { z: 0.0, ..min }, max: Vec3 { z: length, ..max } }, origin, direction)
}

/// The passage through what two convex solids have in common.
fn overlap(first: Passage, second: Passage) -> Passage {
    let ([Some(entry), Some(exit)], [Some(other_entry), Some(other_exit)]) = (first, second) else { return [None; 2] };
    let entry = if other_entry.distance > entry.distance { other_entry } else { entry };
    let exit = if other_exit.distance < exit.distance { other_exit } else { exit };
    if entry.distance <= exit.distance { [Some(entry), Some(exit)] } else { [None; 2] }
}
