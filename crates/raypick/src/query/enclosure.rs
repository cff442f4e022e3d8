//! Telling inside from outside by where some lines through a point cross a surface.
//!
//! A closed surface gives the same answer on every line. Where the lines differ it has holes or open sheets, and then it
//! matters which way its faces turn: from inside a solid, only backs are seen.

use smallvec::SmallVec;

use super::WorldHit;
use crate::math::{Cone, Ray, Vec3};

/// The first three run almost along the axes, so that they slip between floors and between walls. The others are near the
/// diagonals. None is exactly so, or it would often meet an edge.
pub(super) const DIRECTIONS: [Vec3; 7] = [
    Vec3::new(1.0, 7.13e-6, -4.19e-6),
    Vec3::new(-5.27e-6, 1.0, 8.11e-6),
    Vec3::new(8.81e-6, -3.97e-6, 1.0),
    Vec3::new(0.651_7, 0.530_9, 0.484_8),
    Vec3::new(-0.520_3, 0.687_7, 0.460_1),
    Vec3::new(0.453_7, -0.547_1, 0.681_3),
    Vec3::new(0.590_9, 0.637_7, -0.492_3),
];

/// This many lines are enough if they leave no doubt.
pub(super) const FEW_LINES: u32 = 3;

/// The lines through a point, in the order that they are tried. There are none if it is not finite.
pub(super) fn lines_through(point: Vec3) -> impl Iterator<Item = Ray> {
    DIRECTIONS.into_iter().filter_map(move |direction| Some(Ray::new(point, direction).ok()?.whole_line()))
}

/// Where a line crosses a surface.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The signed distance from the point, and its error.
    pub along: f64,
    pub error: f64,
    pub faces_point: bool,
}

impl Crossing {
    /// Zero behind the point, and one ahead of it.
    fn side(&self) -> usize {
        usize::from(self.along > 0.0)
    }

    fn winding(&self) -> i64 {
        if self.faces_point { -1 } else { 1 }
    }
}

#[derive(Default)]
pub(super) struct Crossings {
    pub list: SmallVec<[Crossing; 16]>,
    /// Whether one was on an edge or vertex, where it cannot be counted surely.
    pub is_doubtful: bool,
}

impl Crossings {
    /// Lists a hit, as the point at `distance` along the line sees it. Returns `false` for one at the point itself, which
    /// counts for neither side, so that an outer face that lies in a section plane stays a face.
    #[inline]
    pub fn add(&mut self, hit: &WorldHit, line: &Ray, distance: f64) -> bool {
        let (along, error) = (hit.local.distance - distance, hit.distance_error(line));
        let counts = along.abs() > error;
        if counts {
            self.is_doubtful |= hit.local.seam().is_some();
            self.list.push(Crossing { along, error, faces_point: hit.local.front_face == (along > 0.0) });
        }
        counts
    }

    /// Backs less fronts, as the point sees them on each side.
    pub fn windings(&self) -> [i64; 2] {
        let mut windings = [0; 2];
        self.list.iter().for_each(|crossing| windings[crossing.side()] += crossing.winding());
        windings
    }

    /// What this line alone says: the count is odd on both sides, or the surface winds around the point on both.
    pub fn surround_the_point(&self) -> bool {
        let [behind, ahead] = self.windings();
        behind & ahead & 1 == 1 || behind * ahead > 0
    }
}

/// What the lines so far say. Of several surfaces, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    #[default]
    SurelyOutside,
    Outside,
    Inside,
    SurelyInside,
}

impl Verdict {
    pub fn is_sure(self) -> bool {
        matches!(self, Self::SurelyOutside | Self::SurelyInside)
    }
}

/// How many lines have shown each thing of one surface. One that misses it shows none.
#[derive(Default)]
pub(super) struct Tally {
    /// An odd count on both sides, and on either.
    odd: u32,
    uneven: u32,
    /// An odd count on both sides if faces that coincide are one, as where each is given in both windings.
    odd_places: u32,
    /// More backs than fronts on both sides, as where shells overlap; and the reverse, as where those are inside out.
    wound: [u32; 2],
    /// On both sides, the back of something that the line had not entered on its way from the point.
    leaves: u32,
    /// No such backs, but the line has passed a hole or an open sheet, so that proves nothing.
    unsure: u32,
}

impl Tally {
    pub fn add(&mut self, mut crossings: Crossings) {
        // Where a solid rests on a sheet, the solid's back counts as the nearer.
        let distance = |it: &Crossing| it.along.abs() - it.error * it.winding() as f64;
        crossings.list.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (mut windings, mut leaves, mut places, mut last) = ([0; 2], [false; 2], [0; 2], [0.0; 2]);
        for crossing in &crossings.list {
            let side = crossing.side();
            windings[side] += crossing.winding();
            leaves[side] |= windings[side] > 0;
            places[side] += u32::from((crossing.along - last[side]).abs() > crossing.error);
            last[side] = crossing.along;
        }
        let ([behind, ahead], leaves) = (windings, leaves == [true; 2]);
        self.odd += u32::from(behind & ahead & 1 == 1);
        self.uneven += u32::from((behind | ahead) & 1 == 1);
        self.odd_places += places[0] & places[1] & 1;
        self.wound[usize::from(behind < 0)] += u32::from(behind * ahead > 0);
        self.leaves += u32::from(leaves);
        self.unsure += u32::from(!leaves && behind != ahead);
    }

    pub fn verdict(&self, lines: u32) -> Verdict {
        let nearly_all = |count: u32| 7 * count >= 6 * lines;
        let is_inside = nearly_all(self.odd.max(self.odd_places))
            || match self.uneven {
                0 => nearly_all(self.wound[0].max(self.wound[1])),
                _ => self.leaves >= 2 + 2 * (lines - self.leaves - self.unsure),
            };
        match is_inside {
            true if self.odd == lines => Verdict::SurelyInside,
            true => Verdict::Inside,
            false if self.odd + self.odd_places + self.leaves + self.wound[1] == 0 => Verdict::SurelyOutside,
            false => Verdict::Outside,
        }
    }
}

/// Whether a point is inside. `count` is given each line and the number of lines that will then have counted. It returns the
/// verdict so far, or `None` if that line cannot count.
pub(super) fn decide(point: Vec3, cone: Cone, mut count: impl FnMut(&Ray, u32) -> Option<Verdict>) -> bool {
    let (mut verdict, mut lines) = (Verdict::default(), 0);
    for line in lines_through(point) {
        let Some(so_far) = count(&Ray { cone, ..line }, lines + 1) else { continue };
        (verdict, lines) = (so_far, lines + 1);
        if lines == FEW_LINES && verdict.is_sure() {
            break;
        }
    }
    verdict >= Verdict::Inside
}
