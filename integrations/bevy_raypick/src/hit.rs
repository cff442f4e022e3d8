//! A hit, in Bevy's types.

use bevy_ecs::entity::Entity;
use bevy_math::{DVec2, DVec3, Vec2, Vec3};

use crate::convert::vector;
use crate::mirror::entity_of;

/// Where a ray met a mesh. [`RayCast`](crate::RayCast) gives these, and pointer events carry one as
/// `event.hit.extra_as::<RayHit>()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The entity with the mesh.
    pub entity: Entity,
    /// The point, in world space.
    pub point: Vec3,
    /// The interpolated vertex normal, or else the face's: of unit length, in world space.
    pub normal: Vec3,
    /// The triangle's own normal: of unit length, in world space, out of its front.
    pub face_normal: Vec3,
    /// From the ray's origin; for a pointer, from the near plane.
    pub distance: f32,
    /// Whether the ray met the front of the triangle.
    pub front_face: bool,
    /// The triangle's number in the mesh.
    pub triangle_index: usize,
    /// The weights of the triangle's three corners.
    pub barycentric_coords: Vec3,
    /// The interpolated `ATTRIBUTE_UV_0`, if the mesh has it.
    pub uv: Option<Vec2>,
}

impl RayHit {
    /// Distances count from the start of the ray's range.
    pub(crate) fn new(hit: &raypick::Hit, ray: &raypick::Ray) -> Option<Self> {
        let triangle = hit.triangle()?;
        Some(Self {
            entity: entity_of(hit.id),
            point: vector(hit.point),
            normal: vector(triangle.smooth_normal.unwrap_or(hit.normal)),
            face_normal: vector(hit.normal),
            distance: (hit.distance - ray.range().start()) as f32,
            front_face: hit.front_face,
            triangle_index: triangle.index as usize,
            barycentric_coords: DVec3::from(triangle.barycentric).as_vec3(),
            uv: triangle.uv.map(|uv| DVec2::from(uv).as_vec2()),
        })
    }
}
