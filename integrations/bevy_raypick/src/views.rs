//! Each pointer's ray through each camera that it is over.

use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Ray3d;
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::pointer::{PointerId, PointerLocation};
use bevy_transform::components::GlobalTransform;
use raypick::{Pixel, Ray};

use crate::convert;

#[derive(SystemParam)]
pub struct Views<'w, 's> {
    rays: Res<'w, RayMap>,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation)>,
}

/// One pointer over one camera.
pub struct View {
    pub pointer: PointerId,
    pub camera: Entity,
    pub order: isize,
    pub ray: Ray,
    /// What the ray was made from, unless the app put a ray of its own into the `RayMap`.
    pub source: Option<(raypick::Camera, Pixel)>,
}

impl Views<'_, '_> {
    pub fn iter(&self) -> impl Iterator<Item = View> {
        self.rays.iter().filter_map(|(&id, &ray)| self.view(id, ray))
    }

    /// Bevy's ray is rounded to `f32` and has no far plane, so it is made again from its pixel.
    fn view(&self, RayId { camera: entity, pointer }: RayId, given: Ray3d) -> Option<View> {
        let (camera, transform) = self.cameras.get(entity).ok()?;
        let location = self.pointers.iter().find(|(id, _)| **id == pointer).and_then(|(_, at)| at.location());
        let source = location
            .filter(|location| camera.viewport_to_world(transform, location.position) == Ok(given))
            .and_then(|location| {
                Some((convert::camera(camera, transform)?, Pixel::logical(location.position.x, location.position.y)))
            });
        let ray = match &source {
            Some((camera, pixel)) => camera.ray(*pixel).ok().filter(|_| camera.viewport().contains(*pixel))?,
            None => convert::ray(given)?,
        };
        Some(View { pointer, camera: entity, order: camera.order, ray, source })
    }
}
