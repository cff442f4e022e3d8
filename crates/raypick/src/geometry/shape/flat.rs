//! Where a line crosses each flat shape. Their edges are closed.

use crate::geometry::LocalHit;
use crate::math::Vec3;

/// For a parallelogram around the origin.
pub(super) fn cross_quad([u, v]: [Vec3; 2], origin: Vec3, direction: Vec3) -> Option<LocalHit> {
    let normal = u.cross(v).normalized()?;
    let (crossing, point) = cross_plane(normal, origin, direction);
    // The point is a·u + b·v, and each of these areas is a or b times the whole.
    let area = |from: Vec3, to: Vec3| from.cross(to).dot(normal).abs();
    (area(point, v) <= area(u, v) && area(u, point) <= area(u, v)).then_some(crossing)
}

/// For a disc around the origin.
pub(super) fn cross_disc(normal: Vec3, radius: f64, origin: Vec3, direction: Vec3) -> Option<LocalHit> {
    let (crossing, point) = cross_plane(normal.normalized()?, origin, direction);
    (point.length() <= radius).then_some(crossing)
}

/// For a plane through the origin. The point is not finite if the line runs along it.
fn cross_plane(normal: Vec3, origin: Vec3, direction: Vec3) -> (LocalHit, Vec3) {
    let rate = normal.dot(direction);
    let distance = -normal.dot(origin) / rate;
    (LocalHit::on_shape(distance, normal, rate < 0.0), origin + direction * distance)
}
