//! The rays that the user's own function makes.

use super::{Evidence, HOPELESS, Pointer, f32_error_bound, f32_spacing, footprint, grid, near};
use crate::camera::{Camera, Pixel};
use crate::doctor::Doctor;
use crate::doctor::fault::{Fault, applied, ray_faults};
use crate::doctor::rig::{Line, Rig};
use crate::math::Vec3;

/// Enough for a function that rounds its pixel, or adds a half to it.
pub(super) const NOISE: f64 = 0.5;

pub(in crate::doctor) struct Rays<'a> {
    doctor: &'a Doctor,
    camera: &'a Camera,
    rig: Rig,
    /// A physical pixel, and the origin and unit direction there if they are finite.
    samples: Vec<([f64; 2], Option<[Vec3; 2]>)>,
    /// The error in a direction, and in an origin, that is worth one pixel.
    pixel: [f64; 2],
    /// The distance to the far plane, in the corner of the picture.
    far: f64,
}

impl<'a> Rays<'a> {
    pub fn gather(doctor: &'a Doctor, camera: &'a Camera, ray_at: &mut dyn FnMut(Pointer) -> [Vec3; 2]) -> Self {
        let (viewport, near) = (&doctor.viewport, near(camera));
        let mut sample = |pixel| {
            let [origin, direction] = ray_at(Pointer::new(pixel, viewport));
            direction.normalized().filter(|_| origin.is_finite()).map(|direction| [origin, direction])
        };
        let samples = grid(viewport.corner(), viewport.size(), [4, 3]).map(|pixel| (pixel, sample(pixel))).collect();
        // With no scene to go by, what is picked is taken to be a picture's height away, or 30 times the near plane.
        let length = if camera.is_orthographic() { footprint(camera, 0.0) * viewport.size()[1] } else { 30.0 * near };
        let width = footprint(camera, length);
        let far = camera.ray(Pixel::Physical(viewport.corner())).map_or(0.0, |ray| ray.end.max(0.0));
        Self { doctor, camera, rig: doctor.rig(length), samples, pixel: [width / length, width], far }
    }

    fn errors(&self, [origin, direction]: [Vec3; 2], line: Line) -> [Vec3; 2] {
        let from_near = origin - line.origin;
        let from_eye = from_near - line.direction * line.eye;
        // An origin that was unprojected at the far plane is rough, the more so in `f32` and along the ray.
        let depth = line.eye.abs().min(self.far);
        let from_near = from_near - line.direction * from_near.dot(line.direction).clamp(-0.02 * depth, 0.02 * depth);
        let offset = if from_eye.length() < from_near.length() { from_eye } else { from_near };
        let width =
            if self.camera.is_orthographic() { self.pixel[1] } else { self.pixel[1].max(self.pixel[0] * depth) };
        [(direction - line.direction) / self.pixel[0], offset / width]
    }
}

impl Evidence for Rays<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        ray_faults(self.doctor)
    }

    fn noise(&self) -> f64 {
        NOISE
    }

    fn measurements(&self) -> usize {
        2 * self.samples.len()
    }

    fn residuals(&self, faults: &[Fault]) -> Vec<f64> {
        let unprojector = applied(self.rig, faults).map(Rig::unprojector);
        let errors =
            |&(pixel, theirs): &(_, Option<_>)| match (theirs, unprojector.as_ref().and_then(|it| it.line(pixel))) {
                (Some(theirs), Some(line)) => self.errors(theirs, line),
                (None, None) => [Vec3::ZERO; 2],
                _ => [Vec3::splat(HOPELESS); 2],
            };
        self.samples.iter().flat_map(errors).flat_map(|error| (error / NOISE).to_array()).collect()
    }

    fn symptom(&self, error: f64) -> String {
        let theirs: Vec<_> = self.samples.iter().filter_map(|sample| sample.1).collect();
        if theirs.len() < self.samples.len() {
            "your rays are not finite, or have no direction".into()
        } else if theirs.iter().all(|[_, direction]| direction.dot(self.camera.forward()) < 0.0) {
            "your rays run backward".into()
        } else if error < 1e5 {
            format!("your rays are about {error:.1} px from the right ones")
        } else {
            "your rays are nowhere near the right ones".into()
        }
    }

    fn f32_error_bound(&self) -> Option<f64> {
        let bound = f32_error_bound(self.camera, self.samples.iter().filter_map(|sample| Some(sample.1?[0])))?;
        Some(bound + f32_spacing(self.camera) / self.pixel[1])
    }
}
