//! Keeping a carried box out of its neighbours.
//!
//! The box goes to its goal if it fits there. If not, it is swept toward the goal from where it last was, and slides along
//! what it meets. It is also swept from free places around the goal, so that no obstacle on the way can trap it.

use std::f64::consts::TAU;

use super::Motion;
use super::sweep::Sweeper;
use crate::interact::carried::OrientedBox;
use crate::math::Vec3;
use crate::query::{Hit, Query};

#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// Around all that is carried, at the start of the drag.
    pub bounds: OrientedBox,
}

impl Clearance {
    /// The motion nearest to `wanted` that leaves the box clear. `last` is the motion so far, and `under` is where the
    /// wanted one rests its foot, which a ray has reached in the direction `approach`.
    pub fn allow(&self, wanted: Motion, last: Motion, (under, approach): (Hit, Vec3), surfaces: Query) -> Motion {
        let (placed, previous) = (self.moved(wanted), self.moved(last));
        let (sweeper, goal, radius) = (Sweeper::new(placed, surfaces), placed.center, placed.half_size.length());
        if sweeper.fits(goal) {
            return wanted;
        }
        // A start must be in sight of the foot, or it might be inside a wall or in the next room. The sight
        // line starts a little way back along that ray: in a crease, the normal of one face may lead under the other.
        let (normal, mut best) = (under.facing_normal(), None::<Vec3>);
        let in_sight = |start: &Vec3| sweeper.sees(under.point - approach * sweeper.skin, *start);
        let mut try_from = |starts: &mut dyn Iterator<Item = Vec3>| {
            for end in starts.filter(|&start| sweeper.fits(start)).map(|start| sweeper.slide(start, goal)) {
                // Of two that are as good, the earlier is kept, so that the box does not flicker between them.
                let leads = best.is_none_or(|best| end.distance(goal) + sweeper.skin < best.distance(goal));
                best = if leads { Some(end) } else { best };
            }
            best
        };

        let resting = goal + normal * (placed.reach(normal) - normal.dot(goal - under.point)).max(0.0);
        let nearby = [sweeper.push_out(resting), resting + normal * (0.5 * radius), resting + normal * (2.0 * radius)];
        let near = try_from(&mut [previous.center].into_iter().chain(nearby.into_iter().filter(in_sight)));
        // What stands beside the goal holds the box off by less than its radius. If it is farther, it has been left behind.
        let found = near.filter(|near| near.distance(goal) <= radius).or_else(|| {
            try_from(&mut around(&placed, normal).map(|offset| resting + offset * radius).filter(in_sight))
        });
        match found {
            Some(center) => wanted.then_moving(wanted.translation() + (center - goal)),
            None if Sweeper::new(previous, surfaces).fits(previous.center) => last,
            // It fits nowhere near, not even where it is. It follows the pointer until it does.
            None => wanted,
        }
    }

    fn moved(&self, motion: Motion) -> OrientedBox {
        let OrientedBox { center, axes, half_size } = self.bounds;
        let axes = axes.map(|axis| motion.apply_to_vector(axis));
        OrientedBox { center: motion.apply_to_point(center), axes, half_size }
    }
}

/// Offsets in eight directions along a surface and a little off it, of one unit and then of two. Four of the directions
/// follow the sides of a box that stands flat on the surface.
fn around(bounds: &OrientedBox, normal: Vec3) -> impl Iterator<Item = Vec3> {
    let upright = Vec3::from(bounds.axes.map(|axis| axis.dot(normal))).dominant_axis();
    let first = normal.cross(bounds.axes[(upright + 1) % 3]).normalized().unwrap_or(normal.any_perpendicular());
    (0..16).map(move |index| {
        let (sin, cos) = libm::sincos(TAU * f64::from(index) / 8.0);
        (first * cos + normal.cross(first) * sin) * f64::from(1 + index / 8) + normal * 0.25
    })
}
