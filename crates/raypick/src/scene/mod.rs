//! Objects in the world: geometry, a transform, flags and the caller's id.
//!
//! The scene is flat and holds world transforms, because every engine already has a hierarchy.

mod box_index;
mod deform;
mod flight;
mod generation;
mod groups;
mod handle;
mod indexes;
mod instance;
mod moves;
mod object;
mod parts;
mod placement;
mod pose;
mod screen_padding;
mod shelf;
mod sites;
mod slots;
mod top_level;
mod traverse;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub(crate) use flight::{ObjectFlight, Stop};
use handle::FirstGeneration;
pub use handle::Handle;
pub(crate) use instance::InstanceRef;
pub use object::{Object, Presence, Sides, Winding};
pub(crate) use parts::Finish;
pub use parts::{ObjectPart, ObjectParts};
pub(crate) use placement::{Pass, Placement};
use screen_padding::Paddings;
use top_level::TopLevel;

use crate::bvh::Indexing;
use crate::error::{Error, Result};
use crate::math::{Aabb, Matrix4, Plane};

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
    /// Each object's slot, after the handle in its [`Object::group`].
    followers: BTreeSet<(Handle, u32)>,
    /// The objects that can be restored, by the slots that are kept for them.
    shelf: BTreeMap<u32, Entry>,
    paddings: Paddings,
    /// How many objects are [thin](Object::thin).
    thin: usize,
    /// How many are splats.
    splats: usize,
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

    #[inline]
    pub(crate) fn has_thin_objects(&self) -> bool {
        self.thin > 0
    }

    #[inline]
    pub(crate) fn splat_objects(&self) -> usize {
        self.splats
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
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({} objects)", self.len())
    }
}
