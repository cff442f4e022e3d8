//! The outline that sections cut from an object: its edges, and the corners where they end.
//!
//! A section crosses a triangle along a chord, and two sections meet inside a capped solid along a line. A corner is where
//! a section crosses one of those, or a real edge. So the diagonal of a flat quad leaves none.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::edges::{Edge, real_edges};
use crate::bvh::GO_ON;
use crate::camera::Camera;
use crate::geometry::Surface;
use crate::math::{self, Angle, HalfSpace, Plane, Ray, Vec3};
use crate::query::facets::Facet;
use crate::query::primitive::{Facing, Primitive};
use crate::query::{Faces, Listener, Query};
use crate::scene::InstanceRef;

/// Steps from where a plane crosses a rim's chord to where it crosses the arc. Each gains about two digits.
const ARC_STEPS: usize = 8;

/// A straight piece of an outline. Both ends of a corner are the same.
#[derive(Clone)]
pub(super) struct OutlinePiece<'a> {
    /// What it lies on. Where two caps meet, that is just their line.
    pub primitive: Primitive<'a>,
    /// The number of that, if it is one of the caller's.
    pub number: Option<u32>,
    pub ends: [Vec3; 2],
    /// A cap beside it that is drawn, if the surface there is not.
    pub cap: Option<&'a Plane>,
    /// The section, if the piece crosses a facet that only stands for the surface.
    pub across_facet: Option<&'a Plane>,
}

/// Cuts one object, within a narrow volume.
pub(super) struct Cutter<'a, 'c> {
    pub query: &'c Query<'a>,
    pub camera: &'c Camera,
    pub instance: InstanceRef<'a>,
    pub sides: &'c [HalfSpace; 6],
}

impl<'a> Cutter<'a, '_> {
    /// The edges that may touch the volume. Other sections have yet to clip them.
    pub fn edges(&self) -> Vec<OutlinePiece<'a>> {
        let (primitives, facets) = self.cut_primitives();
        self.edges_across(&primitives, &facets).into_iter().map(|(_, edge)| edge).collect()
    }

    /// The corners that may lie in the volume.
    pub fn corners(&self, crease: Angle) -> Vec<OutlinePiece<'a>> {
        let ((primitives, facets), mut corners) = (self.cut_primitives(), Vec::new());
        for side in real_edges(&primitives, crease, |_| true) {
            for plane in self.planes() {
                let point = side_crossing(side, plane, self.camera);
                corners.extend(point.map(|point| self.piece(side.primitive, [point; 2], plane)));
            }
        }
        for (own, edge) in self.edges_across(&primitives, &facets) {
            for plane in self.planes() {
                let Some(point) = crossing(edge.ends, plane, &edge.primitive, self.camera) else { continue };
                let point = match edge.across_facet {
                    Some(_) => settle(self.query, self.instance, point, own.normal().cross(plane.normal())),
                    None => point,
                };
                corners.push(OutlinePiece { ends: [point; 2], across_facet: None, ..edge.clone() });
            }
        }
        corners
    }

    fn planes(&self) -> impl Iterator<Item = &'a Plane> + Clone + use<'a> {
        self.query.sections_of(self.instance.object)
    }

    /// Its own primitives and rims that a section may cross in the volume, and the facets that stand for the rest of it.
    fn cut_primitives(&self) -> (Vec<Primitive<'a>>, Vec<Primitive<'a>>) {
        let (instance, mut primitives, mut facets) = (self.instance, Vec::new(), Vec::new());
        let mut keep = |primitive: &Primitive<'a>| {
            primitives.extend(self.may_be_cut(primitive).then(|| primitive.clone()));
        };
        if let Some(surface) = instance.form().analytic() {
            // A cap shows where it cuts a rim, even if the rim's own faces are culled.
            let faces = if instance.object.capped { Faces::Both } else { self.query.options.faces };
            let query = Query { options: self.query.options.with_faces(faces), ..*self.query };
            query.analytic_features(self.camera, instance, surface, &mut keep);
            let mut keep = |corners: &[Vec3; 3]| {
                facets.extend(Primitive::new(instance, 0, corners).filter(|facet| self.may_be_cut(facet)));
                ControlFlow::Continue(())
            };
            let tolerance = |facet: &Facet| {
                let crosses =
                    |plane: &Plane| [1.0, -1.0].iter().all(|&sign| !facet.is_outside(HalfSpace::from(plane) * sign));
                (!self.sides.iter().any(|&side| facet.is_outside(side)) && self.planes().any(crosses)).then_some(0.0)
            };
            if matches!(surface.surface(), Surface::Sheet | Surface::Plane) {
                _ = instance.flat_facets_in_view(surface, self.camera).iter().try_for_each(&mut keep);
            }
            _ = instance.round_facets(surface, &tolerance, &mut keep);
        } else {
            _ = self.query.primitives(instance, self.sides, &mut |primitive, _| {
                keep(primitive);
                ControlFlow::Continue(())
            });
        }
        (primitives, facets)
    }

    fn may_be_cut(&self, primitive: &Primitive) -> bool {
        !self.sides.iter().any(|side| side.excludes(&primitive.corners))
            && self.planes().any(|plane| {
                let heights = heights(&primitive.corners, plane, primitive, self.camera);
                heights.iter().any(|&height| height > 0.0) && heights.iter().any(|&height| height <= 0.0)
            })
    }

    /// The chords of some primitives and facets, and the lines where caps meet. Each comes after a section that it is in.
    fn edges_across(
        &self,
        primitives: &[Primitive<'a>],
        facets: &[Primitive<'a>],
    ) -> Vec<(&'a Plane, OutlinePiece<'a>)> {
        let mut edges = Vec::new();
        for (place, plane) in self.planes().enumerate() {
            let chord = |primitive| Some(self.piece(primitive, chord(primitive, plane, self.camera)?, plane));
            let curved =
                facets.iter().filter_map(chord).map(|piece| OutlinePiece { across_facet: Some(plane), ..piece });
            let others = self.planes().skip(place + 1).filter(|_| self.instance.object.capped);
            let between_caps = others.filter_map(|other| self.between_caps([plane, other])).flatten();
            let all = primitives.iter().filter_map(chord).chain(curved).chain(between_caps);
            edges.extend(all.map(|edge| (plane, edge)));
        }
        edges
    }

    /// The parts of two sections' common line that are inside the solid.
    fn between_caps(&self, planes @ [first, second]: [&'a Plane; 2]) -> Option<Vec<OutlinePiece<'a>>> {
        let direction = first.normal().cross(second.normal()).normalized()?;
        let by_the_eye = HalfSpace::beyond(self.camera.position, direction);
        let line = Ray::new(HalfSpace::common_zero([first.into(), second.into(), by_the_eye])?, direction).ok()?;
        let within = |range, side: &HalfSpace| side.clip(line.origin, line.direction, range);
        let [start, end] = self.sides.iter().fold([f64::NEG_INFINITY, f64::INFINITY], within);
        if start > end {
            return None;
        }
        let distances = crossings(self.query, self.instance, &line);
        let inside = distances.windows(2).filter(|pair| {
            let is_near = pair[0] < pair[1] && pair[0] <= end && pair[1] >= start;
            is_near && self.query.is_enclosed(self.instance, &line, 0.5 * (pair[0] + pair[1]))
        });
        let pieces = inside.filter_map(|pair| {
            let (instance, ends) = (self.instance, [line.at(pair[0]), line.at(pair[1])]);
            let cap = planes.into_iter().find(|plane| self.is_cap_drawn(plane, ends[0]))?;
            let stored = [instance.placement.reach_by_axis(); 2].into_iter().collect();
            let primitive = Primitive { instance, index: u32::MAX, stored, corners: ends.into_iter().collect() };
            Some(OutlinePiece { primitive, number: None, ends, cap: Some(cap), across_facet: None })
        });
        Some(pieces.collect())
    }

    fn piece(&self, primitive: &Primitive<'a>, ends: [Vec3; 2], plane: &'a Plane) -> OutlinePiece<'a> {
        let needs_cap = self.query.facing(primitive, self.camera) != Facing::Drawn;
        let cap = (needs_cap && self.is_cap_drawn(plane, ends[0])).then_some(plane);
        OutlinePiece { primitive: primitive.clone(), number: primitive.number(), ends, cap, across_facet: None }
    }

    fn is_cap_drawn(&self, plane: &Plane, point: Vec3) -> bool {
        self.instance.object.capped
            && self.query.facing_in_world(self.instance.object.sides, -plane.normal(), point, self.camera)
                == Facing::Drawn
    }
}

impl<'a> OutlinePiece<'a> {
    /// The point a share of the way along it, on the true surface.
    pub fn along(&self, share: f64, query: &Query<'a>) -> Vec3 {
        let point = self.ends[0].lerp(self.ends[1], share);
        let Some(plane) = self.across_facet else { return point };
        let (in_plane, along) = (point - plane.normal() * plane.signed_distance(point), self.ends[1] - self.ends[0]);
        settle(query, self.primitive.instance, in_plane, along.cross(plane.normal()))
    }
}

/// How far some points on a primitive are in front of a plane. It is zero for those that lie in it, to within rounding.
fn heights(points: &[Vec3], plane: &Plane, primitive: &Primitive, camera: &Camera) -> ArrayVec<f64, 3> {
    let rounding = plane.normal().abs().dot(primitive.rounding(camera));
    let heights = points.iter().map(|&point| plane.signed_distance(point));
    heights.map(|height| if height.abs() <= rounding { 0.0 } else { height }).collect()
}

/// Where a plane ends the part that it keeps of a segment on a primitive.
fn crossing([from, to]: [Vec3; 2], plane: &Plane, primitive: &Primitive, camera: &Camera) -> Option<Vec3> {
    let heights = heights(&[from, to], plane, primitive, camera);
    ((heights[0] > 0.0) != (heights[1] > 0.0)).then(|| math::crossing([from, to], [heights[0], heights[1]]))
}

/// The same for a side, which may be the chord of a rim.
fn side_crossing(side: Edge, plane: &Plane, camera: &Camera) -> Option<Vec3> {
    let (primitive, ends @ [from, to]) = (side.primitive, side.corners());
    let point = crossing(ends, plane, primitive, camera)?;
    if !primitive.is_chord() {
        return Some(point);
    }
    let (rise, mut share) = (plane.normal().dot(to - from), from.distance(point) / from.distance(to));
    for _ in 0..ARC_STEPS {
        share = (share - plane.signed_distance(primitive.along(side.ends, share)) / rise).clamp(0.0, 1.0);
    }
    Some(primitive.along(side.ends, share))
}

/// The side that a plane gives to the part that it keeps of a triangle.
fn chord(primitive: &Primitive, plane: &Plane, camera: &Camera) -> Option<[Vec3; 2]> {
    let [a, b, c] = primitive.corners[..] else { return None };
    let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(|side| crossing(side, plane, primitive, camera));
    Some([ends.next()?, ends.next()?]).filter(|[from, to]| from != to)
}

/// The distances at which the whole of a line crosses an object's surface, in order.
fn crossings<'a>(query: &Query<'a>, instance: InstanceRef<'a>, line: &Ray) -> Vec<f64> {
    let (line, mut distances) = (line.whole_line(), Vec::new());
    query.crossings(instance, &line, line.end, Listener::NOBODY, &mut |hit| {
        distances.push(hit.local.distance);
        GO_ON
    });
    distances.sort_unstable_by(f64::total_cmp);
    distances
}

/// Moves a point of a facet onto the surface that it stands for, along a line.
fn settle<'a>(query: &Query<'a>, instance: InstanceRef<'a>, point: Vec3, direction: Vec3) -> Vec3 {
    let Ok(line) = Ray::new(point, direction) else { return point };
    let nearest = crossings(query, instance, &line).into_iter().min_by(|a, b| a.abs().total_cmp(&b.abs()));
    nearest.map_or(point, |distance| line.at(distance))
}
