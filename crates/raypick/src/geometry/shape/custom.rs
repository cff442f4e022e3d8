//! Shapes of the caller's own.

use std::fmt::Debug;

use super::BoxContents;
use crate::error::{Result, require};
use crate::geometry::{Detail, LocalCast, LocalHit};
use crate::math::{Aabb, Affine, Ray, Vec3};

/// A shape of your own, such as a torus, a distance field or voxels. Wrap it in
/// [`Shape::custom`](super::Shape::custom).
///
/// It need only say where a ray crosses it, in its own space. Transforms, culling, sections and ties are applied for you.
/// It may also [number its primitives](Self::primitive_count), give [UVs](Self::uv), and
/// [answer by box](Self::open_box). The `voxels` example does all three.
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

    /// How many primitives it has, such as voxels, if its hits are to have their numbers. It must stay the same while the
    /// shape is in a scene. A crossing or a triangle whose number is not below it is ignored.
    fn primitive_count(&self) -> u32 {
        0
    }

    /// [`cross`](Self::cross), with the number of each crossing's primitive. It is called instead of that if
    /// [`primitive_count`](Self::primitive_count) is not zero.
    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        self.cross(ray, &mut |distance, normal| crossing(distance, normal, 0));
    }

    /// The texture coordinates of a hit, given its point and its outward unit normal in the shape's own space, and its
    /// primitive if that is known. Rounding may have left the point a little off the surface.
    fn uv(&self, _point: Vec3, _normal: Vec3, _primitive: Option<u32>) -> Option<[f64; 2]> {
        None
    }

    /// Whether it has an [`open_box`](Self::open_box). It then needs a [`primitive_count`](Self::primitive_count) and finite
    /// bounds, and is not asked for [`triangles`](Self::triangles).
    fn answers_by_box(&self) -> bool {
        false
    }

    /// Says what lies in a box: smaller boxes, the triangles of its primitives, or both. The first box is
    /// [`bounds`](Self::bounds), and each later one is a box that it gave. Give each triangle once, in one box.
    ///
    /// Every query that is not a ray opens only the boxes that it may reach. It finds the triangles exactly, and knows the
    /// numbers of their primitives.
    fn open_box(&self, _bounds: Aabb, _contents: &mut BoxContents) {}
}

/// Where on a [`CustomShape`] a hit is, if the shape says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CustomHit {
    /// The number of its primitive. Rays always have it, if the shape numbers them. Queries that go by the shape's triangles
    /// have it if those came [by box](CustomShape::open_box).
    pub primitive: Option<u32>,
    /// What [`CustomShape::uv`] gave. It is not asked if the object's transform is flat.
    pub uv: Option<[f64; 2]>,
}

pub(super) fn check(shape: &dyn CustomShape) -> Result<()> {
    let bounds = shape.bounds();
    require(!bounds.is_empty(), "the custom shape's box", "is empty or not a number", bounds)?;
    if shape.answers_by_box() {
        require(bounds.is_finite(), "the custom shape", "answers by box, but its own is not finite", bounds)?;
        require(shape.primitive_count() > 0, "the custom shape", "answers by box, but its primitive count is zero", 0)?;
    }
    Ok(())
}

/// The details of a hit at a world point. A shape that says nothing of it is like any other.
pub(super) fn describe(shape: &dyn CustomShape, local: &LocalHit, world_from_local: &Affine, point: Vec3) -> Detail {
    let (primitive, offset) = (local.number(), point - world_from_local.translation);
    let own_point = world_from_local.inverse_rows().map(|rows| Vec3::from(rows.map(|row| row.dot(offset))));
    match own_point.zip(local.normal.normalized()).and_then(|(point, normal)| shape.uv(point, normal, primitive)) {
        None if primitive.is_none() => Detail::Shape,
        uv => Detail::Custom(CustomHit { primitive, uv }),
    }
}

/// Each crossing of a shape, with its number if the shape gives them.
pub(crate) fn each_crossing(shape: &dyn CustomShape, ray: &Ray, each: &mut dyn FnMut(f64, Vec3, Option<u32>)) {
    match shape.primitive_count() {
        0 => shape.cross(ray, &mut |distance, normal| each(distance, normal, None)),
        count => shape.cross_numbered(ray, &mut |distance, normal, primitive| {
            if primitive < count {
                each(distance, normal, Some(primitive));
            }
        }),
    }
}

/// Asks a shape with a ray of unit direction, and gives its answers in the cast's own distances.
pub(super) fn cross_custom(shape: &dyn CustomShape, cast: &LocalCast, mut each: impl FnMut(LocalHit)) {
    let Ok(ray) = Ray::new(cast.origin, cast.direction) else { return };
    let speed = cast.direction.dot(ray.direction);
    // A rounding wider each way, so that scaling the range loses no crossing at its ends.
    let (start, end) = ((cast.start.next_down() * speed).next_down(), (cast.end.next_up() * speed).next_up());
    each_crossing(shape, &Ray { start, end, ..ray }, &mut |distance, normal, number| {
        if let Some(normal) = normal.normalized() {
            let hit = LocalHit::on_shape(distance / speed, normal, normal.dot(ray.direction) < 0.0);
            each(LocalHit { primitive: number.unwrap_or(0), is_numbered: number.is_some(), ..hit });
        }
    });
}
