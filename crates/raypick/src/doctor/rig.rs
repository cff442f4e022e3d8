//! The textbook way from a pixel to a ray, with every step open to a mistake.
//!
//! This inverts `projection * view`, as people's own code does and [`Camera`](crate::Camera) does not.

use glam::{DMat4, DVec4, dvec4};

use crate::camera::{ClipSpace, DepthRange, Viewport};
use crate::math::{Cone, Matrix4, Ray, Vec3};

/// Where a ray that wrongly starts at the eye is aimed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Toward {
    NearPlane,
    FarPlane,
    /// The pixel's point in view space, with its z set to -1.
    UnitDepth,
}

/// What is wrongly taken for a ray's direction. All but the first are points in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Backward,
    AtUnitDepth,
    AtUnitDistance,
    AtFarPoint,
    /// The same three, for a ray that starts on the near plane.
    AtUnitDepthFromNear,
    AtUnitDistanceFromNear,
    AtFarPointFromNear,
}

/// How two unprojected points become a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Recipe {
    pub divides_by_w: bool,
    /// Whether a far point with w = 0 is taken as a direction.
    pub survives_infinity: bool,
    pub from_eye: Option<Toward>,
    pub aim: Option<Aim>,
}

/// All that a picker believes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rig {
    pub view: DMat4,
    pub projection: DMat4,
    pub clip_space: ClipSpace,
    /// What the pointer's physical position is multiplied by.
    pub pointer_scale: f64,
    pub corner: [f64; 2],
    pub size: [f64; 2],
    /// What the device coordinates are multiplied by, and what is then added to them.
    pub device_scale: [f64; 2],
    pub device_offset: [f64; 2],
    pub recipe: Recipe,
    /// The size of the scene, roughly: the unit of an error in the camera's position.
    pub length: f64,
}

/// A ray as a picker makes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// On the near plane.
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// The distance at which it passes the eye, where it could as well start.
    pub eye: f64,
    /// The distance to the far plane.
    pub far: f64,
}

impl Line {
    pub fn ray(&self, start: f64, end: f64) -> Ray {
        Ray { origin: self.origin, direction: self.direction, start, end, cone: Cone::USUAL }
    }
}

/// A rig with its matrices inverted.
pub(super) struct Unprojector {
    rig: Rig,
    world_from_clip: DMat4,
    world_from_view: DMat4,
}

impl Rig {
    pub fn new(view: Matrix4, projection: Matrix4, clip_space: ClipSpace, viewport: &Viewport, length: f64) -> Self {
        let [view, projection] = [view, projection].map(|matrix| DMat4::from_cols_array_2d(&matrix.to_columns()));
        let recipe = Recipe { divides_by_w: true, survives_infinity: true, from_eye: None, aim: None };
        let (corner, size) = (viewport.corner(), viewport.size());
        Self {
            view,
            projection,
            clip_space,
            pointer_scale: 1.0,
            corner,
            size,
            device_scale: [1.0; 2],
            device_offset: [0.0; 2],
            recipe,
            length,
        }
    }

    /// Moves the corner by a share of the size, and scales the size by the exponentials of `growth`.
    pub fn reframe(&mut self, shift: [f64; 2], growth: [f64; 2]) {
        self.corner = [0, 1].map(|axis| self.corner[axis] + shift[axis] * self.size[axis]);
        self.size = [0, 1].map(|axis| self.size[axis] * libm::exp(growth[axis]));
    }

    /// The physical pixel at which the matrices draw a point; `None` if it is behind the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<[f64; 2]> {
        let clip = self.projection * (self.view * dvec4(point.x, point.y, point.z, 1.0));
        let device = [clip.x, if self.clip_space.y_down { clip.y } else { -clip.y }];
        let pixel = [0, 1].map(|axis| self.corner[axis] + 0.5 * (device[axis] / clip.w + 1.0) * self.size[axis]);
        (clip.w > 0.0 && pixel.iter().all(|at| at.abs() < 1e9)).then_some(pixel)
    }

    pub fn centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] + 0.5 * self.size[axis])
    }

    pub fn view_from_world(&self) -> Matrix4 {
        Matrix4::from_columns(self.view.to_cols_array_2d())
    }

    pub fn unprojector(self) -> Unprojector {
        let world_from_view = self.view.inverse();
        Unprojector { rig: self, world_from_clip: world_from_view * self.projection.inverse(), world_from_view }
    }

    /// The cotangent of half the field of view. Vulkan negates the entry for y, so the sign comes from that for x.
    pub fn zoom(&self) -> f64 {
        self.projection.y_axis.y.abs().copysign(self.projection.x_axis.x)
    }

    /// The whole number of degrees that gives this field of view if it is taken for radians.
    pub fn degrees_taken_for_radians(&self) -> Option<f64> {
        /// A few roundings of `f32`, in radians. A right matrix comes this near by chance once in 30,000.
        const TOLERANCE: f64 = 3e-7;
        let half_fov = libm::atan(1.0 / self.zoom());
        let tenths_of_a_degree = 20.0 * half_fov.to_degrees();
        let is_meant = half_fov > 0.0 && (tenths_of_a_degree - tenths_of_a_degree.round()).abs() < 1e-3;
        let gives_it = |degrees: &f64| (libm::atan(libm::tan(degrees / 2.0)) - half_fov).abs() < TOLERANCE;
        (4..180).map(f64::from).find(gives_it).filter(|_| !is_meant && self.projection.w_axis.w == 0.0)
    }
}

impl Unprojector {
    /// A physical pixel in device coordinates.
    pub fn device(&self, pixel: [f64; 2]) -> [f64; 2] {
        let Rig { pointer_scale, corner, size, clip_space, device_scale, device_offset, .. } = &self.rig;
        let [x, y] = [0, 1].map(|axis| 2.0 * (pixel[axis] * pointer_scale - corner[axis]) / size[axis] - 1.0);
        let device = [x, if clip_space.y_down { y } else { -y }];
        [0, 1].map(|axis| device[axis] * device_scale[axis] + device_offset[axis])
    }

    /// The ray at a physical pixel; `None` where the recipe breaks down.
    pub fn line(&self, pixel: [f64; 2]) -> Option<Line> {
        let (Rig { clip_space, recipe, .. }, [x, y]) = (&self.rig, self.device(pixel));
        let low = if clip_space.depth == DepthRange::MinusOneToOne { -1.0 } else { 0.0 };
        let depths = if clip_space.reversed_depth { [1.0, low] } else { [low, 1.0] };
        let [mut near, mut far] = depths.map(|z| self.world_from_clip * dvec4(x, y, z, 1.0));
        // In perspective the eye is where x, y and w vanish, even if the view matrix is folded into the projection.
        let converges = (near.w - far.w).abs() > 1e-3 * near.w.abs();
        let eye = if converges && recipe.from_eye.is_none() {
            self.world_from_clip.z_axis
        } else {
            self.world_from_view.w_axis
        };
        if !recipe.divides_by_w {
            (near.w, far.w) = (1.0, 1.0);
        }
        let is_infinite = |point: DVec4, other: DVec4| point.w.abs() <= 1e-7 * other.w.abs();
        if is_infinite(near, far) || (is_infinite(far, near) && !recipe.survives_infinity) {
            return None;
        }
        let point = |point: DVec4| Vec3::of(point.truncate() / point.w);
        let (mut origin, eye) = (point(near), point(eye));
        let (mut direction, mut length) = (point(far) - origin, point(far).distance(origin));
        if is_infinite(far, near) {
            (direction, length) = ((Vec3::of(far.truncate()) - origin * far.w) * near.w.signum(), f64::INFINITY);
        }
        if let Some(toward) = recipe.from_eye {
            let in_view = self.rig.view.transform_point3(origin.to()).with_z(-1.0);
            direction = match toward {
                Toward::NearPlane => origin - eye,
                Toward::FarPlane => origin + direction - eye,
                Toward::UnitDepth => Vec3::of(self.world_from_view.transform_vector3(in_view)),
            };
            origin = eye;
        }
        if let Some(aim) = recipe.aim {
            let start = if converges && matches!(aim, Aim::AtUnitDepth | Aim::AtUnitDistance | Aim::AtFarPoint) {
                eye
            } else {
                origin
            };
            direction = match aim {
                Aim::Backward => -direction,
                Aim::AtUnitDepth | Aim::AtUnitDepthFromNear => {
                    eye + direction / self.rig.view.transform_vector3(direction.to()).z.abs()
                }
                Aim::AtUnitDistance | Aim::AtUnitDistanceFromNear => eye + direction.normalized()?,
                Aim::AtFarPoint | Aim::AtFarPointFromNear => origin + direction,
            };
            origin = start;
        }
        let direction = direction.normalized().filter(|_| origin.is_finite())?;
        Some(Line { origin, direction, eye: (eye - origin).dot(direction), far: length })
    }

    /// How far a point is from a pixel's ray, as a vector whose length is in pixels. Unlike a projection, it stays
    /// smooth for points behind the camera, which lets a fit start from a bad guess.
    pub fn offset(&self, [x, y]: [f64; 2], point: Vec3) -> Option<Vec3> {
        let gap = |pixel| {
            let line = self.line(pixel)?;
            let from = line.origin + line.direction * line.eye.min(0.0);
            Some((point - from).normalized()? - line.direction)
        };
        let (here, beside, below) = (gap([x, y])?, gap([x + 1.0, y])?, gap([x, y + 1.0])?);
        // A recipe that gives every pixel nearly the same ray must not make a rounding error look large.
        Some(here / (0.5 * (here.distance(beside) + here.distance(below))).max(1e-5))
    }
}
