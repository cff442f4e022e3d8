//! One triangle, segment, point or sprite near the pointer, under the rules.

use super::ScreenHit;
use crate::bvh::STOP;
use crate::camera::{NearestPoint, PickFrustum, Sightline};
use crate::geometry::{Billboards, Detail, OnTriangle, SpriteHit};
use crate::math::{HalfSpace, Plane, Vec3};
use crate::query::observer::Step;
use crate::query::ranking::{DEPTH, GAP, Limits};
use crate::query::ray::WorldHit;
use crate::query::rounding::unnoticeable;
use crate::query::{Hit, Listener, Query, Rejection};
use crate::scene::InstanceRef;

/// Hears of a primitive that counts, and returns the limits for the rest.
pub(super) type Each<'a, 'e> = dyn FnMut(&ScreenHit<'a>) -> Limits + 'e;

/// Where a primitive comes nearest.
#[derive(Clone, Copy)]
pub(super) struct Located {
    /// Which of its pieces the point is on.
    piece: usize,
    pub nearest: NearestPoint,
    pub line: Sightline,
    gap: f64,
    rounding: Vec3,
    cut_by: Option<Plane>,
}

/// Puts one object's primitives through the rules.
pub(super) struct RadiusSearch<'a, 's> {
    pub query: &'s Query<'a>,
    pub instance: InstanceRef<'a>,
    pub frustum: &'s PickFrustum<'s>,
    pub limits: Limits,
    /// The gaps above the first and up to the second are being searched. Smaller ones have been already.
    pub ring: [f64; 2],
    /// If set, only the line where this section meets the surface is searched, as the rim of its cap.
    pub rim: Option<&'a Plane>,
    /// Set when a primitive's nearest point is cut out.
    pub met_hole: bool,
    pub listener: Listener<'s>,
    each: &'s mut Each<'a, 's>,
}

impl<'a, 's> RadiusSearch<'a, 's> {
    pub fn new(
        query: &'s Query<'a>,
        instance: InstanceRef<'a>,
        frustum: &'s PickFrustum,
        limits: Limits,
        listener: Listener<'s>,
        each: &'s mut Each<'a, 's>,
    ) -> Self {
        Self { query, instance, frustum, limits, ring: [STOP, limits[GAP]], rim: None, met_hole: false, listener, each }
    }

    /// Tests the primitive with these stored corners.
    pub fn primitive(&mut self, index: u32, stored: &[Vec3]) {
        let world = self.instance.world_corners(stored);
        let rounding = self.instance.position_error(stored, world[0], self.frustum.camera.position);
        match (self.instance.form().billboards(), stored) {
            (Some(billboards), _) => self.billboard(billboards, index, world[0], rounding),
            (_, &[a, b, c]) => self.triangle(index, [a, b, c], rounding),
            _ => self.stroke(index, &world, rounding),
        }
    }

    fn stroke(&mut self, index: u32, corners: &[Vec3], rounding: Vec3) {
        let Some(located @ Located { nearest, line, .. }) = self.locate(&[corners], rounding) else { return };
        let detail = Detail::of_stroke(self.instance.form(), index, corners.len(), nearest.weights);
        let hit = Hit::faceless(self.instance, nearest.point, -line.ray.direction, line.distance, detail);
        self.judge(hit, &located, self.query.accept_alpha(self.instance.object, [0.0; 2]));
    }

    fn billboard(&mut self, billboards: &dyn Billboards, index: u32, position: Vec3, rounding: Vec3) {
        let [top_left, top_right, bottom_left, bottom_right] = billboards.rectangle(position, self.frustum);
        let halves = [&[top_left, top_right, bottom_left][..], &[bottom_right, bottom_left, top_right]];
        // A sprite is clipped whole by the near and far planes, even oblique ones.
        if self.frustum.widened(f64::INFINITY).nearest(&[position], [].into_iter()).is_none() {
            return;
        }
        let Some(located @ Located { piece, nearest, line, .. }) = self.locate(&halves, rounding) else { return };
        let uv = [nearest.weights[1], nearest.weights[2]].map(|weight| if piece == 0 { weight } else { 1.0 - weight });
        let (normal, detail) = (-self.frustum.camera.forward(), Detail::Sprite(SpriteHit { index, uv }));
        let hit = Hit::faceless(self.instance, nearest.point, normal, line.distance, detail);
        self.judge(hit, &located, self.query.accept_alpha(self.instance.object, uv));
    }

    pub fn triangle(&mut self, primitive: u32, corners: [Vec3; 3], rounding: Vec3) {
        let Some(located @ Located { nearest, line, .. }) =
            self.locate(&[&self.instance.world_corners(&corners)], rounding)
        else {
            return;
        };
        let on = OnTriangle { corners, weights: nearest.weights };
        let Some(hit) = WorldHit::on_triangle(self.instance, primitive, on, line.ray.direction, line.distance) else {
            return;
        };
        match self.rim {
            Some(plane) => self.cap(plane, &located),
            None => self.judge(hit.hit_at(nearest.point), &located, self.query.accept_face(&hit)),
        }
    }

    pub fn cap(&mut self, plane: &Plane, located @ Located { nearest, line, .. }: &Located) {
        let hit = WorldHit::on_cap(self.instance, plane, line.ray.direction, line.distance);
        self.judge(hit.hit_at(nearest.point), located, self.query.accept_face(&hit));
    }

    /// What the object's sections and the frustum's floors keep. That includes what lies in one of them, to within `rounding`.
    pub fn cuts(&self, rounding: Vec3) -> impl Iterator<Item = HalfSpace> + Clone + use<'a, 's> {
        let beyond_rim = self.rim.map(|plane| Plane { normal: -plane.normal, ..*plane });
        let planes = self.query.sections_of(self.instance.object).chain(self.frustum.floors).copied().chain(beyond_rim);
        planes.map(move |plane| plane.keeping(rounding))
    }

    /// The nearest point of a primitive that is made of these pieces, if it is in this ring and in range. An observer
    /// also hears of one that only a section has kept from that.
    pub fn locate(&self, pieces: &[&[Vec3]], rounding: Vec3) -> Option<Located> {
        let (frustum, rounding) = (self.frustum, unnoticeable(rounding, pieces[0], self.frustum.camera));
        let nearest = |count: usize| {
            let cuts = self.cuts(rounding).take(count);
            let points =
                pieces.iter().enumerate().filter_map(|(at, piece)| Some((at, frustum.nearest(piece, cuts.clone())?)));
            let (piece, nearest) = points.min_by(|(_, a), (_, b)| a.pixels.total_cmp(&b.pixels))?;
            let gap = self.instance.form().gap(nearest.pixels, || frustum.offset_of(nearest.pixel));
            (gap > self.ring[0] && gap <= self.ring[1].min(self.limits[GAP])).then_some((piece, nearest, gap))
        };
        let ((piece, nearest, gap), cut_by) = nearest(usize::MAX).map(|found| (found, None)).or_else(|| {
            let uncut = (self.listener.is_listening() && self.rim.is_none()).then(|| nearest(0))??;
            let mut sections = self.query.sections_of(self.instance.object).zip(self.cuts(rounding));
            let (plane, _) = sections.find(|(_, cut)| cut.at(uncut.1.point) < 0.0)?;
            Some((uncut, Some(*plane)))
        })?;
        let line = frustum.camera.sightline_at(nearest.pixel, nearest.point)?;
        self.query.options.is_in_range(line.distance).then_some(Located { piece, nearest, line, gap, rounding, cut_by })
    }

    fn judge(&mut self, hit: Hit, located: &Located, drawn: Result<(), Rejection>) {
        let Located { nearest, line, gap, rounding, cut_by, .. } = *located;
        let (hit, drawn) =
            (Hit { pixels: nearest.pixels, ..hit }, cut_by.map_or(drawn, |plane| Err(Rejection::Section(plane))));
        match drawn.and_then(|()| self.query.accept_hit(|| hit)) {
            Ok(()) => self.pass_on(&ScreenHit { instance: self.instance, hit, gap, line, rounding }),
            rejected => {
                self.met_hole = matches!(rejected, Err(Rejection::CutOut { .. }));
                self.listener.tell(Step::Judged(&hit, rejected));
            }
        }
    }

    pub fn pass_on(&mut self, hit: &ScreenHit<'a>) {
        let limits = (self.each)(hit);
        self.limits = [GAP, DEPTH].map(|key| self.limits[key].min(limits[key]));
    }
}
