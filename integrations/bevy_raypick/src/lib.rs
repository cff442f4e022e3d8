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
//! It picks skinned and morphed meshes in their poses, and is fast on large ones. [`RayCast`] casts your own rays,
//! and [`Detective`] says why an entity was missed.

mod backend;
mod convert;
mod detective;
#[cfg(feature = "gizmos")]
mod frozen;
mod hit;
mod mirror;
mod ray_cast;
mod rules;
mod views;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_asset::AssetEventSystems;
use bevy_ecs::prelude::*;
use bevy_picking::PickingSystems;
use bevy_picking::mesh_picking::MeshPickingSettings;
use bevy_transform::TransformSystems;
pub use detective::{Detective, Report};
#[cfg(feature = "gizmos")]
pub use frozen::FrozenDrawing;
pub use hit::RayHit;
pub use mirror::{MeshProblem, RaypickScene, UnpickableMesh};
pub use ray_cast::RayCast;
pub use raypick;
pub use rules::Reason;

/// Picks `Mesh3d` and `Mesh2d` entities. Use it in place of Bevy's `MeshPickingPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct RaypickPlugin;

/// Where, in `PostUpdate`, the [`RaypickScene`] catches up with the frame that is about to be drawn.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RaypickSystems;

impl Plugin for RaypickPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<MeshPickingSettings>()
            .init_resource::<RaypickScene>()
            .add_message::<UnpickableMesh>()
            .configure_sets(PostUpdate, RaypickSystems.after(TransformSystems::Propagate).after(AssetEventSystems))
            .add_systems(PostUpdate, mirror::follow_changes.in_set(RaypickSystems))
            .add_systems(PreUpdate, backend::write_hits.in_set(PickingSystems::Backend));
        #[cfg(feature = "gizmos")]
        app.add_plugins(frozen::plugin);
    }
}
