//! The mistakes, by stage. Those marked "Listed" were in the doctor's manual when they were chosen.

use crate::second_set::Blunder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    // Input.
    /// The pointer is measured from the window's frame, which is 45 px above its contents.
    TitleBar,
    /// The display's scale of 1.5 is rounded to 2.
    ScaleRounded,
    /// Listed. Logical pixels are passed as physical ones.
    LogicalPixels,
    /// The pointer is passed as row and column.
    AxesSwapped,
    /// The pointer is clamped to the 1024 by 600 window that the program started with.
    ClampedToOldWindow,

    // Viewport.
    /// The pointer is divided by the window's size, not the viewport's.
    WindowSize,
    /// Listed. The viewport's corner is left out.
    NoCorner,
    /// The viewport's y is the one given to OpenGL, which counts from the bottom of the window.
    CornerFromBottom,

    // Device coordinates.
    /// They are left in 0..1.
    ZeroToOne,
    /// They are centred but not doubled.
    NotDoubled,
    /// Listed. Y is not flipped.
    NoFlip,
    /// Y is divided by the width.
    BothByWidth,

    // Matrices.
    /// Listed, as a stale aspect. The aspect is an integer division, which gives 1.
    IntegerAspect,
    /// The near plane is at 0.
    NearZero,
    /// Listed, as a wrong field of view. The horizontal angle is given as the vertical one.
    HorizontalFov,
    /// Listed. The view is used where its inverse belongs.
    ViewNotInverted,
    /// A left-handed view goes with a right-handed projection.
    LeftHandedView,

    // Ray.
    /// The direction goes to world space as a point, with w = 1.
    DirectionAsPoint,
    /// The far point is the direction: the origin is not taken off it.
    FarPointAsDirection,
    /// The direction is the near point minus the far one.
    Backward,
    /// The direction is right, but the origin is left at zero.
    OriginAtZero,

    // Transforms.
    /// A child's local transform is taken for its world one.
    ParentIgnored,
    /// The same, in the scene that is given to raypick.
    ParentIgnoredInScene,
    /// The product is child times parent.
    ChildTimesParent,
    /// The collider follows position and rotation, but not scale.
    ScaleIgnored,
    /// One object has moved 0.8 along x since its collider was updated.
    StaleCollider,
    /// The local ray is normalised, and its distance is then used on the world ray.
    LocalDistance,

    // Intersection.
    /// The test stops at each object's world bounding box.
    BoundsOnly,
    /// Hits at a negative distance count.
    BehindTheEye,
    /// The ray is 12 units long.
    ShortRay,
    /// The triangle test has v <= 1 in place of u + v <= 1.
    Parallelograms,
    /// The loop steps six indices at a time, and so skips every other triangle.
    EveryOtherTriangle,
    /// Listed. Front faces are culled.
    CullsFronts,

    // Choosing the hit.
    /// The first object in the list that is hit wins.
    FirstInList,
    /// The farthest object wins.
    Farthest,
    /// Hidden objects are picked.
    PicksHidden,

    // The hit's fields.
    /// The id is the index in the list, which is one less.
    IndexForId,
    /// The point is left in the object's space.
    LocalPoint,
    /// The normal is left in the object's space.
    LocalNormal,
    /// The normal goes through the model matrix, not its inverse transpose.
    NormalByModel,

    // Meshes.
    /// Listed, as mixed winding. A strip is unrolled with no swap of every second triangle.
    StripNotAlternated,
    /// Listed, as an inside-out mesh. An importer negates z and keeps the indices.
    MirroredOnImport,

    /// A mistake of the second set.
    Second(Blunder),
}

/// What the doctor is shown.
#[derive(Clone, Copy, Debug)]
pub enum Evidence {
    Matrices,
    Sightings,
    Landmarks,
    Rays,
    Picks,
    PicksWithDistance,
    Mesh,
}

impl Slip {
    pub fn evidence(self) -> Evidence {
        use Slip::*;
        match self {
            IntegerAspect | NearZero => Evidence::Matrices,
            NoCorner | ParentIgnoredInScene => Evidence::Sightings,
            LogicalPixels | CornerFromBottom | HorizontalFov | LeftHandedView => Evidence::Landmarks,
            AxesSwapped | ClampedToOldWindow | WindowSize | ZeroToOne | NotDoubled | BothByWidth | ViewNotInverted
            | DirectionAsPoint | FarPointAsDirection | Backward | OriginAtZero => Evidence::Rays,
            StripNotAlternated | MirroredOnImport => Evidence::Mesh,
            Second(blunder) => blunder.evidence(),
            _ => Evidence::Picks,
        }
    }
}
