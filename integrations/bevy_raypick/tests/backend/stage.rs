//! An app with a window, a mouse and a camera, but no renderer.
#![allow(dead_code, reason = "the benchmark uses only some of it")]

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets, Handle};
use bevy_camera::{
    Camera, Camera3d, CameraPlugin, PerspectiveProjection, Projection, RenderTarget, RenderTargetInfo, Viewport,
};
use bevy_ecs::prelude::*;
use bevy_math::primitives::Rectangle;
use bevy_math::{UVec2, Vec2, Vec3};
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin};
use bevy_picking::backend::HitData;
use bevy_picking::hover::HoverMap;
use bevy_picking::mesh_picking::MeshPickingPlugin;
use bevy_picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy_picking::{InteractionPlugin, PickingPlugin, PickingSettings};
use bevy_raypick::RaypickPlugin;
use bevy_time::TimePlugin;
use bevy_transform::TransformPlugin;
use bevy_transform::components::Transform;
use bevy_window::{PrimaryWindow, Window};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    Bevy,
    Raypick,
}

/// The window, in physical pixels.
pub const WINDOW: UVec2 = UVec2::new(800, 400);

pub struct Stage {
    pub app: App,
    /// At the origin: pixel (x, y) looks along ((x - 400) / 200, (200 - y) / 200, -1), and the near plane is at 0.1.
    pub camera: Entity,
    window: Entity,
    pointer: Vec2,
}

/// A stage under each backend.
pub fn both() -> [Stage; 2] {
    [Backend::Bevy, Backend::Raypick].map(Stage::new)
}

pub fn ours() -> Stage {
    Stage::new(Backend::Raypick)
}

pub fn perspective() -> Projection {
    Projection::Perspective(PerspectiveProjection { fov: 90f32.to_radians(), ..Default::default() })
}

/// Those of Bevy's `DefaultPlugins` that picking needs.
pub fn headless_plugins(app: &mut App) {
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), TransformPlugin));
    app.add_plugins((MeshPlugin, CameraPlugin, PickingPlugin, InteractionPlugin));
}

impl Stage {
    pub fn new(backend: Backend) -> Self {
        let mut app = App::new();
        app.add_plugins(headless_plugins);
        app.world_mut().resource_mut::<PickingSettings>().is_window_picking_enabled = false;
        match backend {
            Backend::Bevy => app.add_plugins(MeshPickingPlugin),
            Backend::Raypick => app.add_plugins(RaypickPlugin),
        };
        let window = app.world_mut().spawn((Window::default(), PrimaryWindow)).id();
        app.world_mut().spawn(PointerId::Mouse);
        let camera = app.world_mut().spawn(Camera3d::default()).id();
        let mut stage = Self { app, camera, window, pointer: Vec2::ZERO };
        stage.set_view(camera, perspective(), None, 1.0);
        stage
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Does what Bevy's renderer does for a camera.
    pub fn set_view(
        &mut self,
        camera: Entity,
        mut projection: Projection,
        viewport: Option<Viewport>,
        scale_factor: f32,
    ) {
        let size = viewport.as_ref().map_or(WINDOW, |viewport| viewport.physical_size).as_vec2() / scale_factor;
        projection.update(size.x, size.y);
        let mut camera = self.world().entity_mut(camera);
        let mut settings = camera.get_mut::<Camera>().unwrap();
        settings.viewport = viewport;
        settings.computed.clip_from_view = projection.get_clip_from_view();
        settings.computed.target_info = Some(RenderTargetInfo { physical_size: WINDOW, scale_factor });
        camera.insert(projection);
    }

    /// Another camera like the first, drawn after it.
    pub fn add_camera(&mut self, extras: impl Bundle) -> Entity {
        let camera = self.world().spawn((Camera { order: 1, ..Default::default() }, extras)).id();
        self.set_view(camera, perspective(), None, 1.0);
        camera
    }

    pub fn add(&mut self, mesh: impl Into<Mesh>) -> Handle<Mesh> {
        self.world().resource_mut::<Assets<Mesh>>().add(mesh)
    }

    pub fn spawn(&mut self, mesh: impl Into<Mesh>, extras: impl Bundle) -> Entity {
        let mesh = self.add(mesh);
        self.world().spawn((Mesh3d(mesh), extras)).id()
    }

    /// A square of side 2 that faces the camera.
    pub fn square(&mut self, z: f32, extras: impl Bundle) -> Entity {
        self.spawn(Rectangle::new(2.0, 2.0), (Transform::from_xyz(0.0, 0.0, z), extras))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.world().entity_mut(entity).remove::<B>();
    }

    /// Runs a frame that starts with this input.
    pub fn act(&mut self, action: PointerAction) {
        let location =
            Location { target: RenderTarget::default().normalize(Some(self.window)).unwrap(), position: self.pointer };
        self.world().write_message(PointerInput::new(PointerId::Mouse, location, action));
        self.app.update();
    }

    /// Runs a frame that starts with a move to this logical pixel.
    pub fn move_to(&mut self, position: Vec2) {
        let delta = position - std::mem::replace(&mut self.pointer, position);
        self.act(PointerAction::Move { delta });
    }

    /// What is hovered now, nearest first.
    pub fn hits(&self) -> Vec<(Entity, HitData)> {
        let hovered = &self.app.world().resource::<HoverMap>()[&PointerId::Mouse];
        let mut hits: Vec<_> = hovered.iter().map(|(&entity, hit)| (entity, hit.clone())).collect();
        hits.sort_by(|a, b| a.1.depth.total_cmp(&b.1.depth));
        hits
    }

    /// Runs one frame to draw the world as it now is, and one to point at that picture.
    pub fn hover(&mut self, x: i16, y: i16) -> Vec<Entity> {
        self.app.update();
        self.move_to(Vec2::new(x.into(), y.into()));
        self.hits().into_iter().map(|(entity, _)| entity).collect()
    }

    /// As `hover`, for the one hit that is expected.
    #[track_caller]
    pub fn hit(&mut self, x: i16, y: i16) -> HitData {
        assert_eq!(self.hover(x, y).len(), 1);
        self.hits().remove(0).1
    }
}

#[track_caller]
pub fn assert_near(found: Option<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.unwrap(), expected.into());
    assert!(found.distance(expected) < 1e-4, "found {found}, expected {expected}");
}
