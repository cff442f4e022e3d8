//! Pieces of a round shape, which can be halved until they are as good as flat.

use arrayvec::ArrayVec;

use super::Shape;
use super::round::Axis;
use crate::math::Vec3;

/// A round shape as a line that is turned about an axis.
pub(super) struct Profile {
    pub axis: Axis,
    /// Radii and heights, with the outside on the right.
    pub rings: ArrayVec<[f64; 2], 4>,
    /// Whether its first and last pieces are quarter circles. All others are straight.
    pub has_round_ends: bool,
}

/// The surface between two rings and two turns. Its corners span a flat facet.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    axis: Axis,
    /// Radii and heights, as x and z.
    rings: [Vec3; 2],
    /// The middle of the circle on which both rings lie; `None` if a straight line joins them.
    arc_center: Option<Vec3>,
    /// Unit vectors away from the axis.
    turns: [Vec3; 2],
}

impl Shape {
    /// `None` unless it is round.
    pub(super) fn profile(&self) -> Option<Profile> {
        let axis = match *self {
            Self::Sphere { center, .. } => Axis::new(center, Vec3::ZERO),
            Self::Disc { center, normal, .. } => Axis::new(center, normal),
            Self::Capsule { start, end, .. } | Self::Cylinder { start, end, .. } => Axis::new(start, end - start),
            Self::Cone { base, apex, .. } => Axis::new(base, apex - base),
            _ => return None,
        };
        let rings: &[_] = match *self {
            Self::Sphere { radius, .. } | Self::Capsule { radius, .. } => {
                &[[0.0, -radius], [radius, 0.0], [radius, axis.length], [0.0, axis.length + radius]]
            }
            Self::Disc { radius, .. } => &[[radius, 0.0], [0.0, 0.0]],
            Self::Cylinder { radius, .. } => &[[0.0, 0.0], [radius, 0.0], [radius, axis.length], [0.0, axis.length]],
            Self::Cone { radius, .. } => &[[0.0, 0.0], [radius, 0.0], [0.0, axis.length]],
            _ => return None,
        };
        let has_round_ends = matches!(self, Self::Sphere { .. } | Self::Capsule { .. });
        Some(Profile { axis, rings: rings.iter().copied().collect(), has_round_ends })
    }

    /// Each smooth face of a round shape, in quarters.
    pub(super) fn quarters(&self) -> ArrayVec<[Patch; 4], 3> {
        let Some(Profile { axis, rings, has_round_ends }) = self.profile() else { return ArrayVec::new() };
        let faces = rings.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| {
            let rings = [pair[0], pair[1]].map(|[radius, height]| Vec3::new(radius, 0.0, height));
            let widest = if rings[0].x > rings[1].x { rings[0] } else { rings[1] };
            let arc_center = (has_round_ends && rings[0].x != rings[1].x).then_some(Vec3::Z * widest.z);
            let quarters = [[Vec3::X, Vec3::Y], [Vec3::Y, -Vec3::X], [-Vec3::X, -Vec3::Y], [-Vec3::Y, Vec3::X]];
            quarters.map(|turns| Patch { axis, rings, arc_center, turns })
        });
        faces.collect()
    }
}

impl Patch {
    /// Counter-clockwise from outside. Two of them are the same at the axis.
    pub fn corners(&self) -> [Vec3; 4] {
        [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(ring, turn)| {
            self.axis.local_from_frame.point(self.turns[turn] * self.rings[ring].x + Vec3::Z * self.rings[ring].z)
        })
    }

    /// How far its surface can be from the facet.
    pub fn bulge(&self) -> f64 {
        self.sags().iter().sum()
    }

    /// Whether it lies in a plane, so that its facet is a part of it.
    pub fn is_flat(&self) -> bool {
        self.rings[0].z == self.rings[1].z
    }

    /// Four corners, and the half axes of an ellipsoid. All its surface lies within that of what they span. A flat patch
    /// needs no ellipsoid, since it is widened until its straight side touches the arc.
    pub fn hull(&self) -> ([Vec3; 4], [Vec3; 3]) {
        if self.is_flat() {
            let widening = 2.0 / (self.turns[0] + self.turns[1]).length();
            return (Self { turns: self.turns.map(|turn| turn * widening), ..*self }.corners(), [Vec3::ZERO; 3]);
        }
        let [x, y, z] = self.axis.local_from_frame.axes;
        let (along, bulge) = (if self.arc_center.is_some() { z } else { Vec3::ZERO }, self.bulge());
        (self.corners(), [x * bulge, y * bulge, along * bulge])
    }

    /// Whether it shows its front, if all of it shows the same side. `sight` gives the direction in which a corner is looked
    /// at, and `doubt` is how far the line of sight to its surface can be from those.
    pub fn faces(&self, sight: impl Fn(Vec3) -> Vec3, doubt: f64) -> Option<bool> {
        let corners @ [a, b, c, d] = self.corners();
        let (normal, bend) = ((c - a).cross(d - b).normalized()?, self.bend());
        let facings = corners
            .map(sight)
            .map(|sight| (normal.dot(sight).abs() > bend * sight.length() + doubt).then(|| normal.dot(sight) < 0.0));
        facings[0].filter(|_| facings.iter().all(|facing| *facing == facings[0]))
    }

    /// How far a unit normal of its surface can be from the facet's.
    fn bend(&self) -> f64 {
        let along = |center: Vec3| self.rings[0].distance(self.rings[1]) / self.rings[0].distance(center);
        self.turns[0].distance(self.turns[1]) + self.arc_center.map_or(0.0, along)
    }

    /// Cut across the way in which it is more curved.
    pub fn halves(&self) -> [Self; 2] {
        let ([around, along], [low, high], [from, to]) = (self.sags(), self.rings, self.turns);
        if let Some(center) = self.arc_center.filter(|_| along > around) {
            let middle = on_arc(center, [low, high]);
            [[low, middle], [middle, high]].map(|rings| Self { rings, ..*self })
        } else {
            let middle = on_arc(Vec3::ZERO, [from, to]);
            [[from, middle], [middle, to]].map(|turns| Self { turns, ..*self })
        }
    }

    /// Cut between its rings, if it is straight from one to the other.
    pub fn shortened(&self) -> Option<[Self; 2]> {
        let ([low, high], middle) = (self.rings, (self.rings[0] + self.rings[1]) * 0.5);
        self.arc_center.is_none().then(|| [[low, middle], [middle, high]].map(|rings| Self { rings, ..*self }))
    }

    /// The gaps between arc and chord, around the axis and along it.
    fn sags(&self) -> [f64; 2] {
        let sag = |center, [from, to]: [Vec3; 2]| on_arc(center, [from, to]).distance((from + to) * 0.5);
        let around = sag(Vec3::ZERO, self.turns) * self.rings[0].x.max(self.rings[1].x);
        [around, self.arc_center.map_or(0.0, |center| sag(center, self.rings))]
    }
}

/// The middle of the shorter arc between two points of a circle.
fn on_arc(center: Vec3, [from, to]: [Vec3; 2]) -> Vec3 {
    let outward = (from - center) + (to - center);
    center + outward * (from.distance(center) / outward.length())
}
