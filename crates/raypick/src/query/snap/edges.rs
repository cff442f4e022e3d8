//! Which edges are real.
//!
//! Every triangle that shares an edge near the pointer is near the pointer itself. So the few that a search finds are
//! all the adjacency that is needed, and nothing is worked out for a whole mesh.

use crate::geometry::has_area;
use crate::math::{Angle, Place, Vec3, edge_digest};
use crate::query::primitive::Primitive;
use crate::scene::Handle;
use crate::tolerance::SAME_COSINE;

/// A side of one primitive.
#[derive(Clone, Copy)]
pub(super) struct Edge<'p, 'a> {
    pub primitive: &'p Primitive<'a>,
    /// Two of its corners.
    pub ends: [usize; 2],
}

impl Edge<'_, '_> {
    pub fn corners(&self) -> [Vec3; 2] {
        [self.primitive.corners[self.ends[0]], self.primitive.corners[self.ends[1]]]
    }

    /// The corner of a triangle that is not on this side.
    fn opposite(&self) -> usize {
        3 - self.ends[0] - self.ends[1]
    }

    /// The world normal of its triangle, if that is wound to go along this side in the order of `ends`. `None` if it has
    /// no area.
    fn normal(&self) -> Option<Vec3> {
        let [from, to] = self.corners();
        (to - from).cross(self.primitive.corners[self.opposite()] - from).normalized()
    }

    fn part(&self) -> Option<u16> {
        self.primitive.instance.object.parts.find(self.primitive.index)
    }

    fn has_area(&self) -> bool {
        has_area([
            self.primitive.corners[self.ends[0]],
            self.primitive.corners[self.ends[1]],
            self.primitive.corners[self.opposite()],
        ])
    }

    /// What is the same for all the users of one edge.
    fn key(&self) -> (Handle, [Place; 2]) {
        let Primitive { instance, stored, .. } = self.primitive;
        (instance.handle, [Place::of(stored[self.ends[0]]), Place::of(stored[self.ends[1]])])
    }

    /// What tells them apart.
    fn wing(&self) -> Place {
        Place::of(self.primitive.stored[self.opposite()])
    }

    /// Whether it and another user of its edge are two wings of one face, whose bend has at least the cosine `flat`.
    fn is_smooth_with(&self, other: &Self, flat: f64) -> bool {
        // Both are taken along the edge in one direction, so their own winding does not matter.
        let bend = self.normal().zip(other.normal()).map(|(one, other)| -one.dot(other));
        bend.is_some_and(|cosine| cosine >= flat - SAME_COSINE)
            && self.wing() != other.wing()
            && self.face() == other.face()
            && self.part() == other.part()
    }

    fn face(&self) -> Option<u32> {
        Some(self.primitive.instance.object.geometry.attributes()?.face_ids()?[self.primitive.index as usize])
    }
}

/// The sides of these primitives that `is_near` takes and that are segments or real edges. An edge comes once for each
/// triangle along it.
pub(super) fn real_edges<'p, 'a>(
    primitives: &'p [Primitive<'a>],
    crease: Angle,
    is_near: impl Fn(&Edge) -> bool,
) -> Vec<Edge<'p, 'a>> {
    let (mut real, mut sides) = (Vec::new(), Vec::new());
    for primitive in primitives {
        match primitive.stored[..] {
            [_, _] => real.extend(Some(Edge { primitive, ends: [0, 1] }).filter(&is_near)),
            [a, b, c] => {
                let places = [Place::of(a), Place::of(b), Place::of(c)];
                let digests = [places[0].digest(), places[1].digest(), places[2].digest()];
                for [from, to] in [[0, 1], [1, 2], [2, 0]] {
                    let side =
                        Edge { primitive, ends: if places[from] < places[to] { [from, to] } else { [to, from] } };
                    sides.extend(is_near(&side).then(|| (edge_digest(digests[from], digests[to]), side)));
                }
            }
            _ => {}
        }
    }
    // Sorting by digest brings the users of each edge together, and spares nearly all the comparisons of whole places.
    sides.sort_unstable_by_key(|&(digest, _)| digest);
    let flat = libm::cos(crease.to_radians().clamp(0.0, std::f64::consts::PI));
    let mut users = Vec::new();
    for alike in sides.chunk_by(|a, b| a.0 == b.0) {
        // On a dense mesh nearly every edge is a smooth one between two triangles.
        if matches!(alike, [(_, one), (_, other)] if one.key() == other.key() && one.is_smooth_with(other, flat)) {
            continue;
        }
        users.clear();
        users.extend(alike.iter().map(|&(_, side)| side).filter(Edge::has_area));
        users.sort_unstable_by_key(|side| (side.key(), side.wing(), side.primitive.index));
        for users in users.chunk_by(|a, b| a.key() == b.key()) {
            // A triangle that is stored twice, once for each face, is still one wing of the edge.
            let mut wings = users.chunk_by(|a, b| a.wing() == b.wing()).map(|copies| copies[0]);
            if !matches!([wings.next(), wings.next(), wings.next()], [Some(one), Some(other), None] if one.is_smooth_with(&other, flat))
            {
                real.extend(users);
            }
        }
    }
    real
}
