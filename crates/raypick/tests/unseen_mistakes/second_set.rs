//! A second set of 22 mistakes, by stage. The seven marked "Listed" were in the doctor's manual when they were chosen,
//! as a mistake or as a finding.

use crate::mistakes::Evidence;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blunder {
    // Input.
    /// The display's scale is applied to the pointer's x, but not to its y.
    ScaleOnXOnly,
    /// Listed, as state kept from an earlier call. The pointer is that of the event before.
    PointerLate,

    // Viewport.
    /// Listed, as a constant offset. The viewport's corner is in logical pixels, and all else is in physical ones.
    LogicalCorner,
    /// Listed, as a wrong rectangle. The width and the height are passed in the wrong order.
    SizeSwapped,

    // Device coordinates.
    /// Listed, as rounding. `2 * x / width - 1` is worked out in integers.
    IntegerDevice,
    /// Y is flipped as `-y`, not `1 - y`, before it is doubled and centred.
    FlipWithoutOne,

    // Matrices.
    /// Listed, as a scale in the matrices. The look-at does not normalise its right and up vectors.
    LookAtNotNormalised,
    /// The projection is written over an identity, whose last entry stays 1.
    LastEntryOne,
    /// The view's translation is minus the eye, and is not turned by the view's rotation.
    EyeNotRotated,
    /// Listed, as a wrong field of view. The tangent is of the whole angle, not of half of it.
    WholeAngle,

    // Ray.
    /// The ray starts under the pointer, but runs along the camera's forward axis, as for an orthographic camera.
    AlwaysForward,
    /// The ray is taken into an object's space in place, so each later object gets it from the one before.
    RayOverwritten,

    // Transforms.
    /// Each rotation is the conjugate of the one that is drawn.
    ConjugateRotation,
    /// Each node is turned and then scaled, where it is drawn scaled and then turned.
    ScaleAfterRotation,

    // Intersection.
    /// The broad phase's sphere has half the longest side for its radius, not half the diagonal.
    SphereTooSmall,
    /// The broad phase's world box is made from only two corners of the local one.
    BoxFromTwoCorners,

    // Choosing the hit.
    /// Listed, as a wrong ranking. Of the objects that are hit, the one with the nearest centre wins.
    NearestCentre,
    /// The nearest hit wins, but every object that is hit, front to back, writes its normal to the same record. At first
    /// the objects wrote in the order of the list, which had no effect in this scene.
    SharedRecord,

    // The hit's fields.
    /// The point is rebuilt with the weights u, v, w on the corners that should have w, u, v.
    WeightsRotated,
    /// The distance is the depth along the camera's axis.
    DepthForDistance,
    /// The distance is the fraction of the way from the near plane to the far one.
    FractionForDistance,

    // Meshes.
    /// A quad is split as 0 1 2 and 1 2 3, not 0 1 2 and 0 2 3, which leaves an overlap and a hole.
    QuadSplitAsStrip,
}

impl Blunder {
    pub fn evidence(self) -> Evidence {
        use Blunder::*;
        match self {
            LookAtNotNormalised | LastEntryOne => Evidence::Matrices,
            LogicalCorner | WholeAngle => Evidence::Sightings,
            ScaleOnXOnly | SizeSwapped | EyeNotRotated => Evidence::Landmarks,
            PointerLate | IntegerDevice | FlipWithoutOne | AlwaysForward => Evidence::Rays,
            QuadSplitAsStrip => Evidence::Mesh,
            _ => Evidence::PicksWithDistance,
        }
    }
}
