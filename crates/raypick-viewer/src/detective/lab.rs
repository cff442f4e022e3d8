//! The wrong picker, set up on the playground: for the pointer, for the drawing and for the doctor.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DMat4, DVec3};
use raypick::doctor::{Diagnosis, Doctor, Mistake, Outcome, TheirHit};
use raypick::{Aabb, Camera, ClipSpace, CustomShape, Geometry, Indices, Matrix4, Mesh, Object, Pixel, Presence};
use raypick::{Ray, Scene, Shape, Vec3, Viewport};

use super::wrong_picker::{Cube, Frame, WrongPicker};
use crate::Orbit;
use crate::math::{dmat4, dvec3};

/// Where the picker is told that the playground is, so that `f32` has something to be coarse about.
const FAR_AWAY: DVec3 = DVec3::new(1e6, 0.0, 1e6);

/// The display scale that the picker is told of if the real one is 1, where the two kinds of pixel are the same.
const DENSE: f64 = 1.5;

/// The playground as it stood in one frame, with a wrong picker.
#[derive(Clone)]
pub struct Lab {
    picker: Arc<WrongPicker>,
    camera: Camera,
    /// From the playground's world to the picker's.
    shift: DVec3,
}

impl Lab {
    pub fn new(mistakes: &BTreeSet<Mistake>, scene: &Scene, camera: &Camera, orbit: &Orbit) -> Self {
        let shift = if mistakes.contains(&Mistake::F32FarFromOrigin) { FAR_AWAY } else { DVec3::ZERO };
        let (viewport, eye) = (camera.viewport(), orbit.target - camera.forward() * orbit.distance);
        let height = camera.pixel_size_at(orbit.target) * viewport.size()[1] / viewport.scale();
        let [right, up, back] = [camera.right(), camera.up(), -camera.forward()].map(|axis| dvec3(axis).extend(0.0));
        let frame = Frame {
            view_from_world: DMat4::from_cols(right, up, back, (dvec3(eye) + shift).extend(1.0)).inverse(),
            opening: if camera.is_orthographic() { height } else { 2.0 * (0.5 * height / orbit.distance).atan() },
            is_orthographic: camera.is_orthographic(),
            near: 0.01 * orbit.distance,
            far: 2.0 * orbit.distance + 20.0,
            corner: viewport.corner(),
            size: viewport.size(),
            scale: if viewport.scale() == 1.0 { DENSE } else { viewport.scale() },
        };
        let cubes =
            scene.iter().filter(|(_, object)| object.presence != Presence::Hidden).filter_map(|(handle, object)| {
                let (Geometry::Mesh(mesh), placed) = (&object.geometry, dmat4(scene.transform(handle)?)) else {
                    return None;
                };
                let size = DVec3::from([placed.x_axis, placed.y_axis, placed.z_axis].map(|axis| axis.length()));
                let triangles = (0..mesh.triangle_count()).filter_map(|triangle| mesh.triangle(triangle));
                Some(Cube {
                    id: object.id,
                    world_from_local: DMat4::from_translation(shift) * placed * DMat4::from_scale(size.recip()),
                    triangles: triangles.map(|corners| corners.map(|corner| dvec3(corner) * size)).collect(),
                })
            });
        Self {
            picker: Arc::new(WrongPicker { mistakes: mistakes.clone(), frame, cubes: cubes.collect() }),
            camera: *camera,
            shift,
        }
    }

    pub fn ray(&self, pixel: Pixel) -> Option<Ray> {
        let [origin, direction] = self.picker.ray(self.camera.viewport().physical(pixel))?;
        Ray::new(origin - self.shift, direction).ok()
    }

    pub fn pick(&self, pixel: Pixel) -> Option<TheirHit> {
        let mut hit = self.picker.pick(self.camera.viewport().physical(pixel))?;
        hit.point -= Vec3::of(self.shift);
        Some(hit)
    }

    /// A scene in which each pixel finds the cube that the wrong picker names. The tools hover, click and drag on it.
    pub fn decoys(&self, real: &Scene) -> Scene {
        // It is made anew each frame, and the pointers must see the same handles.
        let mut scene = real.empty_twin();
        for (handle, object) in real.iter() {
            let middle = real.bounds(handle).map_or(Vec3::ZERO, Aabb::center);
            let decoy = Shape::custom(Decoy { lab: self.clone(), id: object.id, middle });
            scene.insert(Object::new(decoy).with_id(object.id), Matrix4::IDENTITY).ok();
        }
        scene
    }

    /// The doctor gets the right matrices, the cubes and the picker's answers. It is never told the mistakes.
    pub fn diagnose(&self) -> raypick::Result<Diagnosis> {
        let (picker, mut scene) = (&self.picker, Scene::new());
        let matrix = |matrix: DMat4| Matrix4::from_columns(matrix.to_cols_array_2d());
        for Cube { id, world_from_local, triangles } in &picker.cubes {
            let mesh = Mesh::new(triangles.as_flattened(), Indices::None)?;
            scene.insert(Object::new(mesh).with_id(*id), matrix(*world_from_local))?;
        }
        let frame @ Frame { corner, size: [width, height], .. } = picker.frame;
        let viewport = Viewport::new(width as u32, height as u32).at(Pixel::Physical(corner)).with_scale(frame.scale);
        let projection = matrix(frame.projection(frame.opening, width / height));
        let doctor = Doctor::new(matrix(frame.view_from_world), projection, ClipSpace::WEBGPU, viewport);
        let by_picks = doctor.check_picks(&scene, |pointer| picker.pick(pointer.physical));
        if by_picks.outcome == Outcome::Healthy || by_picks.causes.len() == 1 {
            return Ok(by_picks);
        }
        // A picker that hits nothing still has rays to show.
        let by_rays =
            doctor.check_rays(|pointer| <(_, _)>::from(picker.ray(pointer.physical).unwrap_or([DVec3::NAN; 2])));
        let is_sharper = by_picks.causes.is_empty() || by_rays.causes.len() < by_picks.causes.len();
        Ok(if by_rays.outcome == Outcome::Explained && is_sharper { by_rays } else { by_picks })
    }
}

/// It fills the view, and is hit wherever the wrong picker names its cube.
struct Decoy {
    lab: Lab,
    id: u64,
    middle: Vec3,
}

impl CustomShape for Decoy {
    fn bounds(&self) -> Aabb {
        Aabb::EVERYTHING
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let distance = self.middle.distance(ray.origin());
        let pixel = self.lab.camera.project(ray.at(distance)).map(|at| at.pixel());
        if pixel.and_then(|pixel| self.lab.pick(pixel)).is_some_and(|hit| hit.id == self.id) {
            crossing(distance, -ray.direction());
        }
    }
}

impl std::fmt::Debug for Decoy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Decoy({})", self.id)
    }
}
