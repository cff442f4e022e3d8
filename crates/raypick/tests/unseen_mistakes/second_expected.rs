//! What the doctor says of the second set: the facts that point to each fault, and the mistakes on which it fails.

use glam::dvec2;

use crate::Failure::{self, Healthy, Vague};
use crate::expected::Fact::{self, Gives, Says};
use crate::expected::{Case, POSES, case, pixels, scaled, units};
use crate::mistakes::Slip::Second;
use crate::second_set::Blunder::{self, *};
use crate::world::*;

const AFTER: Fact = Says("the fault comes after the ray is made");
const BEHIND: Fact = Says("behind the nearest hit: that one is skipped, or loses the comparison");

pub fn passes() -> Vec<Case> {
    let (middle, aspect) = (CORNER + SIZE / 2.0, SIZE.x / SIZE.y);
    let (x, y) = ("x scaled by", "y scaled by");
    let zoom = FOV.to_radians().tan() / (FOV.to_radians() / 2.0).tan();
    vec![
        // None of these causes is the mistake, but each is the same map of the screen.
        case(
            Second(ScaleOnXOnly),
            &[
                "WrongViewport",
                "ConstantOffset+Letterbox",
                "StaleAspect+ConstantOffset",
                "Letterbox+OffCentreProjection",
                "StaleAspect+OffCentreProjection",
            ],
            [Says("x unchanged"), Gives(y, vec![1.0 / SCALE], 0.005), Says("(the window's top edge)")],
        ),
        case(Second(PointerLate), &[], [Says("it depends on an earlier call")]),
        // The clicks are up to 6 px from the objects' middles. The doctor also offers a change of axes, which misleads.
        case(Second(LogicalCorner), &[], [pixels("by a constant", CORNER - CORNER / SCALE, 6.0)]),
        case(
            Second(SizeSwapped),
            &["WrongViewport"],
            [scaled(x, aspect, CORNER.x), Gives(y, vec![1.0 / aspect], 0.005)],
        ),
        // Neither cause is the mistake, but each is the same shift.
        case(
            Second(FlipWithoutOne),
            &["ConstantOffset", "OffCentreProjection"],
            [pixels("by a constant", dvec2(0.0, SIZE.y), 0.1)],
        ),
        case(Second(EyeNotRotated), POSES, [units("The camera is at", view().inverse().transform_vector3(EYE))]),
        // A camera that is moved back also puts every one of these sightings on its object.
        case(
            Second(WholeAngle),
            &[
                "WrongFov",
                "WrongViewport",
                "StalePose",
                "StaleScene",
                "ForgottenParent",
                "WrongCamera",
                "OtherWorldSpace",
            ],
            [Gives(x, vec![zoom], 0.02), Gives(y, vec![zoom], 0.02), Says("half against whole")],
        ),
        case(
            Second(AlwaysForward),
            &[],
            [pixels("x stuck at", middle, 0.5), Says("they are all the camera's forward axis")],
        ),
        // The wall's yaw is 10°, so its conjugate is 20° away.
        case(
            Second(ConjugateRotation),
            &[],
            [
                Gives("object 2 fit the scene's after a turn of", vec![20.0], 0.1),
                Says("wrong on objects that are turned"),
            ],
        ),
        // This points to the transforms of the right objects, though not to their scale.
        case(
            Second(ScaleAfterRotation),
            &[],
            [
                AFTER,
                Says("the point differs, on objects 2, 5 and 8"),
                Says("object 2 fit the scene's after a turn"),
                Says("fit no moved copy"),
            ],
        ),
        case(Second(NearestCentre), &[], [AFTER, BEHIND]),
        case(Second(SharedRecord), &[], [Says("the normal differs"), Fact::Omits("the point differs")]),
        case(Second(WeightsRotated), &[], [Says("as with weights in the wrong order")]),
        case(Second(DepthForDistance), &[], [Says("the depth along the view direction")]),
        case(Second(FractionForDistance), &[], [Says("a share of the way from the near plane to the far plane")]),
    ]
}

pub struct KnownFailure {
    /// Its fact is a word that a description which points to the fault would be likely to have.
    pub wanted: Case,
    pub failures: &'static [Failure],
    /// What the doctor says today.
    pub today: Vec<Fact>,
}

pub fn known_failures() -> Vec<KnownFailure> {
    let known = |blunder: Blunder, wanted, failures, today| KnownFailure {
        wanted: case(Second(blunder), &[], [Says(wanted)]),
        failures,
        today,
    };
    vec![
        // There are only four rays in the whole picture, but the doctor sees no steps.
        known(IntegerDevice, "steps", &[Vague], vec![Says("no shift, scaling or mirror accounts for it")]),
        // The description has the fault, under a verdict that there is none.
        known(LookAtNotNormalised, "The view matrix is not rigid", &[Healthy], vec![Says("No mistake shows")]),
        // The eye is reported a unit back, which points to the view matrix.
        known(
            LastEntryOne,
            "projection",
            &[Vague, Healthy],
            vec![
                Says("No mistake shows"),
                Gives("The camera is at", (EYE + (EYE - TARGET).normalize()).to_array().into(), 0.05),
            ],
        ),
        // The findings point to a filter, a scale and a rotation, and not to the ray that each object is given.
        known(
            RayOverwritten,
            "first object",
            &[Vague],
            vec![
                Says("times the size"),
                Says("wrong on objects that are turned"),
                Says("wrong where the id is 2 or more"),
            ],
        ),
        // These two read as a wrong ranking does. Nothing says that the outer parts of objects are lost.
        known(SphereTooSmall, "bound", &[Vague], vec![AFTER, BEHIND]),
        known(BoxFromTwoCorners, "bound", &[Vague], vec![AFTER, BEHIND]),
        known(QuadSplitAsStrip, "overlap", &[Vague, Healthy], vec![Says("The mesh is sound, and open.")]),
    ]
}
