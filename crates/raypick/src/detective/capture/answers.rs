//! The caller's own filter, played back from its recorded answers.

use std::collections::BTreeMap;

use super::closest::Closest;
use super::schema::FilterAnswer;
use crate::query::Hit;

/// How far, relative to its size, a replayed number may be from the recorded one and still be the same.
pub(super) const TOLERANCE: f64 = 1e-9;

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
