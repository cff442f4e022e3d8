//! Sliding along a line.
//!
//! The pointer is dropped onto the line's image on screen. The nearest point between the line and the pointer's ray
//! would run backward as the pointer strays to the side.

use super::grip::{Grip, line_of_sight};
use crate::camera::{Camera, Pixel};
use crate::math::{HalfSpace, Vec3};

/// A line is seen end-on if the sine of its angle to the line of sight is less than this.
const END_ON: f64 = 0.05;
/// The anchor goes no deeper than this many times its first depth, and no nearer than that depth over this.
const DEEPEST: f64 = 100.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// Of unit length.
    pub direction: Vec3,
    /// For a line seen end-on, the distance along it for each pixel that the pointer goes up.
    end_on_rate: Option<f64>,
}

impl Line {
    pub fn new(camera: &Camera, anchor: Vec3, direction: Vec3) -> Self {
        let sight = line_of_sight(camera, anchor);
        let away = camera.pixel_size_at(anchor).copysign(direction.dot(sight));
        Self { direction, end_on_rate: (direction.cross(sight).length() < END_ON).then_some(away) }
    }

    /// How far along the line the anchor belongs, between the near and far planes.
    pub fn distance(&self, grip: &Grip, camera: &Camera, pixel: Pixel) -> Option<f64> {
        let distance = match self.end_on_rate {
            Some(rate) => -grip.travel(camera, pixel)[1] * rate,
            None => self.under(grip.anchor, camera, grip.aim(camera, pixel))?,
        };
        let (from, depth) = (grip.anchor - camera.position, camera.rows.w);
        // A near plane may be at the eye, where the anchor would be lost from the picture.
        let nearest = HalfSpace { constant: depth.constant - depth.at(from) / DEEPEST, ..depth };
        let [least, most] = [camera.rows.near, camera.rows.far, nearest]
            .iter()
            .fold([f64::NEG_INFINITY, f64::INFINITY], |range, plane| plane.clip(from, self.direction, range));
        distance.is_finite().then(|| distance.clamp(least.min(0.0), most.max(0.0)))
    }

    /// The distance whose image is nearest to `aim`.
    fn under(&self, anchor: Vec3, camera: &Camera, aim: [f64; 2]) -> Option<f64> {
        let ([x, y, w], from) = (camera.logical_rows(), anchor - camera.position);
        let (depth, depth_rate) = (w.at(from), w.gradient.dot(self.direction));
        // The camera may have turned since the start.
        if depth <= 0.0 || self.direction.cross(line_of_sight(camera, anchor)).length() < END_ON / 2.0 {
            return None;
        }
        // At distance t, the image is `start + heading · t / (depth + t · depth_rate)`.
        let start = [x.at(from) / depth, y.at(from) / depth];
        let heading =
            [(x, start[0]), (y, start[1])].map(|(row, at)| row.gradient.dot(self.direction) - at * depth_rate);
        let along = ((aim[0] - start[0]) * heading[0] + (aim[1] - start[1]) * heading[1])
            / (heading[0] * heading[0] + heading[1] * heading[1]);
        let depth_ratio = 1.0 - along * depth_rate;
        Some(if depth_ratio < 1.0 / DEEPEST {
            depth * (DEEPEST - 1.0) / depth_rate
        } else {
            along * depth / depth_ratio
        })
    }
}
