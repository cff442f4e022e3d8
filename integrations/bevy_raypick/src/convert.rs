//! Between Bevy's maths types and raypick's.

use bevy_camera::Camera;
use bevy_ecs::entity::Entity;
use bevy_math::{Affine3A, Mat4, Ray3d, Vec2, Vec3};
use bevy_transform::components::GlobalTransform;
use raypick::{ClipSpace, Matrix4, Pixel, Ray, Selected, Viewport};

use crate::mirror::entity_of;

pub fn matrix(matrix: Mat4) -> Matrix4 {
    Matrix4::from_columns(matrix.to_cols_array_2d())
}

pub fn affine(affine: Affine3A) -> Matrix4 {
    matrix(affine.into())
}

pub fn vector(vector: raypick::Vec3) -> Vec3 {
    vector.to::<Vec3, f32>()
}

pub fn ray(ray: Ray3d) -> Option<Ray> {
    Ray::new(ray.origin.to_array(), ray.direction.to_array()).ok()
}

pub fn pixel(position: Vec2) -> Pixel {
    Pixel::logical(position.x, position.y)
}

pub fn parts(selected: Selected) -> (Entity, Vec<u32>) {
    (entity_of(selected.id), selected.indices)
}

/// `None` until the camera has been rendered once, and while its window is minimised.
pub fn camera(camera: &Camera, world_from_view: &GlobalTransform) -> Option<raypick::Camera> {
    let picture = camera.physical_viewport_rect()?;
    let viewport = Viewport::new(picture.width(), picture.height())
        .at(Pixel::physical(picture.min.x, picture.min.y))
        .with_scale(camera.target_scaling_factor()?);
    let view_from_world = affine(world_from_view.affine()).inverse()?;
    let clip_from_view = matrix(camera.clip_from_view());
    raypick::Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::WEBGPU.reversed(), viewport).ok()
}
