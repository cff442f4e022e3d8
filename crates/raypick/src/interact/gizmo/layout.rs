//! Where the gizmo stands, and how large it is, for one camera.

use super::{Axis, GizmoPart, GizmoSpace};
use crate::camera::Camera;
use crate::interact::drag::line_of_sight;
use crate::math::{Affine, Vec3};

/// An arrow is hidden when the sine of its angle to the line of sight is less than this.
const END_ON: f64 = 0.15;
/// So is a square.
const EDGE_ON: f64 = 0.2;
/// Three unit axes that span less volume than this are too flat to steer by.
const LEAST_VOLUME: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub pivot: Vec3,
    /// Of unit length, and independent. A sheared object's are not perpendicular.
    axes: [Vec3; 3],
    /// An arrow's length, in world units.
    pub reach: f64,
    /// One logical pixel, in world units.
    pub pixel: f64,
    /// The direction in which the camera looks at the pivot.
    pub sight: Vec3,
    /// Right and up on screen.
    pub screen: [Vec3; 2],
}

impl Layout {
    /// `None` if the pivot is behind the eye, or the size is not a size.
    pub fn new(world_from_local: &Affine, space: GizmoSpace, size: f64, camera: &Camera) -> Option<Self> {
        let pivot = world_from_local.translation;
        let pixel = camera.pixel_size_at(pivot);
        let own_axes = (space == GizmoSpace::Local).then(|| unit_axes(world_from_local.axes)).flatten();
        (pixel > 0.0 && size > 0.0 && (pixel * size).is_finite()).then(|| Self {
            pivot,
            axes: own_axes.unwrap_or(Affine::IDENTITY.axes),
            reach: pixel * size,
            pixel,
            sight: line_of_sight(camera, pivot),
            screen: [camera.right(), camera.up()],
        })
    }

    pub fn direction(&self, axis: Axis) -> Vec3 {
        self.axes[axis as usize]
    }

    /// The directions of the other two axes.
    pub fn others(&self, axis: Axis) -> [Vec3; 2] {
        [1, 2].map(|step| self.axes[(axis as usize + step) % 3])
    }

    /// The direction that a ring turns around.
    pub fn hub(&self, ring: GizmoPart) -> Vec3 {
        ring.axis().map_or(self.screen[0].cross(self.screen[1]), |axis| self.direction(axis))
    }

    /// Whether a handle is open enough to the view to be used.
    pub fn shows(&self, part: GizmoPart) -> bool {
        match part {
            GizmoPart::Move(axis) | GizmoPart::Scale(axis) => self.direction(axis).cross(self.sight).length() >= END_ON,
            GizmoPart::MoveAcross(axis) => {
                let [first, second] = self.others(axis);
                first.cross(second).dot(self.sight).abs() >= EDGE_ON
            }
            _ => true,
        }
    }
}

/// An object's axes at unit length. One that is scaled to nothing is made up from the other two.
fn unit_axes(axes: [Vec3; 3]) -> Option<[Vec3; 3]> {
    let unit = |index: usize| {
        axes[index].normalized().or_else(|| axes[(index + 1) % 3].cross(axes[(index + 2) % 3]).normalized())
    };
    let [x, y, z] = [unit(0)?, unit(1)?, unit(2)?];
    (x.cross(y).dot(z).abs() >= LEAST_VOLUME).then_some([x, y, z])
}
