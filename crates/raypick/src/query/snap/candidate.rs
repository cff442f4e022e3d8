//! A point that may be snapped to, and what it lies on.

use std::cmp::Ordering;

use super::edges::Edge;
use super::outline::OutlinePiece;
use super::{Snap, SnapKind};
use crate::math::{Plane, Vec3};
use crate::query::Query;
use crate::query::primitive::Primitive;
use crate::scene::{Handle, InstanceRef};

/// A point that may be snapped to, if it can be seen.
#[derive(Clone, Copy)]
pub(super) struct SnapCandidate<'p, 'a> {
    pub source: Source<'p, 'a>,
    pub point: Vec3,
    pub pixels: f64,
}

/// What a point is offered by.
#[derive(Clone, Copy)]
pub(super) enum Source<'p, 'a> {
    Corner(&'p Primitive<'a>),
    Edge(Edge<'p, 'a>),
    Outline(&'p OutlinePiece<'a>),
}

impl<'p, 'a> Source<'p, 'a> {
    pub fn primitive(self) -> &'p Primitive<'a> {
        match self {
            Self::Corner(primitive)
            | Self::Edge(Edge { primitive, .. })
            | Self::Outline(OutlinePiece { primitive, .. }) => primitive,
        }
    }

    /// The world ends of an edge.
    pub fn ends(self) -> Option<[Vec3; 2]> {
        match self {
            Self::Corner(_) => None,
            Self::Edge(side) => Some(side.corners()),
            Self::Outline(piece) => Some(piece.ends).filter(|[from, to]| from != to),
        }
    }

    /// The point a share of the way along an edge, or along the curve that it is a chord of.
    pub fn along(self, share: f64, query: &Query<'a>) -> Option<Vec3> {
        match self {
            Self::Corner(_) => None,
            Self::Edge(side) => Some(side.primitive.along(side.ends, share)),
            Self::Outline(piece) => Some(piece.along(share, query)),
        }
    }

    /// Whether it is the edge itself, and not a chord of a round shape's.
    pub fn is_straight(self) -> bool {
        if let Self::Outline(piece) = self { piece.across_facet.is_none() } else { !self.primitive().is_chord() }
    }

    /// The cap that shows it, where its primitive is not drawn.
    pub fn cap(self) -> Option<&'a Plane> {
        if let Self::Outline(piece) = self { piece.cap } else { None }
    }
}

impl SnapCandidate<'_, '_> {
    /// The same for the triangles around a vertex, or along an edge, which all offer the one point.
    pub fn place(&self) -> (Handle, [f64; 3], Option<[[f64; 3]; 2]>) {
        let ends = self.source.ends().map(|ends| ends.map(Vec3::to_array));
        (self.source.primitive().instance.handle, self.point.to_array(), ends)
    }

    /// Nearest first, in an order that owes nothing to the index that found them. A place is looked at from just inside
    /// the first of its primitives that is drawn.
    pub fn order(&self, other: &Self) -> Ordering {
        self.pixels.total_cmp(&other.pixels).then_with(|| {
            let key = |candidate: &Self| (candidate.place(), candidate.source.primitive().index);
            key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
        })
    }

    pub fn into_snap(self, kind: SnapKind) -> Snap {
        let (Self { source, point, pixels }, InstanceRef { handle, object, .. }) =
            (self, self.source.primitive().instance);
        let primitive = if let Source::Outline(piece) = source { piece.number } else { source.primitive().number() };
        let edge = source.ends().filter(|_| source.is_straight());
        Snap { kind, point, object: handle, id: object.id, primitive, pixels, edge, normal: None, circle: None }
    }
}
