//! Cutting a part in two, again and again, until floats about each tile's own origin hold its vertices.

use std::sync::Arc;

use glam::DVec3;

use super::tolerance::Tolerance;
use super::{Source, Sourced, rounding_error};
use crate::Part;
use crate::geometry::gather::gather;
use crate::geometry::recentre::power_of_two_below;

/// No further round of cuts is begun once a part has this many tiles, or has had this many rounds.
const MOST_TILES: usize = 4096;
const MOST_ROUNDS: usize = 40;

/// A tile is searched for a gap in this many slices: one for each bit of a mask.
const SLICES: u32 = u64::BITS;

pub(super) struct Tiling {
    pub(super) parts: Vec<Sourced>,
    /// The largest error that is past the tolerance because the cutting had to stop, or else zero.
    pub(super) excess: f64,
}

/// Nothing if the part is about as well off whole, with the origin and the `error` that it has.
pub(super) fn cut(whole: &Sourced, points: &[[f64; 3]], error: f64, tolerance: Tolerance) -> Option<Tiling> {
    let unbroken = tolerance.unbroken(whole.part.topology);
    // Most large parts are dense, which their vertices show sooner than their primitives.
    let vertices = || whole.exact(points).filter(|vertex| vertex.is_finite());
    if error <= unbroken {
        let slices = Slices::of(Bounds::around(vertices()));
        if vertices().fold(0, |touched, vertex| touched | 1 << slices.holding(vertex)) == u64::MAX {
            return None;
        }
    }

    let primitives = Primitives { whole, points };
    let all = (0..whole.part.primitive_count() as u32).collect();
    let (mut pending, mut done) = (vec![primitives.tile(all)], Vec::new());
    for _ in 0..MOST_ROUNDS {
        if pending.len() + done.len() >= MOST_TILES {
            break;
        }
        for tile in std::mem::take(&mut pending) {
            let at_gap = (tile.error > tolerance.digits).then(|| primitives.halve_at_gap(&tile)).flatten();
            match at_gap.or_else(|| (tile.error > unbroken).then(|| primitives.halve(&tile)).flatten()) {
                Some(halves) => pending.extend(halves.map(|half| primitives.tile(half))),
                None => done.push(tile),
            }
        }
    }
    let excess = pending.iter().map(|tile| tile.error).filter(|&error| error > unbroken).fold(0.0, f64::max);
    done.append(&mut pending);

    if let [only] = &done[..] {
        let before = primitives.error(&only.members, whole.part.origin.into());
        let is_worth_it = before > unbroken.min(tolerance.digits.max(4.0 * only.error)) && before > only.error;
        return is_worth_it.then(|| Tiling { parts: vec![primitives.moved_to(only.origin)], excess });
    }
    done.sort_by_key(|tile| tile.members[0]);
    let mut latest = vec![0; whole.part.positions.len()];
    Some(Tiling { parts: done.into_iter().map(|tile| primitives.part(tile, &mut latest)).collect(), excess })
}

struct Tile {
    /// Primitives of the whole part, in rising order.
    members: Vec<u32>,
    bounds: Bounds,
    origin: DVec3,
    error: f64,
}

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    /// A point at zero, if there are none.
    fn around(mut points: impl Iterator<Item = DVec3>) -> Self {
        let first = points.next().unwrap_or_default();
        let (min, max) = points.fold((first, first), |(min, max), point| (min.min(point), max.max(point)));
        Self { min, max }
    }

    fn size(self) -> DVec3 {
        self.max - self.min
    }

    fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }
}

/// A box, cut into [`SLICES`] along its longest axis.
struct Slices {
    axis: usize,
    start: f64,
    width: f64,
}

impl Slices {
    fn of(bounds: Bounds) -> Self {
        let axis = bounds.size().max_position();
        Self { axis, start: bounds.min[axis], width: bounds.size()[axis] / f64::from(SLICES) }
    }

    fn holding(&self, point: DVec3) -> u32 {
        (((point[self.axis] - self.start) / self.width) as u32).min(SLICES - 1)
    }
}

struct Primitives<'a> {
    whole: &'a Sourced,
    points: &'a [[f64; 3]],
}

impl Primitives<'_> {
    fn vertices(&self, primitive: u32) -> impl Iterator<Item = usize> {
        self.whole.part.vertices_of(primitive).map(|vertex| vertex as usize)
    }

    /// The corners that say where a primitive is. Scanners write zero for an invalid point, and every tile's origin
    /// holds zero exactly, so a triangle that reaches out to one belongs with its other corners.
    fn corners(&self, primitive: u32) -> impl Iterator<Item = DVec3> {
        let corners = self.vertices(primitive).map(|vertex| DVec3::from(self.points[self.whole.source.index(vertex)]));
        corners.filter(|&corner| corner.is_finite() && corner != DVec3::ZERO)
    }

    fn bounds(&self, primitive: u32) -> Bounds {
        Bounds::around(self.corners(primitive))
    }

    /// The corner that decides a primitive's tile. The triangles of a convex polygon share it, and so stay together.
    fn anchor(&self, primitive: u32) -> DVec3 {
        self.corners(primitive).next().unwrap_or_default()
    }

    /// The farthest that a corner moves about `origin`. No origin spares a primitive the rounding of its own length, so
    /// that much is not counted.
    fn error(&self, members: &[u32], origin: DVec3) -> f64 {
        members.iter().fold(0.0, |worst, &primitive| {
            let error = self.corners(primitive).map(|corner| rounding_error(corner, origin)).fold(0.0, f64::max);
            let unavoidable = || self.bounds(primitive).size().max_element() * f64::from(f32::EPSILON);
            if error > worst && error > unavoidable() { error } else { worst }
        })
    }

    fn tile(&self, members: Vec<u32>) -> Tile {
        let each = members.iter().map(|&primitive| self.bounds(primitive));
        let bounds = Bounds::around(each.flat_map(|bounds| [bounds.min, bounds.max]));
        // The grid is coarser than the floats about the origin, which welding relies on. Being even, the origin is
        // itself a float anywhere on Earth, in metres.
        let grid = power_of_two_below(bounds.size().max_element() / 16.0).max(2.0);
        let origin = (bounds.centre() / grid).round() * grid;
        Tile { error: self.error(&members, origin), members, bounds, origin }
    }

    /// Cuts along the tile's longest axis, through the slice nearest its middle that no primitive touches.
    fn halve_at_gap(&self, tile: &Tile) -> Option<[Vec<u32>; 2]> {
        let slices = Slices::of(tile.bounds);
        let slice = |point| slices.holding(point);
        let touched = tile.members.iter().fold(0, |touched, &primitive| {
            let Bounds { min, max } = self.bounds(primitive);
            touched | (u64::MAX << slice(min)) & (u64::MAX >> (SLICES - 1 - slice(max)))
        });
        let gap = (0..SLICES).filter(|at| touched >> at & 1 == 0).min_by_key(|at| at.abs_diff(SLICES / 2))?;
        self.partition(tile, |anchor| slice(anchor) < gap)
    }

    /// Cuts through the middle of the primitives' anchors.
    fn halve(&self, tile: &Tile) -> Option<[Vec<u32>; 2]> {
        let anchors = Bounds::around(tile.members.iter().map(|&primitive| self.anchor(primitive)));
        let axis = anchors.size().max_position();
        let middle = anchors.centre()[axis];
        self.partition(tile, |anchor| anchor[axis] < middle)
    }

    /// Nothing if a half would be empty.
    fn partition(&self, tile: &Tile, is_low: impl Fn(DVec3) -> bool) -> Option<[Vec<u32>; 2]> {
        let (low, high): (Vec<_>, _) = tile.members.iter().partition(|&&primitive| is_low(self.anchor(primitive)));
        (!low.is_empty() && !high.is_empty()).then_some([low, high])
    }

    /// The whole part, with its vertices in their order, about another origin.
    fn moved_to(&self, origin: DVec3) -> Sourced {
        let positions = offsets(self.whole.exact(self.points), origin);
        let part = Part { origin: origin.into(), positions, ..self.whole.part.clone() };
        Sourced { part, source: self.whole.source.clone() }
    }

    /// A tile as a part, with only the vertices that it uses. `latest` has, for each vertex of the whole, the one last
    /// made of it in any tile.
    fn part(&self, tile: Tile, latest: &mut [u32]) -> Sourced {
        let (mut used, mut indices) = (Vec::new(), Vec::new());
        for vertex in tile.members.iter().flat_map(|&primitive| self.vertices(primitive)) {
            if used.get(latest[vertex] as usize) != Some(&(vertex as u32)) {
                latest[vertex] = used.len() as u32;
                used.push(vertex as u32);
            }
            indices.push(latest[vertex]);
        }
        let Sourced { part: whole, source } = self.whole;
        let in_file: Vec<_> = used.iter().map(|&vertex| source.index(vertex as usize) as u32).collect();
        let of_members = |ids: &Option<Arc<Vec<u32>>>| ids.as_ref().map(|ids| gather(ids, 1, &tile.members));
        let part = Part {
            origin: tile.origin.into(),
            positions: offsets(in_file.iter().map(|&index| self.points[index as usize].into()), tile.origin),
            indices: (indices.len() != used.len()).then(|| Arc::new(indices)),
            face_ids: of_members(&whole.face_ids),
            primitive_ids: of_members(&whole.primitive_ids).or_else(|| Some(Arc::new(tile.members))),
            ..whole.with_vertices(&used)
        };
        Sourced { part, source: Source::Listed(Arc::new(in_file)) }
    }
}

fn offsets(points: impl Iterator<Item = DVec3>, origin: DVec3) -> Arc<Vec<[f32; 3]>> {
    Arc::new(points.map(|point| (point - origin).as_vec3().to_array()).collect())
}
