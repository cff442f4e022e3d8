//! What has been seen so far, of the candidates of a selection. Every tile adds to it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::frustum::Candidate;
use crate::query::number_set::NumberSet;
use crate::scene::InstanceRef;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Each object has the one number zero.
    Objects,
    Primitives,
    Vertices,
}

pub(super) struct Seen {
    pub goal: Goal,
    /// By slot: the place of a candidate in `sets`.
    places: Vec<Option<u32>>,
    sets: Vec<Numbers>,
}

/// A bit for each of one object's numbers, from the first time that one is seen.
pub(super) struct Numbers {
    count: usize,
    words: OnceLock<Box<[AtomicU64]>>,
}

impl Seen {
    pub fn new(candidates: &[Candidate], goal: Goal) -> Self {
        let mut places = vec![None; candidates.iter().map(|it| it.instance.handle.slot() + 1).max().unwrap_or(0)];
        candidates.iter().zip(0..).for_each(|(it, place)| places[it.instance.handle.slot()] = Some(place));
        let count = |instance: InstanceRef| match goal {
            Goal::Objects => 1,
            Goal::Primitives => instance.primitives().count(),
            Goal::Vertices => instance.primitives().vertex_count(),
        };
        let sets = candidates.iter().map(|it| Numbers { count: count(it.instance), words: OnceLock::new() }).collect();
        Self { goal, places, sets }
    }

    /// The numbers of the object in a slot, if it is a candidate and may have more to show.
    #[inline]
    pub fn wanted(&self, slot: usize) -> Option<&Numbers> {
        let numbers = &self.sets[(*self.places.get(slot)?)? as usize];
        (numbers.count > 0 && !(self.goal == Goal::Objects && numbers.contains(0))).then_some(numbers)
    }

    /// The number that stands for a primitive.
    #[inline]
    pub fn number_of(&self, primitive: u32) -> u32 {
        if self.goal == Goal::Objects { 0 } else { primitive }
    }

    /// Notes that an object wins a pixel.
    #[inline]
    pub fn add_winner(&self, slot: usize, primitive: Option<u32>) {
        if let (Some(numbers), Some(number)) =
            (self.wanted(slot), if self.goal == Goal::Objects { Some(0) } else { primitive })
        {
            numbers.insert(number);
        }
    }

    /// In the order of the candidates.
    pub fn finish(self) -> Vec<NumberSet> {
        let words = |numbers: Numbers| numbers.words.into_inner().unwrap_or_default();
        self.sets.into_iter().map(|numbers| words(numbers).into_iter().map(AtomicU64::into_inner).collect()).collect()
    }
}

impl Numbers {
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.words.get().is_some_and(|words| words[number as usize / 64].load(Relaxed) >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&self, number: u32) {
        let words = self.words.get_or_init(|| (0..self.count.div_ceil(64)).map(|_| AtomicU64::new(0)).collect());
        words[number as usize / 64].fetch_or(1 << (number % 64), Relaxed);
    }
}
