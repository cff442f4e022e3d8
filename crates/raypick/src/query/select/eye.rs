//! A surface that passes through a perspective eye. With no near plane every ray starts on it, so it is in every region.

use super::frustum::RegionFrustum;
use crate::geometry::OnTriangle;
use crate::math::{HalfSpace, closest_weights, weighted};
use crate::query::primitive::Primitive;
use crate::query::ray::WorldHit;
use crate::tolerance::VANISHING;

impl<'a> RegionFrustum<'a, '_> {
    /// Whether a triangle holds the eye, and counts there.
    pub fn is_at_the_eye(&self, primitive: &Primitive<'a>) -> bool {
        let (camera, query, Primitive { instance, index, stored, corners }) = (self.camera, &self.query, primitive);
        let starts_at_eye = !camera.is_orthographic() && camera.rows.near.constant >= 0.0;
        let (&[a, b, c], true) = (&stored[..], starts_at_eye && query.options.is_in_range(0.0)) else { return false };
        let around = [0, 1, 2].map(|corner| corners[corner] - camera.position);
        let rounding = VANISHING * around.iter().map(|corner| corner.reach()).fold(0.0, f64::max);
        if around.iter().all(|&corner| camera.forward().dot(corner) > rounding) {
            return false;
        }
        let on = OnTriangle { corners: [a, b, c], weights: closest_weights(&around) };
        let is_kept = |plane| HalfSpace::from(plane).at(camera.position) >= 0.0;
        weighted(&around, on.weights).reach() <= rounding
            && query.sections_of(instance.object).all(is_kept)
            && WorldHit::on_triangle(*instance, *index, on, camera.forward(), 0.0)
                .is_some_and(|hit| query.accept_hit(|| hit.hit_at(camera.position)).is_ok())
    }
}
