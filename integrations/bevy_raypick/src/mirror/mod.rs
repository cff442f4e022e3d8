//! A raypick scene that mirrors the world's meshes.

mod changes;
mod geometry;
mod pose;
mod problem;

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use bevy_asset::{AssetId, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;
pub use changes::follow_changes;
pub use problem::{MeshProblem, UnpickableMesh};
use raypick::{Geometry, Handle, Matrix4, Object, Scene};

use crate::Reason;

/// Every mesh entity as an object of a raypick [`Scene`], for what Bevy's picking has no words for, such as box
/// selection and snapping.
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
}

/// What the entities of one mesh have in common. It outlives them, since more may be spawned.
#[derive(Debug, Default)]
struct Shared {
    geometry: Option<Result<Geometry, MeshProblem>>,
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

    fn rigged(&self) -> impl Iterator<Item = Entity> {
        self.rigged.iter().copied()
    }

    /// Notes that an entity uses a mesh, and gives the one copy of it that all its users share.
    fn geometry_for(
        &mut self,
        entity: Entity,
        mesh: AssetId<Mesh>,
        assets: &Assets<Mesh>,
    ) -> Result<Geometry, MeshProblem> {
        if self.entries.get(&entity).is_some_and(|entry| entry.mesh != mesh) {
            self.forget(entity);
        }
        let shared = self.meshes.entry(mesh).or_default();
        shared.users.insert(entity);
        let copy = || geometry::geometry(assets.get(mesh).ok_or(MeshProblem::NotLoaded)?);
        let geometry = shared.geometry.get_or_insert_with(copy).clone();
        if matches!(geometry, Ok(Geometry::Posed(_))) {
            self.rigged.insert(entity);
        } else {
            self.rigged.remove(&entity);
        }
        geometry
    }

    /// Forgets the copy of a mesh that has changed or gone, and gives the entities that used it.
    fn drop_geometry(&mut self, mesh: AssetId<Mesh>, assets: &Assets<Mesh>) -> EntityHashSet {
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
        new: Result<(Object, Matrix4), MeshProblem>,
    ) -> Result<Handle, MeshProblem> {
        let old = self.find(entity).ok();
        let object = new.and_then(|(object, world_from_local)| {
            let object = object.with_id(entity.to_bits());
            let Some(handle) = old else { return Ok(self.scene.insert(object, world_from_local)?) };
            self.scene.modify(handle, |old| *old = object)?;
            Ok(self.scene.set_transform(handle, world_from_local).map(|()| handle)?)
        });
        if let (Some(handle), Err(_)) = (old, &object) {
            self.scene.remove(handle);
        }
        self.entries.insert(entity, Entry { mesh, object: object.clone() });
        object
    }

    /// Moves an entity's object, if that is all that it needs.
    fn try_move(&mut self, entity: Entity, world_from_local: Matrix4) -> bool {
        !self.rigged.contains(&entity)
            && self.find(entity).is_ok_and(|handle| self.scene.set_transform(handle, world_from_local).is_ok())
    }

    fn forget(&mut self, entity: Entity) {
        let Some(Entry { mesh, object }) = self.entries.remove(&entity) else { return };
        self.rigged.remove(&entity);
        if let Ok(handle) = object {
            self.scene.remove(handle);
        }
        if let Some(shared) = self.meshes.get_mut(&mesh) {
            shared.users.remove(&entity);
            // No event will ever come for a mesh that failed to load.
            if shared.users.is_empty() && matches!(shared.geometry, Some(Err(MeshProblem::NotLoaded))) {
                self.meshes.remove(&mesh);
            }
        }
    }

    /// Whether this is the first time that a mesh has this kind of problem.
    fn is_news(&mut self, mesh: AssetId<Mesh>, problem: &MeshProblem) -> bool {
        self.meshes.get_mut(&mesh).is_some_and(|shared| shared.reported.insert(discriminant(problem)))
    }
}
