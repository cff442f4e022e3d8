//! What may be snapped to.

use std::fmt;

use crate::math::Angle;

/// What a [`Snap`](crate::Snap) is on, in the order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex, the end of a segment, a point, or a corner of a shape or of a section's outline.
    Vertex,
    /// A point at which two edges cross in space, or one ends on another. It is not taken by default.
    #[doc(alias = "Intersection")]
    Crossing,
    /// The middle of a straight edge, in the world and not on screen.
    Midpoint,
    /// The centre of a circular edge or arc, with the pointer near that centre or near the edge: see
    /// [`Snap::circle`](crate::Snap::circle). It is not taken by default. A centre that is nearer to the pointer than a snap
    /// of a better kind wins over it, or that of a small hole could not be reached.
    Center,
    /// A segment, the rim of a round shape, a section's outline, or a real edge of a mesh: see [`Snapping::crease`].
    Edge,
    /// Any surface.
    Face,
}

impl SnapKind {
    /// Every kind, in the order of preference.
    pub const ALL: [Self; 6] = [Self::Vertex, Self::Crossing, Self::Midpoint, Self::Center, Self::Edge, Self::Face];
}

impl fmt::Display for SnapKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vertex => "vertex",
            Self::Crossing => "crossing",
            Self::Midpoint => "midpoint",
            Self::Center => "center",
            Self::Edge => "edge",
            Self::Face => "face",
        })
    }
}

/// What [`Query::snap`](crate::Query::snap) looks for, and how far.
///
/// ```
/// use raypick::{SnapKind, Snapping};
///
/// let corners_only = Snapping::new().with_kinds(&[SnapKind::Vertex]).with_radius(12);
/// assert!(!corners_only.takes(SnapKind::Edge));
/// ```
#[doc(alias = "osnap", alias = "magnet")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapping {
    /// How far from the pointer it looks, in logical pixels. The default is 8.
    pub radius: f64,
    /// Two triangles that fold by more than this have a real edge between them; so do two with different face ids, and
    /// one with no neighbour. The default is 20°.
    pub crease: Angle,
    /// By [`SnapKind`].
    kinds: [bool; SnapKind::ALL.len()],
}

impl Snapping {
    /// The defaults: vertices, midpoints, edges and faces, within 8 pixels.
    pub fn new() -> Self {
        let kinds = SnapKind::ALL.map(|kind| !matches!(kind, SnapKind::Crossing | SnapKind::Center));
        Self { radius: 8.0, crease: Angle::degrees(20.0), kinds }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: impl Into<f64>) -> Self {
        Self { radius: radius.into(), ..self }
    }

    /// Sets [`crease`](Self::crease).
    #[must_use]
    pub fn with_crease(self, crease: Angle) -> Self {
        Self { crease, ..self }
    }

    /// Snaps to these kinds only. Their order of preference stays.
    #[must_use]
    pub fn with_kinds(self, kinds: &[SnapKind]) -> Self {
        Self { kinds: SnapKind::ALL.map(|kind| kinds.contains(&kind)), ..self }
    }

    /// Whether it snaps to a kind.
    pub fn takes(&self, kind: SnapKind) -> bool {
        self.kinds[kind as usize]
    }
}

impl Default for Snapping {
    fn default() -> Self {
        Self::new()
    }
}
