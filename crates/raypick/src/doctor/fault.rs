//! Each mistake as something that can be done to a picker, or undone.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat4, DVec4, dvec3};

use super::Mistake;
use super::fit::rotation;
use super::naive::{Flaw, Stage};
use super::rig::{Aim, Rig, Toward};
use crate::camera::{ClipSpace, DepthRange};

/// One way of making a mistake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fault {
    pub mistake: Mistake,
    pub effect: Effect,
}

/// A change to a picker. The numbers in arrays are unknown, and are fitted to the evidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    ScaleCorner(f64),
    /// In units of the viewport's size.
    MoveCorner([f64; 2]),
    ScalePointer(f64),
    /// Adds this many physical pixels to the pointer.
    NudgePointer([f64; 2]),
    /// The logarithm of the factor on the pointer.
    ZoomPointer([f64; 1]),
    /// The logarithm of the factor on the viewport's size.
    Resize([f64; 1]),
    /// A move of the corner in units of the viewport's size, then the logarithms of the factors on that size.
    Reframe([f64; 4]),
    /// The logarithm of the factor on the viewport's height, about its middle.
    StretchY([f64; 1]),
    /// A factor on the device coordinates, and what is then added to them.
    Device(f64, [f64; 2]),
    FlipX,
    FlipY,
    /// The logarithm of the factor on x.
    Stretch([f64; 1]),
    /// The logarithm of the factor on x and y.
    Zoom([f64; 1]),
    DegreesAsRadians,
    RadiansAsDegrees,
    Depth(DepthRange, bool),
    FromEye(Toward),
    /// A rotation vector, then a move in units of the rig's length.
    MovePose([f64; 6]),
    /// The move alone, which fewer observations can fix.
    Slide([f64; 3]),
    InvertPose,
    /// The view matrix is the identity.
    DropView,
    /// The view matrix keeps the eye's place, and loses its rotation.
    DropTurn,
    Aim(Aim),
    Transpose(Matrices),
    Swap,
    SkipDivide,
    /// A change to the test of the ray against the objects.
    Flaw(Flaw),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Matrices {
    View,
    Projection,
    Each,
    Product,
}

/// A rig with these faults; `None` if one of them cannot apply to it.
pub(super) fn applied(mut rig: Rig, faults: &[Fault]) -> Option<Rig> {
    let scaled = |rig: &Rig, x: f64, y: f64| DMat4::from_scale(dvec3(x, y, 1.0)) * rig.projection;
    let zoomed = |rig: &Rig, half_fov: f64| {
        let factor = 1.0 / libm::tan(half_fov) / rig.zoom();
        scaled(rig, factor, factor)
    };
    for fault in faults {
        match fault.effect {
            Effect::ScaleCorner(factor) => rig.corner = rig.corner.map(|corner| corner * factor),
            Effect::MoveCorner(by) => rig.reframe(by, [0.0; 2]),
            Effect::NudgePointer(by) => rig.corner = [0, 1].map(|axis| rig.corner[axis] - by[axis]),
            Effect::ZoomPointer([by]) => rig.pointer_scale *= libm::exp(by),
            Effect::Resize([by]) => rig.reframe([0.0; 2], [by; 2]),
            Effect::Reframe([x, y, width, height]) => rig.reframe([x, y], [width, height]),
            Effect::StretchY([by]) => rig.reframe([0.0, 0.5 - 0.5 * libm::exp(by)], [0.0, by]),
            Effect::Device(factor, offset) => {
                (rig.device_scale, rig.device_offset) = (rig.device_scale.map(|it| it * factor), offset)
            }
            Effect::FlipX => rig.device_scale[0] *= -1.0,
            Effect::ScalePointer(factor) => rig.pointer_scale *= factor,
            Effect::FlipY => rig.clip_space.y_down ^= true,
            Effect::Stretch([by]) => rig.projection = scaled(&rig, libm::exp(by), 1.0),
            Effect::Zoom([by]) => rig.projection = scaled(&rig, libm::exp(by), libm::exp(by)),
            Effect::DegreesAsRadians => rig.projection = zoomed(&rig, libm::atan(1.0 / rig.zoom()).to_degrees()),
            Effect::RadiansAsDegrees => {
                rig.projection = zoomed(&rig, rig.degrees_taken_for_radians()?.to_radians() / 2.0)
            }
            Effect::Depth(depth, reversed_depth) => {
                rig.clip_space = ClipSpace { depth, reversed_depth, ..rig.clip_space };
                rig.recipe.survives_infinity = false;
            }
            Effect::FromEye(toward) => rig.recipe.from_eye = Some(toward),
            Effect::MovePose([a, b, c, x, y, z]) => {
                let shift = DMat4::from_translation(dvec3(x, y, z) * rig.length);
                rig.view = DMat4::from_cols_array_2d(&rotation([a, b, c]).to_columns()) * shift * rig.view;
            }
            Effect::Slide([x, y, z]) => rig.view = DMat4::from_translation(dvec3(x, y, z) * rig.length) * rig.view,
            Effect::DropView => rig.view = DMat4::IDENTITY,
            Effect::DropTurn => rig.view = DMat4::from_translation(-rig.view.inverse().w_axis.truncate()),
            Effect::Aim(aim) => rig.recipe.aim = Some(aim),
            Effect::InvertPose => rig.view = rig.view.inverse(),
            Effect::Transpose(Matrices::View) => rig.view = rig.view.transpose(),
            Effect::Transpose(Matrices::Projection) => rig.projection = rig.projection.transpose(),
            Effect::Transpose(Matrices::Each) => {
                (rig.view, rig.projection) = (rig.view.transpose(), rig.projection.transpose())
            }
            Effect::Transpose(Matrices::Product) => {
                (rig.view, rig.projection) = (rig.projection.transpose(), rig.view.transpose())
            }
            Effect::Swap => (rig.view, rig.projection) = (rig.projection, rig.view),
            Effect::SkipDivide => rig.recipe.divides_by_w = false,
            Effect::Flaw(_) => {}
        }
    }
    Some(rig)
}

/// Whether these repairs leave a view matrix that could have drawn a frame.
pub(super) fn is_sound_repair(rig: Rig, faults: &[Fault]) -> bool {
    let Some(Rig { view, .. }) = applied(rig, faults) else { return false };
    // An orthographic projection is affine too, but does not scale all axes alike.
    let [x, z] = [view.row(0), view.row(2)].map(|row| row.truncate().length());
    let is_swapped = faults.iter().any(|fault| fault.effect == Effect::Swap);
    view.row(3).abs_diff_eq(DVec4::W, 1e-5) && (!is_swapped || (x / z - 1.0).abs() < 1e-3)
}

impl Effect {
    /// The numbers that are fitted.
    pub fn unknowns(&mut self) -> &mut [f64] {
        match self {
            Self::MoveCorner(values) => values,
            Self::Stretch(values) | Self::StretchY(values) | Self::Zoom(values) => values,
            Self::ZoomPointer(values) | Self::Resize(values) => values,
            Self::Slide(values) => values,
            Self::Reframe(values) => values,
            Self::MovePose(values) => values,
            _ => &mut [],
        }
    }

    pub fn unknown_count(mut self) -> usize {
        self.unknowns().len()
    }

    /// The same change, with its unknowns at a size that people get wrong.
    pub fn typical(mut self) -> Self {
        self.unknowns().fill(0.2);
        self
    }

    /// Other guesses to start a fit from, for when the first one fails.
    pub fn other_starts(self) -> Vec<Self> {
        let turns = [[0.0, PI], [0.0, FRAC_PI_2], [0.0, -FRAC_PI_2]];
        match self {
            Self::MovePose(_) => turns.map(|[x, y]| Self::MovePose([x, y, 0.0, 0.0, 0.0, 0.0])).into(),
            _ => Vec::new(),
        }
    }

    /// Whether it only shifts and scales the picture, as a wrong viewport can.
    pub fn is_like_a_viewport(self) -> bool {
        use Effect::*;
        matches!(self, ScaleCorner(_) | MoveCorner(_) | ScalePointer(_) | ZoomPointer(_) | Resize(_) | Reframe(_))
            || matches!(self, Stretch(_) | StretchY(_) | Zoom(_) | Device(..))
    }

    pub fn moves_the_camera_freely(self) -> bool {
        matches!(self, Self::MovePose(_) | Self::Slide(_))
    }

    /// Whether it keeps the ray's line and the objects, and changes only which of their crossings is taken.
    pub fn only_reorders_hits(self) -> bool {
        matches!(self, Self::Depth(..) | Self::Aim(Aim::Backward) | Self::Flaw(Flaw::Choose(_) | Flaw::Winding))
    }

    /// Whether it leaves the reported point on the ray, so that only a replay can show it.
    pub fn spares_the_ray(self) -> bool {
        matches!(self, Self::Flaw(flaw) if ![Flaw::Twice(Stage::ReportedPoint), Flaw::LocalPoint].contains(&flaw))
    }
}

pub(super) fn unknown_count(faults: &[Fault]) -> usize {
    faults.iter().map(|fault| fault.effect.unknown_count()).sum()
}
