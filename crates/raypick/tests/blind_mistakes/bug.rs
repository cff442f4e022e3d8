//! The mistakes that can be planted in the engine.

/// One mistake, in the order of a picker's stages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    /// The right engine.
    None,
    /// A display scale of 1.5 is rounded to 2.
    RoundedScale,
    /// The pointer is that of the event before.
    LastPointer,
    /// The pointer is divided by the window's size, not the viewport's.
    WindowSize,
    /// The pointer's x is divided by the height, and its y by the width.
    SwappedSize,
    /// The vertical field of view is taken as horizontal.
    HorizontalFov,
    /// The aspect comes from an integer division.
    IntegerAspect,
    /// The angle, not its tangent, grows evenly across the picture.
    EvenAngles,
    /// The camera's two turns are multiplied in the wrong order.
    PitchBeforeYaw,
    /// A hand-written look-at does not normalise its cross product.
    UnnormalisedBasis,
    /// The view matrix's translation is taken for the eye.
    EyeFromViewColumn,
    /// The point on the far plane is taken for the direction.
    FarPointAsDirection,
    /// A child's matrix and its parent's are multiplied in the wrong order.
    ChildBeforeParent,
    /// Objects are scaled after they are rotated.
    ScaleAfterRotation,
    /// Objects' angles in degrees are used as radians.
    RotationInDegrees,
    /// The triangle test checks `v <= 1` for `u + v <= 1`.
    Parallelogram,
    /// The triangle test accepts a negative t.
    NegativeT,
    /// A bounding sphere does not grow with its object.
    UnscaledBounds,
    /// Hits are ranked and reported by their distance in each object's own units.
    LocalDistance,
    /// An invisible trigger volume is picked.
    HiddenPicked,
    /// The normal is transformed by the model matrix, not its inverse transpose.
    NormalByModel,
    /// The barycentric weights go to the wrong corners.
    WeightsShifted,
    /// The depth along the view axis is reported as the distance.
    DepthForDistance,
    /// A strip is unrolled without reversing every other triangle.
    StripWinding,
    /// A quad is split as 012 and 123.
    QuadSplit,
}
