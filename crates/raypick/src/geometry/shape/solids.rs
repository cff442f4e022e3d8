//! Where a line enters and leaves each convex solid.

use crate::geometry::LocalHit;
use crate::math::{Aabb, Vec3};

/// The entry, then the exit.
pub(super) type Passage = [Option<LocalHit>; 2];

/// The slab test. The box is closed, so a line along one of its faces hits it.
pub(super) fn cross_box(bounds: Aabb, origin: Vec3, direction: Vec3) -> Passage {
    let mut entry = LocalHit::on_shape(f64::NEG_INFINITY, Vec3::ZERO, true);
    let mut exit = LocalHit::on_shape(f64::INFINITY, Vec3::ZERO, false);
    for (axis, unit) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
        let (low, high, rate) = (bounds.min[axis] - origin[axis], bounds.max[axis] - origin[axis], direction[axis]);
        if rate == 0.0 {
            if low > 0.0 || high < 0.0 {
                return [None; 2];
            }
            continue;
        }
        let (near, far, onward) = if rate > 0.0 { (low, high, unit) } else { (high, low, Vec3::ZERO - unit) };
        if near / rate > entry.distance {
            (entry.distance, entry.normal) = (near / rate, Vec3::ZERO - onward);
        }
        if far / rate < exit.distance {
            (exit.distance, exit.normal) = (far / rate, onward);
        }
    }
    if entry.distance <= exit.distance { [Some(entry), Some(exit)] } else { [None; 2] }
}

/// For a sphere at the origin. It starts from the line's closest point, so a distant ray loses no digits: Haines and
/// others, "Precision Improvements for Ray/Sphere Intersection", 2019.
pub(super) fn cross_sphere(radius: f64, origin: Vec3, direction: Vec3) -> Passage {
    let speed = direction.length();
    let unit = direction / speed;
    let along = -origin.dot(unit);
    let closest = origin + unit * along;
    let miss = closest.length();
    if miss > radius {
        return [None; 2];
    }
    let half_chord = ((radius - miss) * (radius + miss)).sqrt();
    [(-half_chord, true), (half_chord, false)]
        .map(|(step, front_face)| Some(LocalHit::on_shape((along + step) / speed, closest + unit * step, front_face)))
}
