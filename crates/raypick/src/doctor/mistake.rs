//! The mistakes that the doctor knows, and what to do about each.

use std::fmt;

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
    /// The camera's pose is an old one, or is relative to its parent.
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
}

impl Mistake {
    /// What to change.
    pub fn advice(self) -> &'static str {
        self.words()[1]
    }

    /// Mistakes of one family exclude each other. The one that it is named by covers the others, if it is free to.
    pub(super) fn family(self) -> Self {
        match self {
            Self::CornerTakenOffTwice => Self::CornerLeftOut,
            Self::PhysicalForLogical => Self::LogicalForPhysical,
            Self::DegreesForRadians => Self::WrongFov,
            Self::PoseNotInverted => Self::StalePose,
            Self::TransformLeftOut => Self::TransformTwice,
            other => other,
        }
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::CornerLeftOut => {
                ["the viewport's corner is left out", "Take the viewport's top left corner off the pointer's position."]
            }
            Self::CornerTakenOffTwice => [
                "the viewport's corner is taken off twice",
                "Take it off once: the pointer may already be relative to the viewport.",
            ],
            Self::LogicalForPhysical => [
                "logical pixels are used as physical ones",
                "Multiply by the display scale, so that the pointer and the viewport are in the same unit.",
            ],
            Self::PhysicalForLogical => [
                "physical pixels are used as logical ones",
                "Divide by the display scale, so that the pointer and the viewport are in the same unit.",
            ],
            Self::FlippedY => [
                "y is flipped never, or twice",
                "Add or remove one flip. Pixel rows grow downward, and so does device y only in Vulkan.",
            ],
            Self::StaleAspect => {
                ["the aspect ratio is stale", "Rebuild the projection from the viewport's size whenever that changes."]
            }
            Self::WrongFov => [
                "the field of view is not the one drawn with",
                "Pick with the projection that you draw with; check vertical against horizontal, and half against whole.",
            ],
            Self::DegreesForRadians => {
                ["the field of view is in degrees where radians are expected", "Convert it with `to_radians`."]
            }
            Self::WrongDepthConvention => [
                "the depth convention is wrong",
                "Use the near and far depths that the projection gives, and never unproject an infinite far plane.",
            ],
            Self::PerspectiveOnOrthographic => [
                "the perspective recipe is used on an orthographic camera",
                "Start each ray at its own point of the near plane, and aim them all along the view direction.",
            ],
            Self::StalePose => [
                "the camera's pose is stale, or local to its parent",
                "Use the world transform that the camera had in the frame on screen.",
            ],
            Self::PoseNotInverted => {
                ["the camera's pose is not inverted", "The view matrix is the inverse of the camera's world transform."]
            }
            Self::Transposed => ["a matrix is transposed", "Check whether its array holds columns or rows."],
            Self::WrongOrder => [
                "the view and the projection are in the wrong order",
                "With column vectors the view acts first: projection * view.",
            ],
            Self::NoDivideByW => {
                ["unprojected points are not divided by w", "Divide x, y and z by w after the inverse projection."]
            }
            Self::TransformTwice => [
                "the model transform is applied twice",
                "Find the value that is already in world space, and do not put it through the model matrix again.",
            ],
            Self::TransformLeftOut => [
                "the model transform is left out",
                "Put the vertices through the model matrix, or the ray through its inverse.",
            ],
            Self::PlaneOffsetSign => [
                "a plane's offset has the wrong sign",
                "For the plane n·x + d = 0 through p, d is -n·p, and the ray meets it at t = -(n·origin + d) / (n·direction).",
            ],
            Self::ReversedWinding => [
                "the winding is reversed",
                "Swap two corners of each triangle, or cull the other side: a front face has n·direction < 0.",
            ],
            Self::F32FarFromOrigin => [
                "f32 is too coarse this far from the origin",
                "Work relative to the camera, or keep world positions and matrices in f64.",
            ],
        }
    }
}

/// A clause such as "y is flipped never, or twice".
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words()[0])
    }
}
