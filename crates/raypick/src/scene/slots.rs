//! Putting objects into slots, changing them there and taking them out.

use super::{Entry, Fit, Handle, InstanceRef, Object, Placement, Scene};
use crate::bvh::push_large;
use crate::error::{Error, Result};
use crate::geometry::Geometry;
use crate::math::{Affine, IntoMatrix, Matrix4};

impl Scene {
    /// Adds an object, or bare geometry, under the model matrix that you draw it with.
    pub fn insert<M>(&mut self, object: impl Into<Object>, world_from_local: impl IntoMatrix<M>) -> Result<Handle> {
        self.insert_object(object.into(), world_from_local.into_matrix())
    }

    fn insert_object(&mut self, object: Object, world_from_local: Matrix4) -> Result<Handle> {
        object.check()?;
        let world_from_local = Affine::new(world_from_local, "the object's transform")?;
        let handle = self.next_handle();
        self.check_group(handle, &object)?;
        if self.vacant.pop().is_none() {
            push_large(&mut self.placements, Placement::new(&object, world_from_local, handle.generation));
            push_large(&mut self.entries, None);
        }
        let placement = &mut self.placements[handle.slot()];
        (placement.world_from_local, placement.generation) = (world_from_local, handle.generation);
        self.fill(handle.slot, Entry { object, order: self.inserted }, Fit::Tight);
        self.inserted += 1;
        Ok(handle)
    }

    /// The handle that the next insertion gives.
    fn next_handle(&self) -> Handle {
        match self.vacant.last() {
            Some(&slot) => Handle { slot, generation: self.placements[slot as usize].generation + 1 },
            None => Handle { slot: self.entries.len() as u32, generation: self.first_generation.0 + 1 },
        }
    }

    /// Takes an object out for good, from the scene or from the [shelf](Self::shelve); `None` if it is already gone.
    pub fn remove(&mut self, handle: Handle) -> Option<Object> {
        let slot = self.slot(handle).or_else(|_| self.shelved_slot(handle)).ok()?;
        let (entry, generation) = (self.vacate(slot)?, handle.generation.wrapping_add(1));
        self.placements[slot as usize].generation = generation;
        // A slot that has used up its generations is retired, so that no old handle comes back to life.
        self.vacant.extend((generation != self.first_generation.0).then_some(slot));
        Some(entry.object)
    }

    /// Changes an object's flags, id or geometry. If the result is refused, the object stays as it was.
    ///
    /// ```
    /// # use raypick::{Matrix4, Presence, Scene, Shape};
    /// # let mut scene = Scene::new();
    /// # let ball = scene.insert(Shape::sphere([0.0; 3], 1.0), Matrix4::IDENTITY)?;
    /// scene.modify(ball, |object| object.presence = Presence::Hidden)?;
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn modify(&mut self, handle: Handle, change: impl FnOnce(&mut Object)) -> Result<()> {
        let InstanceRef { object, order, .. } = self.instance(handle).ok_or(Error::DeadHandle)?;
        let mut object = object.clone();
        change(&mut object);
        object.check()?;
        self.check_group(handle, &object)?;
        self.vacate(handle.slot);
        self.fill(handle.slot, Entry { object, order }, Fit::Tight);
        Ok(())
    }

    /// Puts an object into a vacant slot whose transform and generation are set. With an even generation, which no
    /// handle has, it goes on the shelf.
    pub(super) fn fill(&mut self, slot: u32, entry: Entry, fit: Fit) {
        self.sharers.extend(entry.object.geometry.primitives().identity().map(|identity| (identity, slot)));
        let placement = &mut self.placements[slot as usize];
        if placement.generation.is_multiple_of(2) {
            self.shelf.insert(slot, entry);
            return;
        }
        *placement = Placement::new(&entry.object, placement.world_from_local, placement.generation);
        (self.len, self.occupied) = (self.len + 1, self.occupied ^ slot);
        // Most objects never move, so the box that they start with is worth tightening. One that is alone needs none.
        let ellipsoid_scale =
            (fit == Fit::Tight && self.len > 1).then(|| entry.object.geometry.primitives().ellipsoid_scale()).flatten();
        self.top_levels[placement.pass as usize].set(slot, placement, ellipsoid_scale);
        self.followers.extend(entry.object.group.map(|leader| (leader, slot)));
        self.paddings.count(&entry.object.geometry, 1);
        self.thin += usize::from(entry.object.thin);
        self.splats += usize::from(entry.object.geometry.translucent().is_some());
        self.entries[slot as usize] = Some(entry);
    }

    /// Undoes [`fill`](Self::fill).
    pub(super) fn vacate(&mut self, slot: u32) -> Option<Entry> {
        let entry = self.withdraw(slot).or_else(|| self.shelf.remove(&slot))?;
        if let Some(identity) = entry.object.geometry.primitives().identity() {
            self.sharers.remove(&(identity, slot));
        }
        Some(entry)
    }

    /// Changes the geometry of a live or shelved object where it stands. Its drawn size in pixels must stay the same.
    pub(super) fn change_geometry(&mut self, slot: u32, change: impl FnOnce(&mut Geometry)) {
        if let Some(entry) = self.entries[slot as usize].as_mut().or_else(|| self.shelf.get_mut(&slot)) {
            change(&mut entry.object.geometry);
        }
    }

    /// Brings a live object's box up to date with its geometry.
    pub(super) fn fit_to_geometry(&mut self, slot: u32) {
        let (Some(entry), placement) = (&self.entries[slot as usize], &mut self.placements[slot as usize]) else {
            return;
        };
        *placement = Placement::new(&entry.object, placement.world_from_local, placement.generation);
        self.top_levels[placement.pass as usize].set(slot, placement, None);
    }

    /// Takes an object out of all that queries read.
    fn withdraw(&mut self, slot: u32) -> Option<Entry> {
        let entry = self.entries[slot as usize].take()?;
        self.top_levels[self.placements[slot as usize].pass as usize].remove(slot);
        (self.len, self.occupied) = (self.len - 1, self.occupied ^ slot);
        if let Some(leader) = entry.object.group {
            self.followers.remove(&(leader, slot));
        }
        self.paddings.count(&entry.object.geometry, -1);
        self.thin -= usize::from(entry.object.thin);
        self.splats -= usize::from(entry.object.geometry.translucent().is_some());
        Some(entry)
    }
}

#[cfg(test)]
#[test]
fn a_slot_that_has_used_up_its_generations_is_neither_reused_nor_counted() {
    let (mut scene, ball) = (Scene::new(), crate::Shape::sphere([0.0; 3], 1.0));
    let first = scene.insert(ball.clone(), Matrix4::IDENTITY).unwrap();
    let last = scene.first_generation.0.wrapping_sub(1);
    scene.placements[0].generation = last;
    scene.remove(Handle { generation: last, ..first }).unwrap();
    assert!(scene.is_empty());
    assert_eq!(scene.insert(ball, Matrix4::IDENTITY).unwrap().slot, 1);
}
