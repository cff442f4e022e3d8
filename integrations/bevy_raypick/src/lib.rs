//! A mesh picking backend for Bevy, built on [raypick]. Put [`RaypickPlugin`] where you had `MeshPickingPlugin`; your
//! observers, `Pickable`s, `MeshPickingSettings`, `SimplifiedMesh`es and `RayCastBackfaces` work as before.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use bevy_picking::prelude::*;
//! use bevy_raypick::{RayHit, RaypickPlugin};
//!
//! fn report(click: On<Pointer<Click>>) {
//!     if let Some(hit) = click.hit.extra_as::<RayHit>() {
//!         println!("{} at {}, on triangle {}", hit.entity, hit.point, hit.triangle_index);
//!     }
//! }
//!
//! App::new().add_plugins(RaypickPlugin).add_observer(report);
//! ```
//!
//! It picks what Bevy draws: the sides and cut-outs of materials, poses, lines and points. [`RayCast`] casts your own rays,
//! [`ScreenQuery`] selects and snaps, [`SpaceQuery`] finds what is near a point, and [`Detective`] says why an entity was
//! missed.

mod backend;
mod convert;
mod detective;
#[cfg(feature = "gizmos")]
mod frozen;
mod hit;
mod material;
mod mirror;
mod ray_cast;
mod rules;
mod screen;
mod space;
mod views;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_asset::AssetEventSystems;
use bevy_ecs::prelude::*;
use bevy_image::ImagePlugin;
use bevy_picking::PickingSystems;
use bevy_picking::mesh_picking::MeshPickingSettings;
#[cfg(feature = "sprite_render")]
use bevy_sprite_render::{ColorMaterial, MeshMaterial2d};
use bevy_transform::TransformSystems;
pub use detective::{Detective, Report};
#[cfg(feature = "gizmos")]
pub use frozen::FrozenDrawing;
pub use hit::RayHit;
pub use material::{AlphaTest, PickMaterial, PickMaterialPlugin, PickableMaterial};
pub use mirror::{MeshProblem, RaypickScene, TextureProblem, UnpickableMesh, UnreadableTexture};
pub use ray_cast::RayCast;
pub use raypick;
pub use rules::Reason;
pub use screen::{ScreenQuery, SnapHit};
pub use space::SpaceQuery;
pub use wgpu_types::Face;

/// Picks `Mesh3d` and `Mesh2d` entities. Use it in place of Bevy's `MeshPickingPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct RaypickPlugin;

/// What Bevy's own `MeshPickingSettings` do not cover.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaypickSettings {
    /// How many logical pixels from the pointer a line or a point may be drawn. The default is 5.
    pub radius: f32,
}

impl Default for RaypickSettings {
    fn default() -> Self {
        Self { radius: raypick::Options::new().radius as f32 }
    }
}

/// Where, in `PostUpdate`, the [`RaypickScene`] catches up with the frame that is about to be drawn.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RaypickSystems;

impl Plugin for RaypickPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<MeshPickingSettings>()
            .init_resource::<RaypickScene>()
            .init_resource::<RaypickSettings>()
            .init_resource::<material::Materials>()
            .init_resource::<mirror::Textures>()
            .add_message::<UnpickableMesh>()
            .add_message::<UnreadableTexture>()
            .configure_sets(PostUpdate, RaypickSystems.after(TransformSystems::Propagate).after(AssetEventSystems))
            .add_systems(PostUpdate, mirror::follow_changes.in_set(RaypickSystems).after(material::MaterialSystems))
            .add_systems(PreUpdate, backend::write_hits.in_set(PickingSystems::Backend));
        #[cfg(feature = "gizmos")]
        app.add_plugins(frozen::plugin);
        #[cfg(feature = "pbr")]
        app.add_plugins(PickMaterialPlugin::<bevy_pbr::MeshMaterial3d<bevy_pbr::StandardMaterial>>::default());
        #[cfg(feature = "sprite_render")]
        app.add_plugins(PickMaterialPlugin::<MeshMaterial2d<ColorMaterial>>::default());
    }

    fn finish(&self, app: &mut App) {
        if let Some(sampler) = app.get_added_plugins::<ImagePlugin>().first().map(|it| it.default_sampler.clone()) {
            app.world_mut().resource_mut::<mirror::Textures>().default_sampler = sampler;
        }
    }
}
