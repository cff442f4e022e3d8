//! Completing a triangulation that leaves out some of its polygon's corners.
//!
//! Ear clipping drops a corner that lies in line with its neighbours, and gives up on an outline that crosses itself.
//! Seen from another side, what it left out of a warped polygon has area, and would be a hole in the mesh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

/// Makes `triangles` all n - 2 of a polygon of n corners, wound as it is. Their sides stay as they were.
pub(super) fn fill(outline: &[DVec2], triangles: &mut Vec<u32>) {
    // Each side is a chord from a lower corner to a higher. The chords cut the polygon into the triangles and the gaps.
    let sides = triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let closing = (0, outline.len() as u32 - 1);
    let mut chords: Vec<_> = sides.chain([closing]).map(|(a, b)| (a.max(b), Reverse(a.min(b)))).collect();
    // In this order, a chord comes after all those that it encloses.
    chords.sort_unstable();

    triangles.clear();
    // The corners so far that no chord has cut off, in rising order.
    let mut open: Vec<u32> = vec![0];
    for (high, Reverse(low)) in chords {
        open.extend(open[open.len() - 1] + 1..=high);
        if let Ok(first) = open.binary_search(&low)
            && open.len() - first > 2
        {
            clip_smallest_ears(outline, &open[first..], triangles);
            open.drain(first + 1..open.len() - 1);
        }
    }
}

/// Triangulates a ring of corners. Taking the smallest ear first covers nothing outside a ring that has no area, such
/// as the two sides of a bridge to a hole.
fn clip_smallest_ears(outline: &[DVec2], ring: &[u32], triangles: &mut Vec<u32>) {
    let count = ring.len();
    // For each corner, the ones before and after it that are still there.
    let mut neighbours: Vec<_> = (0..count).map(|at| [(at + count - 1) % count, (at + 1) % count]).collect();
    let ear = |tip: usize, [before, after]: [usize; 2]| {
        let [a, b, c] = [before, tip, after].map(|at| outline[ring[at] as usize]);
        // Floats that are not negative sort as their bits do.
        Reverse(((b - a).perp_dot(c - b).abs().to_bits(), tip, [before, after]))
    };
    let mut ears: BinaryHeap<_> = (0..count).map(|tip| ear(tip, neighbours[tip])).collect();
    let mut left = count;
    while left > 2
        && let Some(Reverse((_, tip, [before, after]))) = ears.pop()
    {
        // An ear is out of date once one of its neighbours has been clipped.
        if neighbours[tip] == [before, after] {
            triangles.extend([before, tip, after].map(|at| ring[at]));
            (neighbours[before][1], neighbours[after][0]) = (after, before);
            ears.extend([before, after].map(|at| ear(at, neighbours[at])));
            left -= 1;
        }
    }
}
