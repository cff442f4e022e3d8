//! The nearest visible vertex, midpoint or point of an edge.
//!
//! The search widens in rings, since on a dense mesh the answer is within a pixel. Within a ring, points are looked at
//! nearest first, because a ray costs far more than a projection.

use super::edges::{Side, real_edges};
use super::{Snap, SnapKind, Snapping};
use crate::camera::{Aim, Camera, Pixel};
use crate::geometry::Geometry;
use crate::math::{Linear, Vec3, power_of_two};
use crate::query::Query;
use crate::query::nearest::tie_rank;
use crate::query::primitive::{Facing, Primitive};
use crate::query::region::Screen;
use crate::query::region::convex::{Spot, distance_squared};
use crate::scene::Handle;

/// Points this close on screen, in pixels, are in line, and the one nearer to the camera wins.
const IN_LINE: f64 = power_of_two(-10);

/// The radius of the first ring, in pixels. The next are 1.5, 3 and 10.5: a dense mesh that has nothing in one ring
/// has something just outside it, and a sparse one should not need many.
const FIRST_RING: f64 = 1.0;

/// Where an edge comes out of hiding is found to a pixel, and then by halving that so often.
const HALVINGS: usize = 8;

pub(super) struct Search<'a, 'c> {
    query: Query<'a>,
    camera: &'c Camera,
    aim: Aim<'c>,
    pointer: Spot,
    screen: Screen,
    snapping: Snapping,
    /// For each ring so far, the primitives that may touch it or lie within it. Midpoints and edges share them.
    rings: Vec<Vec<Primitive<'a>>>,
}

/// A point that may be snapped to, if it can be seen.
#[derive(Clone, Copy)]
struct Offer<'p, 'a> {
    primitive: &'p Primitive<'a>,
    point: Vec3,
    pixels: f64,
    side: Option<Side<'p, 'a>>,
}

impl Offer<'_, '_> {
    /// The same for the triangles around a vertex, or along an edge, which all offer the one point.
    fn place(&self) -> (Handle, Vec3, Option<[Vec3; 2]>) {
        (self.primitive.placed.handle, self.point, self.side.map(|side| side.corners()))
    }
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(query: Query<'a>, camera: &'c Camera, pixel: Pixel, snapping: Snapping) -> Self {
        let ([width, height], pointer) = (camera.viewport().size(), camera.viewport().logical(pixel));
        let snapping = snapping.with_radius(snapping.radius.max(0.0).min((width + height) / camera.viewport().scale()));
        Self {
            query,
            camera,
            aim: Aim::new(camera, pixel),
            pointer,
            screen: Screen::new(camera),
            snapping,
            rings: Vec::new(),
        }
    }

    pub fn nearest(&mut self, kind: SnapKind) -> Option<Snap> {
        let (mut ring, mut searched, mut reach) = (0, 0.0, FIRST_RING.min(self.snapping.radius));
        loop {
            let vertices;
            let primitives = if kind == SnapKind::Vertex {
                vertices = self.gather(kind, reach + 2.0 * IN_LINE);
                &vertices
            } else {
                if ring == self.rings.len() {
                    self.rings.push(self.gather(kind, reach + 2.0 * IN_LINE));
                }
                &self.rings[ring]
            };
            // What is in line with the winner must be in the ring too.
            let found = self.nearest_among(primitives, kind, [searched - 2.0 * IN_LINE, reach + IN_LINE]);
            let found =
                found.filter(|snap| snap.pixels <= reach + if reach < self.snapping.radius { 0.0 } else { IN_LINE });
            if found.is_some() || reach >= self.snapping.radius {
                return found;
            }
            (ring, searched, reach) = (ring + 1, reach, (reach * (reach + 0.5)).min(self.snapping.radius));
        }
    }

    fn gather(&self, kind: SnapKind, reach: f64) -> Vec<Primitive<'a>> {
        let (sides, mut found) = (self.aim.region(reach), Vec::with_capacity(16));
        self.query.features(self.camera, &sides, kind, &mut |primitive| {
            let is_beyond = |side: &Linear| primitive.corners.iter().all(|&corner| side.at(corner) < 0.0);
            if !sides.iter().any(is_beyond) {
                found.push(primitive.clone());
            }
        });
        found
    }

    /// The vertices nearer than `searched` are known not to count.
    fn nearest_among(&self, primitives: &[Primitive<'a>], kind: SnapKind, [searched, reach]: [f64; 2]) -> Option<Snap> {
        let offer = |primitive, point, side| Some(Offer { primitive, point, pixels: self.pixels_to(point)?, side });
        let edges = |is_near: &dyn Fn(&Side) -> bool| real_edges(primitives, self.snapping.crease, is_near).into_iter();
        let midpoint = |side: &Side| side.primitive.along(side.ends, 0.5);
        let mut offers: Vec<_> = match kind {
            SnapKind::Vertex => {
                let straight = primitives.iter().filter(|primitive| !primitive.is_chord());
                let corners =
                    straight.flat_map(|it| it.corners.iter().filter_map(move |&corner| offer(it, corner, None)));
                corners.filter(|offer| (searched..=reach).contains(&offer.pixels)).collect()
            }
            SnapKind::Midpoint => {
                let is_near = |side: &Side| self.pixels_to(midpoint(side)).is_some_and(|pixels| pixels <= reach);
                let straight = edges(&is_near).filter(|side| !side.primitive.is_chord());
                straight.filter_map(|side| offer(side.primitive, midpoint(&side), Some(side))).collect()
            }
            _ => {
                let nearest = edges(&|_| true)
                    .filter_map(|side| offer(side.primitive, self.nearest_on(side, &self.aim)?, Some(side)));
                nearest.filter(|offer| offer.pixels <= reach).collect()
            }
        };
        offers.sort_unstable_by(|a, b| a.pixels.total_cmp(&b.pixels));

        let (mut best, mut hidden): (Option<Offer>, _) = (None, None);
        for offer in offers {
            if best.is_some_and(|best| offer.pixels > best.pixels + IN_LINE) {
                break;
            }
            let place = Some(offer.place());
            if place == hidden && offer.primitive.placed.object.cutout.is_none() && self.query.options.filter.is_none()
                || self.query.facing(offer.primitive, self.camera) != Facing::Drawn
                || best.is_some_and(|best| !self.beats(&offer, &best))
            {
                continue;
            }
            let is_known = best.is_some_and(|best| Some(best.place()) == place);
            if (is_known || self.is_clear(offer.primitive, offer.point)) && self.counts(offer.primitive, offer.point) {
                best = Some(offer);
                continue;
            }
            hidden = place;
            let limit = best.map_or(reach, |best| best.pixels);
            let emerging = offer.side.filter(|_| kind == SnapKind::Edge).and_then(|side| self.emerging(side, limit));
            best = emerging.filter(|offer| best.is_none_or(|best| self.beats(offer, &best))).or(best);
        }
        best.map(|Offer { primitive, point, pixels, side }| Snap {
            kind,
            point,
            object: primitive.placed.handle,
            id: primitive.placed.object.id,
            primitive: (!matches!(primitive.placed.object.geometry, Geometry::Shape(_))).then_some(primitive.index),
            pixels,
            edge: side.filter(|_| !primitive.is_chord()).map(|side| side.corners()),
            normal: None,
        })
    }

    /// Nearer on screen wins; in line, nearer to the camera; and at the same place, the order of ties in a pick.
    fn beats(&self, offer: &Offer, best: &Offer) -> bool {
        let apart = distance_squared(self.screen.project(offer.point), self.screen.project(best.point)).sqrt();
        if apart > IN_LINE && offer.pixels != best.pixels {
            return offer.pixels < best.pixels;
        }
        let rank = |offer: &Offer| (tie_rank(offer.primitive.placed), offer.primitive.index);
        let depths = self.aim.depth(offer.point).total_cmp(&self.aim.depth(best.point));
        depths.then_with(|| rank(offer).cmp(&rank(best))).is_lt()
    }

    /// Where a point appears, if it is in front of the eye.
    #[inline]
    fn project(&self, point: Vec3) -> Option<Spot> {
        (self.screen.w(point) > 0.0).then(|| self.screen.project(point))
    }

    #[inline]
    fn pixels_to(&self, point: Vec3) -> Option<f64> {
        Some(distance_squared(self.project(point)?, self.pointer).sqrt())
    }

    fn cuts(&self, primitive: &Primitive<'a>) -> impl Iterator<Item = Linear> + Clone {
        let rounding = move || primitive.placed.rounding(&primitive.stored, primitive.corners[0], self.camera);
        self.query.sections_of(primitive.placed.object).map(move |plane| plane.keeping(rounding()))
    }

    /// The unclipped point of an edge that appears nearest to the pointer of `aim`.
    fn nearest_on(&self, side: Side<'_, 'a>, aim: &Aim) -> Option<Vec3> {
        Some(side.primitive.along(side.ends, aim.nearest(&side.corners(), self.cuts(side.primitive))?.weights[1]))
    }

    /// The nearest visible point within `reach` of an edge whose nearest point is hidden.
    fn emerging<'p>(&self, side: Side<'p, 'a>, reach: f64) -> Option<Offer<'p, 'a>> {
        let start = self.project(self.nearest_on(side, &self.aim)?)?;
        // The edge's direction on screen, from its ends before the divide, since one may be behind the eye.
        let [from, to] = side.corners().map(|end| self.screen.homogeneous(end));
        let direction = Vec3::new(to.x * from.z - from.x * to.z, to.y * from.z - from.y * to.z, 0.0).normalized()?;
        let offer_at = |offset: f64| {
            let aim =
                Aim::new(self.camera, Pixel::logical(start[0] + direction.x * offset, start[1] + direction.y * offset));
            let point = self.nearest_on(side, &aim)?;
            Some(Offer { primitive: side.primitive, point, pixels: self.pixels_to(point)?, side: Some(side) })
        };
        let is_seen =
            |offer: &Offer| self.counts(offer.primitive, offer.point) && self.is_clear(offer.primitive, offer.point);
        let one_way = |step: f64| {
            let (mut hidden, mut last) = (0.0, offer_at(0.0)?);
            let (mut shown, mut found) = loop {
                // The edge ends, or leaves the radius.
                let next = offer_at(hidden + step)
                    .filter(|next| last.pixels <= reach && next.pixels > last.pixels + IN_LINE * IN_LINE)?;
                if is_seen(&next) {
                    break (hidden + step, next);
                }
                (hidden, last) = (hidden + step, next);
            };
            for _ in 0..HALVINGS {
                let middle = 0.5 * (hidden + shown);
                match offer_at(middle).filter(is_seen) {
                    Some(nearer) => (shown, found) = (middle, nearer),
                    None => hidden = middle,
                }
            }
            (found.pixels <= reach).then_some(found)
        };
        let pixel = self.camera.viewport().scale().recip();
        [pixel, -pixel].into_iter().filter_map(one_way).min_by(|a, b| a.pixels.total_cmp(&b.pixels))
    }

    /// Whether a point of a primitive is in view, and passes the rules.
    fn counts(&self, primitive: &Primitive<'a>, point: Vec3) -> bool {
        let (Some(spot), options) = (self.project(point), &self.query.options) else { return false };
        let rounding = IN_LINE * self.camera.pixel_size_at(point);
        let keeps = |side: Linear| side.at(point) >= 0.0 || side.at(point) >= -rounding * side.gradient.length();
        let Ok(ray) = self.camera.ray(Pixel::Logical(spot)) else { return false };
        let distance = (point - ray.origin).dot(ray.direction);
        self.aim.region(f64::INFINITY).into_iter().all(keeps)
            && self.cuts(primitive).all(keeps)
            && !(distance < options.range[0] || distance > options.range[1])
            && (primitive.placed.object.cutout.is_none() && options.filter.is_none()
                || self
                    .query
                    .examine(
                        primitive.placed,
                        &Aim::new(self.camera, Pixel::Logical(spot)),
                        primitive.index,
                        &primitive.stored,
                    )
                    .is_some())
    }

    fn is_clear(&self, primitive: &Primitive<'a>, point: Vec3) -> bool {
        self.query
            .hider(self.camera, primitive.placed, &primitive.stored, primitive.just_inside(point, self.camera))
            .is_none()
    }
}
