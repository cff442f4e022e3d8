//! A glTF scene under `bevy_raypick`. Hover over a part, drag it, drag from the sky to select, right-click to freeze a pick, and
//! orbit with the arrow keys to see that pick from the side.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::picking::hover::PickingInteraction;
use bevy::prelude::*;
use bevy_raypick::{Detective, FrozenDrawing, RaypickPlugin, ScreenQuery};

const TARGET: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const GLOW: LinearRgba = LinearRgba::rgb(0.0, 0.25, 0.5);

/// The point at which a part is held, in its own space.
#[derive(Component)]
struct Held(Vec3);

fn main() {
    let window = Window { title: "raypick in Bevy".into(), resolution: (800, 500).into(), ..default() };
    let assets = AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets").into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(assets))
        .add_plugins(RaypickPlugin)
        .add_systems(Startup, set_up)
        .add_systems(Update, (glow, orbit))
        .add_observer(grab)
        .add_observer(drag)
        .add_observer(release)
        .add_observer(freeze)
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let model = assets.load_builder().with_settings(|settings: &mut bevy::gltf::GltfLoaderSettings| {
        settings.load_cameras = false;
    });
    commands.spawn(WorldAssetRoot(model.load(GltfAssetLabel::Scene(0).from_asset("windmill.gltf"))));
    let sun = DirectionalLight { illuminance: 3000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let eye = Transform::from_xyz(3.0, 4.0, 8.0).looking_at(TARGET, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, eye));
}

/// Parts share their materials, so one that changes gets a copy of its own.
fn glow(
    mut parts: Query<(&Name, &PickingInteraction, &mut MeshMaterial3d<StandardMaterial>), Changed<PickingInteraction>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (name, interaction, mut material) in &mut parts {
        let emissive = if *interaction == PickingInteraction::None { LinearRgba::BLACK } else { GLOW };
        let Some(old) = materials.get(&material.0).filter(|old| old.emissive != emissive).cloned() else { continue };
        material.0 = materials.add(StandardMaterial { emissive, ..old });
        println!("{} {name}", if emissive == GLOW { "entered" } else { "left" });
    }
}

fn grab(mut start: On<Pointer<DragStart>>, parts: Query<&GlobalTransform, With<Mesh3d>>, mut commands: Commands) {
    start.propagate(false);
    if let (PointerButton::Primary, Ok(part), Some(point)) = (start.button, parts.get(start.entity), start.hit.position)
    {
        commands.entity(start.entity).insert(Held(part.affine().inverse().transform_point3(point)));
    }
}

/// Keeps the held point under the pointer, at its own depth.
fn drag(
    mut drag: On<Pointer<Drag>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut parts: Query<(&mut Transform, &Held, &ChildOf)>,
    parents: Query<&GlobalTransform>,
) {
    drag.propagate(false);
    let Ok((mut local, Held(held), child_of)) = parts.get_mut(drag.entity) else { return };
    let (Ok(parent), (camera, eye)) = (parents.get(child_of.parent()), *camera) else { return };
    let Ok(ray) = camera.viewport_to_world(eye, drag.pointer_location.position) else { return };
    let from = local.transform_point(*held);
    if let Some(to) = ray.plane_intersection_point(parent.transform_point(from), InfinitePlane3d::new(eye.back())) {
        local.translation += parent.affine().inverse().transform_point3(to) - from;
    }
}

/// A drag that began on the sky selects.
fn release(
    mut end: On<Pointer<DragEnd>>,
    (screen, camera): (ScreenQuery, Single<Entity, With<Camera>>),
    names: Query<&Name, With<Mesh3d>>,
    mut commands: Commands,
) {
    end.propagate(false);
    if let Ok(name) = names.get(end.entity) {
        commands.entity(end.entity).remove::<Held>();
        return println!("moved {name}");
    }
    let corner = end.pointer_location.position;
    let selected = screen.select_box(*camera, Rect::from_corners(corner - end.distance, corner));
    println!("selected {:?}", names.iter_many(selected).map(Name::as_str).collect::<Vec<_>>());
}

fn freeze(
    mut press: On<Pointer<Press>>,
    detective: Detective,
    frozen: Query<Entity, With<FrozenDrawing>>,
    mut commands: Commands,
) {
    press.propagate(false);
    println!("pressed {:?}", press.button);
    if press.button == PointerButton::Secondary
        && let Some(explanation) = detective.explain_pointer(press.pointer_id)
    {
        println!("frozen: {}", explanation.summary());
        frozen.iter().for_each(|old| commands.entity(old).despawn());
        commands.spawn(FrozenDrawing::from(&explanation));
    }
}

fn orbit(keys: Res<ButtonInput<KeyCode>>, mut eye: Single<&mut Transform, With<Camera>>) {
    let [left, right] = [KeyCode::ArrowLeft, KeyCode::ArrowRight].map(|key| f32::from(keys.just_pressed(key)));
    if left != right {
        eye.rotate_around(TARGET, Quat::from_rotation_y((right - left) * 30f32.to_radians()));
    }
}
