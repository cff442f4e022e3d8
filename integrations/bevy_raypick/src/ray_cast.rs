//! Rays of your own.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Ray3d;
use bevy_picking::mesh_picking::ray_cast::MeshRayCastSettings;
use raypick::{Camera, Hit, Options, Pixel, Ray};

use crate::mirror::entity_of;
use crate::rules::Visibilities;
use crate::{RayHit, RaypickScene, convert};

/// Casts rays at the meshes as they were last drawn. It takes the settings of Bevy's `MeshRayCast`, and needs no
/// mutable access, so that systems and threads can share it.
///
/// ```
/// use bevy_math::{Dir3, Ray3d, Vec3};
/// use bevy_picking::mesh_picking::ray_cast::MeshRayCastSettings;
/// use bevy_raypick::RayCast;
///
/// fn find_the_floor(ray_cast: RayCast) {
///     let down = Ray3d::new(Vec3::Y * 10.0, Dir3::NEG_Y);
///     if let Some((entity, hit)) = ray_cast.cast_ray(down, &MeshRayCastSettings::default()).first() {
///         println!("{entity} is {} below", hit.distance);
///     }
/// }
/// # bevy_ecs::system::assert_is_system(find_the_floor);
/// ```
#[derive(SystemParam)]
pub struct RayCast<'w, 's> {
    mirror: Res<'w, RaypickScene>,
    visibilities: Visibilities<'w, 's>,
}

impl RayCast<'_, '_> {
    /// The nearest hit on each entity that passes the filter, nearest first, up to the first that passes the early exit
    /// test. With the default settings that is the nearest visible hit.
    pub fn cast_ray(&self, ray: Ray3d, settings: &MeshRayCastSettings) -> Vec<(Entity, RayHit)> {
        let Some(ray) = convert::ray(ray) else { return Vec::new() };
        let (visibilities, needed) = (&self.visibilities, settings.visibility);
        let visible = |hit: &Hit| visibilities.check(entity_of(hit.id), needed).is_ok();
        let query = self.mirror.scene().query(Options::new().with_filter(&visible));
        let hits = hits_until((&self.mirror, query), (&ray, None), settings.filter, settings.early_exit_test);
        hits.into_iter().map(|hit| (hit.entity, hit)).collect()
    }
}

/// The nearest hit on each entity that `counts`, up to the first that `stops` the ray. If that comes from a pixel,
/// lines and points near the pixel count too.
pub(crate) fn hits_until(
    (mirror, query): (&RaypickScene, raypick::Query),
    (ray, source): (&Ray, Option<&(Camera, Pixel)>),
    counts: &dyn Fn(Entity) -> bool,
    stops: &dyn Fn(Entity) -> bool,
) -> Vec<RayHit> {
    let convert = |hit: &Hit| RayHit::new(hit, *ray.range().start(), mirror);
    // The nearest hit is the cheapest to find, and usually the last that matters.
    let nearest = source.map_or_else(|| query.cast(ray), |(camera, pixel)| query.pick(camera, *pixel));
    let Some(nearest) = nearest.as_ref().and_then(convert) else { return Vec::new() };
    if counts(nearest.entity) && stops(nearest.entity) {
        return vec![nearest];
    }
    let (mut seen, mut hits) = (EntityHashSet::new(), Vec::new());
    let all = source.map_or_else(|| query.cast_all(ray), |(camera, pixel)| query.pick_all(camera, *pixel));
    for hit in all.iter().filter_map(convert) {
        if seen.insert(hit.entity) && counts(hit.entity) {
            hits.push(hit);
            if stops(hit.entity) {
                break;
            }
        }
    }
    hits
}
