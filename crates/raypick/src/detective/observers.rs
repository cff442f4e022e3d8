//! What listens to the query: to the whole pick, and to one object.

use std::collections::BTreeSet;

use crate::query::{Hit, Observer, Rejection, TestedBox};
use crate::scene::Handle;

/// The most collisions that are kept with one object: those nearest to the camera.
const MOST_COLLISIONS: usize = 64;

/// Keeps what the real query tells.
#[derive(Default)]
pub(super) struct Watch {
    pub boxes: Vec<TestedBox>,
    pub primitives: usize,
    pub accepted: Vec<Hit>,
    /// The objects that had a hit that counted, or that hid one.
    pub involved: BTreeSet<Handle>,
}

impl Observer for Watch {
    fn tested_box(&mut self, tested: TestedBox) {
        self.boxes.push(tested);
    }

    fn tested_primitives(&mut self, _object: Handle, count: usize) {
        self.primitives += count;
    }

    fn rejected(&mut self, _hit: &Hit, reason: Rejection) {
        if let Rejection::Behind(hider) = reason {
            self.involved.insert(hider);
        }
    }

    fn accepted(&mut self, hit: &Hit) {
        self.accepted.push(*hit);
        self.involved.insert(hit.object);
    }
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
        let key = |hit: &Hit| (hit.distance < 0.0, hit.pixels, hit.distance.abs(), hit.primitive());
        self.0.sort_by(|(a, _), (b, _)| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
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
