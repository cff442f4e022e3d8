//! Where a measure first touches a surface that only rays can find: on a grid of rays, and then on ever smaller ones.

use std::cell::Cell;

use super::contacts::Subject;
use super::{Bulge, Contact, Measure, Part};
use crate::bvh::GO_ON;
use crate::math::{Aabb, Ray, Vec3};
use crate::query::Listener;
use crate::scene::InstanceRef;

/// The rays across each side of the first grid over the shape, of the first along a sweep, and of those that follow.
const FIRST_GRID: u32 = 32;
const PATH_GRID: u32 = 8;
const SMALL_GRID: u32 = 4;

/// How many grids follow, and how large each is beside the one before.
const ROUNDS: u32 = 20;
const SHRINKING: f64 = 0.6;

/// Hears of a point of a surface and the normal there, in its own space.
type Each<'e> = &'e mut dyn FnMut(Vec3, Vec3);

/// The best sample so far.
#[derive(Clone, Copy)]
struct Leader<'a> {
    /// The order of its touch. If it has none, that is infinity and then how far the query's centre passes from it.
    order: [f64; 2],
    point: Vec3,
    contact: Option<Contact<'a>>,
}

impl<'a> Subject<'a, '_> {
    /// The first contact that counts, among the points that are found.
    pub fn on_samples(&self, measure: &dyn Measure) -> Option<Contact<'a>> {
        let leader = Cell::new(None::<Leader>);
        let each =
            &mut |point, normal| leader.set(self.challenge(measure, leader.get(), point, normal).or(leader.get()));
        // Lines through the query itself find a surface that is large beside it, or has no end.
        let directions = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().chain(measure.direction());
        directions
            .filter_map(|it| self.local_ray(Vec3::ZERO, it))
            .for_each(|ray| self.sample_line(ray.origin, ray.direction, each));

        let around_leader = |half: f64| leader.get().map(|it| Aabb::new(it.point, it.point).grown(half));
        let bounds =
            Some(self.instance.object.geometry.bounds()).filter(|bounds| bounds.is_finite()).or_else(|| {
                around_leader(
                    2.0 * leader.get()?.point.distance(self.local_ray(Vec3::ZERO, Vec3::X)?.origin) + measure.size(),
                )
            })?;
        self.sample_grid(bounds, FIRST_GRID, each);
        self.sample_beside(measure, Vec3::ZERO, measure.size(), PATH_GRID, each);
        let (first_half, mut share) = (4.0 * bounds.size().max_element() / f64::from(FIRST_GRID), 1.0);
        for _ in 0..ROUNDS {
            self.sample_grid(around_leader(first_half * share)?, SMALL_GRID, each);
            let placed = self.placement().point(leader.get()?.point);
            self.sample_beside(measure, placed, measure.size() * share, SMALL_GRID, each);
            share *= SHRINKING;
        }
        leader.get()?.contact
    }

    /// A sample as the new leader, if it counts and beats the old one.
    fn challenge(&self, measure: &dyn Measure, old: Option<Leader>, point: Vec3, normal: Vec3) -> Option<Leader<'a>> {
        let (placed, part, mut is_kept) = (self.placement().point(point), Part::Surface(normal), false);
        self.pieces(&[placed], &Bulge::NONE, |_| is_kept = !self.is_culled(measure, &part, point));
        let contact = measure.touch(&[placed], GO_ON).map(|touch| Contact { instance: self.instance, part, touch });
        let center = measure.path().map_or(Vec3::ZERO, |ray| ray.direction * placed.dot(ray.direction).max(ray.start));
        let order = contact.map_or([f64::INFINITY, placed.distance(center)], |it| it.touch.order(measure));
        (is_kept && old.is_none_or(|old| order < old.order) && contact.is_none_or(|it| self.accepts(measure, &it)))
            .then_some(Leader { order, point, contact })
    }

    /// Visits points all over the surface, if its box has an end.
    pub fn sample(&self, each: Each) {
        self.sample_grid(self.instance.object.geometry.bounds(), FIRST_GRID, each);
    }

    /// Casts `count` by `count` lines through a box, along each axis.
    fn sample_grid(&self, bounds: Aabb, count: u32, each: Each) {
        for (axis, cell) in (0..3).flat_map(|axis| (0..count * count).map(move |cell| (axis, cell))) {
            let (mut start, mut direction) = (bounds.min, Vec3::ZERO);
            for (across, step) in [((axis + 1) % 3, cell % count), ((axis + 2) % 3, cell / count)] {
                start[across] += bounds.size()[across] * (f64::from(step) + 0.5) / f64::from(count);
            }
            direction[axis] = 1.0;
            self.sample_line(start, direction, each);
        }
    }

    /// Casts `count` by `count` lines the way that a measure moves, if it does, within `half` of a placed point.
    fn sample_beside(&self, measure: &dyn Measure, point: Vec3, half: f64, count: u32, each: Each) {
        let Some(direction) = measure.direction() else { return };
        let across = direction.any_perpendicular() * half;
        for cell in 0..count * count {
            let [x, y] = [cell % count, cell / count].map(|step| f64::from(2 * step + 1) / f64::from(count) - 1.0);
            let line = Ray::new(point + across * x + direction.cross(across) * y, direction);
            if let Some(local) = line.ok().and_then(|line| self.placement().localize(&line)) {
                self.sample_line(local.origin, local.direction, each);
            }
        }
    }

    fn sample_line(&self, through: Vec3, direction: Vec3, each: Each) {
        let Ok(line) = Ray::new(through, direction).map(|ray| ray.whole_line()) else { return };
        let unmoved = InstanceRef { placement: &self.instance.placement.unmoved(), ..self.instance };
        self.query.crossings(unmoved, &line, GO_ON, Listener::NOBODY, &mut |hit| {
            each(line.at(hit.local.distance), hit.normal);
            GO_ON
        });
    }
}
