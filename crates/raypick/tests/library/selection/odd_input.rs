//! Every query ends, with finite answers, on every kind of geometry under transforms and options that make little sense.

use fastrand::Rng;
use raypick::*;

use super::brute_force::{Area, SIZE};
use super::{ids, rectangle};
use crate::character::Character;
use crate::explain_agrees::Washer;
use crate::support::{camera, cube, lens, manual_scene, on_every_path, random_point, random_transform};

/// Mostly 1.
fn odd_number(random: &mut Rng) -> f64 {
    [0.0, -1.0, 1e-300, 1e-40, 1e-9, 1e9, 1e40, 1e150].get(random.usize(..32)).copied().unwrap_or(1.0)
}

fn odd_transform(random: &mut Rng) -> Matrix4 {
    let (scale, reach) = (Matrix4::from_scale([(); 3].map(|()| odd_number(random))), odd_number(random));
    let moved = random_transform(random, reach);
    [scale, scale * moved, moved * scale][random.usize(..3)]
}

/// It may be one that a scene refuses.
fn odd_geometry(random: &mut Rng) -> Geometry {
    let mut point = || {
        let size = odd_number(random);
        random_point(random, 1.0) * size
    };
    let (points, radius) = ([(); 6].map(|()| point()), odd_number(random));
    let [a, b, c, ..] = points;
    match random.u8(..15) {
        0 => cube(radius as f32).into(),
        1 => Mesh::new(points, Indices::None).unwrap().into(),
        2 => Lines::strip(points, Indices::None).unwrap().into(),
        3 => Points::new(points).unwrap().into(),
        4 => Sprites::new(points, SpriteSize::World([radius.abs().max(1e-300); 2])).unwrap().into(),
        5 => Shape::sphere(a, radius).into(),
        6 => Shape::cylinder(a, b, radius).into(),
        7 => Shape::cone(a, b, radius).into(),
        8 => Shape::capsule(a, b, radius).into(),
        9 => Shape::disc(a, b, radius).into(),
        10 => Shape::quad(a, b, c).into(),
        11 => Shape::cuboid(a, b).into(),
        12 => Shape::Plane(Plane::new(a, random_point(random, 1.0)).unwrap()).into(),
        13 => Shape::custom(Washer).into(),
        _ => {
            let character = Character::random(random, 4);
            let rig = character.rig();
            rig.prepare();
            rig.posed(Pose::new((0..character.joints).map(|_| odd_transform(random))).unwrap()).unwrap().into()
        }
    }
}

#[test]
fn no_query_panics_or_gives_what_is_not_finite() {
    let mut found = 0;
    for seed in 0..110 {
        let (random, mut scene) = (&mut Rng::with_seed(seed), Scene::new());
        for _ in 0..2 {
            let mut object = Object::new(odd_geometry(random));
            (object.sides, object.capped) = (random.choice([Sides::Both, Sides::Front]).unwrap(), random.bool());
            _ = scene.insert(object, odd_transform(random));
        }
        let plane = |random: &mut Rng| Plane::new(random_point(random, 0.5), random_point(random, 1.0)).unwrap();
        scene.set_sections((0..random.usize(..4)).map(|_| plane(random)));
        let lens = if random.bool() { lens() } else { Lens::orthographic(4.0) };
        let viewport = Viewport::new(SIZE[0], SIZE[1]);
        let camera = Camera::look_at(random_point(random, 2.0), Vec3::ZERO, Vec3::Y, lens, viewport).unwrap();

        let radius = random.choice([f64::NAN, -1.0, 3.0, 8.0, f64::INFINITY]).unwrap();
        let query = scene.query(Options::new().with_radius(radius).with_surface_radius(radius));
        let pointer = Pixel::Physical(SIZE.map(|size| random.f64() * f64::from(size)));
        let hits = query.pick_all(&camera, pointer);
        assert!(hits.iter().all(|hit| (hit.point + hit.normal * hit.distance).is_finite()), "seed {seed}: {hits:?}");
        let snap = query.snap(&camera, pointer, Snapping::new().with_radius(radius));
        assert!(snap.is_none_or(|snap| (snap.point * snap.pixels).is_finite()), "seed {seed}: {snap:?}");

        let (_, region) = Area::random(random, &camera);
        let region = region.with_depth(random.choice([Depth::Visible, Depth::Through]).unwrap());
        let region = region.with_coverage(random.choice([Coverage::Touching, Coverage::Contained]).unwrap());
        let parts = [query.select_primitives(&camera, &region), query.select_vertices(&camera, &region)].concat();
        found += hits.len() + snap.iter().len() + query.select(&camera, &region).len() + parts.len();
    }
    assert!(found > 100, "{found}");
}

#[test]
fn a_triangle_with_no_area_is_not_selected_and_does_not_stick_out() {
    let sliver = [[-3.0, 0.0, -2.0], [-2.75, 0.0, -2.0], [-2.5, 0.0, -2.0]];
    let whole = [[0.0, 0.0, -2.0], [1.0, 0.0, -2.0], [0.0, 1.0, -2.0]];
    for mesh in on_every_path(|| Mesh::new([sliver, whole].repeat(300).concat(), Indices::None).unwrap()) {
        let scene = manual_scene(mesh, Matrix4::IDENTITY);
        assert_eq!(ids(&scene, &rectangle([50, 150, 200, 250])), [[0; 0]; 2]);
        assert_eq!(ids(&scene, &rectangle([390, 90, 510, 210]).with_coverage(Coverage::Contained)), [[0]; 2]);
        let all = scene.select_primitives(&camera(), &rectangle([0, 0, 800, 400]).with_depth(Depth::Through));
        assert_eq!(all[0].indices, (1..600).step_by(2).collect::<Vec<_>>());
    }
}
