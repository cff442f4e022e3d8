//! Removals that can be undone.
//!
//! A shelved object keeps its slot, so no other can get its handle. The slot's generation is one past the handle's, as
//! after a removal, so the handle names nothing until the generation is put back.

use super::{Fit, Handle, Scene};
use crate::error::{Error, Result};

impl Scene {
    /// Removes an object so that [`restore`](Self::restore) can put it back. Until then its handle names nothing.
    ///
    /// The scene keeps the object meanwhile, and it follows new vertices in geometry that it shares. Once it can no longer
    /// be wanted, as when the edit drops out of your history, [`remove`](Self::remove) it.
    ///
    /// ```
    /// use raypick::{Matrix4, Ray, Scene, Shape, Vec3};
    ///
    /// let (mut scene, ray) = (Scene::new(), Ray::new(Vec3::ZERO, -Vec3::Z)?);
    /// let ball = scene.insert(Shape::sphere([0.0; 3], 1.0), Matrix4::from_translation([0.0, 0.0, -5.0]))?;
    ///
    /// scene.shelve(ball)?;
    /// assert_eq!(scene.cast(&ray), None);
    /// scene.restore(ball)?;
    /// assert_eq!(scene.cast(&ray).unwrap().object, ball);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "delete", alias = "redo")]
    pub fn shelve(&mut self, handle: Handle) -> Result<()> {
        let entry = self.vacate(self.slot(handle)?).ok_or(Error::DeadHandle)?;
        self.placements[handle.slot()].generation = handle.generation.wrapping_add(1);
        self.fill(handle.slot, entry, Fit::Quick);
        Ok(())
    }

    /// Puts a [shelved](Self::shelve) object back, with its handle, its transform, its place in ties and its group. If
    /// the object that it followed has come to follow it meanwhile, it comes back as the leader.
    ///
    /// A handle that is not on the shelf is an error.
    #[doc(alias = "undo")]
    pub fn restore(&mut self, handle: Handle) -> Result<()> {
        let mut entry = self.vacate(self.shelved_slot(handle)?).ok_or(Error::DeadHandle)?;
        if self.check_group(handle, &entry.object).is_err() {
            entry.object.group = None;
        }
        self.placements[handle.slot()].generation = handle.generation;
        self.fill(handle.slot, entry, Fit::Tight);
        Ok(())
    }

    pub(super) fn shelved_slot(&self, handle: Handle) -> Result<u32> {
        let is_shelved = self.shelf.contains_key(&handle.slot)
            && self.placements[handle.slot()].generation == handle.generation.wrapping_add(1);
        if is_shelved { Ok(handle.slot) } else { Err(Error::invalid("the handle's object", "is not shelved", handle)) }
    }
}
