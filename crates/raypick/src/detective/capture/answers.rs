//! The caller's own code, recorded by its answers and played back from them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::closest::Closest;
use super::schema::{CustomCrossing, CustomRay, FilterAnswer};
use crate::geometry::{Buffer, CustomShape};
use crate::math::{Aabb, Ray, Vec3};
use crate::query::Hit;

/// How far, relative to its size, a replayed number may be from the recorded one and still be the same.
pub(super) const TOLERANCE: f64 = 1e-9;

/// Passes questions on to a caller's shape, and keeps the answers.
#[derive(Debug)]
pub(super) struct ShapeRecorder {
    shape: Arc<dyn CustomShape>,
    answers: Mutex<ShapeAnswers>,
}

#[derive(Debug, Default)]
pub(super) struct ShapeAnswers {
    /// By the bits of their origins and directions.
    pub rays: BTreeMap<[[u64; 3]; 2], CustomRay>,
    pub approximations: Approximations,
}

/// By the number of segments that was asked for.
type Approximations = BTreeMap<u32, Buffer<[[f64; 3]; 3]>>;

impl ShapeRecorder {
    pub fn new(shape: Arc<dyn CustomShape>) -> Self {
        Self { shape, answers: Mutex::default() }
    }

    pub fn take(&self) -> ShapeAnswers {
        self.with_answers(std::mem::take)
    }

    fn with_answers<T>(&self, act: impl FnOnce(&mut ShapeAnswers) -> T) -> T {
        act(&mut self.answers.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl CustomShape for ShapeRecorder {
    fn bounds(&self) -> Aabb {
        self.shape.bounds()
    }

    /// The shape is asked about the whole line, since a ray's range depends on the order of the search.
    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let mut crossings = Vec::new();
        self.shape.cross(&ray.whole_line(), &mut |distance, normal| {
            if distance.is_finite() && normal.is_finite() {
                crossings.push(CustomCrossing { distance, normal: normal.into() });
                crossing(distance, normal);
            }
        });
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        let bits = [ray.origin, ray.direction].map(|vector| vector.to_array().map(f64::to_bits));
        self.with_answers(|answers| answers.rays.insert(bits, CustomRay { origin, direction, crossings }));
    }

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        let triangles = self.shape.triangles(segments);
        let plain = triangles.iter().map(|corners| corners.map(Vec3::to_array)).collect();
        self.with_answers(|answers| answers.approximations.insert(segments as u32, plain));
        triangles
    }
}

/// Stands for a caller's shape. A ray that the shape was never asked about misses it.
#[derive(Debug)]
pub(super) struct RecordedShape {
    bounds: Aabb,
    rays: Closest<CustomRay>,
    approximations: Approximations,
}

impl RecordedShape {
    pub fn new(bounds: Aabb, rays: &[CustomRay], approximations: Approximations) -> Self {
        let rays = rays.iter().map(|ray| (Vec3::from(ray.origin) + Vec3::from(ray.direction), ray.clone()));
        Self { bounds, rays: Closest::new(rays), approximations }
    }
}

impl CustomShape for RecordedShape {
    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let size = ray.origin.length().max(f64::MIN_POSITIVE);
        let gap = |known: &CustomRay| {
            ray.origin.distance(known.origin.into()) / size + ray.direction.distance(known.direction.into())
        };
        let nearest = self.rays.find(ray.origin + ray.direction, gap);
        for known in nearest.filter(|known| gap(known) <= TOLERANCE).iter().flat_map(|known| &known.crossings) {
            crossing(known.distance, known.normal.into());
        }
    }

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        let known = &self.approximations;
        let nearest = known.range(segments as u32..).next().or(known.last_key_value());
        nearest.map_or_else(Vec::new, |(_, all)| all.iter().map(|corners| corners.map(Vec3::from)).collect())
    }
}

/// Stands for a caller's filter. It accepts a primitive that the filter was never asked about, which cannot have been
/// a rival to the answer.
pub(super) struct RecordedFilter(BTreeMap<(usize, Option<u32>, bool), Closest<FilterAnswer>>);

impl RecordedFilter {
    pub fn new(answers: &[FilterAnswer]) -> Self {
        let mut grouped = BTreeMap::<_, Vec<_>>::new();
        for answer in answers {
            grouped
                .entry((answer.object, answer.primitive, answer.front_face))
                .or_default()
                .push((answer.point.into(), *answer));
        }
        Self(grouped.into_iter().map(|(key, answers)| (key, Closest::new(answers))).collect())
    }

    pub fn accepts(&self, object: usize, hit: &Hit) -> bool {
        let known = self.0.get(&(object, hit.primitive(), hit.front_face));
        let gap = |answer: &FilterAnswer| hit.point.distance(answer.point.into());
        known.and_then(|known| known.find(hit.point, gap)).is_none_or(|answer| answer.accepted)
    }
}
