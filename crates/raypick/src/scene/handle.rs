//! The name that a scene gives to an object.

use std::fmt;

/// Names one object of one scene. In that scene it never names another, even after its own has been removed; in
/// any other scene it may.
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

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}v{})", self.slot, self.generation / 2)
    }
}
