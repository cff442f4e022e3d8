//! The mistakes that the doctor knows.

use std::fmt;

use super::advice::words;

/// A mistake that picking code commonly makes. They are in order, the commonest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// The viewport's corner is not taken off the pointer's position.
    CornerLeftOut,
    /// The viewport's corner is taken off twice.
    CornerTakenOffTwice,
    /// Logical pixels are used as physical ones.
    LogicalForPhysical,
    /// Physical pixels are used as logical ones, and so scaled again.
    PhysicalForLogical,
    /// Y is flipped never, or twice.
    FlippedY,
    /// The projection has another aspect ratio than the picture.
    StaleAspect,
    /// The projection has another field of view, or orthographic height, than the picture.
    WrongFov,
    /// The field of view is given in degrees where radians are expected.
    DegreesForRadians,
    /// The near and far planes are looked for at the wrong depths.
    WrongDepthConvention,
    /// Rays fan out from the eye of an orthographic camera.
    PerspectiveOnOrthographic,
    /// The camera's pose is an old one, is relative to its parent, or is built otherwise than the renderer's.
    StalePose,
    /// The camera's own transform is used as the view matrix.
    PoseNotInverted,
    /// A matrix has its rows for its columns.
    Transposed,
    /// The view and the projection are multiplied in the wrong order.
    WrongOrder,
    /// An unprojected point is not divided by w.
    NoDivideByW,
    /// The model transform is applied twice.
    TransformTwice,
    /// The model transform is not applied.
    TransformLeftOut,
    /// A plane's offset has the wrong sign.
    PlaneOffsetSign,
    /// Front faces are culled for back faces.
    ReversedWinding,
    /// `f32` is too coarse so far from the origin.
    F32FarFromOrigin,
    /// The pointer is measured from another point than the viewport is, as with a title bar.
    ConstantOffset,
    /// The bars beside or above the picture are taken for part of it.
    Letterbox,
    /// The pointer and the picture's size are in different pixels, as with dynamic resolution.
    RenderScale,
    /// The viewport is not the rectangle that the picture is shown in.
    WrongViewport,
    /// Device coordinates are left in 0..1, or in another range than -1..1.
    DeviceRange,
    /// X is mirrored.
    FlippedX,
    /// A lens shift or a jitter is in only one of the two projections.
    OffCentreProjection,
    /// The ray is cast from another viewpoint than the picture is drawn from.
    WrongCamera,
    /// The camera and the objects are in world spaces with other origins, units or up axes.
    OtherWorldSpace,
    /// The picker's space is the mirror image of the one that is drawn.
    Handedness,
    /// The ray, or its direction, is left in view space.
    RayInViewSpace,
    /// The ray's direction is transformed as a point, or a point is taken for it.
    DirectionAsPoint,
    /// The ray's direction is negated.
    ReversedRay,
    /// The picker's copy of the whole scene is not where the scene is drawn.
    StaleScene,
    /// One object, or a subtree, has moved and the picker's copy has not.
    StaleObjects,
    /// Objects are placed by their local transforms, without a parent's.
    ForgottenParent,
    /// An object is drawn away from its transform, by a skin, a shader or a pivot.
    DrawnElsewhere,
    /// The first or the last hit found is taken for the nearest.
    FirstHitTaken,
    /// Hits are ranked by something other than their least distance in the world.
    WrongRanking,
    /// Some objects are never tested.
    ObjectsSkipped,
    /// Where the ray leaves an object is taken for where it enters.
    FarRoot,
    /// The hit's point is left in the object's own space.
    PointInLocalSpace,
    /// The hit's normal points the other way.
    NegatedNormal,
    /// The ray has the right direction, and starts from another point than the eye.
    WrongOrigin,
}

impl Mistake {
    /// What to change.
    pub fn advice(self) -> &'static str {
        words(self)[1]
    }

    /// Something to try, and what you will see if this is the mistake. It tells look-alikes apart.
    pub fn check(self) -> &'static str {
        words(self)[2]
    }

    /// Whether it is common enough to be suspected beside two others.
    pub(super) fn is_common(self) -> bool {
        self <= Self::F32FarFromOrigin
    }

    /// Mistakes of one family exclude each other.
    pub(super) fn family(self) -> Self {
        match self {
            Self::CornerTakenOffTwice | Self::ConstantOffset => Self::CornerLeftOut,
            Self::PhysicalForLogical => Self::LogicalForPhysical,
            Self::DegreesForRadians => Self::WrongFov,
            Self::PoseNotInverted | Self::RayInViewSpace => Self::StalePose,
            Self::ReversedRay => Self::DirectionAsPoint,
            Self::WrongRanking => Self::FirstHitTaken,
            Self::TransformLeftOut | Self::PointInLocalSpace => Self::TransformTwice,
            other => other,
        }
    }
}

/// A clause such as "y is flipped never, or twice".
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(words(*self)[0])
    }
}
