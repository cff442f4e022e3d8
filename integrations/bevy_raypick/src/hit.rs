//! A hit, in Bevy's types.

use bevy_ecs::entity::Entity;
use bevy_math::{DVec2, DVec3, Vec2, Vec3};
use raypick::Detail;

use crate::RaypickScene;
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
    /// The triangle's own normal: of unit length, in world space, out of its front. That of a line or a point faces the
    /// viewer.
    pub face_normal: Vec3,
    /// From the ray's origin; for a pointer, from the near plane.
    pub distance: f32,
    /// How many logical pixels from the pointer it appears. It is zero but for lines and points.
    pub pixels: f32,
    /// Whether the ray met the front of the triangle.
    pub front_face: bool,
    /// The number of the triangle in the mesh, or of the segment or point.
    pub triangle_index: usize,
    /// The weights of the triangle's three corners; a segment has two, and a point one.
    pub barycentric_coords: Vec3,
    /// The interpolated `ATTRIBUTE_UV_0`, if the mesh has it.
    pub uv: Option<Vec2>,
}

impl RayHit {
    /// Distances count from `start`.
    pub(crate) fn new(hit: &raypick::Hit, start: f64, mirror: &RaypickScene) -> Option<Self> {
        let (entity, triangle) = (entity_of(hit.id), hit.triangle());
        let weights = match hit.detail {
            Detail::Triangle(triangle) => triangle.barycentric,
            Detail::Segment(segment) => [1.0 - segment.along, segment.along, 0.0],
            _ => [1.0, 0.0, 0.0],
        };
        let (index, weights) = (hit.primitive()? as usize, DVec3::from(weights).as_vec3());
        let uv = match mirror.with_first_uvs(entity) {
            Some(mesh) => mesh.uvs().zip(mesh.triangle_vertices(index)).map(|(uvs, vertices)| {
                (0..3).map(|corner| Vec2::from(uvs[vertices[corner] as usize]) * weights[corner]).sum()
            }),
            None => triangle.and_then(|triangle| triangle.uv).map(|uv| DVec2::from(uv).as_vec2()),
        };
        Some(Self {
            entity,
            point: vector(hit.point),
            normal: vector(triangle.and_then(|triangle| triangle.smooth_normal).unwrap_or(hit.normal)),
            face_normal: vector(hit.normal),
            distance: (hit.distance - start) as f32,
            pixels: hit.pixels as f32,
            front_face: hit.front_face,
            triangle_index: index,
            barycentric_coords: weights,
            uv,
        })
    }
}
