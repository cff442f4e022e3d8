//! Closest points, overlaps and sweeps.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Isometry3d, Mat4, Quat, Ray3d, Vec3};
use bevy_picking::mesh_picking::ray_cast::RayCastVisibility;
use raypick::{Hit, Options, Query, Volume};

use crate::mirror::entity_of;
use crate::rules::Visibilities;
use crate::{RayHit, RaypickScene, convert};

/// Asks about the world around a point, with no camera. Every mesh that is not hidden counts, in view or not, as it stood in
/// the frame that was last drawn. A size that is negative, or a number that is not finite, finds nothing.
///
/// ```
/// use bevy_math::Vec3;
/// use bevy_raypick::SpaceQuery;
///
/// fn nearest_surface(space: SpaceQuery) {
///     if let Some(hit) = space.closest_point(Vec3::Y, &[]) {
///         println!("{} is {} away", hit.entity, hit.distance);
///     }
/// }
/// # bevy_ecs::system::assert_is_system(nearest_surface);
/// ```
#[derive(SystemParam)]
pub struct SpaceQuery<'w, 's> {
    mirror: Res<'w, RaypickScene>,
    visibilities: Visibilities<'w, 's>,
}

impl SpaceQuery<'_, '_> {
    /// The closest point of any mesh.
    pub fn closest_point(&self, point: Vec3, exclude: &[Entity]) -> Option<RayHit> {
        RayHit::new(&self.ask(exclude, |query| query.closest_point(point.to_array()))?, 0.0, &self.mirror)
    }

    /// Whether a point is inside a mesh.
    pub fn contains(&self, point: Vec3, exclude: &[Entity]) -> bool {
        self.ask(exclude, |query| query.contains(point.to_array()))
    }

    /// The distance to the closest point; negative inside a mesh.
    pub fn signed_distance(&self, point: Vec3, exclude: &[Entity]) -> Option<f32> {
        Some(self.ask(exclude, |query| query.signed_distance(point.to_array()))? as f32)
    }

    /// The entities whose surfaces reach into a sphere.
    pub fn overlapping_sphere(&self, center: Vec3, radius: f32) -> Vec<Entity> {
        Volume::sphere(center.to_array(), radius).map(|sphere| self.overlapping(&sphere)).unwrap_or_default()
    }

    /// The same for a box.
    pub fn overlapping_box(&self, place: Isometry3d, half_size: Vec3) -> Vec<Entity> {
        let cuboid = Volume::cuboid(half_size.to_array(), convert::affine(place.into()));
        cuboid.map(|cuboid| self.overlapping(&cuboid)).unwrap_or_default()
    }

    /// The numbers of each entity's triangles, segments or points that reach into a volume.
    pub fn overlapping_primitives(&self, volume: &Volume) -> Vec<(Entity, Vec<u32>)> {
        self.ask(&[], |query| query.overlapping_primitives(volume)).into_iter().map(convert::parts).collect()
    }

    /// The numbers of each entity's vertices in a volume, as for a brush.
    pub fn overlapping_vertices(&self, volume: &Volume) -> Vec<(Entity, Vec<u32>)> {
        self.ask(&[], |query| query.overlapping_vertices(volume)).into_iter().map(convert::parts).collect()
    }

    /// Where a sphere that moves along a ray first touches a mesh. The distance is how far it has moved.
    pub fn cast_sphere(&self, ray: Ray3d, radius: f32, exclude: &[Entity]) -> Option<RayHit> {
        let hit = self.ask(exclude, |query| query.cast_sphere(&convert::ray(ray)?, radius).ok()?)?;
        RayHit::new(&hit, 0.0, &self.mirror)
    }

    /// The same for a box.
    pub fn cast_box(&self, ray: Ray3d, half_size: Vec3, rotation: Quat, exclude: &[Entity]) -> Option<RayHit> {
        let turn = convert::matrix(Mat4::from_quat(rotation));
        let hit = self.ask(exclude, |query| query.cast_box(&convert::ray(ray)?, half_size.to_array(), turn).ok()?)?;
        RayHit::new(&hit, 0.0, &self.mirror)
    }

    fn overlapping(&self, volume: &Volume) -> Vec<Entity> {
        self.mirror.entities(self.ask(&[], |query| query.overlapping(volume))).collect()
    }

    fn ask<T>(&self, exclude: &[Entity], ask: impl FnOnce(Query) -> T) -> T {
        let visibilities = &self.visibilities;
        let is_shown = |hit: &Hit| visibilities.check(entity_of(hit.id), RayCastVisibility::Visible).is_ok();
        ask(self.mirror.scene().query(Options::new().excluding(&self.mirror.handles(exclude)).with_filter(&is_shown)))
    }
}
