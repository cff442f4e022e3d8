//! Change detection: which entities have to be placed again.

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::morph::MeshMorphWeights;
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;
use raypick::{Geometry, Matrix4, Object, Sides};

use super::pose::{Poses, winding};
use super::{MeshProblem, RaypickScene, UnpickableMesh};
use crate::convert;
use crate::rules::Rules;

type HasMesh = Or<(With<Mesh3d>, With<Mesh2d>, With<SimplifiedMesh>)>;
type Edited = Or<(
    Changed<Mesh3d>,
    Changed<Mesh2d>,
    Changed<SimplifiedMesh>,
    Changed<RayCastBackfaces>,
    Changed<SkinnedMesh>,
    Changed<MeshMorphWeights>,
    Changed<Pickable>,
)>;
type Moved = (HasMesh, Changed<GlobalTransform>);
type Meshes = AnyOf<(&'static SimplifiedMesh, &'static Mesh3d, &'static Mesh2d)>;

#[derive(SystemParam)]
pub struct Changes<'w, 's> {
    edited: Query<'w, 's, Entity, (HasMesh, Edited)>,
    moved: Query<'w, 's, (Entity, &'static GlobalTransform), Moved>,
    lost_3d: RemovedComponents<'w, 's, Mesh3d>,
    lost_2d: RemovedComponents<'w, 's, Mesh2d>,
    lost_simplified: RemovedComponents<'w, 's, SimplifiedMesh>,
    lost_backfaces: RemovedComponents<'w, 's, RayCastBackfaces>,
    lost_skin: RemovedComponents<'w, 's, SkinnedMesh>,
    lost_weights: RemovedComponents<'w, 's, MeshMorphWeights>,
    lost_pickable: RemovedComponents<'w, 's, Pickable>,
    /// Queries skip a disabled entity, and so miss what happens to it meanwhile.
    enabled: RemovedComponents<'w, 's, Disabled>,
    mesh_events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    bindpose_events: MessageReader<'w, 's, AssetEvent<SkinnedMeshInverseBindposes>>,
}

impl Changes<'_, '_> {
    fn edited(&mut self) -> impl Iterator<Item = Entity> {
        (self.edited.iter().chain(self.enabled.read()).chain(self.lost_pickable.read()))
            .chain(self.lost_3d.read().chain(self.lost_2d.read()).chain(self.lost_simplified.read()))
            .chain(self.lost_backfaces.read().chain(self.lost_skin.read()).chain(self.lost_weights.read()))
    }
}

/// What an entity's object is made from.
#[derive(SystemParam)]
pub struct Sources<'w, 's> {
    entities: Query<'w, 's, (Meshes, &'static GlobalTransform, Has<RayCastBackfaces>)>,
    assets: Res<'w, Assets<Mesh>>,
    poses: Poses<'w, 's>,
}

impl Sources<'_, '_> {
    /// Brings an entity's object up to date. Returns its mesh and its problem, if it has one.
    fn place(&self, entity: Entity, mirror: &mut RaypickScene) -> Option<(AssetId<Mesh>, MeshProblem)> {
        let Ok(((simplified, solid, flat), transform, backfaces)) = self.entities.get(entity) else {
            mirror.forget(entity);
            return None;
        };
        let mesh = simplified.map(|mesh| &mesh.0).or(solid.map(|mesh| &mesh.0)).or(flat.map(|mesh| &mesh.0))?.id();
        let sides = if backfaces || flat.is_some() { Sides::Both } else { Sides::Front };
        let object = mirror.geometry_for(entity, mesh, &self.assets).and_then(|geometry| {
            let (object, world_from_local) = self.posed(entity, geometry, transform)?;
            Ok((object.with_sides(sides), world_from_local))
        });
        mirror.put(entity, mesh, object).err().map(|problem| (mesh, problem))
    }

    fn posed(
        &self,
        entity: Entity,
        geometry: Geometry,
        transform: &GlobalTransform,
    ) -> Result<(Object, Matrix4), MeshProblem> {
        let Geometry::Posed(at_rest) = &geometry else {
            return Ok((Object::new(geometry), convert::affine(transform.affine())));
        };
        let pose = self.poses.pose(entity, at_rest.rig())?;
        let world_from_local =
            if pose.joints().len() > 0 { Matrix4::IDENTITY } else { convert::affine(transform.affine()) };
        let winding = winding(&pose);
        Ok((Object::new(at_rest.rig().posed(pose)?).with_winding(winding), world_from_local))
    }
}

pub fn follow_changes(
    mut mirror: ResMut<RaypickScene>,
    mut changes: Changes,
    sources: Sources,
    rules: Rules,
    mut reports: MessageWriter<UnpickableMesh>,
) {
    let mut stale: EntityHashSet = changes.edited().collect();
    for event in changes.mesh_events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } = *event {
            stale.extend(mirror.drop_geometry(id, &sources.assets));
        }
    }
    let rebound = changes.bindpose_events.read().count() > 0;
    stale.extend(mirror.rigged().filter(|&entity| rebound || sources.poses.has_changed(entity)));
    for (entity, transform) in &changes.moved {
        if !mirror.try_move(entity, convert::affine(transform.affine())) {
            stale.insert(entity);
        }
    }

    // The order of insertion settles ties, so it must not be a hash table's.
    let mut stale: Vec<_> = stale.into_iter().collect();
    stale.sort_unstable_by_key(|entity| entity.index_u32());
    for entity in stale {
        if let Some((mesh, problem)) = sources.place(entity, &mut mirror)
            && problem.is_worth_a_warning()
            && rules.check_markers(entity).is_ok()
            && mirror.is_news(mesh, &problem)
        {
            tracing::warn!("entity {entity} cannot be picked: its mesh {problem}");
            reports.write(UnpickableMesh { entity, mesh, problem });
        }
    }
}
