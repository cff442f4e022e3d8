//! One query's way through one piece of geometry.

use std::hint::select_unpredictable;

use super::{Primitives, has_area};
use crate::bvh::{
    ANYWHERE, AnyNodeTest, CornerLanes, INSIDE, Indexing, Lanes, MAX_COORDINATE, Node, Overlap, WIDTH, set_bits,
};
use crate::math::{Aabb, Vec3};

/// Whether a primitive can be hit: it is finite, and has an area if it is a triangle.
#[inline]
pub(crate) fn is_sound(corners: &[Vec3]) -> bool {
    corners.try_into().map_or_else(|_| corners.iter().all(|at| at.is_finite()), has_area)
}

/// Hears of a sound primitive by its number and its stored corners, and returns the query's new limit.
pub(crate) type Visit<'v> = dyn FnMut(u32, &[Vec3], Overlap) -> f64 + 'v;

/// Which of the primitives that pass its test a visitor will want.
pub(crate) enum Demand<'t> {
    /// It may tighten the limit or stop, so the cheapest come first.
    Some,
    /// Only the best one. This may narrow down the lanes of a block of sound triangles, before they are visited.
    Best(&'t Narrow<'t>),
    /// Whole blocks go to this untested, the cheapest first, each with a bit for its lanes in use. They may not be sound.
    Blocks(&'t mut TakeBlock<'t>),
    /// All of them, in any order.
    All,
    /// The same, but those that an index finds to be [`Overlap::Inside`] may go to this by their numbers alone.
    Numbers(&'t mut (dyn FnMut(&[u32]) + 't)),
    /// The same, but from a block, each corner that passes may go to this: its primitive, that one's corners, and which.
    Corners(&'t mut TakeCorner<'t>),
}

type Narrow<'t> = dyn Fn(&[CornerLanes; 3], &[u32; WIDTH], u32) -> u32 + 't;
type TakeBlock<'t> = dyn FnMut(&[CornerLanes], &[u32; WIDTH], u32) + 't;
type TakeCorner<'t> = dyn FnMut(u32, &[[f32; 3]], usize) + 't;

impl Demand<'_> {
    pub fn reborrow(&mut self) -> Demand<'_> {
        match self {
            Self::Some => Demand::Some,
            Self::Best(narrow) => Demand::Best(*narrow),
            Self::Blocks(take) => Demand::Blocks(*take),
            Self::All => Demand::All,
            Self::Numbers(take) => Demand::Numbers(*take),
            Self::Corners(take) => Demand::Corners(*take),
        }
    }

    /// Whether the order does not matter.
    pub fn is_for_all(&self) -> bool {
        matches!(self, Self::All | Self::Numbers(_) | Self::Corners(_))
    }
}

/// Eight primitives of `N` corners, as lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Block<const N: usize> {
    pub corners: [CornerLanes; N],
    pub primitives: [u32; WIDTH],
}

impl<const N: usize> Block<N> {
    /// `corners_in` is given each lane.
    #[inline(always)]
    pub fn gather(primitives: [u32; WIDTH], corners_in: impl Fn(usize) -> [[f32; 3]; N]) -> Self {
        let mut corners = [[[0.0; WIDTH]; 3]; N];
        for lane in 0..WIDTH {
            for ([x, y, z], corner) in corners.iter_mut().zip(corners_in(lane)) {
                [x[lane], y[lane], z[lane]] = corner;
            }
        }
        Self { corners, primitives }
    }
}

/// A node test and a visitor, which geometry offers its primitives to.
pub(crate) struct Traversal<'t> {
    pub test: &'t dyn AnyNodeTest,
    pub indexing: Indexing,
    /// The least limit so far, and the cost that it stands for.
    pub limit: f64,
    pub bound: f32,
    /// How many primitives have been tested.
    pub tested: usize,
    pub demand: Demand<'t>,
    /// Set by geometry whose blocks hold only sound primitives. Only those may be passed on by number.
    pub are_all_sound: bool,
    /// Whether the coordinates are small enough for the test.
    is_testable: bool,
    visit: &'t mut Visit<'t>,
}

impl<'t> Traversal<'t> {
    /// No stored coordinate is larger than `reach`.
    pub fn new(
        test: &'t dyn AnyNodeTest,
        reach: f64,
        limit: f64,
        indexing: Indexing,
        visit: &'t mut Visit<'t>,
    ) -> Self {
        let (bound, is_testable) = (test.bound_for(limit), reach <= MAX_COORDINATE);
        Self { test, indexing, limit, bound, tested: 0, demand: Demand::Some, are_all_sound: false, is_testable, visit }
    }

    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.bound < INSIDE
    }

    /// Whether anything in a box may matter now.
    pub fn may_reach(&self, bounds: Aabb) -> bool {
        self.cost_of(bounds).is_some()
    }

    /// The cost of a box, if anything in it may matter now.
    pub fn cost_of(&self, bounds: Aabb) -> Option<f32> {
        let mut node = Node::EMPTY;
        if !self.is_testable {
            return Some(ANYWHERE);
        } else if !bounds.is_empty() {
            node.set(0, bounds.min.to(), bounds.max.to(), 0);
        }
        let lanes = self.test.test_boxes(&node, self.bound);
        (lanes.mask & 1 == 1).then_some(lanes.costs[0])
    }

    /// Offers every primitive, with no test.
    pub fn each_of(&mut self, primitives: &(impl Primitives + ?Sized)) {
        (0..primitives.count() as u32).for_each(|index| self.one(index, &primitives.corners(index)));
    }

    /// Offers one primitive, with no test.
    pub fn one(&mut self, primitive: u32, corners: &[Vec3]) {
        self.tested += 1;
        self.visit(primitive, corners, ANYWHERE);
    }

    #[inline(always)]
    fn visit(&mut self, primitive: u32, corners: &[Vec3], cost: f32) {
        if cost <= self.bound && (self.are_all_sound || is_sound(corners)) {
            let limit = (self.visit)(primitive, corners, Overlap::of(cost));
            if limit < self.limit {
                (self.limit, self.bound) = (limit, self.test.bound_for(limit));
            }
        }
    }

    /// Offers the first `len` primitives of a block, whose box costs `cost`.
    #[inline(always)]
    pub fn block<const N: usize>(&mut self, block: &Block<N>, len: usize, cost: f32) {
        self.tested += len;
        if let Demand::Blocks(take) = &mut self.demand {
            return take(&block.corners, &block.primitives, (1 << len) - 1);
        }
        let lanes = if cost != INSIDE && self.is_testable {
            self.test.test_primitives(&block.corners, self.bound)
        } else {
            Lanes { mask: u32::MAX, costs: [if cost == INSIDE { INSIDE } else { ANYWHERE }; WIDTH] }
        };
        let mask = lanes.mask & ((1 << len) - 1);
        if let Demand::Corners(take) = &mut self.demand {
            for corner in 0..N {
                for lane in set_bits(mask & lanes.mask >> (WIDTH * (corner + 1))) {
                    let corners = block.corners.each_ref().map(|[x, y, z]| [x[lane], y[lane], z[lane]]);
                    take(block.primitives[lane], &corners, corner);
                }
            }
        } else if mask != 0 {
            self.visit_lanes(block, mask, &lanes.costs);
        }
    }

    /// The cheapest goes first, since it often spares the rest their visit.
    fn visit_lanes<const N: usize>(&mut self, block: &Block<N>, mut mask: u32, costs: &[f32; WIDTH]) {
        let Block { corners, primitives } = block;
        if let (Demand::Best(narrow), Ok(corners), true) = (&self.demand, corners[..].try_into(), self.are_all_sound) {
            mask = narrow(corners, primitives, mask);
        } else if let Demand::Numbers(take) = &mut self.demand
            && self.are_all_sound
        {
            let (mut inside, mut count) = ([0; WIDTH], 0);
            for lane in 0..WIDTH {
                let is_inside = u32::from(costs[lane] == INSIDE) & mask >> lane;
                inside[count % WIDTH] = primitives[lane];
                (count, mask) = (count + is_inside as usize, mask & !(is_inside << lane));
            }
            take(&inside[..count]);
        }
        let mut lane = set_bits(mask).reduce(|a, b| select_unpredictable(costs[b] < costs[a], b, a));
        while let Some(this) = lane {
            let mut stored = [Vec3::ZERO; N];
            for (stored, [x, y, z]) in stored.iter_mut().zip(corners) {
                *stored = Vec3::of([x[this], y[this], z[this]]);
            }
            self.visit(primitives[this], &stored, costs[this]);
            mask &= !(1 << this) & (0..WIDTH).fold(0, |mask, lane| mask | u32::from(costs[lane] <= self.bound) << lane);
            lane = set_bits(mask).next();
        }
    }
}
