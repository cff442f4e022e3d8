//! What listens to the query: to the whole pick, and to one object.

use std::collections::{BTreeMap, BTreeSet};

use crate::query::{Hit, Observer, Rejection, TestedBox};
use crate::scene::Handle;

/// The most collisions that are kept with one object: those nearest to the camera.
const MOST_COLLISIONS: usize = 64;

/// The most tested boxes that are kept. A pick tests more only among a great many things in one place.
const MOST_BOXES: usize = 10_000;

/// Keeps what the real query tells.
#[derive(Default)]
pub(super) struct Watch {
    pub boxes: Vec<TestedBox>,
    pub box_count: usize,
    pub primitives: usize,
    /// The nearest hit that counted on each object.
    pub accepted: BTreeMap<Handle, Hit>,
    /// The objects that had a hit that counted, or that hid one.
    pub involved: BTreeSet<Handle>,
}

impl Observer for Watch {
    fn tested_box(&mut self, tested: TestedBox) {
        self.box_count += 1;
        self.boxes.extend((self.box_count <= MOST_BOXES).then_some(tested));
    }

    fn tested_primitives(&mut self, _object: Handle, count: usize) {
        self.primitives += count;
    }

    fn rejected(&mut self, _hit: &Hit, reason: Rejection) {
        if let Rejection::Behind(occluder) = reason {
            self.involved.insert(occluder);
        }
    }

    fn accepted(&mut self, hit: &Hit) {
        let nearest = self.accepted.entry(hit.object).or_insert(*hit);
        if hit.distance < nearest.distance {
            *nearest = *hit;
        }
        self.involved.insert(hit.object);
    }
}

/// The order in which hits are worth keeping. Numbers that are not negative are in the order of their bits.
pub(super) fn nearness(hit: &Hit) -> (bool, u64, u64) {
    (hit.distance < 0.0, hit.pixels.abs().to_bits(), hit.distance.abs().to_bits())
}

/// The hits on one object, each with the reason if it was rejected.
#[derive(Default)]
pub(super) struct Heard(pub Vec<(Hit, Option<Rejection>)>);

impl Heard {
    fn push(&mut self, hit: &Hit, reason: Option<Rejection>) {
        self.0.push((*hit, reason));
        if self.0.len() >= 4 * MOST_COLLISIONS {
            self.trim();
        }
    }

    pub fn trim(&mut self) {
        self.0.sort_by_key(|(hit, _)| (nearness(hit), hit.primitive()));
        self.0.truncate(MOST_COLLISIONS);
    }
}

impl Observer for Heard {
    fn rejected(&mut self, hit: &Hit, reason: Rejection) {
        self.push(hit, Some(reason));
    }

    fn accepted(&mut self, hit: &Hit) {
        self.push(hit, None);
    }
}
