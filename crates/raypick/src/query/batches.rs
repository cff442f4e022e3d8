//! Many pixels or points at once, on every core. `ray/batch.rs` has the same for rays.

use std::ops::RangeInclusive;

use super::{Hit, Query, pointer_ray};
use crate::bvh::{SphereQuery, SphereRole};
use crate::camera::{Camera, Pixel};
use crate::math::{Ray, Scalar, Vec3};
use crate::parallel;
use crate::scene::Pass;

/// The fewest picks that a core takes at a time.
const GRAIN: usize = 64;

/// How many points a core takes at a time.
const RUN: RangeInclusive<usize> = 64..=512;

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
        self.prepare_around(points.len(), &|place| Vec3::of(points[place].clone()));
        in_runs(points, |first, run, kept| {
            self.closest_run(run, |place, hit| kept[place] = Some(keep(first + place, hit)))
        })
    }

    /// Whether each point is inside: [`contains`](Self::contains), as a batch.
    #[doc(alias = "occupancy")]
    pub fn contains_batch<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<bool> {
        self.prepare_across(points.len(), &|place| Vec3::of(points[place].clone()));
        in_runs(points, |_, run, kept| {
            kept.iter_mut().zip(self.contains_run(run)).for_each(|(kept, it)| *kept = Some(it))
        })
    }

    /// The [signed distance](Self::signed_distance) of each point, as a batch.
    pub fn signed_distances<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<Option<f64>> {
        let point_at = |place: usize| Vec3::of(points[place].clone());
        self.prepare_around(points.len(), &point_at);
        self.prepare_across(points.len(), &point_at);
        in_runs(points, |_, run, kept| {
            for ((kept, distance), is_inside) in
                kept.iter_mut().zip(self.distances_run(run)).zip(self.contains_run(run))
            {
                *kept = Some(distance.map(|distance| if distance > 0.0 && is_inside { -distance } else { distance }));
            }
        })
    }

    /// The [signed distance by normals](Self::signed_distance_by_normals) of each point, as a batch.
    pub fn signed_distances_by_normals<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(
        &self,
        points: &[P],
    ) -> Vec<Option<f64>> {
        self.closest_points_with(points, |place, closest| {
            Some(self.signed_by_normals(Vec3::of(points[place].clone()), &closest?))
        })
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
        if let Some((_, triangles)) = self.only_prepared_mesh() {
            triangles.examine_edges_for(count);
        }
    }
}

/// Has `answer` fill in the answers to each run of some points, on every core. It is also told the place of the first.
fn in_runs<S: Scalar, P: Into<[S; 3]> + Clone + Sync, T: Send>(
    points: &[P],
    answer: impl Fn(usize, &[Vec3], &mut [Option<T>]) + Sync,
) -> Vec<T> {
    parallel::in_runs(points.len(), RUN, |run, kept| {
        answer(run.start, &Vec::from_iter(points[run].iter().cloned().map(Vec3::of)), kept);
    })
}
