//! Objects in the world: geometry, a transform, flags and the caller's id.
//!
//! The scene is flat and holds world transforms, because every engine already has a hierarchy.

mod box_index;
mod deform;
mod flight;
mod generation;
mod handle;
mod indexes;
mod instance;
mod object;
mod placement;
mod pose;
mod screen_padding;
mod sites;
mod top_level;
mod traverse;

use std::collections::BTreeSet;
use std::fmt;

use fearless_simd::{Level, dispatch};
pub(crate) use flight::{ObjectFlight, Stop};
use handle::FirstGeneration;
pub use handle::Handle;
pub(crate) use instance::InstanceRef;
pub use object::{Object, Presence, Sides, Winding};
pub(crate) use placement::{Pass, Placement};
use screen_padding::Paddings;
use top_level::TopLevel;

use crate::bvh::{Indexing, prefetch, prefetch_ahead, push_large};
use crate::error::{Error, Result};
use crate::math::{Aabb, Affine, IntoMatrix, Matrix4, Plane};

/// The objects that can be picked.
///
/// Every edit takes effect at once: there is nothing to commit or rebuild. Queries take `&self`, and may
/// run from many threads.
///
/// ```
/// use raypick::{Matrix4, Object, Ray, Scene, Shape};
///
/// let mut scene = Scene::new();
/// let ball = scene.insert(Object::new(Shape::sphere([0.0; 3], 1.0)).with_id(7), Matrix4::IDENTITY)?;
/// scene.set_transform(ball, Matrix4::from_translation([0.0, 0.0, -5.0]))?;
///
/// let hit = scene.cast(&Ray::new([0.0; 3], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.object, hit.id, hit.distance), (ball, 7, 4.0));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Default)]
pub struct Scene {
    /// By slot, as are `entries`.
    placements: Vec<Placement>,
    entries: Vec<Option<Entry>>,
    vacant: Vec<u32>,
    len: usize,
    first_generation: FirstGeneration,
    /// The exclusive or of the slots in use, which names the only one when there is one.
    occupied: u32,
    /// Shows when the caller is moving the objects in order, so that the next ones can be loaded early.
    last_moved: u32,
    inserted: u64,
    /// By [`Pass`].
    top_levels: [TopLevel; 2],
    /// Each object's slot, after the identity of its geometry.
    sharers: BTreeSet<(usize, u32)>,
    paddings: Paddings,
    sections: Vec<Plane>,
    indexing: Indexing,
}

#[repr(C, align(32))]
struct Entry {
    order: u64,
    object: Object,
}

/// How an object gets its box in the top level. A tight one may take a pass over its vertices.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Tight,
    Quick,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty scene that gives the same handles as this one did, for the same insertions and removals. Use it to fill
    /// a scene afresh each frame and keep what is hovered or dragged, or to compare the answers of two scenes. It has
    /// this one's indexing, and no sections.
    pub fn empty_twin(&self) -> Self {
        Self { first_generation: self.first_generation, indexing: self.indexing, ..Self::new() }
    }

    /// Adds an object, or bare geometry, under the model matrix that you draw it with.
    pub fn insert<M>(&mut self, object: impl Into<Object>, world_from_local: impl IntoMatrix<M>) -> Result<Handle> {
        self.insert_object(object.into(), world_from_local.into_matrix())
    }

    fn insert_object(&mut self, object: Object, world_from_local: Matrix4) -> Result<Handle> {
        object.check()?;
        let world_from_local = Affine::new(world_from_local, "the object's transform")?;
        let slot = self.vacant.pop().unwrap_or_else(|| {
            push_large(&mut self.placements, Placement::new(&object, world_from_local, self.first_generation.0));
            push_large(&mut self.entries, None);
            self.entries.len() as u32 - 1
        });
        let placement = &mut self.placements[slot as usize];
        (placement.world_from_local, placement.generation) = (world_from_local, placement.generation + 1);
        let handle = Handle { slot, generation: placement.generation };
        self.fill(slot, Entry { object, order: self.inserted }, Fit::Tight);
        self.inserted += 1;
        Ok(handle)
    }

    /// Takes an object out; `None` if it is already gone.
    pub fn remove(&mut self, handle: Handle) -> Option<Object> {
        let entry = self.vacate(self.slot(handle).ok()?)?;
        let generation = &mut self.placements[handle.slot as usize].generation;
        *generation = generation.wrapping_add(1);
        // A slot that has used up its generations is retired, so that no old handle comes back to life.
        self.vacant.extend((*generation != self.first_generation.0).then_some(handle.slot));
        Some(entry.object)
    }

    /// Moves an object.
    #[inline(always)]
    pub fn set_transform<M>(&mut self, handle: Handle, world_from_local: impl IntoMatrix<M>) -> Result<()> {
        let (slot, matrix) = (self.slot(handle)?, world_from_local.into_matrix());
        if !Affine::is_exact(matrix) {
            return self.place_inexact(slot, matrix.to_columns());
        }
        self.place(slot, Affine::from_upper_rows(matrix));
        Ok(())
    }

    /// Moves several objects, in order. That is quicker where they are scattered through a large scene. At one that is
    /// refused it stops, and those before it have moved.
    pub fn set_transforms<M>(&mut self, moves: &[(Handle, impl IntoMatrix<M> + Clone)]) -> Result<()> {
        const AHEAD: usize = 12;
        dispatch!(Level::new(), _simd => { for (place, (handle, world_from_local)) in moves.iter().enumerate() {
            if let Some((later, _)) = moves.get(place + AHEAD) {
                prefetch(&self.placements, later.slot());
                self.top_levels[Pass::World as usize].objects.prefetch(later.slot);
            }
            self.set_transform(*handle, world_from_local.clone())?;
        }
        Ok(()) })
    }

    /// Kept apart, so that the usual matrix stays in registers.
    #[cold]
    fn place_inexact(&mut self, slot: u32, columns: [[f64; 4]; 4]) -> Result<()> {
        Affine::new(Matrix4::from_columns(columns), "the object's transform").map(|affine| self.place(slot, affine))
    }

    #[inline(always)]
    fn place(&mut self, slot: u32, world_from_local: Affine) {
        if std::mem::replace(&mut self.last_moved, slot).wrapping_add(1) == slot {
            prefetch_ahead(&self.placements[slot as usize..=slot as usize]);
        }
        let placement = &mut self.placements[slot as usize];
        (placement.world_from_local, placement.is_solid) = (world_from_local, false);
        self.top_levels[placement.pass as usize].set(slot, &Placement { world_from_local, ..*placement }, None);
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
        self.vacate(handle.slot);
        self.fill(handle.slot, Entry { object, order }, Fit::Tight);
        Ok(())
    }

    /// An object; `None` if it has been removed.
    pub fn get(&self, handle: Handle) -> Option<&Object> {
        Some(self.instance(handle)?.object)
    }

    /// An object's model matrix; `None` if it has been removed.
    pub fn transform(&self, handle: Handle) -> Option<Matrix4> {
        Some(self.instance(handle)?.placement.world_from_local.to_matrix())
    }

    /// A world box around an object; `None` if it has been removed.
    pub fn bounds(&self, handle: Handle) -> Option<Aabb> {
        self.instance(handle).map(|instance| instance.bounds())
    }

    /// Every object, in no set order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Object)> {
        self.instances().map(|instance| (instance.handle, instance.object))
    }

    /// How many objects there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Sets the planes that cut every object but the overlays. Each keeps the side that its normal points to.
    pub fn set_sections(&mut self, planes: impl IntoIterator<Item = Plane>) {
        self.sections = planes.into_iter().collect();
    }

    /// The scene's section planes.
    pub fn sections(&self) -> &[Plane] {
        &self.sections
    }

    #[inline]
    pub(crate) fn instance(&self, handle: Handle) -> Option<InstanceRef<'_>> {
        self.in_slot(self.slot(handle).ok()?)
    }

    #[inline]
    pub(crate) fn paddings(&self) -> &Paddings {
        &self.paddings
    }

    pub(crate) fn instances(&self) -> impl Iterator<Item = InstanceRef<'_>> {
        (0..self.entries.len() as u32).filter_map(|slot| self.in_slot(slot))
    }

    #[inline(always)]
    pub(crate) fn in_slot(&self, slot: u32) -> Option<InstanceRef<'_>> {
        let (Entry { object, order }, placement) =
            (self.entries[slot as usize].as_ref()?, &self.placements[slot as usize]);
        Some(InstanceRef {
            handle: Handle { slot, generation: placement.generation },
            object,
            placement,
            order: *order,
        })
    }

    #[inline]
    fn slot(&self, handle: Handle) -> Result<u32> {
        match self.placements.get(handle.slot as usize) {
            Some(placement) if placement.generation == handle.generation => Ok(handle.slot),
            _ => Err(Error::DeadHandle),
        }
    }

    /// Puts an object into a vacant slot whose transform and generation are set.
    fn fill(&mut self, slot: u32, entry: Entry, fit: Fit) {
        let placement = &mut self.placements[slot as usize];
        *placement = Placement::new(&entry.object, placement.world_from_local, placement.generation);
        (self.len, self.occupied) = (self.len + 1, self.occupied ^ slot);
        // Most objects never move, so the box that they start with is worth tightening. One that is alone needs none.
        let ellipsoid_scale =
            (fit == Fit::Tight && self.len > 1).then(|| entry.object.geometry.primitives().ellipsoid_scale()).flatten();
        self.top_levels[placement.pass as usize].set(slot, placement, ellipsoid_scale);
        self.sharers.extend(entry.object.geometry.primitives().identity().map(|identity| (identity, slot)));
        self.paddings.count(&entry.object.geometry, 1);
        self.entries[slot as usize] = Some(entry);
    }

    fn vacate(&mut self, slot: u32) -> Option<Entry> {
        let entry = self.entries[slot as usize].take()?;
        self.top_levels[self.placements[slot as usize].pass as usize].remove(slot);
        (self.len, self.occupied) = (self.len - 1, self.occupied ^ slot);
        if let Some(identity) = entry.object.geometry.primitives().identity() {
            self.sharers.remove(&(identity, slot));
        }
        self.paddings.count(&entry.object.geometry, -1);
        Some(entry)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({} objects)", self.len())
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
