//! Positions as keys. Vertices are told apart by position and not by number, since an STL file repeats each.

use super::Vec3;

/// The bits of a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place([u64; 3]);

impl Place {
    #[inline]
    pub fn of(position: Vec3) -> Self {
        // Adding zero turns -0 into 0.
        let Vec3 { x, y, z } = position + Vec3::ZERO;
        Self([x.to_bits(), y.to_bits(), z.to_bits()])
    }

    #[inline]
    pub fn digest(self) -> u64 {
        self.0.into_iter().fold(0, |digest, bits| mix(digest ^ bits))
    }
}

/// A digest of the edge between two places, from theirs. It is the same in either direction.
#[inline]
pub(crate) fn edge_digest(from: u64, to: u64) -> u64 {
    mix(from.wrapping_add(to))
}

/// Lets each bit of the result depend on all those of the value.
#[inline]
fn mix(value: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(value ^ GOLDEN_RATIO.rotate_left(32)) * u128::from(GOLDEN_RATIO);
    (product >> 64) as u64 ^ product as u64
}
