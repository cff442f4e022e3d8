//! The primitives that come within some pixels of the pointer, under the rules.

use std::ops::ControlFlow;

use super::primitives::{Approach, Each};
use super::{Quarry, ScreenHit, own_reach};
use crate::camera::PickFrustum;
use crate::geometry::{Geometry, ScreenPadding};
use crate::math::{HalfSpace, Vec3, power_of_two};
use crate::query::{Hit, Observer, Query};
use crate::scene::{InstanceRef, Pass, Presence};

/// Regions are this many pixels wider than they need be, which is far more than their rounding.
const MARGIN: f64 = power_of_two(-7);

/// An index of this many bytes may have thousands of primitives within reach, so it is searched in growing rings.
const LARGE_INDEX: usize = 1 << 16;

impl<'a> Query<'a> {
    /// Passes on each primitive that counts, within the quarry's reach and within `limit`, in no set order. It may be
    /// hidden.
    pub(super) fn search<O: Observer>(
        &self,
        pass: Pass,
        quarry: Quarry,
        frustum: &PickFrustum,
        limit: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let Some(mut reach) = self.reach(quarry).map(|reach| reach.min(limit)) else { return };
        _ = self.scene.within(pass, &region(frustum, reach, self.scene.paddings().widest()), &mut |instance, _| {
            if quarry.includes(&instance.object.geometry) {
                match self.admit(instance) {
                    Err(reason) => observer.skipped(instance.handle, reason),
                    // The pointer's own ray has missed it.
                    Ok(()) if instance.object.presence == Presence::Blocker && quarry == Quarry::Surfaces => {}
                    Ok(()) => {
                        self.approach(
                            instance,
                            frustum,
                            own_reach(instance.object, reach),
                            observer,
                            &mut |near, observer| {
                                reach = reach.min(each(near, observer));
                                reach
                            },
                        );
                    }
                }
            }
            if reach < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// The point of one object that appears nearest to the pointer, if that is within `radius`, which may be infinite.
    /// Clipping, culling, cut-outs, the range and the filter apply; its presence, its layers and other objects do not.
    pub(crate) fn nearest_on_screen(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        radius: f64,
        observer: &mut impl Observer,
    ) -> Option<Hit> {
        let key = |near: &ScreenHit| (near.gap, near.hit.distance, near.rank());
        let mut nearest: Option<ScreenHit> = None;
        self.approach(instance, frustum, radius, observer, &mut |near, _| {
            nearest = nearest.filter(|nearest| key(nearest) <= key(near)).or(Some(*near));
            near.gap
        });
        nearest.map(|near| near.hit)
    }

    /// The hit on the point of one primitive that appears nearest to the pointer, if the same rules let it count.
    pub(crate) fn examine(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        index: u32,
        stored: &[Vec3],
    ) -> Option<Hit> {
        self.probe(instance, frustum, f64::INFINITY, index, stored).map(|near| near.hit)
    }

    /// The same point, if it is also within `reach`.
    pub(super) fn probe(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        reach: f64,
        index: u32,
        stored: &[Vec3],
    ) -> Option<ScreenHit<'a>> {
        let mut found = None;
        let mut approach = Approach {
            query: self,
            instance,
            frustum: *frustum,
            half_size: 0.0,
            done: f64::NEG_INFINITY,
            ring: reach,
            reach,
            rim: None,
            met_hole: false,
            observer: &mut (),
            each: &mut |near: &ScreenHit<'a>, _: &mut ()| found.insert(*near).gap,
        };
        approach.primitive(index, stored);
        found
    }

    fn approach<O: Observer>(
        &self,
        instance: InstanceRef<'a>,
        frustum: &PickFrustum,
        reach: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let geometry = &instance.object.geometry;
        let padding = geometry.padding().unwrap_or_default();
        let half_size = if Quarry::Marks.includes(geometry) { padding.pixels } else { 0.0 };
        let (aim_wider, done) = (frustum.widened(half_size), f64::NEG_INFINITY);
        let mut approach = Approach {
            query: self,
            instance,
            frustum: aim_wider,
            half_size,
            done,
            ring: reach,
            reach,
            rim: None,
            met_hole: false,
            observer,
            each,
        };
        let is_solid = instance.object.capped && geometry.padding().is_none();
        if is_solid {
            approach.caps();
        }
        approach.surface(frustum, padding);
        // Where no face is culled, the faces have found the rims.
        if is_solid && self.culls_any(instance.object) {
            for plane in self.sections_of(instance.object) {
                approach.rim = Some(plane);
                approach.surface(frustum, padding);
            }
        }
    }
}

impl<O: Observer> Approach<'_, '_, '_, O> {
    /// Searches all of the object but its caps.
    fn surface(&mut self, frustum: &PickFrustum, padding: ScreenPadding) {
        let (instance, geometry) = (self.instance, &self.instance.object.geometry);
        self.done = f64::NEG_INFINITY;
        self.ring = if geometry.index_memory() > LARGE_INDEX { 0.25 } else { self.reach };
        if let Geometry::Shape(shape) = geometry {
            return self.shape(shape);
        }
        while self.done < self.reach {
            let (volume, mut count) = (instance.volume(&region(frustum, self.ring.min(self.reach), padding)), 0);
            _ = geometry.visit(&volume, self.query.scene.indexing(), &mut |index, corners, _| {
                count += 1;
                self.primitive(index, corners);
                if std::mem::take(&mut self.met_hole) {
                    self.beyond_hole(index, corners);
                }
                if self.reach < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.observer.tested_primitives(instance.handle, count);
            self.done = self.ring;
            // No window is larger than this.
            self.ring = if self.ring < power_of_two(14) { 4.0 * self.ring } else { f64::INFINITY };
        }
    }
}

/// The half-spaces around the vertices of all that is drawn within `reach` of the pointer.
pub(super) fn region(frustum: &PickFrustum, reach: f64, padding: ScreenPadding) -> [HalfSpace; 6] {
    let mut region = frustum.widened(padding.pixels + MARGIN).region(reach + padding.pixels + MARGIN);
    for side in region.iter_mut().take(4).filter(|_| padding.world > 0.0) {
        side.constant += padding.world * side.gradient.length();
    }
    region
}
