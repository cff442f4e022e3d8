//! Following an object's edges from vertex to vertex.
//!
//! The edges at a vertex are found by a search of the object's index there, so nothing is worked out for a whole mesh.

use std::collections::HashMap;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::edges::real_edges;
use super::outline::Cutter;
use crate::bvh::{ConvexRegion, Wanted};
use crate::camera::Camera;
use crate::geometry::Demand;
use crate::math::{Angle, HalfSpace, Place, Vec3};
use crate::query::Query;
use crate::scene::InstanceRef;
use crate::tolerance::{STRAIGHT, WIDEST_CHORD};

/// A straight line is followed through at most this many vertices.
const MOST_IN_LINE: usize = 32;

type Ends = SmallVec<[Vec3; 4]>;

/// The real edges and segments of one object, or else the outlines of its sections. All is in world space.
pub(super) struct Curves<'a, 'c> {
    pub query: Query<'a>,
    pub camera: &'c Camera,
    pub crease: Angle,
    pub instance: InstanceRef<'a>,
    pub are_outlines: bool,
    /// Points that are this close are the same.
    pub rounding: f64,
    /// For each vertex so far, the other ends of its edges.
    pub neighbours: HashMap<Place, Ends>,
}

impl Curves<'_, '_> {
    /// The ends of the whole straight line that an edge is a piece of.
    pub fn whole_line(&mut self, [from, to]: [Vec3; 2]) -> [Vec3; 2] {
        let to = self.end_of_line([from, to], from);
        [self.end_of_line([to, from], to), to]
    }

    /// The far ends of the straight lines that go on from a chord as an arc could. None runs on past `stop`.
    pub fn bends(&mut self, [from, to]: [Vec3; 2], stop: Vec3) -> Ends {
        let (mut ends, least) = (self.neighbours_of(to), libm::cos(WIDEST_CHORD) * from.distance(to));
        ends.retain(|next| (to - from).dot(*next - to) >= least * to.distance(*next));
        ends.into_iter().map(|next| self.end_of_line([to, next], stop)).collect()
    }

    pub fn is_same(&self, one: Vec3, other: Vec3) -> bool {
        (one - other).reach() <= self.rounding
    }

    /// A chord is in several pieces if its mesh was subdivided, or where a section crosses the diagonal of a quad.
    fn end_of_line(&mut self, [from, mut to]: [Vec3; 2], stop: Vec3) -> Vec3 {
        for _ in 0..MOST_IN_LINE {
            let rounding = self.rounding;
            let is_in_line = |&next: &Vec3| {
                let (before, after) = (to - from, next - to);
                let kink = before.cross(after).length() / from.distance(next);
                before.dot(after) > 0.0 && kink <= rounding + STRAIGHT * before.length().min(after.length())
            };
            match self.neighbours_of(to).into_iter().find(is_in_line) {
                Some(next) if !self.is_same(to, stop) => to = next,
                _ => break,
            }
        }
        to
    }

    fn neighbours_of(&mut self, vertex: Vec3) -> Ends {
        if let Some(known) = self.neighbours.get(&Place::of(vertex)) {
            return known.clone();
        }
        let edges = self.edges_near(vertex).into_iter().flat_map(|[from, to]| [[from, to], [to, from]]);
        let leaving = edges.filter(|&[from, to]| self.is_same(from, vertex) && !self.is_same(to, vertex));
        let mut ends: Ends = leaving.map(|[_, to]| to).collect();
        // The order must owe nothing to the index.
        ends.sort_unstable_by_key(|&end| Place::of(end));
        ends.dedup();
        self.neighbours.insert(Place::of(vertex), ends.clone());
        ends
    }

    /// At least those that end at a vertex.
    fn edges_near(&self, vertex: Vec3) -> Vec<[Vec3; 2]> {
        let Self { query, camera, instance, .. } = self;
        let sides = &[Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z]
            .map(|inward| HalfSpace::beyond(vertex, inward).grown(2.0 * self.rounding));
        if self.are_outlines {
            let pieces = Cutter { query, camera, instance: *instance, sides }.edges();
            return pieces.iter().map(|piece| piece.ends).collect();
        }
        let (region, mut fan) = (ConvexRegion { wanted: Wanted::Corners, ..ConvexRegion::within(sides) }, Vec::new());
        _ = query.primitives_in((*instance, instance.primitives()), &region, Demand::All, &mut |primitive, _| {
            fan.push(primitive.clone());
            ControlFlow::Continue(())
        });
        let edges = real_edges(&fan, self.crease, |side| side.corners().iter().any(|&end| self.is_same(end, vertex)));
        edges.iter().map(|side| side.corners()).collect()
    }
}
