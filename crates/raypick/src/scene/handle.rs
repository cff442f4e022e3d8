//! The name that a scene gives to an object.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Names one object of one scene, and never another: not after its own has been removed, and not in another scene,
/// unless that is a [twin](crate::Scene::empty_twin).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(super) slot: u32,
    pub(super) generation: u32,
}

impl Handle {
    /// A small number that no other live object of its scene has.
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }
}

/// The even number from which a scene's slots count their generations. That tells scenes apart at no cost to a query.
///
/// Steps of the golden ratio keep those of any n scenes made in a row about 2³¹ / n apart. Two handles can be confused
/// only if one's slot has been reused exactly that much more often than the other's.
#[derive(Clone, Copy)]
pub(super) struct FirstGeneration(pub u32);

impl Default for FirstGeneration {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(0x9e37_79ba, Relaxed))
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}v{:x})", self.slot, self.generation / 2)
    }
}
