//! Eight boxes side by side, and what each one holds.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::Vec3A;

use super::vectors::{Vectors, load, padded};
use crate::math::{Aabb, F32_ROUNDING, Vec3, power_of_two};

/// Children per node, and items per leaf.
pub(crate) const WIDTH: usize = 8;

/// The largest coordinate that a box may have. Below it, no product in the `f32` tests overflows.
pub(crate) const MAX_COORDINATE: f64 = power_of_two(60);

/// The padding that the tests rely on, as a share of a box's largest coordinate.
pub(crate) const PADDING: f64 = 8.0 * F32_ROUNDING;

/// The x, y and z of one corner of each of eight primitives.
pub(crate) type CornerLanes = [[f32; WIDTH]; 3];

/// Eight padded boxes, stored as lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The minimum on x, y and z, then the maximum. An unused lane holds a box turned inside out, which nothing meets.
    pub planes: [[f32; WIDTH]; 6],
    /// Each is a packed [`Child`].
    pub children: [u32; WIDTH],
}

impl Node {
    /// The child of an unused lane.
    pub const NO_CHILD: u32 = u32::MAX;

    pub const EMPTY: Self = {
        let (min, max) = ([f32::MAX; WIDTH], [f32::MIN; WIDTH]);
        Self { planes: [min, min, min, max, max, max], children: [Self::NO_CHILD; WIDTH] }
    };

    /// Pads eight boxes, and stores those that are used.
    #[inline(always)]
    pub fn of_lanes<S: Simd>(corners: [Vectors<S>; 2], is_used: mask32x8<S>, children: [u32; WIDTH]) -> Self {
        let (simd, [min, max], mut planes) = (corners[0][0].simd, padded(corners, PADDING as f32), Self::EMPTY.planes);
        for (plane, lanes) in planes.iter_mut().zip([min[0], min[1], min[2], max[0], max[1], max[2]]) {
            *plane = is_used.select(lanes, f32x8::load_array_ref(simd, plane)).to_array();
        }
        Self { planes, children }
    }

    /// Pads a box, and stores it.
    #[inline]
    pub fn set(&mut self, lane: usize, min: [f32; 3], max: [f32; 3], child: u32) {
        let (min, max) = (Vec3A::from(min), Vec3A::from(max));
        let pad = max.max(-min).max_element() * PADDING as f32 + f32::MIN_POSITIVE;
        self.set_padded(lane, (min - pad).into(), (max + pad).into(), child);
    }

    /// Stores a box that already has its [`PADDING`].
    #[inline(always)]
    pub fn set_padded(&mut self, lane: usize, min: [f32; 3], max: [f32; 3], child: u32) {
        for axis in 0..3 {
            debug_assert!(min[axis].abs().max(max[axis].abs()) <= 4.0 * MAX_COORDINATE as f32, "a box is too large");
            (self.planes[axis][lane], self.planes[axis + 3][lane]) = (min[axis], max[axis]);
        }
        self.children[lane] = child;
    }

    /// Copies a lane as it is, from another node.
    #[inline]
    pub fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        for (plane, source) in self.planes.iter_mut().zip(&from.planes) {
            plane[lane] = source[from_lane];
        }
        self.children[lane] = from.children[from_lane];
    }

    /// A lane's padded minimum and maximum.
    #[inline]
    pub fn corners(&self, lane: usize) -> [[f32; 3]; 2] {
        let corner =
            |first: usize| [self.planes[first][lane], self.planes[first + 1][lane], self.planes[first + 2][lane]];
        [corner(0), corner(3)]
    }

    /// A lane's padded box; empty for an unused lane.
    pub fn bounds(&self, lane: usize) -> Aabb {
        let [min, max] = self.corners(lane).map(Vec3::of);
        Aabb { min, max }
    }

    /// The minimum and the maximum of every lane.
    #[inline(always)]
    pub fn corner_lanes<S: Simd>(&self, simd: S) -> [Vectors<S>; 2] {
        let [min, max] = self.planes.as_chunks().0 else { unreachable!() };
        [load(simd, min), load(simd, max)]
    }

    /// A bit for each lane that holds a box.
    #[inline(always)]
    pub fn used_lanes<S: Simd>(&self, simd: S) -> u32 {
        let (min, max) = (f32x8::load_array_ref(simd, &self.planes[0]), f32x8::load_array_ref(simd, &self.planes[3]));
        min.simd_le(max).to_bitmask() as u32
    }

    #[inline]
    pub fn is_used(&self, lane: usize) -> bool {
        self.planes[0][lane] <= self.planes[3][lane]
    }
}

/// What a lane of a tree's node leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Child {
    Node(usize),
    Leaf(LeafRef),
}

/// A leaf's place among the tree's leaves and its length, packed as a node stores them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LeafRef(u32);

const IS_LEAF: u32 = 1 << 31;
const LENGTH_BITS: u32 = 3;

impl LeafRef {
    pub fn new(index: usize, len: usize) -> Self {
        Self(IS_LEAF | (index as u32) << LENGTH_BITS | (len as u32 - 1))
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        Self::index_in(self.0)
    }

    /// The index in a packed child, if it is a leaf.
    #[inline(always)]
    pub fn index_in(bits: u32) -> usize {
        ((bits & !IS_LEAF) >> LENGTH_BITS) as usize
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 & ((1 << LENGTH_BITS) - 1)) as usize + 1
    }

    /// One bit for each lane in use.
    #[inline(always)]
    pub fn lanes(self) -> u32 {
        (1 << self.len()) - 1
    }
}

impl Child {
    #[inline(always)]
    pub fn unpack(bits: u32) -> Self {
        if Self::is_leaf(bits) { Self::Leaf(LeafRef(bits)) } else { Self::Node(bits as usize) }
    }

    #[inline(always)]
    pub(super) fn is_leaf(bits: u32) -> bool {
        bits & IS_LEAF != 0
    }

    /// A packed leaf that stands for one thing, by its number.
    #[inline(always)]
    pub fn single(number: u32) -> u32 {
        LeafRef::new(number as usize, 1).0
    }

    /// A packed child, once so many nodes and leaves have been put before those of its tree.
    #[inline]
    pub(super) fn moved(bits: u32, [nodes, leaves]: [usize; 2]) -> u32 {
        let step = if Self::is_leaf(bits) { leaves << LENGTH_BITS } else { nodes };
        bits.saturating_add(step as u32)
    }

    pub fn pack(self) -> u32 {
        match self {
            Self::Node(index) => index as u32,
            Self::Leaf(leaf) => leaf.0,
        }
    }
}

/// The lanes whose bits are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % WIDTH)?;
            mask &= mask - 1;
            Some(lane)
        },
    )
}
