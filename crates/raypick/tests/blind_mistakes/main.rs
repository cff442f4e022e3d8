//! The doctor, tried on mistakes in a small engine that was written from the manual alone.

mod bug;
mod camera;
mod evidence;
mod level;
mod picker;

use bug::Bug;
use evidence::Evidence::{self, *};
use evidence::Report;
use raypick::doctor::Mistake::{self, *};

/// A mistake, its evidence, the causes that may be named, and words that point to the fault. The first cause is the right
/// one, and must be named; the others have the same effect on this evidence.
const CASES: [(Bug, Evidence, &[Mistake], &str); 24] = [
    (Bug::RoundedScale, Picks, &[RenderScale], "x scaled by 1.333 about x = 0"),
    (Bug::LastPointer, Rays, &[], "the answer for the pointer of the call before"),
    (Bug::WindowSize, Rays, &[RenderScale, WrongViewport], "0.667 (one over the display scale) about x = 300"),
    (Bug::SwappedSize, Rays, &[WrongViewport], "720 by 1280 px at (300, 90)"),
    (Bug::HorizontalFov, Landmarks, &[WrongFov, WrongViewport], "y scaled by 0.563 (one over the aspect"),
    (Bug::IntegerAspect, Sightings, &[], "x scaled by 0.526 about x = 924, and y unchanged"),
    (Bug::EvenAngles, Rays, &[], "angles taken for their tangents"),
    (Bug::PitchBeforeYaw, Rays, &[StalePose, WrongCamera, OtherWorldSpace], "by a turn of 14.9°"),
    (Bug::UnnormalisedBasis, Matrices, &[], "axes are (0.906, 0.906, 1) long"),
    (
        Bug::EyeFromViewColumn,
        Rays,
        &[WrongOrigin, StalePose, WrongCamera, OtherWorldSpace],
        "which is the view matrix's translation",
    ),
    (Bug::FarPointAsDirection, Rays, &[DirectionAsPoint], "the ray's direction is a point"),
    (Bug::ChildBeforeParent, Picks, &[], "object 13 placed with its own transform multiplied on the wrong side"),
    (Bug::ScaleAfterRotation, Picks, &[], "12, 14 and 15 placed with the scale applied after the rotation"),
    (Bug::RotationInDegrees, Picks, &[], "Their origins stay in place, so it is their rotation that differs"),
    (Bug::Parallelogram, Picks, &[], "in the planes of the objects' triangles"),
    (Bug::NegativeT, Picks, &[], "on object 17, but behind the camera"),
    (Bug::UnscaledBounds, Picks, &[], "look at any bounding box or sphere"),
    (Bug::LocalDistance, Picks, &[], "takes the least distance in the objects' own units"),
    (Bug::HiddenPicked, Picks, &[], "on object 18, but on objects that are hidden"),
    (Bug::NormalByModel, Picks, &[], "through the model matrix, and not its inverse transpose"),
    (Bug::WeightsShifted, Picks, &[], "in the plane of the right triangle, but elsewhere in it"),
    (Bug::DepthForDistance, Picks, &[], "the depth along the view direction"),
    (Bug::StripWinding, Pillar, &[], "8 triangles wound against the rest"),
    (Bug::QuadSplit, Cube, &[], "6 triangles overlapping a neighbour"),
];

#[test]
fn the_right_engine_is_healthy() {
    for evidence in [Matrices, Sightings, Landmarks, Rays, Picks, Cube, Pillar] {
        let report = evidence.diagnose(Bug::None);
        assert!(report.healthy, "{evidence:?}: {}", report.text);
    }
}

#[test]
fn each_mistake_changes_its_evidence() {
    for (bug, evidence, ..) in CASES {
        let share = evidence.changed_share(bug);
        println!("{bug:?} changes {:.1}% of its evidence", 100.0 * share);
        assert!(share > 0.01, "{bug:?}");
    }
}

#[test]
fn each_mistake_is_described_and_nothing_else_is_accused() {
    for (bug, evidence, allowed, fact) in CASES {
        let Report { healthy, causes, text } = evidence.diagnose(bug);
        println!("{bug:?}, by {evidence:?}:\n{text}\n");
        assert!(!healthy, "{bug:?} is called healthy");
        assert!(text.contains(fact), "{bug:?} lacks {fact:?}");
        assert!(causes.iter().flatten().all(|named| allowed.contains(named)), "{bug:?} is blamed on {causes:?}");
        if let Some(&right) = allowed.first() {
            assert!(causes.contains(&vec![right]), "{bug:?} is not called {right:?}");
        }
        if causes.len() > 1 {
            assert!(causes.iter().flatten().all(|named| text.contains(named.check())), "{bug:?} lacks a check");
        }
    }
}
