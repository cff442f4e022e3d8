//! Keeping up with each entity's material.

use std::any::TypeId;
use std::collections::HashSet;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AsAssetId, AssetEvent, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::{PickMaterial, PickableMaterial};
use crate::RaypickSystems;

/// Makes the backend follow a [`PickableMaterial`]. `C` is the component that holds it, such as `MeshMaterial3d<Leaves>`.
pub struct PickMaterialPlugin<C>(PhantomData<C>);

impl<C> Default for PickMaterialPlugin<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<C: AsAssetId<Asset: PickableMaterial>> Plugin for PickMaterialPlugin<C> {
    fn build(&self, app: &mut App) {
        let follow = follow::<C>.run_if(resource_exists::<Assets<C::Asset>>);
        app.add_systems(PostUpdate, follow.in_set(MaterialSystems).in_set(RaypickSystems));
    }
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialSystems;

/// What the materials of all types have said.
#[derive(Resource, Default)]
pub struct Materials {
    /// Each with the type of the component that it came from.
    said: EntityHashMap<(TypeId, PickMaterial)>,
    /// The entities for which that has changed.
    pub changed: Vec<Entity>,
}

impl Materials {
    pub fn get(&self, entity: Entity) -> Option<&PickMaterial> {
        self.said.get(&entity).map(|(_, material)| material)
    }

    fn set(&mut self, entity: Entity, source: TypeId, new: Option<PickMaterial>) {
        let has_changed = match new {
            Some(new) => self.said.insert(entity, (source, new.clone())).is_none_or(|(_, old)| old != new),
            // A material of another type may have taken its place in this frame.
            None => self.said.get(&entity).is_some_and(|old| old.0 == source) && self.said.remove(&entity).is_some(),
        };
        self.changed.extend(has_changed.then_some(entity));
    }
}

fn follow<C: AsAssetId<Asset: PickableMaterial>>(
    mut materials: ResMut<Materials>,
    assets: Res<Assets<C::Asset>>,
    users: Query<(Entity, &C)>,
    swapped: Query<Entity, Changed<C>>,
    (mut lost, mut enabled): (RemovedComponents<C>, RemovedComponents<Disabled>),
    mut events: MessageReader<AssetEvent<C::Asset>>,
) {
    let edited: HashSet<_> = events.read().filter_map(crate::mirror::edited_asset).collect();
    let mut stale: Vec<_> = swapped.iter().chain(lost.read()).chain(enabled.read()).collect();
    if !edited.is_empty() {
        stale.extend(users.iter().filter(|(_, user)| edited.contains(&user.as_asset_id())).map(|(entity, _)| entity));
    }
    for entity in stale {
        let material = users.get(entity).ok().and_then(|(_, user)| assets.get(user.as_asset_id()));
        materials.set(entity, TypeId::of::<C>(), material.map(PickableMaterial::pick_material));
    }
}
