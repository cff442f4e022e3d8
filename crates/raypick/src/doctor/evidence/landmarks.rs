//! World points, with the pixels at which they were really drawn.

use super::{Evidence, off_their_rays};
use crate::camera::Pixel;
use crate::doctor::catalogue::repairs;
use crate::doctor::fault::{Fault, is_sound_repair};
use crate::doctor::measured::{Spot, Spots};
use crate::doctor::rig::Rig;
use crate::doctor::{Doctor, Measured};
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
    spots: Spots,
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
        let rig = doctor.rig(if spread > 0.0 { spread } else { 1.0 });
        // Noise seldom goes past three and a half deviations.
        let (unprojector, radius) = (rig.unprojector(), 3.5 * noise(doctor));
        let spot = |(landmark, id): (&Landmark, u64)| {
            let (pixel, point) = (doctor.viewport.physical(landmark.pixel), landmark.point);
            let is_right = unprojector.offset(pixel, point).is_some_and(|offset| offset.length() <= radius);
            Spot { id, pixel, point, radius, is_right }
        };
        let spots = Spots::new(doctor, rig, "landmark", landmarks.iter().zip(0..).map(spot).collect());
        Ok(Self { doctor, rig, landmarks, spots })
    }
}

/// People point to about a logical pixel.
fn noise(doctor: &Doctor) -> f64 {
    doctor.viewport.scale().max(1.0)
}

impl Evidence for Landmarks<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        repairs(self.doctor)
    }

    fn noise(&self) -> f64 {
        noise(self.doctor)
    }

    /// Landmarks that follow a map on screen more closely than people point have no more noise than it leaves.
    fn precision(&self) -> f64 {
        let map = self.spots.measured.screen.filter(|_| self.landmarks.len() >= 8);
        map.map_or(1.0, |map| (1.5 * map.error / self.noise()).clamp(0.05, 1.0))
    }

    fn observations(&self) -> usize {
        self.landmarks.len()
    }

    fn spots(&self) -> Option<&Spots> {
        Some(&self.spots)
    }

    fn measured(&self) -> Measured {
        self.spots.measured.clone()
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
}
