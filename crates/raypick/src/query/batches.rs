//! Many pixels or points at once, on every core. `ray/batch.rs` has the same for rays.

use super::{Hit, Query, pointer_ray};
use crate::bvh::{SphereQuery, SphereRole};
use crate::camera::{Camera, Pixel};
use crate::math::{Ray, Scalar, Vec3};
use crate::parallel;
use crate::scene::Pass;

/// The fewest queries that a core takes at a time.
const GRAIN: usize = 64;

/// The most points whose lines fly together.
const LONGEST_RUN: usize = 512;

/// A closest point, or the lines that tell inside from outside, cost about as much as this many rays.
const RAYS_PER_POINT: usize = 8;

/// A few points are left to scan, as a few rays are.
fn worth_in_rays(points: usize) -> usize {
    if points < RAYS_PER_POINT { 0 } else { points * RAYS_PER_POINT }
}

impl Query<'_> {
    /// What `keep` takes from the [pick](Self::pick) at each pixel, in order, on every core. It is told the pixel's place
    /// in the list.
    pub fn pick_batch_with<T: Send>(
        &self,
        camera: &Camera,
        pixels: &[Pixel],
        keep: impl Fn(usize, Option<Hit>) -> T + Send + Sync,
    ) -> Vec<T> {
        self.prepare_for(pixels, |&pixel| pointer_ray(camera, pixel));
        parallel::tabulate(pixels.len(), GRAIN, |place| keep(place, self.pick(camera, pixels[place])))
    }

    /// The [closest point](Self::closest_point) to each point, in order, on every core. It first builds the indexes that
    /// so many pay for. To look only within a distance, give the options a [`range`](crate::Options::range).
    pub fn closest_points<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<Option<Hit>> {
        self.closest_points_with(points, |_, hit| hit)
    }

    /// [`closest_points`](Self::closest_points), keeping only what `keep` takes from each hit. It is told the point's place
    /// in the list.
    pub fn closest_points_with<S: Scalar, P: Into<[S; 3]> + Clone + Sync, T: Send>(
        &self,
        points: &[P],
        keep: impl Fn(usize, Option<Hit>) -> T + Send + Sync,
    ) -> Vec<T> {
        let point_at = |place: usize| Vec3::of(points[place].clone());
        self.prepare_around(points.len(), &point_at);
        parallel::tabulate(points.len(), GRAIN, |place| keep(place, self.closest_point(point_at(place))))
    }

    /// Whether each point is inside: [`contains`](Self::contains), as a batch.
    #[doc(alias = "occupancy")]
    pub fn contains_batch<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<bool> {
        self.prepare_across(points.len(), &|place| Vec3::of(points[place].clone()));
        self.inside_or_out(points.len(), &|place| Vec3::of(points[place].clone()))
    }

    /// The [signed distance](Self::signed_distance) of each point, as a batch.
    pub fn signed_distances<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<Option<f64>> {
        let point_at = |place: usize| Vec3::of(points[place].clone());
        self.prepare_around(points.len(), &point_at);
        self.prepare_across(points.len(), &point_at);
        let inside = self.inside_or_out(points.len(), &point_at);
        parallel::tabulate(points.len(), GRAIN, |place| {
            let distance = self.closest_point(point_at(place))?.distance;
            Some(if distance > 0.0 && inside[place] { -distance } else { distance })
        })
    }

    /// The [signed distance by normals](Self::signed_distance_by_normals) of each point, as a batch.
    pub fn signed_distances_by_normals<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(
        &self,
        points: &[P],
    ) -> Vec<Option<f64>> {
        self.prepare_around(points.len(), &|place| Vec3::of(points[place].clone()));
        parallel::map(points, GRAIN, |point| self.signed_distance_by_normals(point.clone()))
    }

    fn inside_or_out(&self, count: usize, point_at: &(dyn Fn(usize) -> Vec3 + Sync)) -> Vec<bool> {
        let len = (count / (4 * parallel::threads())).clamp(GRAIN, LONGEST_RUN);
        let runs: Vec<_> = (0..count).step_by(len).map(|first| first..count.min(first + len)).collect();
        parallel::concat(
            &runs,
            |run| run.len(),
            |run| self.contains_run(&Vec::from_iter(run.clone().map(point_at))).into_iter(),
        )
    }

    /// Builds the indexes that the closest points to so many points pay for.
    fn prepare_around(&self, count: usize, point_at: &dyn Fn(usize) -> Vec3) {
        self.prepare_reached(worth_in_rays(count), &|place, reach| {
            let center = point_at(place / RAYS_PER_POINT);
            let test = SphereQuery { center, role: SphereRole::Closest };
            // Nothing beyond the farthest corner of one object's box will be looked at.
            self.scene.traverse(&Pass::IN_ORDER, &test, self.options.range[1], &mut |instance, _| {
                reach(instance);
                instance.bounds().corners().iter().map(|corner| corner.distance(center)).fold(0.0, f64::max)
            });
        });
    }

    /// The same for the lines through them, along the axes, that tell inside from outside.
    fn prepare_across(&self, count: usize, point_at: &dyn Fn(usize) -> Vec3) {
        self.prepare_reached(worth_in_rays(count), &|place, reach| {
            if let Ok(ray) = Ray::new(point_at(place / RAYS_PER_POINT), [Vec3::X, Vec3::Y, Vec3::Z][place % 3]) {
                self.each_along(&Pass::IN_ORDER, &ray.whole_line(), reach);
            }
        });
    }
}
