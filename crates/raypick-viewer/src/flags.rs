//! A view, as flags of the command line.

use std::fmt;

use raypick::{Aabb, Plane, Vec3, Viewport};
use raypick_io::Moment;

use crate::orbit::FIELD_OF_VIEW_DEGREES;
use crate::{Orbit, Projection};

/// What the viewer shows. It displays as the flags with which `raypick pick`, `render` and the rest see the same, in the
/// view's own physical pixels. Numbers have all their digits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ViewFlags {
    /// Where it looks from.
    pub orbit: Orbit,
    /// The view's size.
    pub viewport: Viewport,
    /// The box that [`Orbit::camera`] is given.
    pub bounds: Aabb,
    /// The section plane.
    pub section: Option<Plane>,
    /// The time in a clip.
    pub moment: Option<Moment>,
    /// Whether back faces are drawn and picked.
    pub both_faces: bool,
    /// The width of points in logical pixels, if there are any.
    pub point_size: Option<f64>,
}

impl ViewFlags {
    /// The camera alone.
    pub fn new(orbit: Orbit, viewport: Viewport, bounds: Aabb) -> Self {
        Self { orbit, viewport, bounds, section: None, moment: None, both_faces: false, point_size: None }
    }
}

impl fmt::Display for ViewFlags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |vector: Vec3| vector.to_array().map(|number| (number + 0.0).to_string()).join(",");
        let (orbit, [width, height]) = (&self.orbit, self.viewport.resolution());
        write!(out, "--eye {} --target {} --up {}", list(orbit.eye()), list(orbit.target), list(orbit.axes()[1]))?;
        match orbit.projection {
            Projection::Perspective => write!(out, " --fov {FIELD_OF_VIEW_DEGREES}")?,
            Projection::Orthographic => write!(out, " --ortho {}", orbit.height())?,
        }
        write!(out, " --near {} --size {width}x{height}", orbit.near(self.bounds))?;
        if let Some(plane) = self.section {
            write!(out, " --section {},{}", list(plane.point()), list(plane.normal()))?;
        }
        if let Some(Moment { clip, seconds }) = self.moment {
            write!(out, " --animation {clip} --time {seconds}")?;
        }
        if let Some(pixels) = self.point_size {
            write!(out, " --point-size {}", pixels * self.viewport.scale())?;
        }
        out.write_str(if self.both_faces { " --faces both" } else { "" })
    }
}
