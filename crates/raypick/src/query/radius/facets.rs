//! Analytic surfaces and caps near the pointer. Each comes down to a few triangles that hold its nearest point.
//!
//! A round face is searched by branch and bound: a patch is halved, nearer half first, until its facet is within a
//! tiny part of a pixel of the true surface, or until even its bulge could not bring it nearer than the best so far.

use std::ops::ControlFlow;

use super::primitives::RadiusSearch;
use crate::geometry::{Analytic, Patch, Surface, halves};
use crate::math::Vec3;
use crate::query::facets::{Facet, MAX_HALVINGS, Refinement};
use crate::query::ranking::GAP;
use crate::query::rounding::unnoticeable;
use crate::tolerance::FINEST_DETAIL;

/// The pixels and the depth of the nearest triangle so far, and its corners.
type Best = ((f64, f64), Option<[Vec3; 3]>);

impl RadiusSearch<'_, '_> {
    pub(super) fn analytic(&mut self, surface: &dyn Analytic) {
        let (instance, camera) = (self.instance, self.frustum.camera);
        if surface.surface() == Surface::RaysOnly {
            return self.by_rays();
        }
        let rounding = instance.position_error(&[], instance.world_from_local().translation, camera.position);
        for corners in instance.flat_facets_in_view(surface, camera) {
            self.triangle(0, corners, rounding);
        }
        for quarters in surface.patches() {
            let mut best = ((self.limits[GAP] + 2.0 * FINEST_DETAIL, f64::INFINITY), None);
            let cost = &|facet: &Facet| self.pixels_to(facet, rounding);
            let visit = &mut |facet: &Facet| ControlFlow::Continue(self.step(facet, rounding, &mut best));
            _ = Refinement { instance, halvings: MAX_HALVINGS, cost, visit }.run(quarters);
            best.1.into_iter().for_each(|corners| self.triangle(0, corners, rounding));
        }
    }

    /// From the pointer, with the window ignored and the sections moved out by the bulge.
    fn pixels_to(&self, facet: &Facet, rounding: Vec3) -> f64 {
        let (frustum, cuts) = (self.frustum.widened(f64::INFINITY), self.cuts(rounding + Vec3::splat(facet.bulge)));
        let points = halves(facet.corners).into_iter().filter_map(|half| frustum.nearest(&half, cuts.clone()));
        points.map(|nearest| nearest.pixels).fold(f64::INFINITY, f64::min)
    }

    /// Drops a facet, compares it with the best, or returns its halves.
    fn step(&self, facet: &Facet, rounding: Vec3, best: &mut Best) -> Option<[Patch; 2]> {
        let pixels = best.0.0;
        let error = self.frustum.pixel_error(&facet.corners, facet.bulge, facet.cost.min(pixels));
        let region @ [.., near, far] = self.frustum.region(pixels + FINEST_DETAIL);
        // The near and far planes may clip from the facet what they leave of the surface.
        let is_whole =
            [near, far].iter().all(|side| facet.corners.iter().all(|&at| side.grown(-facet.bulge).at(at) >= 0.0));
        if region.into_iter().chain(self.cuts(rounding)).any(|side| facet.is_outside(side))
            || is_whole && facet.cost - error > pixels
            || self.facing(&facet.patch).is_some_and(|front_face| self.culls(front_face))
        {
            return None;
        }
        if error <= FINEST_DETAIL || facet.is_last {
            facet.triangles().into_iter().for_each(|corners| self.compare(corners, rounding, best));
            return None;
        }
        // A straight patch that runs toward the eye is cut across, since its bulge counts as if it were all at its near end.
        let [a, b, c, d] = facet.corners.map(|corner| self.frustum.depth(corner));
        let (along, around) = ((a - d).abs() + (b - c).abs(), (a - b).abs() + (d - c).abs());
        let recedes = !self.frustum.camera.is_orthographic() && along > around && along > 2.0 * a.min(b).min(c.min(d));
        Some(facet.patch.shortened().filter(|_| recedes).unwrap_or_else(|| facet.patch.halves()))
    }

    /// A cap's rim shows even where the face beside it is culled.
    fn culls(&self, front_face: bool) -> bool {
        self.rim.is_none() && self.query.culls(self.instance.object, front_face)
    }

    /// Whether a patch shows its front, if all of it shows the same side.
    fn facing(&self, patch: &Patch) -> Option<bool> {
        let camera = self.frustum.camera;
        let ray = self.instance.world_from_local().localize_solid(&camera.ray(camera.viewport().center()).ok()?)?;
        if camera.is_orthographic() {
            patch.faces(|_| ray.direction, 0.0)
        } else {
            patch.faces(|at| at - ray.origin, patch.bulge())
        }
    }

    fn compare(&self, corners @ [a, b, c]: [Vec3; 3], rounding: Vec3, best: &mut Best) {
        let (world, camera) = (self.instance.world_corners(&corners), self.frustum.camera);
        let Some(nearest) = self.frustum.nearest(&world, self.cuts(unnoticeable(rounding, &world, camera))) else {
            return;
        };
        let (Ok(ray), normal) =
            (camera.ray(nearest.pixel), self.instance.world_from_local().normal((b - a).cross(c - a)))
        else {
            return;
        };
        // Front and back meet at the outline, and it is the front that shows.
        let front_face = normal.dot(ray.direction) <= 0.0;
        let key =
            (nearest.pixels + if front_face { 0.0 } else { 2.0 * FINEST_DETAIL }, self.frustum.depth(nearest.point));
        if key < best.0 && normal != Vec3::ZERO && !self.culls(front_face) {
            *best = (key, Some(corners));
        }
    }

    /// A cap's nearest point, unless that is on its rim.
    pub(super) fn caps(&mut self) {
        let (instance, camera) = (self.instance, self.frustum.camera);
        let rounding = instance.position_error(&[], instance.bounds().center(), camera.position);
        for plane in self.query.sections_of(instance.object) {
            if let Some([first, second]) = instance.cap_facets(plane)
                && let Some(located) = self.locate(&[&first, &second], rounding)
                && self.query.is_enclosed(instance, &located.line.ray, located.line.distance)
            {
                self.cap(plane, &located);
            }
        }
    }
}
