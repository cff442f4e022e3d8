//! The kinds of thing in a pick's drawing.

/// One kind of thing in a pick's drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The camera's right, up and forward, in red, green and blue.
    Axes,
    /// What the camera sees, in grey.
    Frustum,
    /// The pointer's ray: yellow, and grey where it is clipped.
    Ray,
    /// Each collision's point and normal: green if picked, orange if it counts but lost, red if rejected.
    Collisions,
    /// The triangle that was hit, with its corners' weights.
    HitTriangle,
    /// For the nearest miss, in cyan: the point on the triangle's plane, and the edge that it fell outside.
    NearMiss,
    /// The edges of each object that has a finding or a collision.
    Wireframes,
    /// Their face normals: blue where the face was turned toward the camera, red where it was turned away.
    FaceNormals,
    /// The boxes that the pick tested: brighter where the ray met them.
    Boxes,
    /// Your own rays, points and normals, in magenta.
    Own,
    /// The text beside all of these.
    Labels,
}

impl Part {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Axes,
        Self::Frustum,
        Self::Ray,
        Self::Collisions,
        Self::HitTriangle,
        Self::NearMiss,
        Self::Wireframes,
        Self::FaceNormals,
        Self::Boxes,
        Self::Own,
        Self::Labels,
    ];

    /// A caption for its switch.
    pub fn caption(self) -> &'static str {
        match self {
            Self::Axes => "Camera axes",
            Self::Frustum => "Frustum",
            Self::Ray => "Ray",
            Self::Collisions => "Collisions",
            Self::HitTriangle => "Hit triangle",
            Self::NearMiss => "Near miss",
            Self::Wireframes => "Wireframes",
            Self::FaceNormals => "Face normals",
            Self::Boxes => "Boxes tested",
            Self::Own => "Your own pick",
            Self::Labels => "Labels",
        }
    }
}

/// The kinds of thing to draw. The default has all but the wireframes, the face normals and the boxes.
///
/// ```
/// use raypick::detective::{Part, Parts};
///
/// let parts = Parts::default().with(Part::FaceNormals).without(Part::Frustum);
/// assert!(parts.contains(Part::Ray) && !parts.contains(Part::Frustum));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parts(u32);

impl Parts {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Everything.
    pub const ALL: Self = Self((1 << Part::ALL.len()) - 1);

    /// These and one more.
    #[must_use]
    pub const fn with(self, part: Part) -> Self {
        Self(self.0 | 1 << part as u32)
    }

    /// These but one.
    #[must_use]
    pub const fn without(self, part: Part) -> Self {
        Self(self.0 & !(1 << part as u32))
    }

    /// These, with one switched the other way.
    #[must_use]
    pub const fn toggled(self, part: Part) -> Self {
        Self(self.0 ^ 1 << part as u32)
    }

    /// Whether a kind is among them.
    pub const fn contains(self, part: Part) -> bool {
        self.0 >> part as u32 & 1 == 1
    }
}

impl Default for Parts {
    fn default() -> Self {
        Self::ALL.without(Part::Wireframes).without(Part::FaceNormals).without(Part::Boxes)
    }
}
