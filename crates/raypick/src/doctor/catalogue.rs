//! The faults that are worth trying on each kind of evidence.

use super::fault::{Effect, Fault, Matrices};
use super::naive::{Choice, Flaw, Stage};
use super::rig::{Aim, Toward};
use super::{Doctor, Mistake};
use crate::camera::ClipSpace;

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
    add(Mistake::ConstantOffset, &[Effect::MoveCorner([0.0; 2])]);
    // Left in 0..1, in -0.5..0.5 or in 0..2. A flip of y may be a negation, or a subtraction from 1.
    let ranges = [(0.5, [0.5, 0.5]), (0.5, [0.5, -0.5]), (0.5, [0.0, 0.0]), (1.0, [1.0, 1.0]), (1.0, [1.0, -1.0])];
    add(Mistake::DeviceRange, &ranges.map(|(factor, offset)| Effect::Device(factor, offset)));
    add(Mistake::FlippedX, &[Effect::FlipX]);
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
    add(Mistake::RayInViewSpace, &[Effect::DropView, Effect::DropTurn]);
    let matrices = [Matrices::View, Matrices::Projection, Matrices::Each, Matrices::Product];
    add(Mistake::Transposed, &matrices.map(Effect::Transpose));
    add(Mistake::WrongOrder, &[Effect::Swap]);
    let points = [
        Aim::AtUnitDepth,
        Aim::AtUnitDistance,
        Aim::AtFarPoint,
        Aim::AtUnitDepthFromNear,
        Aim::AtUnitDistanceFromNear,
        Aim::AtFarPointFromNear,
    ];
    add(Mistake::DirectionAsPoint, &points.map(Effect::Aim));
    add(Mistake::ReversedRay, &[Effect::Aim(Aim::Backward)]);
    faults.extend(framings(doctor));
    faults
}

/// The ways in which a picker can test a right ray wrongly.
pub(super) fn flaws() -> impl Iterator<Item = Fault> {
    let stages = [Stage::Vertices, Stage::PlanePoint, Stage::TestedPoint, Stage::ReportedPoint];
    let others = [
        (Mistake::TransformLeftOut, Flaw::Untransformed),
        (Mistake::PointInLocalSpace, Flaw::LocalPoint),
        (Mistake::NegatedNormal, Flaw::NegatedNormal),
        (Mistake::PlaneOffsetSign, Flaw::PlaneSign),
        (Mistake::ReversedWinding, Flaw::Winding),
        (Mistake::FirstHitTaken, Flaw::Choose(Choice::FirstObject)),
        (Mistake::FirstHitTaken, Flaw::Choose(Choice::FirstTriangle)),
        (Mistake::FirstHitTaken, Flaw::Choose(Choice::LastObject)),
        (Mistake::FirstHitTaken, Flaw::Choose(Choice::LastTriangle)),
        (Mistake::WrongRanking, Flaw::Choose(Choice::Farthest)),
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
    add(Mistake::StalePose, &[Effect::Slide([0.0; 3]), Effect::MovePose([0.0; 6])]);
    add(Mistake::DegreesForRadians, &[Effect::RadiansAsDegrees]);
    add(Mistake::WrongFov, &[Effect::Zoom([0.0])]);
    add(Mistake::StaleAspect, &[Effect::Stretch([0.0])]);
    add(Mistake::FlippedY, &[Effect::FlipY]);
    add(Mistake::FlippedX, &[Effect::FlipX]);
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
        add(Mistake::ConstantOffset, &[Effect::MoveCorner([0.0; 2])]);
    }
    faults.extend(framings(doctor));
    faults
}

/// The ways of placing the picture wrongly in the window that have a size to be fitted.
fn framings(doctor: &Doctor) -> impl Iterator<Item = Fault> {
    // With no corner, a scaling about the window's corner is one about the viewport's.
    let about_the_window = (doctor.viewport.corner() != [0.0; 2]).then_some(Effect::ZoomPointer([0.0]));
    let scalings = [Effect::Resize([0.0])].into_iter().chain(about_the_window);
    let others = [(Mistake::Letterbox, Effect::StretchY([0.0])), (Mistake::WrongViewport, Effect::Reframe([0.0; 4]))];
    scalings
        .map(|effect| (Mistake::RenderScale, effect))
        .chain(others)
        .map(|(mistake, effect)| Fault { mistake, effect })
}
