//! The node test for a convex region, such as the frustum around a few pixels.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::vectors::{Vectors, center_and_half, three_corners};
use super::{ANYWHERE, AnyNodeTest, CornerLanes, INSIDE, Lanes, Node, NodeTest, PADDING, SpatialTest, WIDTH};
use crate::math::{Aabb, Affine, F32_ROUNDING, HalfSpace, Vec3, greater, power_of_two, within};

/// All that lies in up to eight half-spaces of the world.
#[derive(Clone, Copy, Default)]
pub(crate) struct ConvexRegion<'a> {
    pub sides: &'a [HalfSpace],
    /// More of them, each with a value that it may not exceed either. That gives two faces for the price of one.
    pub slabs: &'a [(HalfSpace, f64)],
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
    #[inline(always)]
    fn in_space(&self, world_from_space: &Affine, _reach: f64, run: &mut dyn FnMut(&dyn AnyNodeTest)) {
        let mut sides = ArrayVec::<_, 8>::new();
        for &(side, depth) in self.slabs {
            sides.push(Slab::new(side, Some(depth), world_from_space));
        }
        for &side in self.sides {
            sides.push(Slab::new(side, None, world_from_space));
        }
        let order = self.order.map(|order| Slab::new(order, None, world_from_space));
        let hull = self.hull.filter(|_| world_from_space.only_translates()).map(|hull| {
            let narrowed = |corner: Vec3, outward: f64| {
                let corner = corner - world_from_space.translation;
                (corner + (corner.abs() * (2.0 * F32_ROUNDING) + Vec3::splat(power_of_two(-120))) * outward).to()
            };
            [narrowed(hull.min, -1.0), narrowed(hull.max, 1.0)]
        });
        run(&ConvexVolume { sides: &sides, order, wanted: self.wanted, hull });
    }
}

/// A half-space or a slab in `f32`: a range of `gradient · p`. It is multiplied by `gain`, so that the gradient's largest
/// component is 1.
#[derive(Clone, Copy, Debug)]
struct Slab {
    gradient: [f32; 3],
    /// The range with its ends moved a rounding outward, and inward. A height goes through at most seven roundings, which
    /// the padding of the boxes covers.
    outer: [f32; 2],
    inner: [f32; 2],
    gain: f64,
}

impl Slab {
    #[inline(always)]
    fn new(world: HalfSpace, depth: Option<f64>, world_from_space: &Affine) -> Self {
        let HalfSpace { gradient, constant } = world_from_space.pull_back(world);
        let terms = world.gradient.abs().dot(world_from_space.translation.abs()) + world.constant.abs();
        // A constant function becomes a plane so distant that every box is on the one side of it. The margin's last
        // term sees to that even if the constant is zero.
        let largest = gradient.reach();
        let gain = greater(largest, f64::MIN_POSITIVE).recip();
        let margin = 4.0 * F32_ROUNDING * (constant.abs() + depth.unwrap_or(0.0))
            + power_of_two(-48) * terms
            + power_of_two(-900);
        let gradient = if largest == 0.0 { Vec3::X } else { gradient * gain };
        let range = |margin: f64| {
            let end = depth.map_or(f32::INFINITY, |depth| narrow((depth - constant + margin) * gain));
            [narrow((-constant - margin) * gain), end]
        };
        Self { gradient: gradient.to(), outer: range(margin), inner: range(-margin), gain }
    }

    #[inline(always)]
    fn height<S: Simd>(&self, [x, y, z]: Vectors<S>) -> f32x8<S> {
        x.mul_add(self.gradient[0], y.mul_add(self.gradient[1], z * self.gradient[2]))
    }

    /// Bounds on the least and the greatest height in each of eight boxes.
    #[inline(always)]
    fn over_boxes<S: Simd>(&self, center: Vectors<S>, [x, y, z]: Vectors<S>) -> [f32x8<S>; 2] {
        let [a, b, c] = self.gradient;
        let (height, spread) = (self.height(center), x.mul_add(a.abs(), y.mul_add(b.abs(), z * c.abs())));
        [height - spread, height + spread]
    }

    /// The same at each corner of eight primitives, which `pads` widen.
    #[inline(always)]
    fn at_corners<S: Simd>(&self, corners: &[Vectors<S>; 3], pads: [f32x8<S>; 3]) -> [[f32x8<S>; 2]; 3] {
        let [a, b, c] = [self.height(corners[0]), self.height(corners[1]), self.height(corners[2])];
        [[a - pads[0], a + pads[0]], [b - pads[1], b + pads[1]], [c - pads[2], c + pads[2]]]
    }

    /// Whether each of eight ranges of height reaches into it.
    #[inline(always)]
    fn meets<S: Simd>(&self, [least, most]: [f32x8<S>; 2]) -> mask32x8<S> {
        most.simd_ge(self.outer[0]) & least.simd_le(self.outer[1])
    }

    /// Whether each lies wholly in it.
    #[inline(always)]
    fn holds<S: Simd>(&self, [least, most]: [f32x8<S>; 2]) -> mask32x8<S> {
        least.simd_ge(self.inner[0]) & most.simd_le(self.inner[1])
    }
}

/// A value this large puts a plane beyond every box.
#[inline(always)]
fn narrow(value: f64) -> f32 {
    within(value, power_of_two(64)) as f32
}

/// A [`ConvexRegion`] in the space of some boxes.
struct ConvexVolume<'a> {
    sides: &'a [Slab],
    order: Option<Slab>,
    wanted: Wanted,
    hull: Option<[[f32; 3]; 2]>,
}

impl ConvexVolume<'_> {
    /// `first` is the least height along the order, if there is one.
    #[inline(always)]
    fn lanes<S: Simd>(&self, met: mask32x8<S>, held: mask32x8<S>, first: f32x8<S>, bound: f32) -> Lanes {
        let costs = match self.order {
            Some(order) => first - order.inner[0],
            None => held.select(f32x8::splat(first.simd, INSIDE), f32x8::splat(first.simd, ANYWHERE)),
        };
        Lanes { mask: (met & costs.simd_le(bound)).to_bitmask() as u32, costs: *costs.as_array() }
    }
}

impl NodeTest for ConvexVolume<'_> {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node, bound: f32) -> Lanes {
        let [low, high] = node.corner_lanes(simd);
        let (center, half) = center_and_half(low, high);
        let (mut met, mut held, mut first) = (low[0].simd_le(high[0]), mask32x8::splat(simd, true), half[0]);
        if let Some([min, max]) = self.hull {
            for axis in 0..3 {
                met &= low[axis].simd_le(max[axis]) & high[axis].simd_ge(min[axis]);
            }
        }
        for side in self.sides {
            let heights = side.over_boxes(center, half);
            (met, held) = (met & side.meets(heights), held & side.holds(heights));
        }
        if let Some(order) = &self.order {
            first = order.over_boxes(center, half)[0];
        }
        self.lanes(met, held, first, bound)
    }

    #[inline(always)]
    fn primitives<S: Simd>(&self, simd: S, corners: &[CornerLanes], bound: f32) -> Lanes {
        let three = three_corners(simd, corners);
        // Each corner gets the padding that a box around it would have.
        let mut pads = three[0];
        for (pad, [x, y, z]) in pads.iter_mut().zip(three) {
            *pad = (x.abs() + y.abs() + z.abs()).mul_add(PADDING as f32, f32::MIN_POSITIVE);
        }
        let all = mask32x8::splat(simd, true);
        let (mut met, mut corners_met, mut corners_held) = (all, [all; 3], [all; 3]);
        for (number, side) in self.sides.iter().enumerate() {
            let [a, b, c] = side.at_corners(&three, pads);
            met &= side.meets([a[0].min(b[0]).min(c[0]), a[1].max(b[1]).max(c[1])]);
            for (corner, heights) in [a, b, c].into_iter().enumerate() {
                corners_met[corner] &= side.meets(heights);
                corners_held[corner] &= side.holds(heights);
            }
            if self.wanted == Wanted::Corners {
                met &= corners_met[0] | corners_met[1] | corners_met[2];
            }
            // Opposite sides come in pairs, and few primitives lie between the first two of a narrow region.
            if number == 1 && met.all_false() {
                return Lanes { mask: 0, costs: [ANYWHERE; WIDTH] };
            }
        }
        let ([a, b, c], mut first) = (corners_held, pads[0]);
        let held = if self.wanted == Wanted::Touches { a | b | c } else { a & b & c };
        if let Some(order) = &self.order {
            let [a, b, c] = order.at_corners(&three, pads);
            first = a[0].min(b[0]).min(c[0]);
        }
        let mut lanes = self.lanes(met, held, first, bound);
        for (corner, met) in corners_met.into_iter().enumerate() {
            lanes.mask |= (met.to_bitmask() as u32) << (WIDTH * (corner + 1));
        }
        lanes
    }

    fn bound(&self, limit: f64) -> f32 {
        // A plane that `narrow` has moved in is still below this floor, at any box.
        let scaled = |order: Slab| greater(limit * order.gain, -power_of_two(63));
        self.order.map_or(0.0, |order| (scaled(order) as f32).next_up())
    }
}
