//! Each mistake as something that can be done to a picker, or undone.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat4, DVec3, DVec4, dvec3};

use super::naive::{Flaw, Stage};
use super::rig::{Rig, Toward};
use super::{Doctor, Mistake};
use crate::camera::{ClipSpace, DepthRange};
use crate::math::{Angle, Matrix4};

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
    InvertPose,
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

/// The ways in which a picker that starts from a right set-up can get its rays wrong, in the order of its steps.
pub(super) fn ray_faults(doctor: &Doctor) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut add = |mistake, effects: &[Effect]| faults.extend(effects.iter().map(|&effect| Fault { mistake, effect }));
    let (scale, has_corner) = (doctor.viewport.scale(), doctor.viewport.corner() != [0.0; 2]);
    if has_corner {
        add(Mistake::CornerLeftOut, &[Effect::ScaleCorner(0.0)]);
        add(Mistake::CornerTakenOffTwice, &[Effect::ScaleCorner(2.0)]);
    }
    for (mistake, factor) in [(Mistake::LogicalForPhysical, 1.0 / scale), (Mistake::PhysicalForLogical, scale)] {
        let effects = [Effect::ScalePointer(factor), Effect::ScaleCorner(factor)];
        add(mistake, &effects[..if scale == 1.0 { 0 } else { 1 + usize::from(has_corner) }]);
    }
    add(Mistake::FlippedY, &[Effect::FlipY]);
    add(Mistake::StaleAspect, &[Effect::Stretch([0.0])]);
    add(Mistake::WrongFov, &[Effect::Zoom([0.0])]);
    if doctor.camera().is_ok_and(|camera| camera.is_orthographic()) {
        add(
            Mistake::PerspectiveOnOrthographic,
            &[Toward::NearPlane, Toward::FarPlane, Toward::UnitDepth].map(Effect::FromEye),
        );
    } else {
        add(Mistake::DegreesForRadians, &[Effect::DegreesAsRadians]);
        add(Mistake::NoDivideByW, &[Effect::SkipDivide]);
    }
    let conventions = ClipSpace::all().into_iter().filter(|space| !space.y_down);
    let depths: Vec<_> = conventions.map(|space| Effect::Depth(space.depth, space.reversed_depth)).collect();
    add(Mistake::WrongDepthConvention, &depths);
    add(Mistake::StalePose, &[Effect::MovePose([0.0; 6])]);
    add(Mistake::PoseNotInverted, &[Effect::InvertPose]);
    let matrices = [Matrices::View, Matrices::Projection, Matrices::Each, Matrices::Product];
    add(Mistake::Transposed, &matrices.map(Effect::Transpose));
    add(Mistake::WrongOrder, &[Effect::Swap]);
    faults
}

/// The ways in which a picker can test a right ray wrongly.
pub(super) fn flaws() -> impl Iterator<Item = Fault> {
    let stages = [Stage::Vertices, Stage::PlanePoint, Stage::TestedPoint, Stage::ReportedPoint];
    let others = [
        (Mistake::TransformLeftOut, Flaw::Untransformed),
        (Mistake::PlaneOffsetSign, Flaw::PlaneSign),
        (Mistake::ReversedWinding, Flaw::Winding),
    ];
    let twice = stages.map(|stage| (Mistake::TransformTwice, Flaw::Twice(stage)));
    twice.into_iter().chain(others).map(|(mistake, flaw)| Fault { mistake, effect: Effect::Flaw(flaw) })
}

/// The changes that would undo each mistake in a set-up, the last step first.
pub(super) fn repairs(doctor: &Doctor) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut add = |mistake, effects: &[Effect]| faults.extend(effects.iter().map(|&effect| Fault { mistake, effect }));
    add(Mistake::WrongOrder, &[Effect::Swap]);
    add(Mistake::Transposed, &[Matrices::View, Matrices::Projection, Matrices::Each].map(Effect::Transpose));
    add(Mistake::PoseNotInverted, &[Effect::InvertPose]);
    add(Mistake::StalePose, &[Effect::MovePose([0.0; 6])]);
    add(Mistake::DegreesForRadians, &[Effect::RadiansAsDegrees]);
    add(Mistake::WrongFov, &[Effect::Zoom([0.0])]);
    add(Mistake::StaleAspect, &[Effect::Stretch([0.0])]);
    add(Mistake::FlippedY, &[Effect::FlipY]);
    match doctor.viewport.scale() {
        // Someone who has not heard of the display scale has not set it either.
        1.0 => add(Mistake::LogicalForPhysical, &[1.25, 1.5, 1.75, 2.0, 3.0].map(Effect::ScalePointer)),
        scale => {
            add(Mistake::LogicalForPhysical, &[Effect::ScalePointer(scale)]);
            add(Mistake::PhysicalForLogical, &[Effect::ScalePointer(1.0 / scale)]);
        }
    }
    if doctor.viewport.corner() == [0.0; 2] {
        add(Mistake::CornerLeftOut, &[Effect::MoveCorner([0.0; 2])]);
    } else {
        add(Mistake::CornerTakenOffTwice, &[Effect::ScaleCorner(0.0), Effect::ScaleCorner(0.5)]);
    }
    faults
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
            Effect::MoveCorner(by) => rig.corner = [0, 1].map(|axis| by[axis] * rig.size[axis]),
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
                let turn = dvec3(a, b, c);
                let turn = Matrix4::from_rotation(turn.normalize_or(DVec3::X), Angle::radians(turn.length()));
                let shift = DMat4::from_translation(dvec3(x, y, z) * rig.length);
                rig.view = DMat4::from_cols_array_2d(&turn.to_columns()) * shift * rig.view;
            }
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
            Self::Stretch(values) | Self::Zoom(values) => values,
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

    /// Whether its fitted numbers could be real: a viewport lies inside its window, and no lens is 200 times another.
    pub fn is_plausible(self) -> bool {
        match self {
            Self::MoveCorner(by) => by.iter().all(|&by| by > -0.02),
            Self::Stretch([by]) => by.abs() < 2.5,
            Self::Zoom([by]) => by.abs() < 5.3,
            _ => true,
        }
    }

    /// Where the mistake is, or how large.
    pub fn detail(self, rig: &Rig) -> String {
        match self {
            Self::MoveCorner([x, y]) => format!("it is near pixel ({:.0}, {:.0})", x * rig.size[0], y * rig.size[1]),
            Self::ScalePointer(factor) => format!("a factor of {:.2}", factor.max(1.0 / factor)),
            Self::Stretch([by]) | Self::Zoom([by]) => format!("a factor of {:.2}", libm::exp(by.abs())),
            Self::MovePose([a, b, c, x, y, z]) => {
                let degrees = dvec3(a, b, c).length().to_degrees() % 360.0;
                format!(
                    "off by {:.3} units and {:.1}°",
                    dvec3(x, y, z).length() * rig.length,
                    degrees.min(360.0 - degrees)
                )
            }
            Self::Transpose(Matrices::View) => "the view".into(),
            Self::Transpose(Matrices::Projection) => "the projection".into(),
            Self::Transpose(Matrices::Each) => "both the view and the projection".into(),
            Self::Transpose(Matrices::Product) => "the product of the projection and the view".into(),
            Self::Flaw(Flaw::Twice(Stage::Vertices)) => "to the vertices".into(),
            Self::Flaw(Flaw::Twice(Stage::PlanePoint)) => "to the point that fixes each face's plane".into(),
            Self::Flaw(Flaw::Twice(Stage::TestedPoint)) => "to the hit point, before the inside test".into(),
            Self::Flaw(Flaw::Twice(Stage::ReportedPoint)) => "to the point that is reported".into(),
            _ => String::new(),
        }
    }
}
