//! Change detection: which entities have to be placed again.

use bevy_asset::{Asset, AssetEvent, AssetId};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::Image;
use bevy_mesh::morph::MeshMorphWeights;
use bevy_mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;

use super::sources::Sources;
use super::{RaypickScene, UnpickableMesh, UnreadableTexture};
use crate::convert;
use crate::material::PickMaterial;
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
    Changed<PickMaterial>,
)>;
type Moved = (HasMesh, Changed<GlobalTransform>);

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
    lost_material: RemovedComponents<'w, 's, PickMaterial>,
    /// Queries skip a disabled entity, and so miss what happens to it meanwhile.
    enabled: RemovedComponents<'w, 's, Disabled>,
    mesh_events: MessageReader<'w, 's, AssetEvent<Mesh>>,
    image_events: Option<MessageReader<'w, 's, AssetEvent<Image>>>,
    bindpose_events: MessageReader<'w, 's, AssetEvent<SkinnedMeshInverseBindposes>>,
}

impl Changes<'_, '_> {
    fn edited(&mut self) -> impl Iterator<Item = Entity> {
        (self.edited.iter().chain(self.enabled.read()).chain(self.lost_pickable.read()))
            .chain(self.lost_material.read())
            .chain(self.lost_3d.read().chain(self.lost_2d.read()).chain(self.lost_simplified.read()))
            .chain(self.lost_backfaces.read().chain(self.lost_skin.read()).chain(self.lost_weights.read()))
    }
}

/// The asset whose contents an event changes, if it does.
pub fn edited_asset<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(id),
        _ => None,
    }
}

pub fn follow_changes(
    mut mirror: ResMut<RaypickScene>,
    mut changes: Changes,
    mut sources: Sources,
    rules: Rules,
    (mut unpickable, mut unreadable): (MessageWriter<UnpickableMesh>, MessageWriter<UnreadableTexture>),
) {
    let mut stale: EntityHashSet = changes.edited().chain(sources.materials.changed.drain(..)).collect();
    for mesh in changes.mesh_events.read().filter_map(edited_asset) {
        stale.extend(mirror.drop_copies(mesh, &sources.meshes));
    }
    if let Some(events) = &mut changes.image_events {
        stale.extend(sources.textures.drop_masks(events.read().filter_map(edited_asset)));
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
        let problems = sources.place(entity, &mut mirror);
        if let Some((mesh, problem)) = problems.mesh
            && problem.is_worth_a_warning()
            && rules.check_markers(entity).is_ok()
            && mirror.is_news(mesh, &problem)
        {
            tracing::warn!("entity {entity} cannot be picked: its mesh {problem}");
            unpickable.write(UnpickableMesh { entity, mesh, problem });
        }
        if let Some(report) = problems.texture
            && rules.check_markers(entity).is_ok()
            && sources.textures.is_news(report.image)
        {
            tracing::warn!("entity {entity} is picked where it is clear too: its texture {}", report.problem);
            unreadable.write(report);
        }
    }
}
