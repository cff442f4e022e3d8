//! What works under Bevy's backend works the same under ours. Every test here runs under both.

use bevy_camera::primitives::Aabb;
use bevy_camera::visibility::{RenderLayers, Visibility};
use bevy_camera::{Camera, Camera2d, Camera3d, OrthographicProjection, Projection, Viewport};
use bevy_ecs::prelude::*;
use bevy_math::primitives::{Cuboid, Rectangle, Sphere, Torus};
use bevy_math::{Quat, UVec2, Vec2, Vec3};
use bevy_mesh::{Mesh, Mesh2d};
use bevy_picking::backend::ray::{RayId, RayMap};
use bevy_picking::events::*;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, RayCastVisibility, SimplifiedMesh};
use bevy_picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy_picking::pointer::{PointerAction, PointerButton, PointerId};
use bevy_picking::{Pickable, PickingSettings};
use bevy_transform::components::Transform;
use fastrand::Rng;

use crate::stage::*;

#[test]
fn random_scenes_give_the_same_entity_point_depth_and_normal() {
    let (mut stages, mut found) = (both(), 0);
    let entities = stages.each_mut().map(|stage| {
        let random = &mut Rng::with_seed(1);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
        let shapes: [Mesh; 3] = [Cuboid::default().into(), Sphere::new(0.7).into(), Torus::new(0.4, 0.8).into()];
        stage.insert(stage.camera, Transform::from_xyz(2.0, 3.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y));
        let spawned = shapes.iter().cycle().take(40).map(|shape| {
            let place =
                Transform::from_translation(vector() * 8.0).with_rotation(Quat::from_scaled_axis(vector() * 6.0));
            stage.spawn(shape.clone(), place.with_scale(Vec3::splat(1.5 + vector().x)))
        });
        let spawned: Vec<_> = spawned.collect();
        stage.app.update();
        spawned
    });
    let random = &mut Rng::with_seed(2);
    for _ in 0..300 {
        let pointer = Vec2::new(200.0 + 400.0 * random.f32(), 400.0 * random.f32());
        stages.iter_mut().for_each(|stage| stage.move_to(pointer));
        let [theirs, ours] = [0, 1].map(|side| {
            let number = |entity| entities[side].iter().position(|&other| other == entity);
            stages[side].hits().pop().map(|(entity, hit)| (number(entity), hit))
        });
        assert_eq!(theirs.as_ref().map(|hit| hit.0), ours.as_ref().map(|hit| hit.0), "at {pointer}");
        if let (Some((_, theirs)), Some((_, ours))) = (theirs, ours) {
            assert_near(ours.position, theirs.position.unwrap());
            assert_near(ours.normal, theirs.normal.unwrap().normalize());
            assert!((ours.depth - theirs.depth).abs() < 1e-4);
            found += 1;
        }
    }
    assert!((100..290).contains(&found), "{found}");
}

#[derive(Resource, Default)]
struct Heard(Vec<&'static str>);

#[test]
fn observers_hear_the_same_events_and_they_bubble() {
    fn note<E: EntityEvent>(word: &'static str) -> impl Fn(On<E>, ResMut<Heard>) {
        move |_, mut heard| heard.0.push(word)
    }
    for mut stage in both() {
        stage.world().init_resource::<Heard>();
        let mut parent = stage.world().spawn((Transform::IDENTITY, Visibility::default()));
        parent.observe(note::<Pointer<Over>>("over")).observe(note::<Pointer<Out>>("out"));
        parent.observe(note::<Pointer<Click>>("click")).observe(note::<Pointer<DragStart>>("drag"));
        let parent = parent.observe(note::<Pointer<DragEnd>>("end")).id();
        stage.square(-2.0, ChildOf(parent));

        stage.hover(400, 200);
        stage.act(PointerAction::Press(PointerButton::Primary));
        stage.act(PointerAction::Release(PointerButton::Primary));
        stage.act(PointerAction::Press(PointerButton::Primary));
        stage.hover(700, 200);
        stage.act(PointerAction::Release(PointerButton::Primary));
        assert_eq!(stage.world().resource::<Heard>().0, ["over", "click", "out", "drag", "end"]);
    }
}

#[test]
fn pickable_lets_the_pointer_through() {
    for mut stage in both() {
        stage.square(-1.0, Pickable::IGNORE);
        let see_through = Pickable { should_block_lower: false, is_hoverable: true };
        let glass =
            stage.spawn(Cuboid::default(), (Transform::from_xyz(0.0, 0.0, -2.0), see_through, RayCastBackfaces));
        let [wall, _] = [-4.0, -5.0].map(|z| stage.square(z, ()));
        assert_eq!(stage.hover(410, 200), [glass, wall]);
        assert_near(stage.hits()[0].1.position, [0.075, 0.0, -1.5]);
    }
}

#[test]
fn markers_can_be_required() {
    for mut stage in both() {
        stage.world().resource_mut::<MeshPickingSettings>().require_markers = true;
        stage.square(-2.0, ());
        let marked = stage.square(-4.0, Pickable::default());
        assert_eq!(stage.hover(400, 200), []);
        stage.insert(stage.camera, MeshPickingCamera);
        assert_eq!(stage.hover(400, 200), [marked]);
    }
}

#[test]
fn hidden_entities_are_missed_unless_the_settings_say_otherwise() {
    for mut stage in both() {
        let parent = stage.world().spawn((Transform::IDENTITY, Visibility::Hidden)).id();
        let (child, wall) = (stage.square(-2.0, ChildOf(parent)), stage.square(-4.0, ()));
        for (visibility, expected) in [
            (RayCastVisibility::Any, child),
            (RayCastVisibility::Visible, wall),
            (RayCastVisibility::VisibleInView, wall),
        ] {
            stage.world().resource_mut::<MeshPickingSettings>().ray_cast_visibility = visibility;
            assert_eq!(stage.hover(400, 200), [expected]);
        }
        stage.insert(parent, Visibility::Inherited);
        assert_eq!(stage.hover(400, 200), [child]);
    }
}

#[test]
fn each_camera_picks_its_own_layers_and_the_later_one_wins() {
    for mut stage in both() {
        let overlay = stage.add_camera((Camera3d::default(), RenderLayers::none().with(70)));
        let (near, far) = (stage.square(-2.0, ()), stage.square(-4.0, RenderLayers::none().with(70)));
        assert_eq!((stage.hover(400, 200), stage.hits()[0].1.camera), (vec![far], overlay));
        assert_eq!((stage.hover(480, 200), stage.hits()[0].1.camera), (vec![near], stage.camera));
        stage.world().get_mut::<Camera>(overlay).unwrap().is_active = false;
        assert_eq!(stage.hover(400, 200), [near]);
    }
}

#[test]
fn a_split_screen_on_a_dense_display_picks_in_each_half() {
    for mut stage in both() {
        let right = stage.add_camera((Camera3d::default(), Transform::from_xyz(10.0, 0.0, 0.0)));
        for (camera, x) in [(stage.camera, 0), (right, 400)] {
            let half =
                Viewport { physical_position: UVec2::new(x, 0), physical_size: UVec2::splat(400), depth: 0.0..1.0 };
            stage.set_view(camera, perspective(), Some(half), 2.0);
        }
        stage.spawn(Rectangle::new(90.0, 90.0), Transform::from_xyz(0.0, 0.0, -4.0));
        assert_near(stage.hit(150, 50).position, [2.0, 2.0, -4.0]);
        assert_near(stage.hit(350, 50).position, [12.0, 2.0, -4.0]);
        assert_eq!(stage.hover(450, 50), []);
    }
}

#[test]
fn a_2d_mesh_is_picked_from_either_side() {
    for mut stage in both() {
        let (camera, mesh) = (stage.add_camera(Camera2d), stage.add(Rectangle::new(100.0, 100.0)));
        stage.set_view(camera, Projection::Orthographic(OrthographicProjection::default_2d()), None, 1.0);
        // The sprite plugin would add this box, which Bevy's backend needs.
        let bounds = Aabb::from_min_max(Vec3::splat(-50.0), Vec3::splat(50.0));
        stage.world().spawn((Mesh2d(mesh), bounds, Transform::from_xyz(0.0, 0.0, 5.0).looking_to(Vec3::Z, Vec3::Y)));
        let hit = stage.hit(430, 180);
        assert!(hit.position.unwrap().distance(Vec3::new(30.0, 20.0, 5.0)) < 1e-3 && (hit.depth - 995.0).abs() < 1e-3);
    }
}

#[test]
fn back_faces_and_simplified_meshes_follow_their_components() {
    for mut stage in both() {
        let entity =
            stage.spawn(Rectangle::new(2.0, 2.0), Transform::from_xyz(0.0, 0.0, -2.0).looking_to(Vec3::Z, Vec3::Y));
        assert_eq!(stage.hover(400, 210), []);
        stage.insert(entity, RayCastBackfaces);
        assert_eq!(stage.hover(480, 200), [entity]);

        let small = SimplifiedMesh(stage.add(Rectangle::new(1.0, 1.0)));
        stage.insert(entity, small);
        assert_eq!((stage.hover(480, 200), stage.hover(410, 200)), (vec![], vec![entity]));
        stage.remove::<SimplifiedMesh>(entity);
        assert_eq!(stage.hover(480, 200), [entity]);
        stage.remove::<RayCastBackfaces>(entity);
        assert_eq!(stage.hover(480, 200), []);
    }
}

#[test]
fn a_ray_that_the_app_puts_into_the_map_is_followed() {
    for mut stage in both() {
        stage.square(-4.0, ());
        assert_eq!(stage.hover(10, 10), []);
        stage.world().resource_mut::<PickingSettings>().is_input_enabled = false;
        let (id, ray) = (
            RayId::new(stage.camera, PointerId::Mouse),
            bevy_math::Ray3d::new(Vec3::splat(0.5), bevy_math::Dir3::NEG_Z),
        );
        stage.world().resource_mut::<RayMap>().map.insert(id, ray);
        let hit = stage.hit(10, 10);
        assert_eq!((hit.position, hit.depth), (Some(Vec3::new(0.5, 0.5, -4.0)), 4.5));
    }
}
