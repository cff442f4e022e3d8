//! What the doctor says of the second set: the facts that point to each fault.

use glam::dvec2;

use crate::expected::Fact::{self, Gives, Says};
use crate::expected::{Case, POSES, case, pixels, scaled, units};
use crate::mistakes::Slip::Second;
use crate::second_set::Blunder::*;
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
        // The clicks are up to 6 px from the objects' middles.
        case(
            Second(LogicalCorner),
            &[],
            [pixels("by a constant", CORNER - CORNER / SCALE, 6.0), Fact::Omits("change of axes")],
        ),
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
        case(
            Second(ConjugateRotation),
            &[],
            [Says("with the rotation inverted"), Says("wrong on objects that are turned")],
        ),
        case(Second(ScaleAfterRotation), &[], [AFTER, Says("with the scale applied after the rotation")]),
        case(Second(NearestCentre), &[], [AFTER, BEHIND, Says("the object whose middle is nearest")]),
        case(Second(SharedRecord), &[], [Says("the normal differs"), Fact::Omits("the point differs")]),
        case(Second(WeightsRotated), &[], [Says("as with weights in the wrong order")]),
        case(Second(DepthForDistance), &[], [Says("the depth along the view direction")]),
        case(Second(FractionForDistance), &[], [Says("a share of the way from the near plane to the far plane")]),
        case(Second(IntegerDevice), &[], [pixels("in steps of about", SIZE / 2.0, 0.1), Says("in integers")]),
        case(Second(LookAtNotNormalised), &[], [Says("The view matrix is not rigid")]),
        case(Second(LastEntryOne), &[], [Says("The projection's last row is (0, 0, -1, 1)")]),
        case(Second(RayOverwritten), &[], [Says("wrong after the first object")]),
        case(Second(SphereTooSmall), &[], [AFTER, Says("bounding box or sphere")]),
        case(Second(BoxFromTwoCorners), &[], [AFTER, Says("bounding box or sphere")]),
        case(Second(QuadSplitAsStrip), &[], [Says("6 triangles overlapping a neighbour")]),
    ]
}
