//! From an object's stored coordinates to a tile's pixels and depths.
//!
//! A point appears at `(x / w, y / w)`, counted in pixels from the middle of the tile. Its depth is its distance along the
//! view direction. In perspective w is that depth, and otherwise it is 1.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use smallvec::SmallVec;

use super::Canvas;
use crate::bvh::{MAX_COORDINATE, Vectors};
use crate::camera::Camera;
use crate::math::{Affine, F32_ROUNDING, HalfSpace, Ray, Vec3, greater, lesser, power_of_two};
use crate::query::region::grid::Grid;
use crate::scene::InstanceRef;
use crate::tolerance::{BURIED, F64_ERROR, MOST_ROUNDING};

/// A camera as one tile sees it.
pub(super) struct View {
    /// The x, the y and the depth of a point that is measured from `eye`.
    rows: [HalfSpace; 3],
    eye: Vec3,
    pub is_flat: bool,
    /// The column and the row of the pixel at zero, and the least and the greatest x and y of any.
    pub middle: [f32; 2],
    pub min: [f32; 2],
    pub max: [f32; 2],
    /// A logical pixel at depth z is `pixel[0] + pixel[1] · z` high.
    pixel: [f64; 2],
}

impl View {
    pub fn new(camera: &Camera, grid: &Grid) -> Self {
        let ([x, y, w], is_flat, middle) =
            (camera.logical_rows(), camera.is_orthographic(), grid.size.map(|it| it / 2));
        let (center, pitch) = (grid.center(middle), grid.spacing());
        let gain = if is_flat { w.constant } else { w.gradient.length() }.recip();
        let across = |row: HalfSpace, axis: usize| (row - w * center[axis]) * (gain / pitch[axis]);
        let depth = if is_flat { HalfSpace { gradient: camera.forward(), constant: 0.0 } } else { w * gain };
        let pixel = if is_flat { [camera.pixel_size(), 0.0] } else { [0.0, camera.pixel_size() / gain] };
        let (min, max) =
            (middle.map(|it| -(it as f32)), [0, 1].map(|axis| (grid.size[axis] - middle[axis]) as f32 - 1.0));
        let (rows, eye) = ([across(x, 0), across(y, 1), depth], camera.position);
        Self { rows, eye, is_flat, middle: middle.map(|it| it as f32), min, max, pixel }
    }

    /// No pixel is farther from zero than this, on either axis.
    pub fn radius(&self) -> f64 {
        f64::from(self.middle[0].max(self.middle[1])) + 1.0
    }

    /// The most that x and y change by for a step of one unit.
    pub fn gains(&self) -> [f64; 2] {
        [self.rows[0].gradient.length(), self.rows[1].gradient.length()]
    }

    #[inline]
    pub fn depth(&self, point: Vec3) -> f64 {
        self.rows[2].gradient.dot(point - self.eye)
    }

    #[inline]
    pub fn depth_along(&self, ray: &Ray, distance: f64) -> f64 {
        self.rows[2].gradient.dot(ray.origin - self.eye + ray.direction * distance)
    }

    /// A number of logical pixels, as a difference in depth.
    #[inline]
    pub fn pixels(&self, count: f64) -> Allowance {
        Allowance { fixed: count * self.pixel[0], share: count * self.pixel[1], most: f64::INFINITY }
    }

    /// The depth before which something buries a point at this one.
    #[inline]
    pub fn before_burial(&self, depth: f64) -> f64 {
        depth - self.pixels(BURIED).at(depth)
    }

    /// The depth beyond which a point is buried by something at this one.
    pub fn burial_behind(&self, depth: f64) -> f64 {
        let share = BURIED * self.pixel[1];
        if share < 1.0 { (depth + BURIED * self.pixel[0]) / (1.0 - share) } else { f64::INFINITY }
    }

    /// How far behind another object's hit one of this object's may be, and still tie with it.
    pub fn ties(&self, instance: InstanceRef, space: &Space) -> Allowance {
        let most =
            if instance.form().is_surface() { instance.placement.tie_limit() + space.errors[1] } else { f64::INFINITY };
        // What is measured on screen has the allowance of both rivals.
        Allowance { most, ..self.pixels(if instance.form().is_surface() { 1.01 } else { 4.0 } * MOST_ROUNDING) }
    }

    /// Turns the middle of each pixel's depths into a distance along its ray, in the place of `near`.
    pub fn distances(&self, camera: &Camera, grid: &Grid, near: &mut [f32], far: &[f32]) {
        let [x, y, depth] = self.rows.map(|row| row.gradient);
        let [right, down, ahead] = [y.cross(depth), depth.cross(x), x.cross(y)].map(|it| it / x.dot(y.cross(depth)));
        // Parallel rays start on the near plane, which may be at a slant.
        let start = |at: Vec3| -camera.rows.near.at(at) / camera.rows.near.gradient.dot(ahead);
        let zero = right * -self.rows[0].constant + down * -self.rows[1].constant;
        let starts =
            [start(zero), start(zero + right) - start(zero), start(zero + down) - start(zero)].map(|it| it as f32);
        let [right, down, ahead] = [right, down, ahead].map(Vec3::to::<glam::Vec3, _>);
        let rows = near.chunks_exact_mut(grid.size[0]).zip(far.chunks_exact(grid.size[0]));
        dispatch!(Level::new(), _simd => for (row, (near, far)) in rows.enumerate() {
            let y = row as f32 - self.middle[1];
            for (column, (near, far)) in near.iter_mut().zip(far).enumerate() {
                let (x, depth) = (column as i32 as f32 - self.middle[0], 0.5 * *near + 0.5 * far);
                let (slanted, parallel) = (depth * (ahead + down * y + right * x).length(), depth - (starts[0] + starts[2] * y + starts[1] * x));
                *near = if self.is_flat { parallel } else { slanted };
            }
        });
    }
}

/// A difference in depth: `fixed + share · depth`, but no more than `most`.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    fixed: f64,
    share: f64,
    most: f64,
}

impl Allowance {
    pub const NONE: Self = Self { fixed: 0.0, share: 0.0, most: 0.0 };

    #[inline]
    pub fn at(self, depth: f64) -> f64 {
        lesser(self.fixed + self.share * depth.abs(), self.most)
    }

    /// The depths that are within it of one, rounded outward.
    #[inline]
    pub fn around(self, depth: f64) -> [f32; 2] {
        [((depth - self.at(depth)) as f32).next_down(), ((depth + self.at(depth)) as f32).next_up()]
    }

    /// `fixed`, `share` and `most`, with room for their own roundings.
    pub fn narrowed(self) -> [f32; 3] {
        [self.fixed, self.share, self.most].map(|value| (value * (1.0 + 8.0 * F32_ROUNDING)) as f32)
    }
}

/// A view, as functions of some stored coordinates.
pub(super) struct Space {
    pub rows: [HalfSpace; 3],
    /// Bounds on what `f64` may be off by in x and y, and in depth: here, or in a pick.
    pub errors: [f64; 2],
    /// The planes that may cut something. Closer to one than its tolerance, only a pick can tell.
    pub cuts: SmallVec<[(HalfSpace, f64); 4]>,
}

impl Space {
    /// With the near and far planes, for coordinates up to `reach`.
    #[inline]
    pub fn new(camera: &Camera, view: &View, world_from_space: &Affine, reach: f64) -> Self {
        let from_eye = Affine { translation: world_from_space.translation - view.eye, ..*world_from_space };
        // A position that is far from the world's origin is rounded just once or twice, before the eye is taken from it.
        let from_zero = world_from_space.translation.abs() + view.eye.abs();
        let size = from_eye.spread(Vec3::splat(reach)) + from_eye.translation.abs() + from_zero * power_of_two(-6);
        let error = |row: HalfSpace| 4.0 * F64_ERROR * (row.gradient.abs().dot(size) + row.constant.abs());
        let [x, y, depth] = view.rows;
        let mut cuts = SmallVec::new();
        for plane in [camera.rows.near, camera.rows.far] {
            if plane.gradient != Vec3::ZERO || plane.constant < 0.0 {
                cuts.push((from_eye.pull_back(plane), error(plane)));
            }
        }
        let rows = [from_eye.pull_back(x), from_eye.pull_back(y), from_eye.pull_back(depth)];
        Self { rows, errors: [greater(error(x), error(y)), error(depth)], cuts }
    }

    /// Drops the cuts unless they apply, as they do not to what is drawn beyond its vertices.
    pub fn cutting_if(mut self, applies: bool) -> Self {
        self.cuts.retain(|_| applies);
        self
    }

    /// Whether its rows can be narrowed to `f32`, and multiplied by coordinates.
    pub fn fits_f32(&self) -> bool {
        let fits = |row: &HalfSpace| {
            (power_of_two(-60)..=MAX_COORDINATE).contains(&row.gradient.reach()) && row.constant.abs() <= MAX_COORDINATE
        };
        self.rows.iter().all(fits)
    }
}

impl<'a> Canvas<'a, '_> {
    /// Adds an object's sections to the cuts of one of its spaces.
    pub(super) fn add_sections(&self, space: &mut Space, instance: InstanceRef<'a>, world_from_space: &Affine) {
        for plane in self.query.sections_of(instance.object) {
            let in_f64 = 4.0 * (space.errors[1] + F64_ERROR * (plane.point().length() + self.camera.position.length()));
            space.cuts.push((world_from_space.pull_back(plane.into()), 2.0 * instance.placement.tie_limit() + in_f64));
        }
    }
}

/// A linear function in `f32`.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub gradient: [f32; 3],
    pub constant: f32,
}

impl Row {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(row: HalfSpace) -> Self {
        Self { gradient: row.gradient.to(), constant: row.constant as f32 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at<S: Simd>(&self, [x, y, z]: Vectors<S>) -> f32x8<S> {
        x.mul_add(self.gradient[0], y.mul_add(self.gradient[1], z.mul_add(self.gradient[2], self.constant)))
    }

    /// How far it strays from its value at the middle of a box, plus `margin`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spread<S: Simd>(&self, [x, y, z]: Vectors<S>, margin: f32) -> f32x8<S> {
        let [a, b, c] = self.gradient;
        x.mul_add(a.abs(), y.mul_add(b.abs(), z.mul_add(c.abs(), margin)))
    }
}
