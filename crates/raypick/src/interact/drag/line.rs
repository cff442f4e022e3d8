//! Sliding along a line.
//!
//! The pointer is dropped onto the line's image on screen. The nearest point between the line and the pointer's ray
//! would run backward as the pointer strays to the side. A ray pointer has no screen, and takes the point of the line that
//! is at the least angle from it.

use super::grip::{Grip, line_of_sight};
use super::steps::{onto_grid, snap};
use crate::camera::Camera;
use crate::interact::Aim;
use crate::math::{HalfSpace, Ray, Vec3};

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
    pub fn distance(&self, grip: &Grip, camera: &Camera, aim: Aim) -> Option<f64> {
        let distance = match (self.end_on_rate, aim) {
            (Some(rate), _) => grip.push(aim).dot(self.direction) - grip.travel(camera, aim)?[1] * rate,
            (None, Aim::Pixel(_)) => self.under(grip.anchor, camera, grip.place_on_screen(camera, aim)?)?,
            (None, Aim::Ray(_)) => return self.toward(grip.anchor, &grip.ray(camera, aim)?),
        };
        let camera = aim.view_of(grip.anchor, camera);
        let (from, depth) = (grip.anchor - camera.position, camera.rows.w);
        // A near plane may be at the eye, where the anchor would be lost from the picture.
        let nearest = HalfSpace { constant: depth.constant - depth.at(from) / DEEPEST, ..depth };
        let [least, most] = [camera.rows.near, camera.rows.far, nearest]
            .iter()
            .fold([f64::NEG_INFINITY, f64::INFINITY], |range, plane| plane.clip(from, self.direction, range));
        distance.is_finite().then(|| distance.clamp(least.min(0.0), most.max(0.0)))
    }

    /// The offset to the nearest step. If a point is to go on the world's grid, it does so on the world axis that the line
    /// follows most nearly.
    pub fn snap(&self, distance: f64, step: f64, on_grid: Option<Vec3>) -> Vec3 {
        let axis = self.direction.dominant_axis();
        let to_grid = |start| onto_grid(start, self.direction * distance, step)[axis] / self.direction[axis];
        self.direction * on_grid.map_or(snap(distance, step), to_grid)
    }

    /// The distance of the point that is at the least angle from a ray, within the ray's reach.
    fn toward(&self, anchor: Vec3, ray: &Ray) -> Option<f64> {
        // All is measured from the point of the line that is nearest to the ray's origin.
        let from = anchor - ray.origin;
        let start = from.dot(self.direction);
        let across = from - self.direction * start;
        // The origin may have moved onto the line since the start.
        if across.length() <= from.length() * END_ON / 2.0 {
            return None;
        }
        let reach = ray.end.min(DEEPEST * from.length()).max(from.length());
        let farthest = (reach * reach - across.dot(across)).sqrt();
        let (along, outward) = (ray.direction.dot(self.direction), ray.direction.dot(across) / across.dot(across));
        // A ray that points away from the line is nearest to one of its ends.
        let end = if outward > 0.0 { (along / outward).min(farthest).max(-farthest) } else { farthest.copysign(along) };
        Some(end - start).filter(|distance| distance.is_finite())
    }

    /// The distance whose image is nearest to `place`.
    fn under(&self, anchor: Vec3, camera: &Camera, place: [f64; 2]) -> Option<f64> {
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
        let along = ((place[0] - start[0]) * heading[0] + (place[1] - start[1]) * heading[1])
            / (heading[0] * heading[0] + heading[1] * heading[1]);
        let depth_ratio = 1.0 - along * depth_rate;
        Some(if depth_ratio < 1.0 / DEEPEST {
            depth * (DEEPEST - 1.0) / depth_rate
        } else {
            along * depth / depth_ratio
        })
    }
}
