//! Geometry, with the flags that say how it is drawn and picked.

use super::{Handle, ObjectPart, ObjectParts};
use crate::error::Result;
use crate::geometry::{Cutout, Geometry};
use crate::math::Plane;

/// Whether an object is drawn, and whether it can be picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Presence {
    /// Drawn and picked.
    #[default]
    Visible,
    /// Neither drawn nor picked.
    Hidden,
    /// Picked but not drawn, such as a fat proxy around a thin handle. It hides nothing from selection or snapping.
    PickOnly,
    /// Drawn but not picked: it hides what is behind it, and a pick on it finds nothing.
    Blocker,
}

/// Which faces of an object are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sides {
    /// No face is culled.
    #[default]
    Both,
    /// Back faces are culled.
    Front,
    /// Front faces are culled, as on a sky box.
    Back,
}

/// The order of a triangle's corners, seen from its front in the mesh's own space. A mirrored object keeps its outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Winding {
    /// As in glTF and OpenGL.
    #[default]
    CounterClockwise,
    /// The reverse.
    Clockwise,
}

/// What a [`Scene`](crate::Scene) holds: geometry, and how it is drawn and picked.
///
/// ```
/// use raypick::{Object, Shape, Sides};
///
/// let ball = Object::new(Shape::sphere([0.0; 3], 1.0)).with_id(7).with_sides(Sides::Front);
/// assert_eq!(ball.id, 7);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[repr(C)]
pub struct Object {
    /// A number of your own, which comes back in hits. Ids may repeat; the default is 0.
    pub id: u64,
    /// One bit for each layer that it is on; the default is the lowest bit. A query sees it if they share one.
    pub layers: u64,
    /// Whether it is drawn, and whether it can be picked.
    pub presence: Presence,
    /// Among surfaces at the same distance, the higher priority wins, and then the object inserted first.
    pub priority: i32,
    /// Whether it is drawn on top of everything else, as a gizmo is. The scene's section planes do not cut it.
    pub overlay: bool,
    /// Which faces are drawn.
    pub sides: Sides,
    /// Which side of a triangle is its front.
    pub winding: Winding,
    /// Whether sections show it as solid, with a face on each plane that cuts it. It must be closed, and all
    /// wound one way.
    pub capped: bool,
    /// Whether a pick reaches it within the [`surface_radius`](crate::Options::surface_radius) even where the pointer is
    /// over something else that lies behind it, as the ground does behind a pole.
    pub thin: bool,
    /// Ranges of its triangles that have sides and cut-outs of their own. Its other triangles, and its caps, have the
    /// object's.
    pub parts: ObjectParts,
    /// Its own section planes, in world space. Each keeps the side that its normal points to.
    pub sections: Vec<Plane>,
    /// What it is made of.
    pub geometry: Geometry,
    /// Its alpha test.
    pub cutout: Option<Cutout>,
    /// The object that it acts as one with, for events, exclusion and selection: see
    /// [`Scene::leader`](crate::Scene::leader). Hits still name this one.
    pub group: Option<Handle>,
}

impl Object {
    /// A visible, two-sided object.
    pub fn new(geometry: impl Into<Geometry>) -> Self {
        Self {
            geometry: geometry.into(),
            id: 0,
            layers: 1,
            presence: Presence::Visible,
            priority: 0,
            overlay: false,
            sides: Sides::Both,
            winding: Winding::CounterClockwise,
            sections: Vec::new(),
            capped: false,
            thin: false,
            parts: ObjectParts::default(),
            cutout: None,
            group: None,
        }
    }

    /// Sets [`id`](Self::id).
    #[must_use]
    pub fn with_id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    /// Sets [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`presence`](Self::presence).
    #[must_use]
    pub fn with_presence(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    /// Sets [`priority`](Self::priority).
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Makes it an [`overlay`](Self::overlay).
    #[must_use]
    pub fn on_top(self) -> Self {
        Self { overlay: true, ..self }
    }

    /// Sets [`sides`](Self::sides).
    #[must_use]
    pub fn with_sides(self, sides: Sides) -> Self {
        Self { sides, ..self }
    }

    /// Sets [`winding`](Self::winding).
    #[must_use]
    pub fn with_winding(self, winding: Winding) -> Self {
        Self { winding, ..self }
    }

    /// Adds one of its [`sections`](Self::sections).
    #[must_use]
    pub fn with_section(mut self, plane: Plane) -> Self {
        self.sections.push(plane);
        self
    }

    /// Makes it [`capped`](Self::capped).
    #[must_use]
    pub fn with_caps(self) -> Self {
        Self { capped: true, ..self }
    }

    /// Sets [`cutout`](Self::cutout).
    #[must_use]
    pub fn with_cutout(self, cutout: Cutout) -> Self {
        Self { cutout: Some(cutout), ..self }
    }

    /// Sets [`parts`](Self::parts). They come in the order of their triangles and do not overlap; there may be 65,536.
    #[must_use]
    pub fn with_parts(self, parts: impl IntoIterator<Item = ObjectPart>) -> Self {
        Self { parts: parts.into_iter().collect(), ..self }
    }

    /// Sets [`thin`](Self::thin).
    #[must_use]
    pub fn with_thin(self, thin: bool) -> Self {
        Self { thin, ..self }
    }

    /// Puts it in the [`group`](Self::group) of `leader`.
    #[must_use]
    pub fn with_group(self, leader: Handle) -> Self {
        Self { group: Some(leader), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.geometry.check()?;
        self.parts.check(&self.geometry)?;
        self.cutout.as_ref().map_or(Ok(()), |cutout| cutout.check(&self.geometry))
    }
}

impl<G: Into<Geometry>> From<G> for Object {
    fn from(geometry: G) -> Self {
        Self::new(geometry)
    }
}
