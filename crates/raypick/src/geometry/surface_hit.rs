//! What a hit tells of the surface, with or without a scene.

use super::{CustomHit, Form, HitSink, LocalCast, LocalHit, PointHit, SegmentHit, SplatHit, SpriteHit};
use crate::bvh::Indexing;
use crate::error::Result;
use crate::math::{Affine, Matrix4, Plane, Ray, Vec3};

/// What kind of thing was hit, and where on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Detail {
    /// A triangle.
    Triangle(TriangleHit),
    /// An exact shape.
    Shape,
    /// The face that this section plane leaves on a capped object.
    Cap(Plane),
    /// A segment of some [`Lines`](crate::Lines).
    Segment(SegmentHit),
    /// One of some [`Points`](crate::Points).
    Point(PointHit),
    /// One of some [`Sprites`](crate::Sprites).
    Sprite(SpriteHit),
    /// A [`CustomShape`](crate::CustomShape) that gave a primitive or a UV. One that gave neither is a [`Shape`](Self::Shape).
    Custom(CustomHit),
    /// One of some [`Splats`](crate::Splats).
    Splat(SplatHit),
}

impl Detail {
    /// For a point with these weights, on a primitive of one corner or two.
    pub(crate) fn of_stroke(form: Form, index: u32, corners: usize, weights: [f64; 3]) -> Self {
        if matches!(form, Form::Splats) {
            Self::Splat(SplatHit { index })
        } else if corners == 1 {
            Self::Point(PointHit { index })
        } else {
            Self::Segment(SegmentHit { index, along: weights[1] })
        }
    }
}

/// Where on a triangle a hit is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleHit {
    /// The triangle's number, in the caller's own order.
    pub index: u32,
    /// The weights of its three corners. They sum to 1.
    pub barycentric: [f64; 3],
    /// The caller's face id, if the mesh has them.
    pub face: Option<u32>,
    /// The interpolated vertex normal, if the mesh has them: of unit length, in world space.
    pub smooth_normal: Option<Vec3>,
    /// The interpolated texture coordinates, if the mesh has them. A heightfield always does.
    pub uv: Option<[f64; 2]>,
    /// The column and the row of its cell, on a [`Heightfield`](crate::Heightfield).
    pub cell: Option<[u32; 2]>,
}

impl TriangleHit {
    #[inline]
    pub(crate) fn new(index: u32, barycentric: [f64; 3]) -> Self {
        Self { index, barycentric, face: None, smooth_normal: None, uv: None, cell: None }
    }
}

/// The nearest hit of one ray on one piece of geometry, with no scene. Both faces count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The point, in world space.
    pub point: Vec3,
    /// The geometric normal: of unit length, in world space, out of the front face.
    pub normal: Vec3,
    /// The distance from the ray's origin, in world units.
    pub distance: f64,
    /// Whether the ray met the front face.
    pub front_face: bool,
    /// Where on the geometry it is.
    pub detail: Detail,
}

impl SurfaceHit {
    /// The nearest of the hits that `intersect` reports.
    pub(super) fn nearest(
        ray: &Ray,
        world_from_local: Matrix4,
        intersect: impl FnOnce(&LocalCast, &mut HitSink),
    ) -> Result<Option<Self>> {
        Self::nearest_described(ray, world_from_local, intersect, |hit, _, _| hit.plain_detail())
    }

    /// The same, with the details that `describe` gives for a hit, its transform and its world point.
    pub(super) fn nearest_described(
        ray: &Ray,
        world_from_local: Matrix4,
        intersect: impl FnOnce(&LocalCast, &mut HitSink),
        describe: impl FnOnce(&LocalHit, &Affine, Vec3) -> Detail,
    ) -> Result<Option<Self>> {
        let world_from_local = Affine::new(world_from_local, "the model matrix")?;
        let Some(local) = world_from_local.localize(ray) else { return Ok(None) };
        let Some(cast) = LocalCast::new(&local, [ray.start, ray.end], Indexing::Manual) else { return Ok(None) };
        let mut nearest: Option<(LocalHit, Vec3)> = None;
        intersect(&cast, &mut |hit: &LocalHit| {
            let hit = LocalHit { distance: local.flat_at.unwrap_or(hit.distance), ..*hit };
            if nearest.is_none_or(|(nearest, _)| hit.precedes(&nearest))
                && let Some(normal) = world_from_local.normal(hit.normal).normalized()
            {
                nearest = Some((hit, normal));
            }
            nearest.filter(|_| local.flat_at.is_none()).map_or(f64::INFINITY, |(nearest, _)| nearest.biased_distance())
        });
        Ok(nearest.map(|(hit @ LocalHit { distance, front_face, .. }, normal)| Self {
            point: ray.at(distance),
            normal,
            distance,
            front_face,
            detail: describe(&hit, &world_from_local, ray.at(distance)),
        }))
    }
}
