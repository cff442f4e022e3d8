//! Each pointer's ray through each camera that it is over.

use bevy_camera::Camera;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Mat2, Mat3, Ray3d};
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::pointer::{PointerId, PointerLocation};
use bevy_transform::components::GlobalTransform;
use raypick::{Faces, Handle, Hit, Options, Pixel, Ray, Scene, Sides};

use crate::{RaypickSettings, convert};

#[derive(SystemParam)]
pub struct Views<'w, 's> {
    rays: Res<'w, RayMap>,
    settings: Res<'w, RaypickSettings>,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    pointers: Query<'w, 's, (&'static PointerId, &'static PointerLocation)>,
}

/// One pointer over one camera.
pub struct View {
    pub pointer: PointerId,
    pub camera: Entity,
    pub order: isize,
    pub eye: Eye,
    pub ray: Ray,
    /// What the ray was made from, unless the app put a ray of its own into the `RayMap`.
    pub source: Option<(raypick::Camera, Pixel)>,
}

/// How one camera sees.
#[derive(Clone, Copy)]
pub struct Eye {
    /// `None` while it has no picture.
    pub camera: Option<raypick::Camera>,
    /// Whether it culls the faces that other cameras draw, and draws those that they cull.
    pub inverts_culling: bool,
    radius: f32,
}

impl Eye {
    /// Asks about what it draws, of those hits that are admitted.
    pub fn ask<T>(
        &self,
        scene: &Scene,
        exclude: &[Handle],
        admitted: Option<&(dyn Fn(&Hit) -> bool + Sync)>,
        ask: impl FnOnce(raypick::Query) -> T,
    ) -> T {
        let is_drawn_inverted = |hit: &Hit| {
            let culled = if hit.front_face { Sides::Front } else { Sides::Back };
            (hit.triangle().is_none() || scene.get(hit.object).is_some_and(|object| object.sides != culled))
                && admitted.is_none_or(|admitted| admitted(hit))
        };
        let mut options = Options::new().excluding(exclude).with_radius(self.radius);
        options.filter = admitted;
        if self.inverts_culling {
            options = options.with_faces(Faces::Both).with_filter(&is_drawn_inverted);
        }
        ask(scene.query(options))
    }
}

impl Views<'_, '_> {
    pub fn eye(&self, camera: Entity) -> Option<Eye> {
        let (camera, transform) = self.cameras.get(camera).ok()?;
        // The GPU culls by winding on screen, which a mirror in the view or in the projection reverses.
        let is_mirrored = (transform.affine().matrix3.determinant() < 0.0)
            != (Mat2::from_mat3(Mat3::from_mat4(camera.clip_from_view())).determinant() < 0.0);
        let inverts_culling = is_mirrored != camera.invert_culling;
        Some(Eye { camera: convert::camera(camera, transform), inverts_culling, radius: self.settings.radius })
    }

    pub fn iter(&self) -> impl Iterator<Item = View> {
        self.rays.iter().filter_map(|(&id, &ray)| self.view(id, ray))
    }

    /// Bevy's ray is rounded to `f32` and has no far plane, so it is made again from its pixel.
    fn view(&self, RayId { camera: entity, pointer }: RayId, given: Ray3d) -> Option<View> {
        let ((camera, transform), eye) = (self.cameras.get(entity).ok()?, self.eye(entity)?);
        let location = self.pointers.iter().find(|(id, _)| **id == pointer).and_then(|(_, at)| at.location());
        let source = location
            .filter(|location| camera.viewport_to_world(transform, location.position) == Ok(given))
            .and_then(|location| Some((eye.camera?, convert::pixel(location.position))));
        let ray = match &source {
            Some((camera, pixel)) => camera.ray(*pixel).ok().filter(|_| camera.viewport().contains(*pixel))?,
            None => convert::ray(given)?,
        };
        Some(View { pointer, camera: entity, order: camera.order, eye, ray, source })
    }
}
