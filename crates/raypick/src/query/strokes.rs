//! Every line and point near a ray or a pixel, hidden or not.

use super::{Hit, Query};
use crate::bvh::{ConvexRegion, GO_ON};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::geometry::{Detail, Form};
use crate::math::{HalfSpace, Ray, Vec3, closest_weights};
use crate::scene::{InstanceRef, Pass};

/// Gives the hit on a primitive, from its number, its world corners and the half-spaces that its sections keep.
type Locate<'l> = dyn Fn(InstanceRef, u32, &[Vec3], &[HalfSpace]) -> Option<Hit> + 'l;

impl Query<'_> {
    /// Every segment and point that a ray passes within `reach` world units of, nearest along the ray first. Surfaces
    /// hide none of them.
    ///
    /// A hit's `point` is where the primitive comes closest to the ray, and its `distance` is that of the ray's own closest
    /// point, which must be in range.
    ///
    /// ```
    /// # use raypick::{Matrix4, Points, Query, Ray, Scene, Vec3};
    /// let mut scene = Scene::new();
    /// scene.insert(Points::new([[0.5, 0.0, 3.0], [2.0, 0.0, 1.0]])?, Matrix4::IDENTITY)?;
    ///
    /// let hits = Query::from(&scene).strokes_along(&Ray::new(Vec3::ZERO, Vec3::Z)?, 1.0);
    /// assert_eq!((hits.len(), hits[0].distance), (1, 3.0));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "threshold")]
    pub fn strokes_along(&self, ray: &Ray, reach: f64) -> Vec<Hit> {
        let (ray, across) = (self.options.limit(ray), ray.direction.any_perpendicular());
        let up = ray.direction.cross(across);
        let tube = [across, -across, up, -up].map(|inward| HalfSpace::beyond(ray.origin, inward).grown(reach));
        let sides = if reach.is_finite() { &tube[..] } else { &[] };
        self.strokes_in(sides, &|instance, index, corners, cuts| {
            let (first, step) = (corners[0], corners[corners.len() - 1] - corners[0]);
            let [start, end] = cuts.iter().fold([0.0, 1.0], |kept, cut| cut.clip(first, step, kept));
            let ends = (start <= end).then(|| [start, end].map(|along| first + step * along))?;
            let (share, distance) = closest_approach(&ray, ends);
            let (point, along) = (ends[0].lerp(ends[1], share), start + (end - start) * share);
            let detail = Detail::of_stroke(instance.form(), index, corners.len(), [1.0 - along, along, 0.0]);
            (ray.range().contains(&distance) && point.distance(ray.at(distance)) <= reach)
                .then(|| Hit::faceless(instance, point, -ray.direction, distance, detail))
        })
    }

    /// Every segment and point that is drawn within the [`radius`](crate::Options::radius) of a pixel, nearest to the
    /// camera first. Unlike in [`pick_all`](Self::pick_all), surfaces hide none of them.
    pub fn strokes_around(&self, camera: &Camera, pixel: Pixel) -> Vec<Hit> {
        let (radius, widest) = (self.options.radius.max(0.0), self.scene.paddings().widest().pixels);
        let frustum = PickFrustum::new(camera, pixel).widened(widest);
        self.strokes_in(&frustum.region(radius + widest), &|instance, index, corners, cuts| {
            let nearest = frustum.nearest(corners, cuts.iter().copied())?;
            let gap = instance.form().gap(nearest.pixels, || frustum.offset_of(nearest.pixel));
            let line = camera.sightline_at(nearest.pixel, nearest.point)?;
            let detail = Detail::of_stroke(instance.form(), index, corners.len(), nearest.weights);
            let hit = Hit::faceless(instance, nearest.point, -line.ray.direction, line.distance, detail);
            (gap <= radius && self.options.is_in_range(line.distance)).then_some(Hit { pixels: nearest.pixels, ..hit })
        })
    }

    /// The hits that count on the strokes that may reach into some half-spaces, by distance.
    fn strokes_in(&self, sides: &[HalfSpace], locate: &Locate) -> Vec<Hit> {
        let (region, mut hits) = (ConvexRegion::within(sides), Vec::new());
        self.scene.traverse(&Pass::IN_ORDER, &region, GO_ON, &mut |instance, _| {
            let is_stroke = matches!(instance.form(), Form::Strokes { .. });
            if is_stroke && self.takes_part(instance) && self.accept_alpha(instance.object, [0.0; 2]).is_ok() {
                let mut cuts = Vec::new();
                instance.traverse(&region, GO_ON, self.scene.indexing(), &mut |index, stored, _| {
                    let corners = instance.world_corners(stored);
                    let rounding = instance.position_error(stored, corners[0], corners[0]);
                    cuts.clear();
                    cuts.extend(self.sections_of(instance.object).map(|plane| plane.keeping(rounding)));
                    let hit = locate(instance, index, &corners, &cuts);
                    hits.extend(hit.filter(|&hit| self.accept_hit(|| hit).is_ok()));
                    GO_ON
                });
            }
            GO_ON
        });
        let identity = |hit: &Hit| (hit.object, hit.primitive());
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(identity(a).cmp(&identity(b))));
        hits
    }
}

/// Where a segment and a ray come closest: the share of the segment, and the distance along the ray.
fn closest_approach(ray: &Ray, ends: [Vec3; 2]) -> (f64, f64) {
    let offsets = ends.map(|end| end - ray.origin);
    // Seen along the ray, its line is a point.
    let share = closest_weights(&offsets.map(|offset| offset - ray.direction * offset.dot(ray.direction)))[1];
    let (distance, least) = (offsets[0].lerp(offsets[1], share).dot(ray.direction), ray.start.min(0.0));
    if distance >= least {
        (share, distance)
    } else {
        (closest_weights(&offsets.map(|offset| offset - ray.direction * least))[1], least)
    }
}
