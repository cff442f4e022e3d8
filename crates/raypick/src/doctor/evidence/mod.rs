//! What a user can tell the doctor, and how well some faults account for it.

mod closer_look;
mod grain;
mod landmarks;
mod memory;
mod picks;
mod rays;
mod replay;
mod sightings;

pub(super) use grain::Grain;
pub use landmarks::Landmark;
pub(super) use landmarks::Landmarks;
pub(super) use picks::Picks;
pub use picks::TheirHit;
pub(super) use rays::Rays;
pub use sightings::Sighting;
pub(super) use sightings::Sightings;

use super::fault::{Fault, applied};
use super::fit::sum_of_squares;
use super::measured::Spots;
use super::rig::Rig;
use super::{Cause, Measured};
use crate::camera::{Camera, Viewport};
use crate::math::{F32_ROUNDING, Matrix4, Vec3};
use crate::scene::Scene;

/// The residual of a measurement that a cause cannot predict at all.
const HOPELESS: f64 = 1e9;

/// A position in the window at which the doctor calls your function. Use the field that your window system gives you.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// In physical pixels, as from winit.
    pub physical: [f64; 2],
    /// In logical pixels, as from egui, Bevy or a browser.
    pub logical: [f64; 2],
}

impl Pointer {
    fn new(physical: [f64; 2], viewport: &Viewport) -> Self {
        Self { physical, logical: physical.map(|value| value / viewport.scale()) }
    }
}

/// What is known of the objects, which bears on what else a fault could be.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// How many have a transform; `None` if the evidence has no objects.
    pub placed_objects: Option<usize>,
    /// Whether the picker is wrong only where raypick finds an object that the picker never does.
    pub may_skip_objects: bool,
}

pub(super) trait Evidence {
    /// The set-up that faults are applied to.
    fn rig(&self) -> &Rig;

    /// The faults that could bear on it, in the order in which they apply.
    fn faults(&self) -> Vec<Fault>;

    /// The largest standard deviation that a measurement of this kind may have, in pixels.
    fn noise(&self) -> f64;

    /// The share of that noise that this evidence really has.
    fn precision(&self) -> f64 {
        1.0
    }

    /// How many sightings, landmarks, finite rays or hits there are to fit to.
    fn observations(&self) -> usize;

    /// How many independent numbers were measured.
    fn measurements(&self) -> usize {
        2 * self.observations()
    }

    /// The landmarks or sightings, if that is what it is. The user can add to those, but the doctor has already called a
    /// function wherever it liked.
    fn spots(&self) -> Option<&Spots> {
        None
    }

    fn can_grow(&self) -> bool {
        self.spots().is_some()
    }

    /// Whether a function gives the same answer each time. No cause can be fitted to one that does not.
    fn repeats(&self) -> bool {
        true
    }

    /// Whether it has an error that every cause is allowed, since pickers differ in it: in clipping, or in culling.
    fn differs_from_the_picture(&self) -> bool {
        false
    }

    /// How it differs from a right picker's, in full.
    fn measured(&self) -> Measured;

    /// The causes that fit if the rays are right and some objects are out of place.
    fn scene_causes(&self) -> Vec<Cause> {
        self.spots().map_or_else(Vec::new, Spots::causes)
    }

    fn setting(&self) -> Setting {
        Setting::default()
    }

    /// Whether these faults are worth fitting.
    fn admits(&self, _faults: &[Fault]) -> bool {
        true
    }

    /// What the faults leave unexplained, in units of the noise. It is smooth in their unknowns.
    fn residuals(&self, faults: &[Fault]) -> Vec<f64>;

    /// Whether the faults also predict those parts of the evidence that are not smooth, such as which object was hit.
    fn confirms(&self, _faults: &[Fault]) -> bool {
        true
    }

    /// Whether one measured slip that is not among the known mistakes does the work of several of these faults.
    fn has_simpler_account(&self, _faults: &[Fault]) -> bool {
        false
    }

    /// How it differs from a right picker's, given the error in pixels with no faults.
    fn symptom(&self, error: f64) -> String;

    /// The error in pixels that `f32` could cause, if the answers are in `f32` and that is more than a pixel.
    fn f32_error_bound(&self) -> Option<f64> {
        None
    }

    /// Whether the parts of the evidence that are not smooth are as these faults and rounding would leave them.
    fn may_be_blurred(&self, _faults: &[Fault]) -> bool {
        true
    }

    /// A measure of the error that still means something when all of it is blurred by rounding.
    fn rough_error(&self, faults: &[Fault]) -> f64 {
        sum_of_squares(&self.residuals(faults)).sqrt()
    }
}

/// The residuals of points that should lie on the rays of their pixels, each with its noise in pixels.
fn off_their_rays(rig: &Rig, faults: &[Fault], points: impl Iterator<Item = ([f64; 2], Vec3, f64)>) -> Vec<f64> {
    let unprojector = applied(*rig, faults).map(Rig::unprojector);
    let offset = |(pixel, point, noise)| Some(unprojector.as_ref()?.offset(pixel, point)? / noise);
    points.flat_map(|point| offset(point).unwrap_or(Vec3::splat(HOPELESS)).to_array()).collect()
}

/// Pixels all over a rectangle. They are staggered, so that none sits on a line of symmetry, which would hide mistakes.
pub(super) fn grid(corner: [f64; 2], size: [f64; 2], [columns, rows]: [u32; 2]) -> impl Iterator<Item = [f64; 2]> {
    (0..columns * rows).map(move |cell| {
        let within = [0.754_877_666, 0.569_840_291].map(|step| (0.3 + f64::from(cell) * step).fract());
        let share = [
            (f64::from(cell % columns) + within[0]) / f64::from(columns),
            (f64::from(cell / columns) + within[1]) / f64::from(rows),
        ];
        [0, 1].map(|axis| corner[axis] + share[axis] * size[axis])
    })
}

/// How many of a scene's objects have a transform.
fn placed_objects(scene: &Scene) -> Option<usize> {
    Some(scene.iter().filter(|&(handle, _)| scene.transform(handle) != Some(Matrix4::IDENTITY)).count())
}

/// The gap between neighbouring `f32` values near the camera, at most.
pub(super) fn f32_spacing(camera: &Camera) -> f64 {
    2.0 * F32_ROUNDING * camera.position().abs().max_element()
}

/// The width of a physical pixel at some distance along the middle ray.
pub(super) fn footprint(camera: &Camera, distance: f64) -> f64 {
    camera.pixel_size_at(camera.position() + camera.forward() * distance) / camera.viewport().scale()
}

/// The distance to the near plane; zero for an orthographic camera.
pub(super) fn near(camera: &Camera) -> f64 {
    camera.ray(camera.viewport().center()).map_or(0.0, |ray| ray.start)
}

/// [`Evidence::f32_error_bound`], for a function that gave these world points.
fn f32_error_bound(camera: &Camera, mut points: impl Iterator<Item = Vec3>) -> Option<f64> {
    // A recipe that subtracts the eye from a point on the near plane magnifies rounding the most.
    let pixels = f32_spacing(camera) / footprint(camera, near(camera));
    let in_f32 = points.all(|point| !point.is_finite() || Vec3::of(point.to::<[f32; 3], _>()) == point);
    (in_f32 && pixels > 1.0).then_some(8.0 * pixels)
}
