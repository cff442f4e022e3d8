//! From a fitted fault to the mistakes that it could be. Different mistakes can have the very same effect.

use glam::DMat3;

use super::Cause;
use super::Mistake::{self, *};
use super::evidence::Evidence;
use super::fault::{Effect, Fault, Matrices, applied};
use super::naive::{Choice, Flaw, Stage};
use super::rig::Rig;
use super::trial::Trial;
use crate::math::Vec3;

/// Whether its fitted numbers could be real.
pub(super) fn is_plausible(effect: Effect, rig: &Rig) -> bool {
    let is_within = |logarithm: f64, factor: f64| logarithm.abs() < libm::log(factor);
    // No window is larger than this, in physical pixels.
    let is_on_screen = |by: [f64; 2]| (0..2).all(|axis| (by[axis] * rig.size[axis]).abs() < 4000.0);
    match effect {
        Effect::MoveCorner(by) => is_on_screen(by),
        Effect::Reframe([x, y, width, height]) => {
            is_on_screen([x, y]) && is_within(width, 4.1) && is_within(height, 4.1)
        }
        Effect::Stretch([by]) | Effect::StretchY([by]) | Effect::Resize([by]) | Effect::ZoomPointer([by]) => {
            is_within(by, 4.1)
        }
        Effect::Zoom([by]) => is_within(by, 5.0),
        // From much further away, the whole scene would fit in a pixel.
        Effect::MovePose([.., x, y, z]) | Effect::Slide([x, y, z]) => Vec3::new(x, y, z).length() < 1000.0,
        _ => true,
    }
}

/// Every cause that these trials could stand for, the likeliest first.
pub(super) fn causes(evidence: &impl Evidence, trials: &[Trial]) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for trial in trials {
        let spelled = |faults: &[Fault]| {
            combinations(faults.iter().map(|&fault| {
                let detail = detail(fault.effect, evidence);
                // Beside another mistake, the rarer readings would only bury the likely ones.
                let most = if faults.len() > 1 { 2 } else { usize::MAX };
                readings(fault, evidence).into_iter().take(most).map(|mistake| (mistake, detail.clone())).collect()
            }))
        };
        let mut lists = spelled(&trial.faults);
        if let Some((mistake, rest)) = merged(&trial.faults) {
            let others = spelled(&rest).into_iter().map(|found| [found, vec![(mistake, String::new())]].concat());
            lists.extend(others);
        }
        for cause in lists.into_iter().map(|found| Cause::new(found, trial.error(evidence))) {
            if cause.mistakes.is_sorted_by(|a, b| a < b) && causes.iter().all(|known| known.mistakes != cause.mistakes)
            {
                causes.push(cause);
            }
        }
    }
    // Of causes that fit alike, one mistake is likelier than two.
    causes.sort_by_key(|cause| cause.mistakes.len());
    causes
}

/// Every way of taking one item from each list. The first takes the first of each.
pub(super) fn combinations<T: Clone>(lists: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    lists.fold(vec![Vec::new()], |starts, list| {
        starts
            .iter()
            .flat_map(|start| list.iter().map(|item| [start.as_slice(), std::slice::from_ref(item)].concat()))
            .collect()
    })
}

/// The mistakes that have this fault's effect, the likeliest first.
fn readings(Fault { mistake, effect }: Fault, evidence: &impl Evidence) -> Vec<Mistake> {
    if effect.moves_the_camera_freely() {
        return pose_readings(effect, evidence);
    }
    let setting = evidence.setting();
    let others: &[Mistake] = match effect {
        // A viewport lies inside its window.
        Effect::MoveCorner(by) if by.iter().any(|&by| by < -0.02) => return vec![ConstantOffset, OffCentreProjection],
        Effect::MoveCorner(_) => &[ConstantOffset, OffCentreProjection],
        Effect::ScaleCorner(_) if evidence.can_grow() => &[ConstantOffset],
        Effect::Resize(_) | Effect::Zoom(_) => &[WrongViewport],
        Effect::Stretch(_) => &[Letterbox],
        Effect::StretchY(_) => &[StaleAspect],
        Effect::FlipX => &[Handedness],
        Effect::DropView | Effect::DropTurn => &[StalePose],
        Effect::Flaw(Flaw::Untransformed | Flaw::Twice(Stage::Vertices)) if setting.placed_objects == Some(1) => {
            &[StaleObjects]
        }
        Effect::Flaw(Flaw::NegatedNormal) => &[ReversedWinding],
        Effect::Flaw(Flaw::Winding) => &[FarRoot],
        Effect::Flaw(Flaw::Choose(Choice::Farthest)) => &[],
        Effect::Flaw(Flaw::Choose(_)) if setting.may_skip_objects => &[WrongRanking, ObjectsSkipped],
        Effect::Flaw(Flaw::Choose(_)) => &[WrongRanking],
        _ => &[],
    };
    [mistake].into_iter().chain(others.iter().copied().filter(|&other| other != mistake)).collect()
}

/// The same for a fitted pose. One that happens to be special is likelier to be a slip than a stale value.
fn pose_readings(effect: Effect, evidence: &impl Evidence) -> Vec<Mistake> {
    let rig = evidence.rig();
    let moved = applied(*rig, &[Fault { mistake: StalePose, effect }]).unwrap_or(*rig);
    let [given, fitted] = [rig.view, moved.view].map(DMat3::from_mat4);
    let is_turned = degrees_turned(effect) > 1.0;
    let changes_axes =
        (given.inverse() * fitted).to_cols_array().iter().all(|entry| (entry - entry.round()).abs() < 0.01);
    let mut mistakes = match evidence.can_grow() {
        // Only the camera's place among the objects shows in a picture, so either may be what has moved.
        true => vec![StalePose, StaleScene, ForgottenParent, WrongCamera, OtherWorldSpace],
        false if degrees_turned(effect) < 0.01 => vec![StalePose, WrongOrigin, WrongCamera, OtherWorldSpace],
        false => vec![StalePose, WrongCamera, OtherWorldSpace],
    };
    if is_turned && fitted.abs_diff_eq(given.transpose(), 0.01) {
        mistakes.insert(0, PoseNotInverted);
    } else if degrees_turned(effect) > 45.0 && changes_axes {
        mistakes.rotate_right(1);
    }
    mistakes
}

/// One mistake that does the work of a free pose and another of the faults, and the faults that are left.
fn merged(faults: &[Fault]) -> Option<(Mistake, Vec<Fault>)> {
    let pose = faults.iter().find(|fault| fault.effect.moves_the_camera_freely())?;
    let (partner, mistake) = faults.iter().find_map(|fault| match fault.effect {
        Effect::FlipX | Effect::FlipY => Some((fault, Handedness)),
        Effect::Zoom(_) | Effect::Stretch(_) | Effect::StretchY(_) | Effect::MoveCorner(_) => {
            Some((fault, WrongCamera))
        }
        _ => None,
    })?;
    Some((mistake, faults.iter().filter(|fault| ![pose, partner].contains(fault)).copied().collect()))
}

fn degrees_turned(effect: Effect) -> f64 {
    let Effect::MovePose([a, b, c, ..]) = effect else { return 0.0 };
    let degrees = Vec3::new(a, b, c).length().to_degrees() % 360.0;
    degrees.min(360.0 - degrees)
}

/// Where the mistake is, or how large.
fn detail(effect: Effect, evidence: &impl Evidence) -> String {
    let rig = evidence.rig();
    let [width, height] = rig.size;
    match effect {
        Effect::MoveCorner([x, y]) => {
            // The sign is that of the measured offset. A repair moves the corner with it, and a mistake against it.
            let sign = if evidence.can_grow() { 1.0 } else { -1.0 };
            let [x, y] = [x * width, y * height].map(|by| (sign * by).round());
            let sideways = if x == 0.0 {
                "across"
            } else if x < 0.0 {
                "left"
            } else {
                "right"
            };
            format!("{} px {sideways} and {} px {}", x.abs(), y.abs(), if y < 0.0 { "up" } else { "down" })
        }
        Effect::ScalePointer(factor) => format!("a factor of {:.2}", factor.max(1.0 / factor)),
        Effect::Stretch([by])
        | Effect::StretchY([by])
        | Effect::Zoom([by])
        | Effect::Resize([by])
        | Effect::ZoomPointer([by]) => {
            format!("a factor of {:.2}", libm::exp(by.abs()))
        }
        Effect::Reframe([x, y, wider, taller]) => {
            let mut other = *rig;
            other.reframe([x, y], [wider, taller]);
            let ([x, y], [width, height]) = (other.corner, other.size);
            format!("{width:.0} by {height:.0} px at ({x:.0}, {y:.0}) would fit")
        }
        Effect::MovePose([.., x, y, z]) | Effect::Slide([x, y, z]) => {
            format!("off by {:.3} units and {:.1}°", Vec3::new(x, y, z).length() * rig.length, degrees_turned(effect))
        }
        Effect::Device(factor, [x, _]) => format!("x runs from {} to {}", x - factor, x + factor),
        Effect::DropTurn => "its direction only".into(),
        Effect::Transpose(Matrices::View) => "the view".into(),
        Effect::Transpose(Matrices::Projection) => "the projection".into(),
        Effect::Transpose(Matrices::Each) => "both the view and the projection".into(),
        Effect::Transpose(Matrices::Product) => "the product of the projection and the view".into(),
        Effect::Flaw(Flaw::Twice(Stage::Vertices)) => "to the vertices".into(),
        Effect::Flaw(Flaw::Twice(Stage::PlanePoint)) => "to the point that fixes each face's plane".into(),
        Effect::Flaw(Flaw::Twice(Stage::TestedPoint)) => "to the hit point, before the inside test".into(),
        Effect::Flaw(Flaw::Twice(Stage::ReportedPoint)) => "to the point that is reported".into(),
        Effect::Flaw(Flaw::Choose(Choice::Farthest)) => "the farthest wins".into(),
        _ => String::new(),
    }
}
