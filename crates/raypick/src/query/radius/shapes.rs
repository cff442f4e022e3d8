//! Exact shapes and caps near the pointer. Each comes down to a few triangles that hold its nearest point.
//!
//! A round shape is searched by branch and bound: a patch is halved, nearer half first, until its facet is within a
//! tiny part of a pixel of the true surface, or until even its bulge could not bring it nearer than the best so far.

use super::primitives::{Approach, Found};
use crate::geometry::{Patch, Shape, halves, quad_corners};
use crate::math::{HalfSpace, Plane, Vec3, power_of_two};
use crate::query::world_hit::WorldHit;
use crate::query::{Hit, Observer};

/// A facet within this many pixels of its patch stands for it.
const FLAT: f64 = power_of_two(-12);

/// No patch is halved more often than this, and no face has more of them halved. Only a surface that touches the eye,
/// where a pixel has no size, gets so far.
const MAX_DEPTH: u32 = 64;
const MAX_HALVINGS: u32 = 1 << 14;

/// How finely a custom shape is asked to cut its circles.
pub(in crate::query) const CUSTOM_SEGMENTS: usize = 64;

/// The nearest facet so far.
struct Best {
    pixels: f64,
    depth: f64,
    corners: Option<[Vec3; 3]>,
    halvings: u32,
}

/// A patch in world space.
struct Facet {
    patch: Patch,
    corners: [Vec3; 4],
    bulge: f64,
    /// On screen, from the pointer, with the window ignored and the sections moved out by the bulge.
    pixels: f64,
}

impl<O: Observer> Approach<'_, '_, '_, O> {
    pub(super) fn shape(&mut self, shape: &Shape) {
        let (placement, camera) = (self.instance.placement, self.frustum.camera);
        let rounding =
            self.instance.rounding(&[placement.reach_by_axis()], placement.world_from_local.translation, camera);
        let (flat, custom) = match shape {
            Shape::Plane(plane) => (self.instance.plane_in_view(plane, camera).into_iter().collect(), Vec::new()),
            Shape::Custom(_) => (Default::default(), shape.triangles(CUSTOM_SEGMENTS)),
            _ => (shape.flat_triangles(), Vec::new()),
        };
        if matches!(shape, Shape::Custom(_)) && custom.is_empty() {
            return self.by_rays();
        }
        for corners in flat.into_iter().chain(custom) {
            self.triangle(0, corners, rounding);
        }
        for quarters in shape.patches() {
            let mut best = Best { pixels: self.reach + 2.0 * FLAT, depth: f64::INFINITY, corners: None, halvings: 0 };
            self.descend(quarters, 0, rounding, &mut best);
            best.corners.into_iter().for_each(|corners| self.triangle(0, corners, rounding));
        }
    }

    fn descend<const N: usize>(&self, patches: [Patch; N], depth: u32, rounding: Vec3, best: &mut Best) {
        let mut facets = patches.map(|patch| self.facet(patch, rounding));
        facets.sort_unstable_by(|a, b| a.pixels.total_cmp(&b.pixels));
        for facet in &facets {
            let pixel_error = self.frustum.pixel_error(&facet.corners, facet.bulge, facet.pixels.min(best.pixels));
            if self.is_hopeless(facet, rounding, best.pixels, pixel_error) {
                continue;
            }
            if pixel_error > FLAT && depth < MAX_DEPTH && best.halvings < MAX_HALVINGS {
                best.halvings += 1;
                self.descend(self.split(facet), depth + 1, rounding, best);
            } else {
                halves(facet.patch.corners()).into_iter().for_each(|corners| self.compare(corners, rounding, best));
            }
        }
    }

    /// A straight patch that runs toward the eye is cut across, since its bulge counts as if it were all at its near end.
    fn split(&self, facet: &Facet) -> [Patch; 2] {
        let [a, b, c, d] = facet.corners.map(|corner| self.frustum.depth(corner));
        let (along, around) = ((a - d).abs() + (b - c).abs(), (a - b).abs() + (d - c).abs());
        let recedes = !self.frustum.camera.is_orthographic() && along > around && along > 2.0 * a.min(b).min(c.min(d));
        facet.patch.shortened().filter(|_| recedes).unwrap_or_else(|| facet.patch.halves())
    }

    fn facet(&self, patch: Patch, rounding: Vec3) -> Facet {
        let world_from_local = &self.instance.placement.world_from_local;
        let corners = patch.corners().map(|corner| world_from_local.point(corner));
        let bulge = world_from_local.spread(Vec3::splat(patch.bulge())).length();
        let (frustum, cuts) = (self.frustum.widened(f64::INFINITY), self.cuts(rounding + Vec3::splat(bulge)));
        let spots = halves(corners).into_iter().filter_map(|half| frustum.nearest(&half, cuts.clone()));
        Facet { patch, corners, bulge, pixels: spots.map(|spot| spot.pixels).fold(f64::INFINITY, f64::min) }
    }

    /// Whether no part of a patch that is drawn can be within `pixels`.
    fn is_hopeless(&self, facet: &Facet, rounding: Vec3, pixels: f64, pixel_error: f64) -> bool {
        let count_below = |side: HalfSpace, bulges: f64| {
            let height = bulges * facet.bulge * side.gradient.length();
            facet.corners.iter().filter(|&&corner| side.at(corner) < height).count()
        };
        let region @ [.., near, far] = self.frustum.region(pixels + FLAT);
        // The near and far planes may clip from the facet what they leave of the surface.
        let is_whole = count_below(near, 1.0) + count_below(far, 1.0) == 0;
        region.into_iter().chain(self.cuts(rounding)).any(|side| count_below(side, -1.0) == 4)
            || is_whole && facet.pixels - pixel_error > pixels
            || self.facing(&facet.patch).is_some_and(|front_face| self.culls(front_face))
    }

    /// A cap's rim shows even where the face beside it is culled.
    fn culls(&self, front_face: bool) -> bool {
        self.rim.is_none() && self.query.culls(self.instance.object, front_face)
    }

    /// Whether a patch shows its front, if all of it shows the same side.
    fn facing(&self, patch: &Patch) -> Option<bool> {
        let camera = self.frustum.camera;
        let ray = self.instance.placement.world_from_local.localize(&camera.ray(camera.viewport().center()).ok()?)?;
        let corners @ [a, b, c, d] = patch.corners();
        let normal = (c - a).cross(d - b).normalized().filter(|_| ray.flat_at.is_none())?;
        let facings = corners.map(|corner| {
            let (sight, bulge) =
                if camera.is_orthographic() { (ray.direction, 0.0) } else { (corner - ray.origin, patch.bulge()) };
            (normal.dot(sight).abs() > patch.bend() * sight.length() + bulge).then(|| normal.dot(sight) < 0.0)
        });
        facings[0].filter(|_| facings.iter().all(|facing| *facing == facings[0]))
    }

    fn compare(&self, corners: [Vec3; 3], rounding: Vec3, best: &mut Best) {
        let world = self.instance.world_corners(&corners);
        let cuts = self.cuts(self.frustum.camera.at_most_half_a_pixel(rounding, &world));
        let Some(spot) = self.frustum.nearest(&world, cuts) else { return };
        let Ok(ray) = self.frustum.camera.ray(spot.pixel) else { return };
        let Some(world_hit) = self.world_hit(0, corners, &spot, &ray) else { return };
        // Front and back meet at the outline, and it is the front that shows.
        let pixels = spot.pixels + if world_hit.crossing.front_face { 0.0 } else { 2.0 * FLAT };
        let depth = self.frustum.depth(spot.point);
        if (pixels, depth) < (best.pixels, best.depth) && !self.culls(world_hit.crossing.front_face) {
            *best = Best { pixels, depth, corners: Some(corners), ..*best };
        }
    }

    /// A cap's nearest point, unless that is on its rim.
    pub(super) fn caps(&mut self) {
        let (instance, camera) = (self.instance, self.frustum.camera);
        let bounds = instance.placement.world_from_local.bounds(instance.object.geometry.bounds());
        let rounding = instance.rounding(&[instance.placement.reach_by_axis()], bounds.center(), camera);
        for plane in self.query.sections_of(instance.object).filter(|_| bounds.is_finite()) {
            let center = bounds.center() - plane.normal() * plane.signed_distance(bounds.center());
            let across = plane.normal().any_perpendicular() * bounds.size().length();
            let [first, second] = halves(quad_corners(center, [across, plane.normal().cross(across)]));
            if let Some(found) = self.locate(&[&first, &second], rounding)
                && let Some(local) = instance.placement.world_from_local.localize(&found.ray)
                && self.query.is_inside(instance, &found.ray, &local, found.distance)
            {
                self.cap(plane, &found);
            }
        }
    }

    pub(super) fn cap(&mut self, plane: &Plane, found: &Found) {
        let world_hit = WorldHit::on_cap(self.instance, plane, &found.ray, found.distance);
        let hit = Hit { point: found.spot.point, pixels: found.spot.pixels, ..world_hit.hit(&found.ray) };
        self.judge(hit, found, self.query.accept_face(&world_hit));
    }
}
