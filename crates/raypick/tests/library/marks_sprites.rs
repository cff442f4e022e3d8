//! Sprites.

use raypick::{AlphaMask, Angle, Camera, Cutout, Detail, Lens, Matrix4, Object, Options, Plane, Presence, Scene};
use raypick::{SpriteSize, Sprites, TextureFilter, Vec3, Viewport};

use crate::marks::{level_line, picked, picked_with};
use crate::support::*;

/// 40 by 20 pixels, around the middle of the picture.
fn label(z: f64) -> Object {
    Sprites::new([[0.0, 0.0, z]], SpriteSize::Pixels([40.0, 20.0])).unwrap().into()
}

fn covered_width(scene: &Scene, camera: &Camera) -> usize {
    (0..800).filter(|&x| scene.pick(camera, pixel(f64::from(x) + 0.5, 200)).is_some()).count()
}

#[test]
fn a_pixel_size_holds_at_any_depth_and_a_world_size_shrinks() {
    for (depth, world_pixels) in [(2.0, 200), (40.0, 10)] {
        // The transform's scale and turn must not show.
        let odd = Matrix4::from_rotation(Vec3::Y, Angle::degrees(70.0)) * Matrix4::from_scale([9.0, 0.1, 0.0]);
        let sized = |size| manual_scene(Sprites::new([[0.0; 3]], size).unwrap(), at(0.0, 0.0, -depth) * odd);
        assert_eq!(covered_width(&sized(SpriteSize::Pixels([40.0, 20.0])), &camera()), 40);
        assert_eq!(covered_width(&sized(SpriteSize::World([2.0, 1.0])), &camera()), world_pixels);
    }
}

#[test]
fn a_sprite_faces_any_camera() {
    let scene = scene_of([Sprites::new([[0.0; 3]], SpriteSize::World([2.0, 1.0])).unwrap()]);
    for lens in [Lens::orthographic(10.0), Lens::perspective(Angle::degrees(90.0))] {
        let camera = Camera::look_at([0.0, 3.0, -4.0], Vec3::ZERO, Vec3::X, lens, Viewport::new(800, 400)).unwrap();
        assert_eq!(covered_width(&scene, &camera), 80);
        let hit = scene.pick(&camera, pixel(420, 190)).unwrap();
        let Detail::Sprite(on) = hit.detail else { panic!("{hit:?}") };
        assert_near(Vec3::new(on.uv[0], on.uv[1], hit.pixels), [0.75, 0.25, 0.0], 1e-9);
        assert_near(hit.normal, [0.0, 0.6, -0.8], 1e-9);
        assert_near(hit.point, camera.right() * 0.5 + Vec3::X * 0.25, 1e-9);
    }
}

#[test]
fn one_whose_position_is_off_screen_still_shows() {
    for size in [SpriteSize::Pixels([100.0, 100.0]), SpriteSize::World([2.0, 2.0])] {
        let scene = scene_of([Sprites::new([[8.5, 0.0, -4.0]], size).unwrap()]);
        assert_eq!([774, 776].map(|x| picked(&scene, pixel(x, 249))), [None, Some(0)]);
    }
}

#[test]
fn sprites_hide_and_are_hidden_as_surfaces_are() {
    assert_eq!(picked(&scene_of([wall().into(), label(-5.0)]), CENTER), Some(0));
    let scene = scene_of([wall().into(), label(-3.0), label(-2.0), level_line(-3.5)]);
    assert_eq!([pixel(419, 201), pixel(430, 201), pixel(421, 209)].map(|at| picked(&scene, at)), [2, 3, 0].map(Some));
    assert_eq!(scene.pick_all(&camera(), CENTER).iter().map(|hit| hit.id).collect::<Vec<_>>(), [2, 1, 0]);
    assert_eq!(picked(&scene_of([wall().into(), label(-4.0).with_priority(1)]), CENTER), Some(1));
    assert_eq!(picked(&scene_of([wall().into(), label(-9.0).on_top()]), CENTER), Some(1));
    assert_eq!(picked(&scene_of([wall().into(), label(-2.0).with_presence(Presence::Blocker)]), CENTER), None);
    assert_eq!(picked(&scene_of([level_line(-4.0), label(-2.0).with_presence(Presence::PickOnly)]), CENTER), Some(0));
}

#[test]
fn masks_and_sections_cut_them() {
    let right_half = Cutout::below(0.5).with_mask(AlphaMask::new(2, 1, [0, 255]).unwrap());
    let masked = label(-2.0).with_cutout(right_half.with_filter(TextureFilter::Nearest));
    for sprite in [masked, label(-2.0).with_section(Plane::new([0.0; 3], [1.0, 0.0, 0.0]).unwrap())] {
        let scene = scene_of([wall().into(), sprite]);
        assert_eq!([398, 402].map(|x| picked(&scene, pixel(x, 200))), [Some(0), Some(1)]);
    }
}

#[test]
fn they_have_the_surface_radius() {
    let (scene, finger) = (scene_of([label(-2.0)]), Options::new().with_surface_radius(6));
    assert_eq!(picked(&scene, pixel(423, 214)), None);
    assert_close(scene.query(finger).pick(&camera(), pixel(423, 214)).unwrap().pixels, 5.0, 1e-9);
    assert_eq!(picked_with(&scene, finger, pixel(425, 215)), None);
}

#[test]
fn they_move_and_refuse_bad_values() {
    let mut scene = Scene::new();
    let pin = Sprites::new([[0.0, 0.0, -4.0]], SpriteSize::Pixels([10.0, 30.0])).unwrap().with_anchor([0.5, 1.0]);
    let handle = scene.insert(pin.clone(), Matrix4::IDENTITY).unwrap();
    scene.set_positions(handle, [[4.0, 0.0, -4.0]]).unwrap();
    assert_eq!([171, 201].map(|y| picked(&scene, pixel(600, y))), [Some(0), None]);
    assert!(scene.insert(pin.with_anchor([f64::NAN; 2]), Matrix4::IDENTITY).is_err());
    assert!(Sprites::new([[0.0; 3]], SpriteSize::World([1.0, 0.0])).is_err());
}
