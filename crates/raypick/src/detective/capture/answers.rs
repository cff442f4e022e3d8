//! The caller's own code, recorded by its answers and played back from them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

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
    pub rays: Vec<CustomRay>,
    /// By the number of segments that was asked for.
    pub approximations: BTreeMap<u32, Buffer<[[f64; 3]; 3]>>,
}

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
        self.with_answers(|ShapeAnswers { rays, .. }| {
            if !rays.iter().any(|known| (known.origin, known.direction) == (origin, direction)) {
                rays.push(CustomRay { origin, direction, crossings });
            }
        });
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
    pub bounds: Aabb,
    pub answers: ShapeAnswers,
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
        let nearest = self.answers.rays.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        for known in nearest.filter(|known| gap(known) <= TOLERANCE).iter().flat_map(|known| &known.crossings) {
            crossing(known.distance, known.normal.into());
        }
    }

    fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        let known = &self.answers.approximations;
        let nearest = known.range(segments as u32..).next().or(known.last_key_value());
        nearest.map_or_else(Vec::new, |(_, all)| all.iter().map(|corners| corners.map(Vec3::from)).collect())
    }
}

/// Stands for a caller's filter. It accepts a primitive that the filter was never asked about, which cannot have been
/// a rival to the answer.
pub(super) struct RecordedFilter(BTreeMap<(usize, Option<u32>, bool), Vec<FilterAnswer>>);

impl RecordedFilter {
    pub fn new(answers: &[FilterAnswer]) -> Self {
        let mut grouped = BTreeMap::<_, Vec<_>>::new();
        for answer in answers {
            grouped.entry((answer.object, answer.primitive, answer.front_face)).or_default().push(*answer);
        }
        Self(grouped)
    }

    pub fn accepts(&self, object: usize, hit: &Hit) -> bool {
        let known = self.0.get(&(object, hit.primitive(), hit.front_face)).into_iter().flatten();
        let gap = |answer: &FilterAnswer| hit.point.distance(answer.point.into());
        known.min_by(|a, b| gap(a).total_cmp(&gap(b))).is_none_or(|answer| answer.accepted)
    }
}
