//! A free-hand outline. A spot is inside if the path winds around it at all.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::convex::{self, Bounds, Spot, distance_squared, grown, lerp, nearest_share, turn};
use super::mask::Mask;
use crate::math::sides_of;
use crate::tolerance::TOUCH;

const MAX_BANDS: usize = 512;

pub(crate) struct Lasso {
    pub path: Vec<Spot>,
    pub bounds: Bounds,
    sides: Banded,
    /// It answers for all but what is near the path.
    mask: OnceLock<Mask>,
    /// The pieces of the path that have the outside next to them. Where it loops over itself, others run through the
    /// inside.
    rim: OnceLock<Banded>,
}

impl Lasso {
    pub fn new(path: Vec<Spot>) -> Self {
        let bounds = convex::bounds(&path);
        Self {
            sides: Banded::new(&sides_of(&path).collect::<Vec<_>>(), bounds),
            mask: OnceLock::new(),
            rim: OnceLock::new(),
            path,
            bounds,
        }
    }

    /// Whether a box lies in it, if it surely does or surely does not touch it.
    #[inline]
    pub fn holds_box(&self, bounds: Bounds) -> Option<bool> {
        self.mask.get_or_init(|| Mask::new(&self.path, self.bounds)).holds(bounds)
    }

    pub fn touches(&self, polygon: &[Spot]) -> bool {
        if polygon.iter().any(|&spot| self.holds_box([spot; 2]) == Some(true)) {
            return true;
        } else if polygon.is_empty() || self.holds_box(convex::bounds(polygon)) == Some(false) {
            return false;
        }
        // A polygon that the path does not meet is all inside or all outside.
        polygon.first().is_some_and(|&corner| self.winds_around(corner)) || self.sides.meets(polygon, TOUCH)
    }

    /// Whether a polygon whose corners are in the lasso has none of the outside between them.
    pub fn has_no_gap_in(&self, polygon: &[Spot]) -> bool {
        if self.holds_box(convex::bounds(polygon)) == Some(true) {
            return true;
        }
        let middle = [0, 1].map(|axis| polygon.iter().map(|spot| spot[axis]).sum::<f64>() / polygon.len() as f64);
        let rim = self.rim.get_or_init(|| self.find_rim());
        let keeps_in = || !rim.meets(polygon, -TOUCH) && sides_of(polygon).all(|side| self.holds_side(side, rim));
        self.touches(&[middle]) && (!rim.meets(polygon, TOUCH) || keeps_in())
    }

    /// A side that crosses no piece of the rim may still slip out where two pieces meet.
    fn holds_side(&self, side: [Spot; 2], rim: &Banded) -> bool {
        let joints = rim.near(&side).flatten().filter(|&&joint| convex::meets(&[joint], side, TOUCH));
        let mut cuts: Vec<_> = joints.map(|&joint| nearest_share(side, joint)).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).all(|pair| self.touches(&[lerp(side, 0.5 * (pair[0] + pair[1]))]))
    }

    fn winds_around(&self, spot: Spot) -> bool {
        let crossing = |&side @ [from, to]: &[Spot; 2]| match (from[1] <= spot[1], to[1] <= spot[1]) {
            (true, false) => i32::from(turn(side, spot) > 0.0),
            (false, true) => -i32::from(turn(side, spot) < 0.0),
            _ => 0,
        };
        self.sides.bands[self.sides.band_at(spot[1])].iter().map(crossing).sum::<i32>() != 0
    }

    fn find_rim(&self) -> Banded {
        let mut rim = Vec::new();
        for side @ [from, to] in sides_of(&self.path).filter(|[from, to]| from != to) {
            // What lies beside a side changes only where another meets it.
            let mut cuts = vec![0.0, 1.0];
            for &other in self.sides.near(&side).filter(|other| convex::meets(&side, **other, TOUCH)) {
                let [start, end] = side.map(|spot| turn(other, spot));
                cuts.extend((start * end < 0.0).then(|| start / (start - end)));
                cuts.extend(other.map(|spot| nearest_share(side, spot)));
            }
            cuts.sort_by(f64::total_cmp);
            cuts.dedup();
            let length = distance_squared(from, to).sqrt();
            let across = [from[1] - to[1], to[0] - from[0]].map(|value| value * TOUCH / length);
            for pair in cuts.windows(2).filter(|pair| (pair[1] - pair[0]) * length > 16.0 * TOUCH) {
                let [x, y] = lerp(side, 0.5 * (pair[0] + pair[1]));
                // A spur that goes out and comes back the same way has the inside on neither hand, and is a rim too.
                if [1.0, -1.0].iter().any(|hand| !self.winds_around([x + hand * across[0], y + hand * across[1]])) {
                    rim.push([lerp(side, pair[0]), lerp(side, pair[1])]);
                }
            }
        }
        Banded::new(&rim, self.bounds)
    }
}

/// Segments sorted into horizontal bands, so that a long path costs no more to ask than a short one.
struct Banded {
    top: f64,
    bands_per_pixel: f64,
    bands: Vec<Vec<[Spot; 2]>>,
}

impl Banded {
    fn new(segments: &[[Spot; 2]], [[_, top], [_, bottom]]: Bounds) -> Self {
        let count = segments.len().clamp(1, MAX_BANDS);
        let bands_per_pixel = count as f64 / (bottom - top).max(1.0);
        let mut banded = Self { top, bands_per_pixel, bands: vec![Vec::new(); count] };
        for segment in segments {
            banded.bands_of(segment).for_each(|band| banded.bands[band].push(*segment));
        }
        banded
    }

    fn band_at(&self, y: f64) -> usize {
        (((y - self.top) * self.bands_per_pixel) as usize).min(self.bands.len() - 1)
    }

    fn bands_of(&self, spots: &[Spot]) -> RangeInclusive<usize> {
        let [[_, top], [_, bottom]] = grown(convex::bounds(spots), TOUCH);
        self.band_at(top)..=self.band_at(bottom)
    }

    /// The segments that may touch the box around some spots. One may come more than once.
    fn near(&self, spots: &[Spot]) -> impl Iterator<Item = &[Spot; 2]> {
        let around = grown(convex::bounds(spots), TOUCH);
        let in_bands = self.bands_of(spots).flat_map(|band| &self.bands[band]);
        in_bands.filter(move |segment| convex::overlap(around, convex::bounds(*segment)))
    }

    fn meets(&self, polygon: &[Spot], margin: f64) -> bool {
        self.near(polygon).any(|&segment| convex::meets(polygon, segment, margin))
    }
}
