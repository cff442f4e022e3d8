//! The verdict on an object that the pointer is not over.

use super::judge::Judge;
use super::objects::{has_substance, triangle_of};
use super::{NearMiss, TriangleMiss, Verdict};
use crate::bvh::Indexing;
use crate::camera::{Camera, PickFrustum};
use crate::geometry::{Shape, Surface};
use crate::math::{Aabb, HalfSpace, Ray, Vec3};
use crate::query::{Hit, Listener, Options, Rejection};
use crate::scene::{InstanceRef, Object, Scene, Sides};
use crate::tolerance::TOUCH;

impl Judge<'_> {
    pub fn miss(&self, instance: InstanceRef) -> (Verdict, Option<Hit>) {
        let reach = self.query.reach_of(instance.object);
        let offset =
            |hit: &Hit| self.camera.project(hit.point).map_or([0.0; 2], |at| self.frustum.offset_of(at.pixel()));
        let in_reach = |hit: &Hit| reach.is_some_and(|reach| instance.form().gap(hit.pixels, || offset(hit)) <= reach);
        let (whole, to_box) = measurable(instance.object);
        let drawn = Object { sections: self.query.sections_of(instance.object).copied().collect(), ..whole.clone() };

        // Lines and points that were clipped leave no collision, but the pointer may well be over them.
        let Some(nearest) =
            self.nearest_point(&self.unclipped_camera(), InstanceRef { object: &whole, ..instance }, f64::INFINITY)
        else {
            return (if has_substance(instance) { Verdict::BehindCamera } else { Verdict::NoGeometry }, None);
        };
        let nearest = Hit { part: instance.object.part_at(nearest.primitive()), ..nearest };
        let cut = drawn.sections.iter().find(|plane| plane.signed_distance(nearest.point) < 0.0);
        let excuse = self.clipping(&nearest);
        let excuse = excuse.or_else(|| Some(self.rejection(instance, &nearest, Rejection::Section(*cut?))));
        let nearest = match excuse {
            Some(verdict) if in_reach(&nearest) && !to_box => return (verdict, Some(nearest)),
            Some(verdict) => {
                match self.nearest_point(self.camera, InstanceRef { object: &drawn, ..instance }, f64::INFINITY) {
                    Some(visible) => visible,
                    None => return (verdict, None),
                }
            }
            None => nearest,
        };
        // An outline's edge belongs to a front face and a back face, and the user is looking at the front one.
        let fronts = Object { sides: Sides::Front, ..drawn };
        let front =
            || self.nearest_within(self.camera, InstanceRef { object: &fronts, ..instance }, nearest.pixels + TOUCH);
        let nearest = (nearest.triangle().is_some() && !nearest.front_face).then(front).flatten().unwrap_or(nearest);
        let triangle = nearest
            .triangle()
            .and_then(|on| TriangleMiss::new(triangle_of(instance, on.index)?, on.barycentric, &self.ray));
        let miss =
            NearMiss { pixels: nearest.pixels, to_box, point: nearest.point, primitive: nearest.primitive(), triangle };
        (Verdict::Missed(miss), None)
    }

    /// An object's nearest point on screen, or off it, if that is within `most` pixels.
    pub fn nearest_point(&self, camera: &Camera, instance: InstanceRef, most: f64) -> Option<Hit> {
        self.least_pixels(instance).is_finite().then(|| self.nearest_within(camera, instance, most))?
    }

    /// No rule of the query or the scene applies: only the object's own.
    fn nearest_within(&self, camera: &Camera, instance: InstanceRef, radius: f64) -> Option<Hit> {
        let mut nowhere = Scene::new();
        nowhere.set_indexing(Indexing::Manual);
        let frustum = PickFrustum::new(camera, self.question.pointer).widened(f64::INFINITY);
        nowhere.query(Options::new()).nearest_on_screen(instance, &frustum, radius, Listener::NOBODY)
    }

    /// The camera, seeing all that is in front of its eye.
    pub fn unclipped_camera(&self) -> Camera {
        let near = HalfSpace { gradient: self.camera.forward(), constant: self.camera.setback };
        let far = HalfSpace::EVERYWHERE;
        let mut camera = *self.camera;
        (camera.rows.near, camera.rows.far) = (near, far);
        camera
    }
}

/// An object with nothing cut, culled or cut out; and whether a box had to stand in for it.
pub(super) fn measurable(object: &Object) -> (Object, bool) {
    let mut whole = Object { sections: Vec::new(), ..object.bare() };
    let to_box = object.geometry.form().analytic().is_some_and(|it| it.surface() == Surface::RaysOnly);
    if to_box {
        // An endless box has no faces to measure to.
        let (Aabb { min, max }, limit) = (object.geometry.bounds(), Vec3::splat(1e12));
        whole.geometry = Shape::cuboid(min.max(-limit), max.min(limit)).into();
    }
    (whole, to_box)
}

impl TriangleMiss {
    /// `None` unless the nearest point, which has these weights, is on an edge; a clip may have cut the triangle.
    fn new(corners: [Vec3; 3], nearest: [f64; 3], ray: &Ray) -> Option<Self> {
        // The volumes that the ray spans with the edges are in the ratio of the weights.
        let [a, b, c] = corners.map(|corner| corner - ray.origin);
        let volumes = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(ray.direction)));
        let weights = volumes / (volumes.x + volumes.y + volumes.z);
        let offset = a * weights.x + b * weights.y + c * weights.z;
        let is_ahead = offset.is_finite() && offset.dot(ray.direction) > 0.0;
        let candidates = (0..3).filter(|&corner| nearest[corner] == 0.0);
        let opposite = candidates.min_by(|&first, &second| weights[first].total_cmp(&weights[second]))?;
        let on_plane = is_ahead.then(|| (ray.origin + offset, weights.to_array()));
        Some(Self { corners, edge: (opposite + 1) % 3, on_plane })
    }
}
