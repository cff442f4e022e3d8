//! World points, with the pixels at which they were really drawn.

use super::{Evidence, off_their_rays};
use crate::camera::Pixel;
use crate::doctor::Doctor;
use crate::doctor::fault::{Fault, is_sound_repair, repairs};
use crate::doctor::rig::Rig;
use crate::math::{Aabb, Scalar, Vec3};

/// A world point, and the pixel at which it was really drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landmark {
    /// The point.
    pub point: Vec3,
    /// What you would pass to `pick` with the pointer on it.
    pub pixel: Pixel,
}

impl Landmark {
    /// A landmark from your own vector.
    pub fn new<S: Scalar>(point: impl Into<[S; 3]>, pixel: Pixel) -> Self {
        Self { point: Vec3::of(point), pixel }
    }
}

pub(in crate::doctor) struct Landmarks<'a> {
    doctor: &'a Doctor,
    rig: Rig,
    landmarks: &'a [Landmark],
}

impl<'a> Landmarks<'a> {
    pub fn new(doctor: &'a Doctor, landmarks: &'a [Landmark]) -> Result<Self, String> {
        let is_finite =
            |it: &Landmark| it.point.is_finite() && doctor.viewport.physical(it.pixel).iter().all(|x| x.is_finite());
        if let Some(place) = landmarks.iter().position(|landmark| !is_finite(landmark)) {
            return Err(format!("landmark {place} is not finite"));
        }
        if landmarks.is_empty() {
            return Err("there are no landmarks to go by".into());
        }
        let spread = Aabb::around(landmarks.iter().map(|landmark| landmark.point)).size().length();
        Ok(Self { doctor, rig: doctor.rig(if spread > 0.0 { spread } else { 1.0 }), landmarks })
    }
}

impl Evidence for Landmarks<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        repairs(self.doctor)
    }

    /// People point to about a logical pixel.
    fn noise(&self) -> f64 {
        self.doctor.viewport.scale().max(1.0)
    }

    fn measurements(&self) -> usize {
        2 * self.landmarks.len()
    }

    fn admits(&self, faults: &[Fault]) -> bool {
        is_sound_repair(self.rig, faults)
    }

    fn residuals(&self, faults: &[Fault]) -> Vec<f64> {
        let points = self.landmarks.iter().map(|it| (self.doctor.viewport.physical(it.pixel), it.point, self.noise()));
        off_their_rays(&self.rig, faults, points)
    }

    fn symptom(&self, error: f64) -> String {
        if error < 1e5 {
            format!("the landmarks are about {error:.1} px from where the set-up puts them")
        } else {
            "the set-up puts the landmarks nowhere near their pixels".into()
        }
    }

    fn can_grow(&self) -> bool {
        true
    }
}
