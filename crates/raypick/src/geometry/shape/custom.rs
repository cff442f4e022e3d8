//! Shapes of the caller's own.

use std::fmt::Debug;

use crate::geometry::{LocalCast, LocalHit};
use crate::math::{Aabb, Ray, Vec3};

/// A shape of your own, such as a torus, a height field or a distance field. Wrap it in
/// [`Shape::custom`](super::Shape::custom).
///
/// It only says where a ray crosses it, in its own space. Transforms, culling, sections and ties are applied for you.
///
/// ```
/// use raypick::{Aabb, CustomShape, Matrix4, Ray, Shape, Vec3};
///
/// /// A flat ring around the z axis, with radii 1 and 2.
/// #[derive(Debug)]
/// struct Washer;
///
/// impl CustomShape for Washer {
///     fn bounds(&self) -> Aabb {
///         Aabb::new([-2.0, -2.0, 0.0], [2.0, 2.0, 0.0])
///     }
///
///     fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
///         let distance = -ray.origin().z / ray.direction().z;
///         if (1.0..=2.0).contains(&ray.at(distance).length()) {
///             crossing(distance, Vec3::Z);
///         }
///     }
/// }
///
/// let (washer, down) = (Shape::custom(Washer), [0.0, 0.0, -1.0]);
/// assert!(washer.cast(&Ray::new([1.5, 0.0, 5.0], down)?, Matrix4::IDENTITY)?.is_some());
/// assert!(washer.cast(&Ray::new([0.5, 0.0, 5.0], down)?, Matrix4::IDENTITY)?.is_none());
/// # Ok::<(), raypick::Error>(())
/// ```
pub trait CustomShape: Debug + Send + Sync + 'static {
    /// A box that holds all of it, and that stays the same while it is in a scene. It may be [`Aabb::EVERYTHING`].
    fn bounds(&self) -> Aabb;

    /// Calls `crossing` with the distance and the outward normal of each place where `ray` passes through the surface.
    ///
    /// Report them all, exits too and in any order, since the nearest may be culled or cut away. The ray's range can
    /// reach behind its origin. A crossing is ignored if it is outside that range, is not finite or has a zero normal.
    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3));

    /// Triangles that approximate it, as [`Shape::triangles`](super::Shape::triangles) gives. `segments` is a multiple of
    /// 4, from 4 to 2,048.
    ///
    /// Without them, selection and the surface radius find it by a ray at each pixel, which is slower, queries in
    /// world space by some thousands of rays, and it is drawn as its box.
    fn triangles(&self, _segments: usize) -> Vec<[Vec3; 3]> {
        Vec::new()
    }
}

/// Asks a shape with a ray of unit direction, and gives its answers in the cast's own distances.
pub(super) fn cross_custom(shape: &dyn CustomShape, cast: &LocalCast, mut each: impl FnMut(LocalHit)) {
    let Ok(ray) = Ray::new(cast.origin, cast.direction) else { return };
    let speed = cast.direction.dot(ray.direction);
    // A rounding wider each way, so that scaling the range loses no crossing at its ends.
    let (start, end) = ((cast.start.next_down() * speed).next_down(), (cast.end.next_up() * speed).next_up());
    shape.cross(&Ray { start, end, ..ray }, &mut |distance, normal| {
        if let Some(normal) = normal.normalized() {
            each(LocalHit::on_shape(distance / speed, normal, normal.dot(ray.direction) < 0.0));
        }
    });
}
