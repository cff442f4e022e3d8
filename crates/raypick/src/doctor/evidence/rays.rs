//! The rays that the user's own function makes.

use super::grain::NOISE;
use super::{Evidence, Grain, HOPELESS, Pointer, f32_error_bound, f32_spacing, footprint, grid, near};
use crate::camera::{Camera, Pixel};
use crate::doctor::catalogue::ray_faults;
use crate::doctor::fault::{Fault, applied};
use crate::doctor::measured::of_rays;
use crate::doctor::rig::{Line, Rig};
use crate::doctor::{Doctor, Measured};
use crate::math::Vec3;

/// How many rays the unknowns are fitted to. The others only confirm the fit.
const FITTED_RAYS: usize = 12;

/// A physical pixel, and the origin and unit direction there if they are finite.
type Sample = ([f64; 2], Option<[Vec3; 2]>);

pub(in crate::doctor) struct Rays<'a> {
    doctor: &'a Doctor,
    camera: &'a Camera,
    rig: Rig,
    samples: Vec<Sample>,
    /// Whether they all start from one point, which must then be the eye.
    share_an_origin: bool,
    grain: Grain,
    measured: Measured,
    /// The error in a direction, and in an origin, that is worth one pixel.
    pixel: [f64; 2],
    /// The distance to the far plane, in the corner of the picture.
    far: f64,
}

impl<'a> Rays<'a> {
    pub fn gather(doctor: &'a Doctor, camera: &'a Camera, ray_at: &mut dyn FnMut(Pointer) -> [Vec3; 2]) -> Self {
        let (viewport, near) = (&doctor.viewport, near(camera));
        let unit =
            |[origin, direction]: [Vec3; 2]| Some([origin, direction.normalized().filter(|_| origin.is_finite())?]);
        let pixels = [[4, 3], [10, 8]].into_iter().flat_map(|cells| grid(viewport.corner(), viewport.size(), cells));
        let answers: Vec<_> = pixels.map(|pixel| (pixel, ray_at(Pointer::new(pixel, viewport)))).collect();
        let samples: Vec<Sample> = answers.iter().map(|&(pixel, ray)| (pixel, unit(ray))).collect();
        // With no scene to go by, what is picked is taken to be a picture's height away, or 30 times the near plane.
        let length = if camera.is_orthographic() { footprint(camera, 0.0) * viewport.size()[1] } else { 30.0 * near };
        let width = footprint(camera, length);
        let far = camera.ray(Pixel::Physical(viewport.corner())).map_or(0.0, |ray| ray.end.max(0.0));
        let rig = doctor.rig(length);
        let point = |ray: Option<[Vec3; 2]>| ray.map(|[origin, direction]| origin + direction * length);
        let earlier = Vec::from_iter(samples.iter().map(|&(pixel, ray)| (pixel, point(ray))));
        let pixels = Vec::from_iter(samples[..FITTED_RAYS].iter().map(|sample| sample.0));
        let grain =
            Grain::probe(&rig, &pixels, &earlier, &mut |pixel| point(unit(ray_at(Pointer::new(pixel, viewport)))));
        let measured = of_rays(&rig, camera, &answers, &grain);
        let share_an_origin = answers.iter().all(|(_, [origin, _])| *origin == answers[0].1[0]);
        Self { doctor, camera, rig, samples, share_an_origin, grain, measured, pixel: [width / length, width], far }
    }

    /// The errors in direction and in origin of each sample, in pixels.
    fn all_errors(&self, faults: &[Fault], samples: &[Sample]) -> Vec<Vec3> {
        let unprojector = applied(self.rig, faults).map(Rig::unprojector);
        let errors = |&(pixel, theirs): &Sample| match (theirs, unprojector.as_ref().and_then(|it| it.line(pixel))) {
            (Some(theirs), Some(line)) => self.errors(theirs, line),
            (None, None) => [Vec3::ZERO; 2],
            _ => [Vec3::splat(HOPELESS); 2],
        };
        samples.iter().flat_map(errors).collect()
    }

    fn errors(&self, [origin, direction]: [Vec3; 2], line: Line) -> [Vec3; 2] {
        let from_near = origin - line.origin;
        let from_eye = from_near - line.direction * line.eye;
        // An origin that was unprojected at the far plane is rough, the more so in `f32` and along the ray.
        let depth = line.eye.abs().min(self.far);
        let from_near = from_near - line.direction * from_near.dot(line.direction).clamp(-0.02 * depth, 0.02 * depth);
        let offset = if self.share_an_origin || from_eye.length() < from_near.length() { from_eye } else { from_near };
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

    fn precision(&self) -> f64 {
        self.grain.noise() / NOISE
    }

    fn observations(&self) -> usize {
        self.samples[..FITTED_RAYS].iter().filter(|sample| sample.1.is_some()).count()
    }

    fn repeats(&self) -> bool {
        self.grain.repeats()
    }

    fn measured(&self) -> Measured {
        self.measured.clone()
    }

    fn residuals(&self, faults: &[Fault]) -> Vec<f64> {
        let errors = self.all_errors(faults, &self.samples[..FITTED_RAYS]);
        errors.into_iter().flat_map(|error| (error / NOISE).to_array()).collect()
    }

    fn confirms(&self, faults: &[Fault]) -> bool {
        self.all_errors(faults, &self.samples).iter().all(|error| error.length() < 10.0 * NOISE)
    }

    fn symptom(&self, error: f64) -> String {
        let theirs: Vec<_> = self.samples.iter().filter_map(|sample| sample.1).collect();
        if theirs.len() < self.samples.len() {
            "your rays are not finite, or have no direction".into()
        } else if theirs.iter().all(|[_, direction]| direction.dot(self.camera.forward()) < 0.0) {
            "your rays run backward".into()
        } else if error < 0.05 && self.measured.differing > 0 {
            format!("{} of {} rays are not the right ones", self.measured.differing, self.samples.len())
        } else if error < 1e5 {
            format!("your rays are about {error:.1} px from the right ones")
        } else {
            "your rays are nowhere near the right ones".into()
        }
    }

    fn f32_error_bound(&self) -> Option<f64> {
        let bound = f32_error_bound(self.camera, self.samples.iter().filter_map(|sample| Some(sample.1?[0])))?;
        self.grain.is_rough().then(|| bound + f32_spacing(self.camera) / self.pixel[1])
    }
}
