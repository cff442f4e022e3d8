//! The walk through the tree for a convex region, such as the frustum around a few pixels.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use super::build::MAX_DEPTH;
use super::{Bvh8, Child, LeafRef, Node, PADDING, WIDTH, prefetch, set_bits};
use crate::math::{Affine, F32_ROUNDING, HalfSpace, Vec3, power_of_two};

/// How a box lies to a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    /// It may touch the region.
    Partial,
    /// It is surely all inside.
    Inside,
}

/// One side of a region, in `f32`. Its gradient's largest component is 1.
#[derive(Clone, Copy, Debug)]
struct Side {
    gradient: [f32; 3],
    /// Constants that move the plane a rounding outward, and inward. The padding of the boxes covers the error in
    /// `gradient · corner`.
    outer: f32,
    inner: f32,
}

/// Eight points, each with the padding that a box around it would have.
#[derive(Clone, Copy)]
struct Points<S: Simd> {
    at: [f32x8<S>; 3],
    pad: f32x8<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    fn new(simd: S, [x, y, z]: [&[f32; WIDTH]; 3]) -> Self {
        let (x, y, z) =
            (f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z));
        Self { at: [x, y, z], pad: (x.abs() + y.abs() + z.abs()) * PADDING as f32 + f32::MIN_POSITIVE }
    }

    /// The lanes that may be within a side, and those that surely are.
    #[inline(always)]
    fn within(&self, &Side { gradient: [a, b, c], outer, inner }: &Side) -> (u32, u32) {
        let height = self.at[0].mul_add(a, self.at[1].mul_add(b, self.at[2] * c));
        let (maybe, surely) = ((height + outer + self.pad).simd_ge(0.0), (height + inner - self.pad).simd_ge(0.0));
        (maybe.to_bitmask() as u32, surely.to_bitmask() as u32)
    }
}

/// The intersection of up to eight half-spaces, in the space of some boxes.
#[derive(Clone, Debug)]
pub(crate) struct ConvexVolume {
    sides: ArrayVec<Side, 8>,
}

impl ConvexVolume {
    /// The region where all of `half_spaces` are not negative, seen from the space that `from_local` leads out of.
    pub fn new(half_spaces: &[HalfSpace], from_local: &Affine) -> Self {
        let side = |half_space: &HalfSpace| {
            let HalfSpace { gradient, constant } = from_local.pull_back(*half_space);
            let terms = half_space.gradient.abs().dot(from_local.translation.abs()) + half_space.constant.abs();
            // A constant function becomes a plane so distant that every box is on the one side of it. The margin's last
            // term sees to that even if the constant is zero.
            let scale = gradient.abs().max_element().max(f64::MIN_POSITIVE);
            let margin = 4.0 * F32_ROUNDING * constant.abs() + power_of_two(-48) * terms + power_of_two(-900);
            let narrow = |constant: f64| (constant / scale).clamp(-power_of_two(64), power_of_two(64)) as f32;
            let gradient = if gradient == Vec3::ZERO { Vec3::X } else { gradient / scale };
            Side { gradient: gradient.to(), outer: narrow(constant + margin), inner: narrow(constant - margin) }
        };
        Self { sides: half_spaces.iter().map(side).collect() }
    }

    /// The lanes whose boxes may touch the region, and those of them that are surely inside it.
    #[inline(always)]
    pub fn classify<S: Simd>(&self, simd: S, node: &Node) -> (u32, u32) {
        let used = f32x8::load_array_ref(simd, &node.planes[0]).simd_le(f32x8::load_array_ref(simd, &node.planes[3]));
        let (mut touching, mut inside) = (used.to_bitmask() as u32, u32::MAX);
        for side in &self.sides {
            let (mut most, mut least) = (f32x8::splat(simd, side.outer), f32x8::splat(simd, side.inner));
            for axis in 0..3 {
                let (high, low) = if side.gradient[axis] < 0.0 { (axis, axis + 3) } else { (axis + 3, axis) };
                most = f32x8::load_array_ref(simd, &node.planes[high]).mul_add(side.gradient[axis], most);
                least = f32x8::load_array_ref(simd, &node.planes[low]).mul_add(side.gradient[axis], least);
            }
            touching &= most.simd_ge(0.0).to_bitmask() as u32;
            inside &= least.simd_ge(0.0).to_bitmask() as u32;
        }
        (touching, touching & inside)
    }

    /// [`classify`](Self::classify), for eight points, segments or triangles, by the x, y and z of each corner. Some that
    /// are not finite may touch.
    #[inline(always)]
    pub fn classify_spans<S: Simd, const N: usize>(&self, simd: S, corners: [[&[f32; WIDTH]; 3]; N]) -> (u32, u32) {
        let mut points = [Points::new(simd, corners[0]); N];
        for (points, &corner) in points.iter_mut().zip(&corners) {
            *points = Points::new(simd, corner);
        }
        let (mut touching, mut inside) = (u32::MAX, u32::MAX);
        for pair in self.sides.chunks(2) {
            for side in pair {
                let mut reaches = 0;
                for corner in &points {
                    let (maybe, surely) = corner.within(side);
                    (reaches, inside) = (reaches | maybe, inside & surely);
                }
                touching &= reaches;
            }
            // Opposite sides come in pairs, and few lie between the first two of a narrow region.
            if touching == 0 {
                break;
            }
        }
        (touching, touching & inside)
    }

    /// The lanes whose points may lie in the region, with no branch on the way.
    #[inline(always)]
    pub fn may_hold<S: Simd>(&self, simd: S, points: [&[f32; WIDTH]; 3]) -> u32 {
        let (points, mut held) = (Points::new(simd, points), u32::MAX);
        for side in &self.sides {
            held &= points.within(side).0;
        }
        held
    }

    /// One bit for each side that a point is surely outside of. Points that share a bit span nothing that touches the
    /// region. A point that is not finite has every bit.
    #[inline]
    pub fn outcode(&self, [x, y, z]: [f32; 3]) -> u8 {
        let size = x.abs() + y.abs() + z.abs();
        if !size.is_finite() {
            return u8::MAX;
        }
        let pad = size * PADDING as f32 + f32::MIN_POSITIVE;
        let outside = |Side { gradient: [a, b, c], outer, .. }: &Side| a * x + b * y + c * z + outer + pad < 0.0;
        self.sides.iter().enumerate().fold(0, |code, (bit, side)| code | u8::from(outside(side)) << bit)
    }
}

impl Bvh8 {
    /// Visits each leaf whose box may touch `volume`, in no set order, until `leaf` breaks.
    pub fn visit(
        &self,
        volume: &ConvexVolume,
        leaf: &mut dyn FnMut(LeafRef, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.visit_with(simd, volume, leaf))
    }

    /// [`visit`](Self::visit) for a narrow volume. It goes level by level, so that the nodes of each load all at once.
    #[inline(always)]
    pub fn visit_narrow<S: Simd>(&self, simd: S, volume: &ConvexVolume, mut leaf: impl FnMut(LeafRef)) {
        let (mut queue, mut done) = (Vec::with_capacity(96), 0);
        queue.extend(self.nodes.first());
        while let Some(&node) = queue.get(done) {
            done += 1;
            for lane in set_bits(volume.classify(simd, node).0) {
                match Child::unpack(node.children[lane]) {
                    Child::Node(index) => {
                        prefetch(&self.nodes, index);
                        queue.push(&self.nodes[index]);
                    }
                    Child::Leaf(found) => {
                        prefetch(&self.leaves, found.index());
                        leaf(found);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &self,
        simd: S,
        volume: &ConvexVolume,
        leaf: &mut dyn FnMut(LeafRef, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut stack = ArrayVec::<(u32, Overlap), { MAX_DEPTH * WIDTH }>::new();
        stack.extend(self.nodes.first().map(|_| (Child::Node(0).pack(), Overlap::Partial)));
        while let Some((child, overlap)) = stack.pop() {
            match Child::unpack(child) {
                Child::Leaf(found) => leaf(found, overlap)?,
                Child::Node(index) if overlap == Overlap::Inside => {
                    let used = self.nodes[index].children.iter().filter(|&&child| child != Node::EMPTY.children[0]);
                    stack.extend(used.rev().map(|&child| (child, overlap)));
                }
                Child::Node(index) => {
                    let node = &self.nodes[index];
                    let (touching, inside) = volume.classify(simd, node);
                    for lane in set_bits(touching) {
                        let within = if inside >> lane & 1 == 1 { Overlap::Inside } else { Overlap::Partial };
                        match Child::unpack(node.children[lane]) {
                            Child::Node(index) => prefetch(&self.nodes, index),
                            Child::Leaf(found) => prefetch(&self.leaves, found.index()),
                        }
                        stack.push((node.children[lane], within));
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
