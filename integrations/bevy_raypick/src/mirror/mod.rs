//! A raypick scene that mirrors the world's meshes.

mod changes;
mod geometry;
mod pose;
mod problem;
mod sources;
mod textures;
mod weights;

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use bevy_asset::{AssetId, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
pub use changes::{edited_asset, follow_changes};
use geometry::{MeshCopy, Reading};
pub use problem::{MeshProblem, TextureProblem, UnpickableMesh, UnreadableTexture};
use raypick::{Geometry, Handle, Matrix4, Object, Scene};
pub use textures::Textures;

use crate::Reason;

/// Every mesh entity as an object of a raypick [`Scene`], for what [`ScreenQuery`](crate::ScreenQuery) and
/// [`SpaceQuery`](crate::SpaceQuery) do not ask.
///
/// An object's id is its entity's [bits](Entity::to_bits). Hidden and unpickable entities are there too.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_raypick::RaypickScene;
///
/// fn list(mirror: Res<RaypickScene>) {
///     for (handle, object) in mirror.scene().iter() {
///         println!("{} fills {:?}", Entity::from_bits(object.id), mirror.scene().bounds(handle));
///     }
/// }
/// # bevy_ecs::system::assert_is_system(list);
/// ```
#[derive(Resource, Debug, Default)]
pub struct RaypickScene {
    scene: Scene,
    entries: EntityHashMap<Entry>,
    /// The entities whose meshes have joints or morph targets.
    rigged: EntityHashSet,
    meshes: HashMap<AssetId<Mesh>, Shared>,
}

#[derive(Debug)]
struct Entry {
    mesh: AssetId<Mesh>,
    object: Result<Handle, MeshProblem>,
    /// Whether its transform mirrors, which changes the faces that are drawn.
    is_mirrored: bool,
    with_first_uvs: Option<raypick::Mesh>,
}

/// What the entities of one mesh have in common. It outlives them, since more may be spawned.
#[derive(Debug, Default)]
struct Shared {
    copies: HashMap<Reading, Result<MeshCopy, MeshProblem>>,
    users: EntityHashSet,
    reported: HashSet<Discriminant<MeshProblem>>,
}

/// The entity behind an object of the mirror.
pub fn entity_of(id: u64) -> Entity {
    Entity::from_bits(id)
}

impl RaypickScene {
    /// The scene, as of the last frame that was drawn.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// An entity's object, or why it has none.
    pub fn find(&self, entity: Entity) -> Result<Handle, Reason> {
        self.entries.get(&entity).ok_or(Reason::NoMesh)?.object.clone().map_err(Reason::Mesh)
    }

    /// The objects of those entities that have one.
    pub(crate) fn handles(&self, entities: &[Entity]) -> Vec<Handle> {
        entities.iter().filter_map(|&entity| self.find(entity).ok()).collect()
    }

    pub(crate) fn entities(&self, handles: Vec<Handle>) -> impl Iterator<Item = Entity> {
        handles.into_iter().filter_map(|handle| Some(entity_of(self.scene.get(handle)?.id)))
    }

    pub(crate) fn is_turned_over(&self, handle: Handle) -> bool {
        let placed = self.scene.get(handle).zip(self.scene.transform(handle));
        placed.is_some_and(|(object, world_from_local)| sources::is_turned_over(object, world_from_local))
    }

    /// An entity's triangles with their first UVs, if its object has the second ones.
    pub(crate) fn with_first_uvs(&self, entity: Entity) -> Option<&raypick::Mesh> {
        self.entries.get(&entity)?.with_first_uvs.as_ref()
    }

    fn rigged(&self) -> impl Iterator<Item = Entity> {
        self.rigged.iter().copied()
    }

    /// Notes that an entity uses a mesh, and gives the copy of it that all share who read it in the same way.
    fn copy_for(
        &mut self,
        entity: Entity,
        (mesh, reading): (AssetId<Mesh>, Reading),
        assets: &Assets<Mesh>,
    ) -> Result<MeshCopy, MeshProblem> {
        if self.entries.get(&entity).is_some_and(|entry| entry.mesh != mesh) {
            self.forget(entity);
        }
        let shared = self.meshes.entry(mesh).or_default();
        shared.users.insert(entity);
        let copy = || MeshCopy::new(assets.get(mesh).ok_or(MeshProblem::NotLoaded)?, reading);
        let copy = shared.copies.entry(reading).or_insert_with(copy).clone();
        if matches!(copy, Ok(MeshCopy { geometry: Geometry::Posed(_), .. })) {
            self.rigged.insert(entity);
        } else {
            self.rigged.remove(&entity);
        }
        copy
    }

    /// Forgets the copies of a mesh that has changed or gone, and gives the entities that used it.
    fn drop_copies(&mut self, mesh: AssetId<Mesh>, assets: &Assets<Mesh>) -> EntityHashSet {
        let Some(Shared { users, reported, .. }) = self.meshes.remove(&mesh) else { return EntityHashSet::new() };
        if assets.contains(mesh) {
            self.meshes.insert(mesh, Shared { reported, ..Shared::default() });
        }
        users
    }

    /// Sets an entity's object. With a problem it has none, so that nothing stale is picked.
    fn put(
        &mut self,
        entity: Entity,
        mesh: AssetId<Mesh>,
        new: Result<(Object, Matrix4, MeshCopy), MeshProblem>,
    ) -> Result<Handle, MeshProblem> {
        let (old, mut is_mirrored, mut with_first_uvs) = (self.find(entity).ok(), false, None);
        let object = new.and_then(|(object, world_from_local, copy)| {
            (is_mirrored, with_first_uvs) = (world_from_local.is_mirrored(), copy.with_first_uvs);
            let object = object.with_id(entity.to_bits());
            let Some(handle) = old else { return Ok(self.scene.insert(object, world_from_local)?) };
            self.scene.modify(handle, |old| *old = object)?;
            Ok(self.scene.set_transform(handle, world_from_local).map(|()| handle)?)
        });
        if let (Some(handle), Err(_)) = (old, &object) {
            self.scene.remove(handle);
        }
        self.entries.insert(entity, Entry { mesh, object: object.clone(), is_mirrored, with_first_uvs });
        object
    }

    /// Moves an entity's object, if that is all that it needs.
    fn try_move(&mut self, entity: Entity, world_from_local: Matrix4) -> bool {
        let Some(&Entry { object: Ok(handle), is_mirrored, .. }) = self.entries.get(&entity) else { return false };
        !self.rigged.contains(&entity)
            && world_from_local.is_mirrored() == is_mirrored
            && self.scene.set_transform(handle, world_from_local).is_ok()
    }

    fn forget(&mut self, entity: Entity) {
        let Some(Entry { mesh, object, .. }) = self.entries.remove(&entity) else { return };
        self.rigged.remove(&entity);
        if let Ok(handle) = object {
            self.scene.remove(handle);
        }
        if let Some(shared) = self.meshes.get_mut(&mesh) {
            shared.users.remove(&entity);
            // No event will ever come for a mesh that failed to load.
            if shared.users.is_empty() && shared.copies.values().all(|copy| matches!(copy, Err(MeshProblem::NotLoaded)))
            {
                self.meshes.remove(&mesh);
            }
        }
    }

    /// Whether this is the first time that a mesh has this kind of problem.
    fn is_news(&mut self, mesh: AssetId<Mesh>, problem: &MeshProblem) -> bool {
        self.meshes.get_mut(&mesh).is_some_and(|shared| shared.reported.insert(discriminant(problem)))
    }
}
