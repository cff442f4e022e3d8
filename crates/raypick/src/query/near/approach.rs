//! The primitives that come within some pixels of the pointer, under the rules.

use std::ops::ControlFlow;

use super::{Near, Quarry};
use crate::camera::{Aim, Spot};
use crate::geometry::{Crossing, Detail, Geometry, Halo, OnTriangle, PointHit, SegmentHit, SpriteHit, Sprites};
use crate::math::{Linear, Plane, Ray, Vec3, power_of_two};
use crate::query::surface::Contact;
use crate::query::{Hit, Observer, Query, Rejection};
use crate::scene::{Pass, Placed, Presence};

/// Regions are this many pixels wider than they need be, which is far more than their rounding.
const MARGIN: f64 = power_of_two(-7);

/// An index of this many bytes may have thousands of primitives within reach, so it is searched in growing rings.
const LARGE_INDEX: usize = 1 << 16;

/// Hears of a primitive that counts, and returns the gap beyond which it wants no more.
type Each<'a, 'e, O> = dyn FnMut(&Near<'a>, &mut O) -> f64 + 'e;

impl<'a> Query<'a> {
    /// Passes on each primitive that counts, within the quarry's reach and within `limit`, in no set order. It may be
    /// hidden.
    pub(super) fn search<O: Observer>(
        &self,
        pass: Pass,
        quarry: Quarry,
        aim: &Aim,
        limit: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let Some(mut reach) = self.reach(quarry).map(|reach| reach.min(limit)) else { return };
        _ = self.scene.within(pass, &region(aim, reach, self.scene.halos().widest()), &mut |placed, _| {
            if quarry.includes(&placed.object.geometry) {
                match self.admit(placed) {
                    Err(reason) => observer.skipped(placed.handle, reason),
                    // A blocker has no radius: it is in the way only where it is drawn.
                    Ok(()) if placed.object.presence == Presence::Blocker && quarry == Quarry::Surfaces => {}
                    Ok(()) => {
                        let own = if placed.object.presence == Presence::Blocker { 0.0 } else { reach };
                        self.approach(placed, aim, own, observer, &mut |near, observer| {
                            reach = reach.min(each(near, observer));
                            reach
                        });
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
        placed: Placed<'a>,
        aim: &Aim,
        radius: f64,
        observer: &mut impl Observer,
    ) -> Option<Hit> {
        let key = |near: &Near| (near.gap, near.hit.distance, near.hit.primitive());
        let mut nearest: Option<Near> = None;
        self.approach(placed, aim, radius, observer, &mut |near, _| {
            nearest = nearest.filter(|nearest| key(nearest) <= key(near)).or(Some(*near));
            near.gap
        });
        nearest.map(|near| near.hit)
    }

    /// The hit on the point of one primitive that appears nearest to the pointer, if the same rules let it count.
    pub(crate) fn examine(&self, placed: Placed<'a>, aim: &Aim, index: u32, stored: &[Vec3]) -> Option<Hit> {
        let (mut hit, [done, ring, reach]) = (None, [f64::NEG_INFINITY, f64::INFINITY, f64::INFINITY]);
        let (observer, each) = (&mut (), &mut |near: &Near, _: &mut ()| hit.insert(near.hit).pixels);
        Approach { query: self, placed, aim: *aim, half_size: 0.0, done, ring, reach, observer, each }
            .primitive(index, stored);
        hit
    }

    fn approach<O: Observer>(
        &self,
        placed: Placed<'a>,
        aim: &Aim,
        reach: f64,
        observer: &mut O,
        each: &mut Each<'a, '_, O>,
    ) {
        let geometry = &placed.object.geometry;
        let halo = geometry.halo().unwrap_or_default();
        let half_size = if Quarry::Marks.includes(geometry) { halo.pixels } else { 0.0 };
        let (done, ring) = (f64::NEG_INFINITY, if geometry.index_memory() > LARGE_INDEX { 0.25 } else { reach });
        let mut approach =
            Approach { query: self, placed, aim: aim.widened(half_size), half_size, done, ring, reach, observer, each };
        while approach.done < approach.reach {
            let (region, mut count) = (region(aim, approach.ring.min(approach.reach), halo), 0);
            let volume = placed.volume(&region);
            _ = geometry.visit(&volume, self.scene.indexing(), &mut |index, corners, _| {
                count += 1;
                approach.primitive(index, corners);
                if approach.reach < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            approach.observer.tested_primitives(placed.handle, count);
            approach.done = approach.ring;
            // No window is larger than this.
            approach.ring = if approach.ring < power_of_two(14) { 4.0 * approach.ring } else { f64::INFINITY };
        }
    }
}

/// The half-spaces around the vertices of all that is drawn within `reach` of the pointer.
fn region(aim: &Aim, reach: f64, halo: Halo) -> [Linear; 6] {
    let mut region = aim.widened(halo.pixels + MARGIN).region(reach + halo.pixels + MARGIN);
    for side in region.iter_mut().take(4).filter(|_| halo.world > 0.0) {
        side.constant += halo.world * side.gradient.length();
    }
    region
}

/// Where a primitive comes nearest.
#[derive(Clone, Copy)]
struct Found {
    /// Which of its pieces the spot is on.
    piece: usize,
    spot: Spot,
    /// Through the spot.
    ray: Ray,
    distance: f64,
    rounding: Vec3,
    cut_by: Option<Plane>,
}

/// Puts one object's primitives through the rules.
struct Approach<'a, 's, 'e, O> {
    query: &'s Query<'a>,
    placed: Placed<'a>,
    aim: Aim<'s>,
    /// Of a line or point, in pixels.
    half_size: f64,
    /// The gaps above `done` and up to `ring` are this search's to report.
    done: f64,
    ring: f64,
    reach: f64,
    observer: &'s mut O,
    each: &'s mut Each<'a, 'e, O>,
}

impl<'a, O: Observer> Approach<'a, '_, '_, O> {
    /// Tests the primitive with these stored corners.
    fn primitive(&mut self, index: u32, stored: &[Vec3]) {
        let (geometry, world) = (&self.placed.object.geometry, self.placed.world_corners(stored));
        let rounding = self.placed.rounding(stored, world[0], self.aim.camera);
        match (geometry, stored) {
            (Geometry::Sprites(sprites), _) => self.sprite(sprites, index, world[0], rounding),
            (_, &[a, b, c]) => self.triangle(index, [a, b, c], &world, rounding),
            _ => self.mark(index, &world, rounding),
        }
    }

    fn mark(&mut self, index: u32, corners: &[Vec3], rounding: Vec3) {
        let Some(found @ Found { spot, ray, .. }) = self.locate(&[corners], rounding) else { return };
        let detail = match corners.len() {
            1 => Detail::Point(PointHit { index }),
            _ => Detail::Segment(SegmentHit { index, along: spot.weights[1] }),
        };
        let hit = self.hit(&found, Vec3::ZERO - ray.direction, detail);
        self.judge(hit, &found, self.query.accept_alpha(self.placed.object, [0.0; 2]));
    }

    fn sprite(&mut self, sprites: &Sprites, index: u32, position: Vec3, rounding: Vec3) {
        let [top_left, top_right, bottom_left, bottom_right] = sprites.corners(position, &self.aim);
        let halves = [&[top_left, top_right, bottom_left][..], &[bottom_right, bottom_left, top_right]];
        // A sprite is clipped whole by the near and far planes, even oblique ones.
        if self.aim.widened(f64::INFINITY).nearest(&[position], [].into_iter()).is_none() {
            return;
        }
        let Some(found @ Found { piece, spot, .. }) = self.locate(&halves, rounding) else { return };
        let uv = [spot.weights[1], spot.weights[2]].map(|weight| if piece == 0 { weight } else { 1.0 - weight });
        let hit = self.hit(&found, Vec3::ZERO - self.aim.camera.forward(), Detail::Sprite(SpriteHit { index, uv }));
        self.judge(hit, &found, self.query.accept_alpha(self.placed.object, uv));
    }

    fn triangle(&mut self, primitive: u32, corners: [Vec3; 3], world: &[Vec3], rounding: Vec3) {
        let Some(found @ Found { spot, ray, .. }) = self.locate(&[world], rounding) else { return };
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let crossing = Crossing {
            distance: found.distance,
            normal,
            front_face: self.placed.placement.world_from_local.normal(normal).dot(ray.direction) < 0.0,
            primitive,
            triangle: Some(OnTriangle { corners, weights: spot.weights }),
        };
        let Some(contact) = Contact::new(self.placed, crossing) else { return };
        let hit = Hit { point: spot.point, pixels: spot.pixels, ..contact.hit(&ray) };
        self.judge(hit, &found, self.query.accept_face(&contact));
    }

    /// The nearest spot of a primitive that is made of these pieces, if it is in this ring and in range. An observer
    /// also hears of one that only a section has kept from that.
    fn locate(&self, pieces: &[&[Vec3]], rounding: Vec3) -> Option<Found> {
        // What lies in a section plane, to within rounding, is kept.
        let lenient = |plane: &Plane| {
            Linear::from(plane) + Linear { gradient: Vec3::ZERO, constant: plane.normal().abs().dot(rounding) }
        };
        let sections = self.query.sections_of(self.placed.object);
        let nearest = |count: usize| {
            let cuts = sections.clone().take(count).map(lenient);
            let spots =
                pieces.iter().enumerate().filter_map(|(at, piece)| Some((at, self.aim.nearest(piece, cuts.clone())?)));
            let (piece, spot) = spots.min_by(|(_, a), (_, b)| a.pixels.total_cmp(&b.pixels))?;
            let gap = self.gap(&spot);
            (gap > self.done && gap <= self.ring.min(self.reach)).then_some((piece, spot))
        };
        let ((piece, spot), cut_by) = nearest(usize::MAX).map(|found| (found, None)).or_else(|| {
            let uncut = O::ACTIVE.then(|| nearest(0))??;
            let plane = sections.clone().find(|plane| lenient(plane).at(uncut.1.point) < 0.0)?;
            Some((uncut, Some(*plane)))
        })?;
        let (ray, [least, most]) = (self.aim.camera.ray(spot.pixel).ok()?, self.query.options.range);
        let distance = (spot.point - ray.origin).dot(ray.direction);
        (!(distance < least || distance > most)).then_some(Found { piece, spot, ray, distance, rounding, cut_by })
    }

    fn gap(&self, spot: &Spot) -> f64 {
        (spot.pixels - self.half_size).max(0.0)
    }

    /// A hit on something that has no faces.
    fn hit(&self, found: &Found, normal: Vec3, detail: Detail) -> Hit {
        let (Spot { point, pixels, .. }, Placed { handle, object, .. }) = (found.spot, self.placed);
        Hit { object: handle, id: object.id, point, normal, distance: found.distance, pixels, front_face: true, detail }
    }

    fn judge(&mut self, hit: Hit, found: &Found, drawn: Result<(), Rejection>) {
        let Found { spot, ray, rounding, cut_by, .. } = *found;
        let drawn = cut_by.map_or(drawn, |plane| Err(Rejection::Section(plane)));
        match drawn.and_then(|()| self.query.accept_hit(|| hit)) {
            Err(reason) => self.observer.rejected(&hit, reason),
            Ok(()) => {
                let near = Near { placed: self.placed, hit, gap: self.gap(&spot), pixel: spot.pixel, ray, rounding };
                self.reach = self.reach.min((self.each)(&near, self.observer));
            }
        }
    }
}
