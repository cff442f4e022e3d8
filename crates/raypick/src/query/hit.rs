//! The answer to a pick.

use crate::geometry::{Corners, Detail, TriangleHit};
use crate::math::Vec3;
use crate::scene::{Handle, InstanceRef};

/// What a pick or a ray found.
///
/// ```
/// # use raypick::{Matrix4, Ray, Scene, Shape};
/// # let mut scene = Scene::new();
/// scene.insert(Shape::triangle([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]), Matrix4::IDENTITY)?;
/// let hit = scene.cast(&Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
///
/// let point: glam::Vec3 = hit.point.to();
/// assert_eq!(point, glam::vec3(1.0, 2.0, 0.0));
/// assert_eq!(hit.triangle().unwrap().barycentric, [0.25, 0.25, 0.5]);
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "RaycastHit", alias = "intersection")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for it.
    pub id: u64,
    /// The point, in world space.
    pub point: Vec3,
    /// The geometric normal: of unit length, in world space, out of the front face. That of a line or a point faces the
    /// viewer.
    pub normal: Vec3,
    /// In world units: from the eye, from the near plane of an orthographic camera, or from a bare ray's origin.
    pub distance: f64,
    /// How many logical pixels from the pointer it appears. It is zero unless a radius found it.
    pub pixels: f64,
    /// Whether the ray met the front face.
    pub front_face: bool,
    /// The number of the [part](crate::Object::parts) that holds its triangle, if one does.
    pub part: Option<u16>,
    /// What kind of thing was hit, and where on it.
    pub detail: Detail,
}

impl Hit {
    /// A hit on a line, a point or a sprite.
    pub(super) fn faceless(instance: InstanceRef, point: Vec3, normal: Vec3, distance: f64, detail: Detail) -> Self {
        // Adding zero turns -0 into 0.
        let (object, id, normal) = (instance.handle, instance.object.id, normal + Vec3::ZERO);
        Self { object, id, point, normal, distance, pixels: 0.0, front_face: true, part: None, detail }
    }

    /// The stored corners of its primitive, if it is on one.
    pub(crate) fn stored_corners(&self, instance: InstanceRef) -> Corners {
        self.primitive().map_or_else(Corners::new, |index| instance.primitives().corners(index))
    }

    /// Where on a triangle it is, if it is on one.
    pub fn triangle(&self) -> Option<&TriangleHit> {
        match &self.detail {
            Detail::Triangle(triangle) => Some(triangle),
            _ => None,
        }
    }

    /// The number of its triangle, segment, point, sprite or splat, in your own order; or the one that a custom shape gave.
    #[inline]
    pub fn primitive(&self) -> Option<u32> {
        match self.detail {
            Detail::Triangle(triangle) => Some(triangle.index),
            Detail::Segment(segment) => Some(segment.index),
            Detail::Point(point) => Some(point.index),
            Detail::Sprite(sprite) => Some(sprite.index),
            Detail::Splat(splat) => Some(splat.index),
            Detail::Custom(custom) => custom.primitive,
            Detail::Shape | Detail::Cap(_) => None,
        }
    }

    /// The weights of its primitive's corners. A segment has two corners and a point one, so the rest are zero.
    #[inline]
    pub fn corner_weights(&self) -> [f64; 3] {
        match self.detail {
            Detail::Triangle(triangle) => triangle.barycentric,
            Detail::Segment(segment) => [1.0 - segment.along, segment.along, 0.0],
            _ => [1.0, 0.0, 0.0],
        }
    }

    /// The normal of the face that the ray met: it always points back toward the viewer.
    pub fn facing_normal(&self) -> Vec3 {
        if self.front_face { self.normal } else { -self.normal }
    }
}
