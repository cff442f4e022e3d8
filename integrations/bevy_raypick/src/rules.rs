//! Which entities a pointer can meet. The backend and the detective both ask here, so they cannot disagree.

use std::fmt;

use bevy_camera::primitives::Aabb;
use bevy_camera::visibility::{InheritedVisibility, RenderLayers, ViewVisibility, VisibilityRange};
use bevy_camera::{Camera2d, Camera3d};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_mesh::{Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::RayCastVisibility;
use bevy_picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy_transform::components::GlobalTransform;

use crate::MeshProblem;

/// What, on Bevy's side, keeps a pointer from hovering an entity. It prints as the rest of a sentence about the entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// It has been despawned or disabled.
    Gone,
    /// It has no mesh of its own.
    NoMesh,
    /// Its mesh cannot be picked.
    Mesh(MeshProblem),
    /// It or an ancestor is hidden.
    Hidden,
    /// No camera draws it.
    Culled,
    /// The camera is outside its `VisibilityRange`.
    OutOfRange,
    /// It shares no render layer with the camera.
    RenderLayers,
    /// It is a 3D mesh under a 2D camera, or the reverse.
    OtherDimension,
    /// It shows a culled face, and is mirrored, which swaps the sides that Bevy draws.
    Mirrored,
    /// It shows a face that is culled by this camera alone, which is mirrored or has `invert_culling`.
    InvertedCamera,
    /// Its `Pickable` is not hoverable.
    NotHoverable,
    /// Markers are required, and it has no `Pickable`.
    Unmarked,
    /// Markers are required, and the camera has no `MeshPickingCamera`.
    UnmarkedCamera,
    /// The pointer is over no active camera.
    NoCamera,
    /// The pointer's ray is one that the app put into the `RayMap`, so there is no pixel to explain.
    OwnRay,
    /// This entity, of the UI, another backend or a later camera, blocks the pointer.
    Covered(Entity),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gone => "has been despawned or disabled",
            Self::NoMesh => "has no Mesh3d or Mesh2d; if it is a scene's root, ask about its descendants",
            Self::Mesh(problem) => return write!(f, "has a mesh that {problem}"),
            Self::Hidden => "is hidden by its Visibility, or by an ancestor's",
            Self::Culled => "is drawn by no camera: its Aabb is out of view",
            Self::OutOfRange => "is outside its VisibilityRange for this camera",
            Self::RenderLayers => "shares no RenderLayers with the camera",
            Self::OtherDimension => "is not drawn by this camera: a Mesh3d needs a Camera3d, and a Mesh2d a Camera2d",
            Self::Mirrored => {
                "shows a culled face here: it is mirrored, so Bevy culls the other side than its cull_mode names"
            }
            Self::InvertedCamera => {
                "shows a culled face here: the camera is mirrored or has invert_culling, which swaps the sides"
            }
            Self::NotHoverable => "has a Pickable that is not hoverable",
            Self::Unmarked => "has no Pickable, and MeshPickingSettings requires markers",
            Self::UnmarkedCamera => "is seen by a camera with no MeshPickingCamera, and markers are required",
            Self::NoCamera => "is out of reach: the pointer is over no active camera",
            Self::OwnRay => "cannot be explained: the pointer's ray does not come from a pixel",
            Self::Covered(by) => return write!(f, "is under the pointer, but entity {by} blocks it"),
        })
    }
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[derive(SystemParam)]
pub struct Visibilities<'w, 's> {
    query: Query<'w, 's, (Option<&'static InheritedVisibility>, Option<&'static ViewVisibility>)>,
}

impl Visibilities<'_, '_> {
    pub fn check(&self, entity: Entity, needed: RayCastVisibility) -> Result<(), Reason> {
        let (inherited, in_view) = self.query.get(entity).map_err(|_| Reason::Gone)?;
        let shown = || require(inherited.is_some_and(|inherited| inherited.get()), Reason::Hidden);
        match needed {
            RayCastVisibility::Any => Ok(()),
            RayCastVisibility::Visible => shown(),
            RayCastVisibility::VisibleInView => {
                shown().and(require(in_view.is_some_and(|in_view| in_view.get()), Reason::Culled))
            }
        }
    }
}

#[derive(SystemParam)]
pub struct Rules<'w, 's> {
    settings: Res<'w, MeshPickingSettings>,
    visibilities: Visibilities<'w, 's>,
    pickables: Query<'w, 's, &'static Pickable>,
    layers: Query<'w, 's, &'static RenderLayers>,
    meshes: Query<'w, 's, (Has<Mesh2d>, Has<Mesh3d>)>,
    cameras: Query<'w, 's, (Has<Camera2d>, Has<Camera3d>, Has<MeshPickingCamera>)>,
    ranges: Query<'w, 's, (&'static VisibilityRange, Option<&'static Aabb>)>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

impl Rules<'_, '_> {
    pub fn pickable(&self, entity: Entity) -> Pickable {
        self.pickables.get(entity).cloned().unwrap_or_default()
    }

    pub fn check_camera(&self, camera: Entity) -> Result<(), Reason> {
        let marked = self.cameras.get(camera).is_ok_and(|(.., marked)| marked);
        require(marked || !self.settings.require_markers, Reason::UnmarkedCamera)
    }

    /// Whether an entity takes part in picking under any camera. One that only blocks does.
    pub fn check_markers(&self, entity: Entity) -> Result<(), Reason> {
        require(self.pickables.contains(entity) || !self.settings.require_markers, Reason::Unmarked)?;
        require(self.pickable(entity) != Pickable::IGNORE, Reason::NotHoverable)
    }

    /// Whether a ray through this camera can meet an entity.
    pub fn check(&self, entity: Entity, camera: Entity) -> Result<(), Reason> {
        self.check_markers(entity)?;
        let layers = |entity| self.layers.get(entity).unwrap_or_default();
        require(layers(entity).intersects(layers(camera)), Reason::RenderLayers)?;

        let (mesh_2d, mesh_3d) = self.meshes.get(entity).map_err(|_| Reason::Gone)?;
        let (camera_2d, camera_3d, _) = self.cameras.get(camera).map_err(|_| Reason::NoCamera)?;
        let crossed =
            matches!([mesh_2d, mesh_3d, camera_2d, camera_3d], [true, false, false, true] | [false, true, true, false]);
        require(!crossed, Reason::OtherDimension)?;

        // `ViewVisibility` says that some view draws it, which need not be this one.
        let needed = self.settings.ray_cast_visibility;
        let out_of_range = matches!(needed, RayCastVisibility::VisibleInView) && self.is_out_of_range(entity, camera);
        require(!out_of_range, Reason::OutOfRange)?;
        self.visibilities.check(entity, needed)
    }

    /// Bevy keeps no verdict for an entity with `NoCpuCulling`, whose range is tested on the GPU by the same rule.
    fn is_out_of_range(&self, entity: Entity, camera: Entity) -> bool {
        let Ok((range, bounds)) = self.ranges.get(entity) else { return false };
        let middle = bounds.filter(|_| range.use_aabb).map_or(Vec3::ZERO, |bounds| bounds.center.into());
        self.transforms.get_many([entity, camera]).is_ok_and(|[entity, camera]| {
            range.is_culled(entity.transform_point(middle).distance(camera.translation()))
        })
    }
}
