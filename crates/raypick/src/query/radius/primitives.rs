//! One triangle, segment, point or sprite near the pointer, under the rules.

use super::ScreenHit;
use crate::camera::{PickFrustum, Spot};
use crate::geometry::{Detail, Geometry, LocalHit, OnTriangle, PointHit, SegmentHit, Shape, SpriteHit, Sprites};
use crate::math::{HalfSpace, Plane, Ray, Vec3};
use crate::query::world_hit::WorldHit;
use crate::query::{Hit, Observer, Query, Rejection};
use crate::scene::InstanceRef;

/// Hears of a primitive that counts, and returns the gap beyond which it wants no more.
pub(super) type Each<'a, 'e, O> = dyn FnMut(&ScreenHit<'a>, &mut O) -> f64 + 'e;

/// Where a primitive comes nearest.
#[derive(Clone, Copy)]
pub(super) struct Found {
    /// Which of its pieces the spot is on.
    piece: usize,
    pub spot: Spot,
    /// Through the spot.
    pub ray: Ray,
    pub distance: f64,
    rounding: Vec3,
    cut_by: Option<Plane>,
}

/// Puts one object's primitives through the rules.
pub(super) struct Approach<'a, 's, 'e, O> {
    pub query: &'s Query<'a>,
    pub instance: InstanceRef<'a>,
    pub frustum: PickFrustum<'s>,
    /// Of a line or point, in pixels.
    pub half_size: f64,
    /// The gaps above `done` and up to `ring` are this search's to report.
    pub done: f64,
    pub ring: f64,
    pub reach: f64,
    /// If set, only the line where this section meets the surface is searched, as the rim of its cap.
    pub rim: Option<&'a Plane>,
    /// Set when a primitive's nearest point is cut out.
    pub met_hole: bool,
    pub observer: &'s mut O,
    pub each: &'s mut Each<'a, 'e, O>,
}

impl<'a, O: Observer> Approach<'a, '_, '_, O> {
    /// Tests the primitive with these stored corners.
    pub fn primitive(&mut self, index: u32, stored: &[Vec3]) {
        let (geometry, world) = (&self.instance.object.geometry, self.instance.world_corners(stored));
        let rounding = self.instance.rounding(stored, world[0], self.frustum.camera);
        match (geometry, stored) {
            (Geometry::Sprites(sprites), _) => self.sprite(sprites, index, world[0], rounding),
            (_, &[a, b, c]) => self.triangle(index, [a, b, c], rounding),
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
        self.judge(hit, &found, self.query.accept_alpha(self.instance.object, [0.0; 2]));
    }

    fn sprite(&mut self, sprites: &Sprites, index: u32, position: Vec3, rounding: Vec3) {
        let [top_left, top_right, bottom_left, bottom_right] = sprites.corners(position, &self.frustum);
        let halves = [&[top_left, top_right, bottom_left][..], &[bottom_right, bottom_left, top_right]];
        // A sprite is clipped whole by the near and far planes, even oblique ones.
        if self.frustum.widened(f64::INFINITY).nearest(&[position], [].into_iter()).is_none() {
            return;
        }
        let Some(found @ Found { piece, spot, .. }) = self.locate(&halves, rounding) else { return };
        let uv = [spot.weights[1], spot.weights[2]].map(|weight| if piece == 0 { weight } else { 1.0 - weight });
        let hit = self.hit(&found, Vec3::ZERO - self.frustum.camera.forward(), Detail::Sprite(SpriteHit { index, uv }));
        self.judge(hit, &found, self.query.accept_alpha(self.instance.object, uv));
    }

    pub fn triangle(&mut self, primitive: u32, corners: [Vec3; 3], rounding: Vec3) {
        let Some(found) = self.locate(&[&self.instance.world_corners(&corners)], rounding) else { return };
        let Some(world_hit) = self.world_hit(primitive, corners, &found.spot, &found.ray) else { return };
        if let Some(plane) = self.rim {
            return self.cap(plane, &found);
        }
        let hit = Hit { point: found.spot.point, pixels: found.spot.pixels, ..world_hit.hit(&found.ray) };
        self.judge(hit, &found, self.query.accept_face(&world_hit));
    }

    /// A spot on the triangle with these stored corners; `None` if the triangle has no area.
    pub fn world_hit(&self, primitive: u32, corners: [Vec3; 3], spot: &Spot, ray: &Ray) -> Option<WorldHit<'a>> {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let is_facet =
            matches!(&self.instance.object.geometry, Geometry::Shape(shape) if !matches!(shape, Shape::Triangle(_)));
        let crossing = LocalHit {
            distance: (spot.point - ray.origin).dot(ray.direction),
            normal,
            front_face: self.instance.placement.world_from_local.normal(normal).dot(ray.direction) < 0.0,
            primitive,
            triangle: (!is_facet).then_some(OnTriangle { corners, weights: spot.weights }),
        };
        WorldHit::new(self.instance, crossing)
    }

    /// What the object's sections keep. That includes what lies in one of them, to within `rounding`.
    pub fn cuts(&self, rounding: Vec3) -> impl Iterator<Item = HalfSpace> + Clone + use<'a, O> {
        let beyond_rim = self.rim.map(|plane| Plane { normal: -plane.normal, ..*plane });
        let planes = self.query.sections_of(self.instance.object).copied().chain(beyond_rim);
        planes.map(move |plane| plane.keeping(rounding))
    }

    /// The nearest spot of a primitive that is made of these pieces, if it is in this ring and in range. An observer
    /// also hears of one that only a section has kept from that.
    pub fn locate(&self, pieces: &[&[Vec3]], rounding: Vec3) -> Option<Found> {
        let rounding = self.frustum.camera.at_most_half_a_pixel(rounding, pieces[0]);
        let nearest = |count: usize| {
            let cuts = self.cuts(rounding).take(count);
            let spots = pieces
                .iter()
                .enumerate()
                .filter_map(|(at, piece)| Some((at, self.frustum.nearest(piece, cuts.clone())?)));
            let (piece, spot) = spots.min_by(|(_, a), (_, b)| a.pixels.total_cmp(&b.pixels))?;
            let gap = self.gap(&spot);
            (gap > self.done && gap <= self.ring.min(self.reach)).then_some((piece, spot))
        };
        let ((piece, spot), cut_by) = nearest(usize::MAX).map(|found| (found, None)).or_else(|| {
            let uncut = (O::ACTIVE && self.rim.is_none()).then(|| nearest(0))??;
            let mut sections = self.query.sections_of(self.instance.object).zip(self.cuts(rounding));
            let (plane, _) = sections.find(|(_, cut)| cut.at(uncut.1.point) < 0.0)?;
            Some((uncut, Some(*plane)))
        })?;
        let (ray, [least, most]) = (self.frustum.camera.ray(spot.pixel).ok()?, self.query.options.range);
        let distance = (spot.point - ray.origin).dot(ray.direction);
        (!(distance < least || distance > most)).then_some(Found { piece, spot, ray, distance, rounding, cut_by })
    }

    fn gap(&self, spot: &Spot) -> f64 {
        (spot.pixels - self.half_size).max(0.0)
    }

    /// A hit on something that has no faces.
    fn hit(&self, found: &Found, normal: Vec3, detail: Detail) -> Hit {
        let (Spot { point, pixels, .. }, InstanceRef { handle, object, .. }) = (found.spot, self.instance);
        Hit { object: handle, id: object.id, point, normal, distance: found.distance, pixels, front_face: true, detail }
    }

    pub fn judge(&mut self, hit: Hit, found: &Found, drawn: Result<(), Rejection>) {
        let Found { spot, ray, rounding, cut_by, .. } = *found;
        let drawn = cut_by.map_or(drawn, |plane| Err(Rejection::Section(plane)));
        match drawn.and_then(|()| self.query.accept_hit(|| hit)) {
            Err(reason) => {
                self.met_hole = matches!(reason, Rejection::CutOut { .. });
                self.observer.rejected(&hit, reason);
            }
            Ok(()) => {
                let near =
                    ScreenHit { instance: self.instance, hit, gap: self.gap(&spot), pixel: spot.pixel, ray, rounding };
                self.pass_on(&near);
            }
        }
    }

    pub fn pass_on(&mut self, near: &ScreenHit<'a>) {
        self.reach = self.reach.min((self.each)(near, self.observer));
    }
}
