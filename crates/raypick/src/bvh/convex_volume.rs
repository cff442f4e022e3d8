//! The node test for a convex region, such as the frustum around a few pixels.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x8, prelude::*};

use super::{ANYWHERE, AnyNodeTest, CornerLanes, INSIDE, Lanes, Node, NodeTest, PADDING, SpatialTest, WIDTH};
use crate::math::{Aabb, Affine, F32_ROUNDING, HalfSpace, Vec3, power_of_two};

/// All that lies in up to eight half-spaces of the world.
#[derive(Clone, Copy, Default)]
pub(crate) struct ConvexRegion<'a> {
    pub sides: &'a [HalfSpace],
    /// If given, a cost is the least value of this function, such as a depth. If not, it says what is wholly inside.
    pub order: Option<HalfSpace>,
    pub wanted: Wanted,
    /// A world box around it. The sides alone let through many boxes that are much larger than the region.
    pub hull: Option<Aabb>,
}

/// What a query wants of the primitives in a region.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Wanted {
    #[default]
    Parts,
    /// Their corners, so one that has none there does not matter.
    Corners,
    /// Only whether they touch it, so one that surely does is as good as inside.
    Touches,
}

impl<'a> ConvexRegion<'a> {
    pub fn within(sides: &'a [HalfSpace]) -> Self {
        Self { sides, ..Self::default() }
    }
}

impl SpatialTest for ConvexRegion<'_> {
    fn in_space(&self, world_from_space: &Affine, _reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let mut sides = ArrayVec::<_, 8>::new();
        self.sides.iter().for_each(|&side| sides.push(Plane::new(side, world_from_space)));
        let order = self.order.map(|order| Plane::new(order, world_from_space));
        let hull = self.hull.filter(|_| world_from_space.only_translates()).map(|hull| {
            let [min, max] = [hull.min, hull.max].map(|it| (it - world_from_space.translation).to::<[f32; 3], _>());
            [min.map(f32::next_down), max.map(f32::next_up)]
        });
        run(&ConvexVolume { sides: &sides, order, wanted: self.wanted, hull });
    }
}

/// A half-space in `f32`, multiplied by `gain` so that its gradient's largest component is 1.
#[derive(Clone, Copy, Debug)]
struct Plane {
    gradient: [f32; 3],
    /// Constants that move the plane a rounding outward, and inward. The padding of the boxes covers the error in
    /// `gradient · corner`.
    outer: f32,
    inner: f32,
    gain: f64,
}

impl Plane {
    #[inline]
    fn new(world: HalfSpace, world_from_space: &Affine) -> Self {
        let HalfSpace { gradient, constant } = world_from_space.pull_back(world);
        let terms = world.gradient.abs().dot(world_from_space.translation.abs()) + world.constant.abs();
        // A constant function becomes a plane so distant that every box is on the one side of it. The margin's last
        // term sees to that even if the constant is zero.
        let gain = gradient.abs().max_element().max(f64::MIN_POSITIVE).recip();
        let margin = 4.0 * F32_ROUNDING * constant.abs() + power_of_two(-48) * terms + power_of_two(-900);
        let gradient = if gradient == Vec3::ZERO { Vec3::X } else { gradient * gain };
        let (outer, inner) = (narrow((constant + margin) * gain), narrow((constant - margin) * gain));
        Self { gradient: gradient.to(), outer, inner, gain }
    }

    /// Bounds on its least and its greatest value in each of a node's boxes.
    #[inline(always)]
    fn over_boxes<S: Simd>(&self, simd: S, node: &Node) -> [f32x8<S>; 2] {
        let (mut least, mut most) = (f32x8::splat(simd, self.inner), f32x8::splat(simd, self.outer));
        for axis in 0..3 {
            let (high, low) = if self.gradient[axis] < 0.0 { (axis, axis + 3) } else { (axis + 3, axis) };
            least = f32x8::load_array_ref(simd, &node.planes[low]).mul_add(self.gradient[axis], least);
            most = f32x8::load_array_ref(simd, &node.planes[high]).mul_add(self.gradient[axis], most);
        }
        [least, most]
    }

    /// The same at eight points, each with the padding that a box around it would have.
    #[inline(always)]
    fn at_points<S: Simd>(&self, simd: S, [x, y, z]: &CornerLanes) -> [f32x8<S>; 2] {
        let (x, y, z) =
            (f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z));
        let pad = (x.abs() + y.abs() + z.abs()).mul_add(PADDING as f32, f32::MIN_POSITIVE);
        let height = x.mul_add(self.gradient[0], y.mul_add(self.gradient[1], z * self.gradient[2]));
        [height + self.inner - pad, height + self.outer + pad]
    }
}

/// A value this large puts a plane beyond every box.
fn narrow(value: f64) -> f32 {
    value.clamp(-power_of_two(64), power_of_two(64)) as f32
}

/// A [`ConvexRegion`] in the space of some boxes.
struct ConvexVolume<'a> {
    sides: &'a [Plane],
    order: Option<Plane>,
    wanted: Wanted,
    hull: Option<[[f32; 3]; 2]>,
}

impl ConvexVolume<'_> {
    /// `clearance` is the least value of any side, and `first` that of the order.
    #[inline(always)]
    fn lanes<S: Simd>(&self, mask: u32, clearance: f32x8<S>, first: Option<f32x8<S>>, bound: f32) -> Lanes {
        let [inside, partial] = [f32x8::splat(clearance.simd, INSIDE), f32x8::splat(clearance.simd, ANYWHERE)];
        let costs = if let Some(first) = first { first } else { clearance.simd_ge(0.0).select(inside, partial) };
        Lanes { mask: mask & costs.simd_le(bound).to_bitmask() as u32, costs: *costs.as_array() }
    }
}

impl NodeTest for ConvexVolume<'_> {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        let (mut mask, mut clearance) = (node.used_lanes(simd), f32x8::splat(simd, 0.0));
        if let Some([min, max]) = self.hull {
            for axis in 0..3 {
                let [low, high] = [&node.planes[axis], &node.planes[axis + 3]];
                let (low, high) = (f32x8::load_array_ref(simd, low), f32x8::load_array_ref(simd, high));
                mask &= (low.simd_le(max[axis]) & high.simd_ge(min[axis])).to_bitmask() as u32;
            }
        }
        if let Some(order) = &self.order {
            for side in self.sides {
                mask &= side.over_boxes(simd, node)[1].simd_ge(0.0).to_bitmask() as u32;
            }
            return self.lanes(mask, clearance, Some(order.over_boxes(simd, node)[0]), bound);
        }
        for side in self.sides {
            let [least, most] = side.over_boxes(simd, node);
            (mask, clearance) = (mask & most.simd_ge(0.0).to_bitmask() as u32, clearance.min(least));
        }
        self.lanes(mask, clearance, None, bound)
    }

    #[inline(always)]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        let (mut mask, mut held, mut clearances) = (u32::MAX, [(1 << WIDTH) - 1; 3], [f32x8::splat(simd, 0.0); 3]);
        let three = [&corners[0], &corners[corners.len() / 2], &corners[corners.len() - 1]];
        // Opposite sides come in pairs, and few primitives lie between the first two of a narrow region.
        for pair in self.sides.chunks(2) {
            for side in pair {
                let mut reaches = 0;
                for corner in 0..3 {
                    let [least, most] = side.at_points(simd, three[corner]);
                    let within = most.simd_ge(0.0).to_bitmask() as u32;
                    held[corner] &= within;
                    reaches |= if self.wanted == Wanted::Corners { held[corner] } else { within };
                    clearances[corner] = clearances[corner].min(least);
                }
                mask &= reaches;
            }
            if mask == 0 {
                return Lanes { mask, costs: [ANYWHERE; WIDTH] };
            }
        }
        let [a, b, c] = clearances;
        let clearance = if self.wanted == Wanted::Touches { a.max(b).max(c) } else { a.min(b).min(c) };
        let Some(order) = &self.order else {
            let lanes = self.lanes(mask, clearance, None, bound);
            return Lanes {
                mask: lanes.mask | held[0] << WIDTH | held[1] << (2 * WIDTH) | held[2] << (3 * WIDTH),
                ..lanes
            };
        };
        let mut first = f32x8::splat(simd, f32::INFINITY);
        for corner in corners {
            first = first.min(order.at_points(simd, corner)[0]);
        }
        self.lanes(mask, clearance, Some(first), bound)
    }

    fn bound(&self, limit: f64) -> f32 {
        // A plane that `narrow` has moved in is still below this floor, at any box.
        let scaled = |order: Plane| (limit * order.gain).max(-power_of_two(63));
        self.order.map_or(0.0, |order| (scaled(order) as f32).next_up())
    }
}
