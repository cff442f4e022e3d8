//! A camera that circles a point.

use std::f64::consts::FRAC_PI_2;

use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};

pub(crate) const FIELD_OF_VIEW_DEGREES: f64 = 45.0;
const RADIANS_PER_PIXEL: f64 = 0.007;

/// How much larger a picture is than what it frames.
const MARGIN: f64 = 1.1;

/// How the scene is projected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective,
    /// Rays are parallel.
    Orthographic,
}

/// The axis that points up on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    /// As in glTF and most games.
    Y,
    /// As in most CAD and survey data.
    Z,
}

impl Up {
    /// The directions of right, up and toward the viewer, seen from the front.
    pub fn axes(self) -> [Vec3; 3] {
        match self {
            Self::Y => [Vec3::X, Vec3::Y, Vec3::Z],
            Self::Z => [Vec3::X, Vec3::Z, -Vec3::Y],
        }
    }
}

/// Where the viewer looks from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// From the target to the eye. An orthographic view shows as much as a perspective one does at the target.
    pub distance: f64,
    /// Radians around the up axis, from the front toward the right.
    pub yaw: f64,
    /// Radians above the horizon.
    pub pitch: f64,
    /// How the scene is projected.
    pub projection: Projection,
    /// The axis that points up.
    pub up: Up,
}

/// From the direction that the command line frames a model from.
impl Default for Orbit {
    fn default() -> Self {
        Self {
            target: Vec3::ZERO,
            distance: 10.0,
            yaw: 0.5f64.atan(),
            pitch: 0.4f64.atan2(0.5f64.hypot(1.0)),
            projection: Projection::Perspective,
            up: Up::Y,
        }
    }
}

impl Orbit {
    /// The camera. An orthographic one sees all of `bounds`, behind its eye too.
    pub fn camera(&self, viewport: Viewport, bounds: Aabb) -> raypick::Result<Camera> {
        let lens = match self.projection {
            Projection::Perspective => Lens::perspective(Angle::degrees(FIELD_OF_VIEW_DEGREES)),
            Projection::Orthographic => Lens::orthographic(self.height()),
        };
        Camera::look_at(self.eye(), self.target, self.axes()[1], lens.with_near(self.near(bounds)), viewport)
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.target + self.axes()[2] * self.distance
    }

    /// The depth of the near plane.
    pub(crate) fn near(&self, bounds: Aabb) -> f64 {
        match self.projection {
            Projection::Perspective => 1e-3 * self.distance,
            Projection::Orthographic if bounds.is_finite() => {
                -(bounds.center().distance(self.eye()) + bounds.size().length())
            }
            Projection::Orthographic => 0.0,
        }
    }

    /// Looks at the target from the side that a direction points to. From straight above, the front is at the bottom.
    pub fn look_from(&mut self, direction: Vec3) {
        let [x, y, z] = self.up.axes().map(|axis| direction.dot(axis));
        // Adding zero turns -0 into 0, which `atan2` tells apart.
        (self.yaw, self.pitch) = (x.atan2(z + 0.0), y.atan2(x.hypot(z)));
    }

    /// Turns the scene as if the pointer had dragged it this many logical pixels.
    pub fn turn(&mut self, [right, down]: [f64; 2]) {
        self.yaw -= right * RADIANS_PER_PIXEL;
        self.pitch = (self.pitch + down * RADIANS_PER_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides the scene by these shares of the picture's height.
    pub fn pan(&mut self, [right, down]: [f64; 2]) {
        let [x, y, _] = self.axes();
        self.target += (y * down - x * right) * self.height();
    }

    /// Moves the target along the line of sight to a point's depth. The picture stays as it is.
    pub fn focus(&mut self, point: Vec3) {
        let back = self.axes()[2];
        let nearer = (point - self.target).dot(back);
        if self.projection == Projection::Orthographic {
            self.target += back * nearer;
        } else if nearer < self.distance {
            self.target += back * nearer;
            self.distance -= nearer;
        }
    }

    /// Magnifies the picture about a point, which stays where it is on screen. It stops short of losing `bounds`.
    pub fn zoom(&mut self, factor: f64, about: Vec3, bounds: Aabb) {
        let size = Some(bounds.size().length()).filter(|&size| bounds.is_finite() && size > 0.0).unwrap_or(1.0);
        let least = (1e-7 * size).max(self.least_distance()).min(self.distance);
        let distance = (self.distance / factor).clamp(least, (1e4 * size).max(self.distance));
        self.target = about.lerp(self.target, distance / self.distance);
        self.distance = distance;
    }

    /// Puts the eye at one point, looking at another.
    pub fn look(&mut self, eye: Vec3, target: Vec3) {
        if eye.distance(target).is_normal() {
            (self.target, self.distance) = (target, eye.distance(target));
            self.look_from(eye - target);
        }
    }

    /// Keeps the direction, and shows all of `bounds` in a picture of this width over height.
    pub fn frame(&mut self, bounds: Aabb, aspect: f64) {
        if bounds.is_finite() {
            self.frame_points(&bounds.corners(), aspect);
        }
    }

    /// The same for some finite points, of which there is at least one.
    pub(crate) fn frame_points(&mut self, points: &[Vec3], aspect: f64) {
        self.target = Aabb::around(points.iter().copied()).center();
        let needed = self.distance_to_show(aspect);
        self.stand_back(points.iter().copied().map(needed).fold(0.0, f64::max));
    }

    /// A function from a point to the least distance from the target at which the picture shows it, with a margin.
    pub(crate) fn distance_to_show(&self, aspect: f64) -> impl Fn(Vec3) -> f64 + use<> {
        let ([right, up, back], slope, target) = (self.axes(), 0.5 * self.height() / self.distance, self.target);
        let is_perspective = self.projection == Projection::Perspective;
        move |point| {
            let offset = point - target;
            let across = MARGIN * (offset.dot(right).abs() / aspect).max(offset.dot(up).abs()) / slope;
            // A point on the line of sight needs room too, or the eye would stand in it.
            if is_perspective { across.max(0.2 * offset.dot(back)) + offset.dot(back) } else { across }
        }
    }

    /// Puts the eye this far from the target. With no distance, as for a single point, it stays as far as it is.
    pub(crate) fn stand_back(&mut self, distance: f64) {
        self.distance = if distance > 0.0 { distance } else { self.distance }.max(self.least_distance());
    }

    /// Nearer than this, the eye's offset from the target would be lost in rounding.
    fn least_distance(&self) -> f64 {
        1e-11 * self.target.length()
    }

    /// How much the picture shows from top to bottom, at the target.
    pub(crate) fn height(&self) -> f64 {
        2.0 * self.distance * (0.5 * FIELD_OF_VIEW_DEGREES.to_radians()).tan()
    }

    /// The directions of right, up and toward the eye.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let [x, y, z] = self.up.axes();
        let ((yaw_sin, yaw_cos), (pitch_sin, pitch_cos)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let (right, level) = (x * yaw_cos - z * yaw_sin, x * yaw_sin + z * yaw_cos);
        [right, y * pitch_cos - level * pitch_sin, level * pitch_cos + y * pitch_sin]
    }
}
