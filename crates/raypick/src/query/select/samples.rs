//! Rays at single points of primitives, gathered so that they can be cast on every core.

use super::frustum::RegionFrustum;
use crate::camera::{PickFrustum, Pixel};
use crate::math::Vec3;
use crate::parallel;
use crate::query::number_set::NumberSet;
use crate::query::primitive::Primitive;
use crate::query::region::convex::distance_squared;

/// Batches start small, since the first few rays often settle an object, and grow to this size.
const MAX_BATCH: usize = 1 << 14;

/// A segment is followed in at most this many steps.
const MAX_STEPS: f64 = 16384.0;

/// The point of a primitive that must be seen.
#[derive(Clone, Copy)]
pub(super) enum Sample {
    /// A corner that is known to be in the region.
    Vertex(Vec3),
    Centroid,
    /// Any point of a segment, or a point's only one.
    Anywhere,
}

pub(super) struct Samples<'a, 'f> {
    frustum: &'f RegionFrustum<'a, 'f>,
    /// For each candidate, the numbers that have been seen.
    pub found: Vec<NumberSet>,
    waiting: Vec<(usize, u32, Primitive<'a>, Sample)>,
    batch: usize,
}

impl<'a, 'f> Samples<'a, 'f> {
    pub fn new(frustum: &'f RegionFrustum<'a, 'f>, found: Vec<NumberSet>) -> Self {
        Self { frustum, found, waiting: Vec::new(), batch: 4 }
    }

    /// Adds `number` to `found[slot]` if the sample is seen: now or later.
    pub fn push(&mut self, slot: usize, number: u32, primitive: &Primitive<'a>, sample: Sample) {
        self.waiting.push((slot, number, primitive.clone(), sample));
        if self.waiting.len() >= self.batch {
            self.cast();
            self.batch = MAX_BATCH.min(4 * self.batch);
        }
    }

    pub fn finish(mut self) -> Vec<NumberSet> {
        self.cast();
        self.found
    }

    fn cast(&mut self) {
        let (frustum, camera) = (self.frustum, self.frustum.camera);
        let toward = |primitive: &Primitive| camera.ray(camera.project(primitive.centroid())?.pixel()).ok();
        frustum.query.prepare_for(&self.waiting, |(_, _, primitive, _)| toward(primitive));
        let seen = parallel::map(&self.waiting, 64, |(_, _, primitive, sample)| frustum.sees(primitive, *sample));
        for ((slot, number, ..), _) in self.waiting.drain(..).zip(seen).filter(|(_, seen)| *seen) {
            self.found[slot].insert(number);
        }
    }
}

impl<'a> RegionFrustum<'a, '_> {
    fn sees(&self, primitive: &Primitive<'a>, sample: Sample) -> bool {
        let is_clear = |point| self.query.occluder(self.camera, primitive.instance, &primitive.stored, point).is_none();
        let shows =
            |part: &[Vec3], point| self.meets(primitive, part) && self.is_opaque(primitive, point) && is_clear(point);
        match sample {
            Sample::Vertex(corner) => is_clear(primitive.just_inside(corner, self.camera)),
            Sample::Centroid => shows(&[primitive.centroid()], primitive.centroid()),
            Sample::Anywhere => {
                let part = self.in_view(primitive, &primitive.corners);
                let (Some(&from), Some(&to)) = (part.first(), part.last()) else { return false };
                // Steps of a pixel on screen, which are not even in the world.
                let pixels = distance_squared(self.screen.project(from), self.screen.project(to)).sqrt()
                    * self.camera.viewport().scale();
                let steps = pixels.ceil().clamp(1.0, MAX_STEPS);
                let at = |step: f64| {
                    from.lerp(
                        to,
                        step * self.screen.w(from) / (step * self.screen.w(from) + (steps - step) * self.screen.w(to)),
                    )
                };
                // Seen end on, its whole length is in one pixel, and the end in front is what is drawn there.
                let front = if (to - from).dot(self.camera.forward()) < 0.0 { to } else { from };
                (0..steps as u32).map(f64::from).any(|step| shows(&[at(step), at(step + 1.0)], at(step + 0.5)))
                    || (steps == 1.0 && from != to && shows(&[front], front))
            }
        }
    }

    fn is_opaque(&self, primitive: &Primitive<'a>, point: Vec3) -> bool {
        let frustum = || PickFrustum::new(self.camera, Pixel::Logical(self.screen.project(point)));
        primitive.instance.object.cutout.is_none()
            || self
                .query
                .examine(primitive.instance, &frustum(), f64::INFINITY, (primitive.index, &primitive.stored))
                .is_some()
    }
}
