//! Sliding on a plane.

use super::grip::Grip;
use super::steps::{onto_grid, snap};
use crate::camera::Camera;
use crate::interact::Aim;
use crate::math::Vec3;

/// A plane is seen edge-on if the sine of its angle to the line of sight is less than this.
pub(super) const EDGE_ON: f64 = 0.01;

/// The plane through a drag's anchor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flat {
    pub normal: Vec3,
    /// The unit directions that steps are counted along. They need not be perpendicular.
    axes: [Vec3; 2],
}

impl Flat {
    pub fn spanned_by(axes: [Vec3; 2]) -> Option<Self> {
        Some(Self { normal: axes[0].cross(axes[1]).normalized()?, axes })
    }

    /// Its steps follow the world's axes as nearly as its tilt allows.
    pub fn facing(normal: Vec3) -> Self {
        let world_axis = [Vec3::Y, Vec3::X, Vec3::X][normal.dominant_axis()];
        let first = (world_axis - normal * normal.dot(world_axis)).normalized().unwrap_or(world_axis);
        Self { normal, axes: [first, normal.cross(first)] }
    }

    /// Where the anchor belongs, as an offset from its start. `None` near or above the horizon, and beyond the clip
    /// planes.
    pub fn offset(&self, grip: &Grip, camera: &Camera, aim: Aim) -> Option<Vec3> {
        let ray = grip.ray(camera, aim)?;
        let (to_anchor, rate) = (grip.anchor - ray.origin(), self.normal.dot(ray.direction()));
        let distance = self.normal.dot(to_anchor) / rate;
        let offset = ray.direction() * distance - to_anchor;
        let reachable = rate.abs() >= EDGE_ON / 2.0 && ray.range().contains(&distance);
        reachable.then(|| offset - self.normal * self.normal.dot(offset))
    }

    /// The nearest step. If a point is to go on the world's grid, it does so on the two world axes that lie most nearly in
    /// the plane.
    pub fn snap(&self, offset: Vec3, step: f64, on_grid: Option<Vec3>) -> Vec3 {
        if let Some(start) = on_grid {
            let (free, mut stepped) = (self.normal.dominant_axis(), onto_grid(start, offset, step));
            stepped[free] = 0.0;
            stepped[free] -= self.normal.dot(stepped) / self.normal[free];
            return stepped;
        }
        let [first, second] = self.axes;
        let area = first.cross(second).dot(self.normal);
        let count = |spanned: Vec3| snap(spanned.dot(self.normal) / area, step);
        first * count(offset.cross(second)) + second * count(first.cross(offset))
    }
}
