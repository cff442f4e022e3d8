//! The surface radius across a cut-out's holes.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

fn mask(width: u32, height: u32, alphas: Vec<u8>) -> Cutout {
    Cutout::below(0.5).with_mask(AlphaMask::new(width, height, alphas).unwrap()).with_filter(TextureFilter::Nearest)
}

/// It covers the pixels from (350, 150) to (450, 250).
fn leaf() -> Mesh {
    quad(1.0, -4.0).with_uvs([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap()
}

/// Each is drawn only to the right of x = 400.
fn right_halves() -> [Object; 3] {
    let sprite = Sprites::new([[0.0, 0.0, -4.0]], SpriteSize::Pixels([100.0; 2])).unwrap();
    [
        Object::new(leaf()).with_cutout(mask(2, 1, vec![0, 255])),
        Object::new(sprite).with_cutout(mask(2, 1, vec![0, 255])),
        Object::new(leaf().with_alphas([0.0, 1.0, 1.0, 0.0]).unwrap()).with_cutout(Cutout::below(0.5)),
    ]
}

#[test]
fn the_nearest_drawn_pixel_is_found_from_a_hole() {
    for object in right_halves() {
        let (scene, pointer) = (scene_of([object]), pixel(394.5, 180.5));
        let within = |radius: f64| scene.query(Options::new().with_surface_radius(radius));
        for radius in [0.0, 5.9, -1.0, f64::NAN] {
            assert_eq!(within(radius).pick(&camera(), pointer), None);
        }
        let hit = within(6.1).pick(&camera(), pointer).unwrap();
        assert_close(hit.pixels, 6.0, 1e-9);
        assert_near(hit.point, [0.01, 0.39, -4.0], 1e-9);
        assert_eq!(within(f64::INFINITY).pick_all(&camera(), pointer), [hit]);

        let explanation = within(12.0).explain(&camera(), pointer);
        assert_eq!((explanation.hit, &explanation.findings[0].verdict), (Some(hit), &detective::Verdict::Picked));
        let snap = scene.snap(&camera(), pointer, Snapping::new().with_kinds(&[SnapKind::Face]));
        assert_eq!(snap.unwrap().point, hit.point);
    }
}

#[test]
fn the_filter_and_sections_apply_beyond_a_hole() {
    let [object, ..] = right_halves();
    let (finger, pointer) = (Options::new().with_surface_radius(12), pixel(394.5, 180.5));
    let not_too_near = |hit: &Hit| hit.pixels > 6.05;
    let hit = scene_of([object.clone()]).query(finger.with_filter(&not_too_near)).pick(&camera(), pointer);
    assert_close(hit.unwrap().pixels, 37f64.sqrt(), 1e-9);

    let left = Plane::new([0.0; 3], [-1.0, 0.0, 0.0]).unwrap();
    assert_eq!(
        scene_of([object.with_section(left)]).query(finger).pick(&camera(), pixel(390.5, 180.5)).map(|hit| hit.point),
        None
    );
}

#[test]
fn it_agrees_with_a_pick_at_every_pixel_on_a_dense_display() {
    let (random, mut found) = (&mut Rng::with_seed(9), 0);
    let viewport = Viewport::new(800, 400).at(pixel(30, 10)).with_scale(2.0);
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), viewport).unwrap();
    for case in 0..40 {
        let specks = (0..256).map(|_| if random.u8(..12) == 0 { 255 } else { 0 }).collect();
        let turn = Matrix4::from_rotation(Vec3::Z, Angle::degrees(360.0 * random.f64()));
        let scene = manual_scene(Object::new(leaf()).with_cutout(mask(16, 16, specks)), turn);
        let [x, y] = [415.0, 195.0].map(|least| least + 30.0 * random.f64());
        if scene.pick(&camera, pixel(x, y)).is_some() {
            continue;
        }
        let centres = (-13..=13).flat_map(|row| (-13..=13).map(move |column| [column, row].map(f64::from)));
        let centres = centres.map(|[column, row]| [x.floor() + column + 0.5, y.floor() + row + 0.5]);
        let drawn = centres.filter(|&[right, down]| scene.pick(&camera, pixel(right, down)).is_some());
        let nearest = drawn.map(|[right, down]| (right - x).hypot(down - y) / 2.0).fold(f64::INFINITY, f64::min);

        // The diagonal between the two triangles may be drawn a little nearer than any centre.
        let hit = scene.query(Options::new().with_surface_radius(6)).pick(&camera, pixel(x, y));
        assert!(
            nearest > 6.0 || hit.is_some_and(|hit| hit.pixels <= nearest + 1e-9),
            "case {case}: {nearest}, {hit:?}"
        );
        if let Some(hit) = hit {
            assert!(scene.pick(&camera, camera.project(hit.point).unwrap().pixel()).is_some(), "case {case}");
            found += 1;
        }
    }
    assert!(found > 10, "only {found} holes had something in reach");
}
