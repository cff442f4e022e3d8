//! Whether a point that is offered can be seen, and where a hidden edge comes out.

use super::candidate::{SnapCandidate, Source};
use super::search::Search;
use crate::camera::{PickFrustum, Pixel, Sightline};
use crate::math::{HalfSpace, Vec3};
use crate::query::primitive::{Facing, Primitive};
use crate::query::ray::WorldHit;
use crate::tolerance::{SAME_PIXEL, TOUCH};

/// Where an edge comes out of hiding is found to a pixel, and then by halving that so often.
const HALVINGS: usize = 8;

impl<'a> Search<'a, '_> {
    fn cuts(&self, primitive: &Primitive<'a>) -> impl Iterator<Item = HalfSpace> + Clone {
        self.query
            .sections_of(primitive.instance.object)
            .map(move |plane| plane.keeping(primitive.rounding(self.camera)))
    }

    /// The unclipped point of an edge that appears nearest to the pointer of `aim`.
    pub fn nearest_on<'p>(&self, edge: Source<'p, 'a>, frustum: &PickFrustum) -> Option<SnapCandidate<'p, 'a>> {
        let share = frustum.nearest(&edge.ends()?, self.cuts(edge.primitive()))?.weights[1];
        self.candidate(edge, edge.along(share, &self.query)?)
    }

    /// The nearest visible point within `reach` of an edge whose nearest point is hidden.
    pub fn emerging<'p>(&self, nearest: &SnapCandidate<'p, 'a>, reach: f64) -> Option<SnapCandidate<'p, 'a>> {
        let start = self.project(nearest.point)?;
        // The edge's direction on screen, from its ends before the divide, since one may be behind the eye.
        let [from, to] = nearest.source.ends()?.map(|end| self.screen.homogeneous(end));
        let direction = Vec3::new(to.x * from.z - from.x * to.z, to.y * from.z - from.y * to.z, 0.0).normalized()?;
        let offer_at = |offset: f64| {
            let pointer = Pixel::logical(start[0] + direction.x * offset, start[1] + direction.y * offset);
            self.nearest_on(nearest.source, &PickFrustum::new(self.camera, pointer))
        };
        let is_seen = |candidate: &SnapCandidate<'p, 'a>| self.counts(candidate) && self.is_clear(candidate);
        let one_way = |step: f64| {
            let (mut hidden, mut last) = (0.0, *nearest);
            let (mut shown, mut found) = loop {
                // The edge ends, or leaves the radius.
                let next =
                    offer_at(hidden + step).filter(|next| last.pixels <= reach && next.pixels > last.pixels + TOUCH)?;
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

    /// Whether a point is in view, and passes the rules.
    pub fn counts(&self, &SnapCandidate { source, point, .. }: &SnapCandidate<'_, 'a>) -> bool {
        let (Some(spot), options) = (self.project(point), &self.query.options) else { return false };
        let rounding = SAME_PIXEL * self.camera.pixel_size_at(point);
        let keeps = |side: HalfSpace| side.at(point) >= 0.0 || side.grown(rounding).at(point) >= 0.0;
        let (pixel, primitive @ &Primitive { instance, .. }) = (Pixel::Logical(spot), source.primitive());
        let Some(Sightline { ray, distance, .. }) = self.camera.sightline_at(pixel, point) else { return false };
        let is_accepted = || match source.cap() {
            Some(plane) => {
                self.query.accept_hit(|| WorldHit::on_cap(instance, plane, ray.direction, distance).hit(&ray)).is_ok()
            }
            None => self
                .query
                .examine(
                    instance,
                    &PickFrustum::new(self.camera, pixel),
                    f64::INFINITY,
                    (primitive.index, &primitive.stored),
                )
                .is_some(),
        };
        self.frustum.region(f64::INFINITY).into_iter().all(keeps)
            && self.cuts(primitive).all(keeps)
            && options.is_in_range(distance)
            && (instance.object.cutout_at(Some(primitive.index)).is_none() && options.filter.is_none() || is_accepted())
    }

    /// Whether its primitive is drawn, or a cap beside it. The outline of a section also shows on a face that is edge on, as
    /// a wall is in a floor plan.
    pub fn is_drawn(&self, source: Source<'_, 'a>) -> bool {
        source.cap().is_some()
            || match self.query.facing(source.primitive(), self.camera) {
                Facing::Drawn => true,
                Facing::EdgeOn => matches!(source, Source::Outline(_)),
                Facing::Culled => false,
            }
    }

    pub fn is_clear(&self, candidate: &SnapCandidate<'_, 'a>) -> bool {
        let primitive = candidate.source.primitive();
        let point = primitive.just_inside(candidate.point, self.camera);
        self.visibility.occluder(primitive.instance, &primitive.stored, point, 0.0).is_none()
    }
}
