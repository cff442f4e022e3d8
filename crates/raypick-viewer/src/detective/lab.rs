//! The wrong picker, set up on the playground: for the pointer, for the drawing and for the doctor.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DMat4, DVec3};
use raypick::doctor::{Diagnosis, Doctor, Mistake, Outcome, TheirHit};
use raypick::{Aabb, Camera, ClipSpace, CustomShape, Geometry, Indices, Matrix4, Mesh, Object, Pixel, Presence};
use raypick::{Ray, Scene, Shape, Vec3, Viewport};

use super::ghosts::{Face, Ghosts};
use super::working::{Test, Working};
use super::wrong_picker::{Crossing, Cube, Frame, WrongPicker};
use crate::document::Document;
use crate::math::{dmat4, dvec3};
use crate::{Orbit, text};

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

/// The two pickers' work at one pixel.
pub struct Comparison {
    pub right: Working,
    pub wrong: Working,
    /// The face whose ghost explains the difference, if either picker hit one.
    pub face: Option<Face>,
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

    pub fn ghosts(&self, focus: Option<Face>, others: bool) -> Ghosts {
        Ghosts::new(&self.picker, self.shift, focus, others)
    }

    /// If the wrong picker finds nothing, its working is its test of the triangle that raypick hit.
    pub fn compare(&self, pixel: Pixel, document: &Document) -> Comparison {
        let (picker, pointer) = (&self.picker, self.camera.viewport().physical(pixel));
        let (hit, name) = (document.scene().pick(&self.camera, pixel), |id| text::name(document.name_of(id as usize)));
        let right = Working::of(&self.camera, pixel, hit.map(|hit| (name(hit.id), hit)));
        let real = hit.and_then(|hit| Some((hit.id, hit.primitive()?)));

        let own_ray = picker.ray(pointer);
        let found = own_ray.and_then(|ray| picker.nearest(ray));
        let crossing = found.or_else(|| {
            let (id, triangle) = real?;
            picker.cross(picker.cubes.iter().find(|cube| cube.id == id)?, triangle as usize, own_ray?)
        });
        let ray = own_ray.and_then(|[origin, direction]| Ray::new(origin - self.shift, direction).ok());
        // Its rays start on its near plane. One that is right is given as raypick's, so that the distances compare.
        let ray = ray.map(|ray| right.ray.filter(|right| runs_along(&ray, right)).unwrap_or(ray));
        let test = crossing.zip(ray).map(|(Crossing { triangle, normal, offset, point, weights, .. }, ray)| {
            let (point, offset) = (Vec3::of(point - self.shift), Some(offset + normal.dot(self.shift)));
            let (normal, distance) = (Vec3::of(normal), (point - ray.origin()).dot(ray.direction()));
            Test { primitive: Some(triangle as u32), normal, offset, distance, point, weights: Some(weights) }
        });
        let (pixel, device) = (picker.pixel(pointer), picker.device(pointer));
        let wrong = Working { pixel, device, ray, found: found.map(|it| name(it.cube)), test, extras: Vec::new() };
        let face = crossing.map(|it| Face::of_triangle(it.cube, it.triangle as u32));
        Comparison { right, wrong, face }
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

/// Whether two rays are one line in one direction, to within rounding.
fn runs_along(ray: &Ray, other: &Ray) -> bool {
    let gap = ray.origin() - other.origin();
    ray.direction().distance(other.direction()) < 1e-9 && gap.cross(other.direction()).length() < 1e-7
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
