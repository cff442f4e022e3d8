//! A region's outline in logical pixels, and how convex polygons lie to it.

use super::convex::{self, Bounds, Spot, distance_squared, grown, lerp, nearest_share};
use super::lasso::Lasso;
use crate::math::{Angle, sides_of};
use crate::tolerance::TOUCH;

#[allow(clippy::large_enum_variant, reason = "a selection has only one")]
pub(crate) enum Figure {
    Rectangle(Bounds),
    Circle { center: Spot, radius: f64 },
    Lasso(Lasso),
}

impl Figure {
    /// A box around all that touches it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Rectangle(bounds) => grown(*bounds, TOUCH),
            Self::Circle { center, radius } => grown([*center; 2], radius + TOUCH),
            Self::Lasso(lasso) => grown(lasso.bounds, TOUCH),
        }
    }

    /// Whether it shares a point with a convex polygon.
    pub fn touches(&self, polygon: &[Spot]) -> bool {
        match self {
            Self::Rectangle([min, max]) => {
                let corners = [*min, [max[0], min[1]], *max, [min[0], max[1]]];
                polygon.iter().any(|&spot| self.holds(spot))
                    || sides_of(&corners).any(|side| convex::meets(polygon, side, TOUCH))
            }
            Self::Circle { center, .. } => {
                sides_of(polygon).any(|side| self.holds(lerp(side, nearest_share(side, *center))))
                    || convex::meets(polygon, [*center; 2], TOUCH)
            }
            Self::Lasso(lasso) => lasso.touches(polygon),
        }
    }

    /// Whether all of a convex polygon lies in it.
    pub fn contains(&self, polygon: &[Spot]) -> bool {
        polygon.iter().all(|&spot| self.holds(spot))
            && match self {
                Self::Rectangle(_) | Self::Circle { .. } => true,
                Self::Lasso(lasso) => lasso.has_no_gap_in(polygon),
            }
    }

    /// Whether a spot lies in it.
    #[inline]
    pub fn holds(&self, spot: Spot) -> bool {
        match self {
            Self::Rectangle(bounds) => convex::overlap(grown(*bounds, TOUCH), [spot; 2]),
            Self::Circle { center, radius } => distance_squared(*center, spot) <= (radius + TOUCH) * (radius + TOUCH),
            Self::Lasso(lasso) => lasso.touches(&[spot]),
        }
    }

    /// Whether a box lies in it, if it surely does or surely does not touch it.
    #[inline]
    pub fn holds_box(&self, bounds @ [min, max]: Bounds) -> Option<bool> {
        let (inside, touches) = match *self {
            Self::Rectangle(_) => (self.holds(min) && self.holds(max), convex::overlap(self.bounds(), bounds)),
            Self::Circle { center, .. } => {
                let farthest =
                    [0, 1].map(
                        |axis| if center[axis] - min[axis] > max[axis] - center[axis] { min[axis] } else { max[axis] },
                    );
                (self.holds(farthest), self.holds([0, 1].map(|axis| center[axis].max(min[axis]).min(max[axis]))))
            }
            Self::Lasso(ref lasso) => return lasso.holds_box(bounds),
        };
        (inside == touches).then_some(inside)
    }

    /// Some spots that lie in it, however thin it is.
    pub fn anchors(&self) -> Vec<Spot> {
        match self {
            Self::Rectangle(bounds) => vec![lerp(*bounds, 0.5)],
            Self::Circle { center, .. } => vec![*center],
            Self::Lasso(_) => self.outline(),
        }
    }

    /// A closed path around it.
    pub fn outline(&self) -> Vec<Spot> {
        match *self {
            Self::Rectangle([min, max]) => vec![min, [max[0], min[1]], max, [min[0], max[1]]],
            Self::Circle { center: [x, y], radius } => {
                let turns = (0..48).map(|step| Angle::degrees(7.5 * f64::from(step)).sin_cos());
                turns.map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()
            }
            Self::Lasso(ref lasso) => lasso.path.clone(),
        }
    }
}
