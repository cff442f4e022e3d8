//! Closing the cracks between surfaces that have different origins, such as two tiles, or two groups of one solid.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::Sourced;
use crate::Topology;
use crate::geometry::recentre::power_of_two_below;

/// Rounds each shared vertex to the coarsest floats among the parts that have it. Origins lie on coarser grids still, so
/// all those parts then hold it exactly, and at one place.
pub(super) fn weld(points: &[[f64; 3]], mut parts: Vec<&mut Sourced>) {
    parts.retain(|sourced| sourced.part.topology == Topology::Triangles);
    if parts.windows(2).all(|pair| pair[0].part.origin == pair[1].part.origin) {
        return;
    }
    let shared = shared_places(points, &parts);
    let (mut spacings, mut seam) = (HashMap::<_, DVec3>::new(), Vec::new());
    for (index, sourced) in parts.iter().enumerate() {
        for (vertex, point) in sourced.exact(points).enumerate().filter(|&(_, point)| shared.may_hold(point)) {
            let coarsest = spacings.entry(place(point)).or_default();
            *coarsest = coarsest.max((point - DVec3::from(sourced.part.origin)).map(spacing_of_floats));
            seam.push((index, vertex));
        }
    }
    for (index, vertex) in seam {
        let Sourced { part, source } = &mut parts[index];
        let point = DVec3::from(points[source.index(vertex)]);
        let spacing = spacings[&place(point)];
        let rounded = (point / spacing).map(f64::round_ties_even) * spacing;
        let offset = DVec3::select(rounded.is_finite_mask(), rounded, point) - DVec3::from(part.origin);
        Arc::make_mut(&mut part.positions)[vertex] = offset.as_vec3().into();
    }
}

fn spacing_of_floats(near: f64) -> f64 {
    power_of_two_below(near) * f64::from(f32::EPSILON)
}

/// Vertices are told apart by place and not by number, since files repeat them.
fn place(point: DVec3) -> [u64; 3] {
    // Adding zero turns -0 into 0.
    (point + DVec3::ZERO).to_array().map(f64::to_bits)
}

/// The places that two parts have, and a few others. This keeps most vertices out of the far slower hash map.
fn shared_places(points: &[[f64; 3]], parts: &[&mut Sourced]) -> BloomFilter {
    let count = parts.iter().map(|sourced| sourced.part.positions.len()).sum();
    let (mut earlier, mut shared) = (BloomFilter::new(count), BloomFilter::new(count));
    for sourced in parts {
        sourced.exact(points).filter(|&point| earlier.may_hold(point)).for_each(|point| shared.insert(point));
        sourced.exact(points).for_each(|point| earlier.insert(point));
    }
    shared
}

/// A set of places that may claim one that it was never given. Each place sets two bits of one word.
struct BloomFilter(Vec<u64>);

impl BloomFilter {
    fn new(count: usize) -> Self {
        Self(vec![0; count / 4 + 1])
    }

    fn word_and_bits(&self, point: DVec3) -> (usize, u64) {
        // Fibonacci hashing. A product mixes only upward, so each step brings its upper half down.
        let mix = |hash: u64, bits: u64| (hash ^ bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let hash = place(point).into_iter().fold(0, mix);
        let word = (u64::from(hash as u32) * self.0.len() as u64) >> 32;
        (word as usize, 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
    }

    fn insert(&mut self, point: DVec3) {
        let (word, bits) = self.word_and_bits(point);
        self.0[word] |= bits;
    }

    fn may_hold(&self, point: DVec3) -> bool {
        let (word, bits) = self.word_and_bits(point);
        self.0[word] & bits == bits
    }
}
