//! Why an object was, or was not, picked: as data.

use super::SplatLayer;
use crate::math::{Plane, Vec3};
use crate::query::Hit;
use crate::scene::Handle;

/// An object that a verdict is about or refers to. It prints as its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subject {
    /// `None` if you asked about an id that no object has.
    pub handle: Option<Handle>,
    /// `None` if you asked about an object that has been removed.
    pub id: Option<u64>,
    /// What [`Question::with_names`](super::Question::with_names) called it.
    pub name: Option<String>,
}

/// The verdict on one object. It prints as a plain sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The object.
    pub subject: Subject,
    /// Why it was, or was not, picked.
    pub verdict: Verdict,
    /// The hit on it that the verdict is about, if the pointer is over it.
    pub hit: Option<Hit>,
    /// Whether the ray entered it through a back face because its mesh is wound inside out. A mesh of more than a million
    /// triangles is not checked: see [`check_mesh`](crate::doctor::check_mesh).
    pub inside_out: bool,
    /// If it is made of splats, how their opacity accumulated along the pointer's ray: front first, up to the one that stops
    /// the ray. Those of other objects are among them if they helped to.
    pub splats: Vec<SplatLayer>,
}

/// A place where the pointer's line meets an object, whether or not it counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The object, the point and the normal. Behind the camera, the distance is negative.
    pub hit: Hit,
    /// What became of it.
    pub verdict: Verdict,
}

/// Why an object was, or was not, picked. Lengths are in world units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is the answer.
    Picked,
    /// It would be the answer, if another object were not in front of it.
    Occluded {
        /// The object in front.
        by: Subject,
        /// How much nearer that is. It may be negative for an overlay, which is drawn on top wherever it is.
        gap: f64,
    },
    /// It has as good a claim as another object, which a rule prefers.
    LostTie {
        /// The winner.
        to: Subject,
        /// The rule.
        rule: TieRule,
    },
    /// The pointer is not over it.
    Missed(NearMiss),
    /// The pointer is over a face whose side toward the camera is culled.
    BackFace,
    /// It is before the near plane.
    NearClipped {
        /// By how much, along the ray.
        gap: f64,
    },
    /// It is beyond the far plane.
    FarClipped {
        /// By how much, along the ray.
        gap: f64,
    },
    /// A section plane has cut it away.
    SectionClipped {
        /// The plane.
        plane: Plane,
        /// How far past the plane it is.
        gap: f64,
    },
    /// All of it is behind the camera.
    BehindCamera,
    /// Its alpha test cuts a hole under the pointer.
    CutOut {
        /// The alpha there.
        alpha: f64,
        /// The least alpha that is drawn.
        cutoff: f64,
    },
    /// Its presence is [`Hidden`](crate::Presence::Hidden).
    Hidden,
    /// The query's options, or its own flags, leave it out.
    Filtered {
        /// Which of them.
        by: Filter,
    },
    /// The UI holds the pointer.
    BlockedByUi {
        /// What [`Question::held_by_ui`](super::Question::held_by_ui) called it.
        by: String,
    },
    /// It is not in the scene, or has nothing that could be drawn.
    NoGeometry,
    /// The pointer is not over the camera's picture.
    OutsideViewport,
    /// The pointer is over its splats, but they add up to less than [`Splats::OPAQUE`](crate::Splats::OPAQUE).
    Faint {
        /// Their accumulated opacity.
        opacity: f64,
    },
}

impl Verdict {
    /// Its name in snake case, such as `near_clipped`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Picked => "picked",
            Self::Occluded { .. } => "occluded",
            Self::LostTie { .. } => "lost_tie",
            Self::Missed(_) => "missed",
            Self::BackFace => "back_face",
            Self::NearClipped { .. } => "near_clipped",
            Self::FarClipped { .. } => "far_clipped",
            Self::SectionClipped { .. } => "section_clipped",
            Self::BehindCamera => "behind_camera",
            Self::CutOut { .. } => "cut_out",
            Self::Hidden => "hidden",
            Self::Filtered { .. } => "filtered",
            Self::BlockedByUi { .. } => "blocked_by_ui",
            Self::NoGeometry => "no_geometry",
            Self::OutsideViewport => "outside_viewport",
            Self::Faint { .. } => "faint",
        }
    }

    /// The object that it lost to, if it is occluded or lost a tie.
    pub fn rival(&self) -> Option<&Subject> {
        match self {
            Self::Occluded { by: rival, .. } | Self::LostTie { to: rival, .. } => Some(rival),
            _ => None,
        }
    }
}

/// What settles a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieRule {
    /// At one distance, the higher [`priority`](crate::Object::priority) wins.
    Priority,
    /// At one distance and priority, the object inserted first wins.
    InsertedFirst,
    /// Within the radius, what is nearest on screen wins.
    NearerOnScreen,
    /// A line or point within the radius wins over the surface under the pointer.
    LineOrPoint,
    /// At one distance on one object, a front face wins over a back face.
    FrontFace,
    /// At one distance on one object, the lower primitive wins.
    LowerPrimitive,
    /// A [`thin`](crate::Object::thin) object within the surface radius wins over what lies behind it.
    Thin,
}

/// What leaves an object out of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// It is on none of the query's [`layers`](crate::Options::layers).
    Layer,
    /// The query [excludes](crate::Options::exclude) it, or another of its group.
    Exclusion,
    /// The query's [`filter`](crate::Options::filter) said no.
    Callback,
    /// It is outside the query's [`range`](crate::Options::range).
    Range,
    /// It is a [`Blocker`](crate::Presence::Blocker), which is never picked.
    Blocker,
}

impl Filter {
    /// One word for it: `layer`, `exclusion`, `filter`, `range` or `blocker`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Layer => "layer",
            Self::Exclusion => "exclusion",
            Self::Callback => "filter",
            Self::Range => "range",
            Self::Blocker => "blocker",
        }
    }
}

/// Where an object comes nearest to the pointer on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearMiss {
    /// The distance on screen, in logical pixels.
    pub pixels: f64,
    /// Whether this was measured to the box of a [`CustomShape`](crate::CustomShape) that gives no triangles. The shape
    /// itself may be farther.
    pub to_box: bool,
    /// The nearest point, in world space.
    pub point: Vec3,
    /// The number of the triangle, segment or point that it is on.
    pub primitive: Option<u32>,
    /// How the ray passed that triangle, if it is one.
    pub triangle: Option<TriangleMiss>,
}

/// How a ray passed a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleMiss {
    /// The triangle, in world space.
    pub corners: [Vec3; 3],
    /// The edge that the ray fell outside. Edge 0 runs from corner 0 to 1, edge 1 from 1 to 2, and edge 2 from 2 to 0.
    pub edge: usize,
    /// Where the ray meets the triangle's plane, and the corners' weights there, of which one or two are negative.
    /// `None` if it never does.
    pub on_plane: Option<(Vec3, [f64; 3])>,
}
