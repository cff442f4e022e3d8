//! A scene of numbered slots. JavaScript says again and again what each one holds, and only a change costs anything.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use raypick::{Geometry, Handle, Hit, Matrix4, Options, Plane, Query, Scene};
use wasm_bindgen::prelude::*;

use crate::look::Look;
use crate::shape::Shape;
use crate::{Result, mailbox};

/// A mesh gets the fastest form of its index, which is five times as large, after so many hits and one more for each of so
/// many triangles. By then that form would have paid for itself, and the tree that it starts from has long been built.
const HITS_TO_PREPARE: usize = 4096;
const TRIANGLES_PER_HIT: usize = 16;

#[wasm_bindgen]
#[derive(Default)]
pub struct World {
    pub(crate) scene: Scene,
    slots: Vec<Option<Slot>>,
    /// Whether any slot has ever had a notch.
    has_notches: bool,
}

struct Slot {
    handle: Handle,
    /// The serials of its shape and its look, and its owner.
    content: [u64; 3],
    world_from_local: Matrix4,
    notch: Option<Arc<[Plane]>>,
    hits: AtomicUsize,
}

#[wasm_bindgen]
impl World {
    pub fn create() -> World {
        Self::default()
    }

    /// Fills a slot, with the matrix in the mailbox. The slots of one object, one for each material, lie in a row, and the
    /// first of them is their `owner`.
    ///
    /// It gives 1, unless it is [refused](mailbox::or_zero). A matrix that is not finite or not affine draws nothing: that
    /// leaves the slot empty, and gives 2.
    pub fn place(&mut self, slot: usize, owner: usize, shape: &Shape, look: &Look) -> usize {
        mailbox::or_zero(
            self.put(slot, owner, shape, look, mailbox::matrix()).map(|is_filled| if is_filled { 1 } else { 2 }),
        )
    }

    /// Does the same for every `stride`th slot, with the mailbox's matrix times each of `matrices`.
    pub fn place_instances(
        &mut self,
        slot: usize,
        owner: usize,
        stride: usize,
        shape: &Shape,
        look: &Look,
        matrices: &[f32],
    ) -> Result {
        let parent = mailbox::matrix();
        for (instance, &columns) in matrices.as_chunks().0.as_chunks().0.iter().enumerate() {
            let step = instance * stride;
            self.put(slot + step, owner + step, shape, look, parent * Matrix4::from_columns(columns))?;
        }
        Ok(())
    }

    /// Poses the shape that is in a slot.
    pub fn pose(&mut self, slot: usize, shape: &Shape, joints: &[f64], morph_weights: &[f32]) -> Result {
        let pose = shape.pose(joints, morph_weights)?;
        match self.handle(slot) {
            Some(handle) if self.scene.pose(handle) != Some(&pose) => Ok(self.scene.set_pose(handle, pose)?),
            _ => Ok(()),
        }
    }

    pub fn vacate(&mut self, slot: usize) {
        if let Some(old) = self.slots.get_mut(slot).and_then(Option::take) {
            self.scene.remove(old.handle);
        }
    }

    /// Empties the slots from this one on.
    pub fn truncate(&mut self, len: usize) {
        (len..self.slots.len()).for_each(|slot| self.vacate(slot));
        self.slots.truncate(len);
    }
}

impl World {
    fn put(&mut self, slot: usize, owner: usize, shape: &Shape, look: &Look, matrix: Matrix4) -> raypick::Result<bool> {
        let content = [shape.serial, look.serial, owner as u64];
        if self.slots.get(slot).and_then(Option::as_ref).is_none_or(|old| old.content != content) {
            self.vacate(slot);
            let mut insert = |at| self.scene.insert(look.object(shape).with_id(owner as u64), at).map(|it| (it, at));
            // An object that is refused anywhere is an error. If it is the matrix that is refused, the move below finds out.
            let (handle, world_from_local) = insert(matrix).or_else(|_| insert(Matrix4::IDENTITY))?;
            self.slots.resize_with(self.slots.len().max(slot + 1), || None);
            self.slots[slot] =
                Some(Slot { handle, content, world_from_local, notch: look.notch.clone(), hits: 0.into() });
            self.has_notches |= look.notch.is_some();
        }
        let Some(held) = &mut self.slots[slot] else { return Ok(false) };
        if std::mem::replace(&mut held.world_from_local, matrix) != matrix
            && self.scene.set_transform(held.handle, matrix).is_err()
        {
            self.vacate(slot);
            return Ok(false);
        }
        Ok(true)
    }

    pub(crate) fn handle(&self, slot: usize) -> Option<Handle> {
        Some(self.slots.get(slot)?.as_ref()?.handle)
    }

    pub(crate) fn matrix_in(&self, slot: usize) -> Option<&Matrix4> {
        Some(&self.slots.get(slot)?.as_ref()?.world_from_local)
    }

    /// Counts a hit toward preparing the mesh in a slot.
    pub(crate) fn note_hit(&self, slot: usize) {
        if let Some(Some(Slot { handle, hits, .. })) = self.slots.get(slot)
            && let Some(Geometry::Mesh(mesh)) = self.scene.get(*handle).map(|object| &object.geometry)
            && hits.fetch_add(1, Relaxed) == HITS_TO_PREPARE + mesh.triangle_count() / TRIANGLES_PER_HIT
        {
            mesh.prepare();
        }
    }

    /// The slot of an object of the scene, given its id.
    pub(crate) fn slot_of(&self, object: Handle, owner: u64) -> usize {
        (owner as usize..self.slots.len()).find(|&slot| self.handle(slot) == Some(object)).unwrap_or(owner as usize)
    }

    /// Asks a question, with the notches cut away.
    pub(crate) fn ask<T>(&self, options: Options, question: impl FnOnce(Query) -> T) -> T {
        let is_kept = |hit: &Hit| {
            let notch = self.slots[self.slot_of(hit.object, hit.id)].as_ref().and_then(|slot| slot.notch.as_ref());
            notch.is_none_or(|planes| planes.iter().any(|plane| plane.signed_distance(hit.point) >= 0.0))
        };
        question(self.scene.query(if self.has_notches { options.with_filter(&is_kept) } else { options }))
    }
}
