//! The radius for surfaces.

use fastrand::Rng;
use raypick::{Aabb, CustomShape, MorphTarget, Ray, Rig, Scene, Shape, Sides, Vec3, Viewport};
use raypick::{
    Angle, Camera, Detail, Hit, Indices, Lens, Matrix4, Mesh, Object, Options, Pixel, Plane, Pose, Presence,
};

use crate::marks::{picked, picked_with, point};
use crate::support::*;

const FINGER: Options = {
    let mut options = Options::new();
    options.surface_radius = 12.0;
    options
};

fn touch(scene: &Scene, pointer: Pixel) -> Option<Hit> {
    scene.query(FINGER).pick(&camera(), pointer)
}

/// Upright, and a tenth of a pixel wide from x = 407.3.
fn sliver() -> Mesh {
    Mesh::new([[0.146, -1.0, -4.0], [0.148, -1.0, -4.0], [0.146, 1.0, -4.0]], Indices::None).unwrap()
}

#[test]
fn a_sliver_is_found_at_its_exact_distance() {
    let scene = scene_of([sliver()]);
    assert_eq!(picked(&scene, CENTER), None);
    let hit = touch(&scene, CENTER).unwrap();
    assert_close(hit.pixels, 7.3, 1e-6);
    assert_near(hit.point, [0.146, 0.0, -4.0], 1e-7);
    assert_near(hit.triangle().unwrap().barycentric.into(), [0.5, 0.0, 0.5], 1e-9);
    assert_eq!((hit.normal, hit.front_face), (Vec3::Z, true));
    assert_eq!(picked_with(&scene, FINGER, pixel(395, 200)), None);
}

#[test]
fn an_exact_hit_or_a_point_comes_first_and_then_the_nearest_on_screen() {
    assert_eq!(picked_with(&scene_of([sliver(), quad(50.0, -9.0)]), FINGER, CENTER), Some(1));
    assert_eq!(picked_with(&scene_of([sliver().into(), point(0.2, 0.0, -4.0)]), FINGER, pixel(406, 200)), Some(1));
    // The quads' right edges are at x = 450, 455 and 455.
    let scene = scene_of([quad(0.5, -2.0), quad(2.2, -8.0), quad(1.1, -4.0)]);
    assert_eq!(picked_with(&scene, FINGER, pixel(458, 200)), Some(2));
    assert_eq!(scene.query(FINGER).pick_all(&camera(), pixel(458, 200)).len(), 2);
}

#[test]
fn what_is_not_drawn_is_not_found() {
    assert_eq!(touch(&scene_of([Object::new(sliver()).with_sides(Sides::Back)]), CENTER), None);
    let blocker = Object::new(quad(0.5, -2.0)).with_presence(Presence::Blocker);
    assert_eq!(touch(&scene_of([blocker, quad(0.9, -4.0).into()]), pixel(452, 200)), None);
    let left = Plane::new([0.0; 3], [-1.0, 0.0, 0.0]).unwrap();
    let hit = touch(&scene_of([Object::new(wall()).with_section(left)]), pixel(408, 230)).unwrap();
    assert_near(hit.point, [0.0, -0.6, -4.0], 1e-4);
}

#[test]
fn a_solids_outline_gives_its_front_face() {
    let scene = manual_scene(cube(2.0), at(0.0, 0.0, -5.0));
    for pointer in [pixel(455, 200), pixel(345, 200), pixel(400, 145), pixel(453, 254)] {
        let hit = touch(&scene, pointer).unwrap();
        assert_close(hit.pixels, 5.0, 1e-9);
        assert_eq!(hit.normal, Vec3::Z);
    }
}

#[test]
fn a_posed_mesh_is_found_where_it_is_drawn() {
    let rig = Rig::new(quad(1.0, -4.0)).with_morph_targets([MorphTarget::new([[4.0, 0.0, 0.0]; 4])]).unwrap();
    let scene = scene_of([rig.posed(Pose::rest().with_morph_weights([1.0]).unwrap()).unwrap()]);
    assert_eq!(touch(&scene, pixel(455, 200)), None);
    assert_near(touch(&scene, pixel(655, 200)).unwrap().point, [5.0, 0.0, -4.0], 1e-9);
}

#[test]
fn a_sphere_is_found_at_its_tangent() {
    // Seen from 5 away, a radius of 3 has its outline at 3/4 of the focal length.
    let hit = touch(&scene_of([Shape::sphere([0.0, 0.0, -5.0], 3.0)]), pixel(496, 328)).unwrap();
    assert_close(hit.pixels, 10.0, 1e-3);
    assert_near(hit.point, [1.44, -1.92, -3.2], 0.02);
    assert_eq!((hit.detail, hit.front_face), (Detail::Shape, true));
}

#[test]
fn an_endless_plane_ends_at_the_far_plane_or_the_horizon() {
    let scene = scene_of([Shape::from(Plane::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).unwrap())]);
    assert_near(touch(&scene, pixel(400, 195)).unwrap().point, [0.0, -1.0, -100.0], 1e-4);
    let lens = Lens::perspective(Angle::degrees(90.0));
    let endless = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    assert_close(scene.query(FINGER).pick(&endless, pixel(500, 195)).unwrap().pixels, 5.0, 1e-3);
}

/// Rays say what is drawn: there is none nearer than the hit, and there is some just past it.
#[track_caller]
fn assert_rays_agree(scene: &Scene, camera: &Camera, [x, y]: [f64; 2], hit: Option<Hit>, context: &str) {
    let circle = |[x, y]: [f64; 2], radius: f64, steps: u32| {
        (0..steps).map(move |step| {
            let (sine, cosine) = (360.0 * f64::from(step) / f64::from(steps)).to_radians().sin_cos();
            pixel(x + radius * cosine, y + radius * sine)
        })
    };
    let clear = hit.map_or(FINGER.surface_radius, |hit| hit.pixels) - 2e-3;
    for radius in [1.0, 0.7, 0.3].map(|share| share * clear.max(0.0)) {
        assert!(
            circle([x, y], radius, 360).all(|at| scene.pick(camera, at).is_none()),
            "{context}: nearer than {hit:?}"
        );
    }
    if let Some(hit) = hit {
        let at = camera.project(hit.point).unwrap().physical;
        assert_close((at[0] - x).hypot(at[1] - y), hit.pixels, 1e-6);
        // Where a cut meets the outline of a one-sided surface, what is drawn tapers to a cusp, and takes many rays.
        let rings = [(0.01, 360), (0.1, 360), (0.5, 20_000)];
        let mut around = rings.into_iter().flat_map(|(radius, steps)| circle(at, radius, steps));
        assert!(around.any(|at| scene.pick(camera, at).is_some()), "{context}: nothing is drawn at {hit:?}");
    }
}

#[test]
fn every_shape_agrees_with_rays_under_any_transform_section_and_cap() {
    let (random, mut found) = (&mut Rng::with_seed(4), 0);
    for case in 0..400 {
        let [a, b, c] = [(); 3].map(|()| random_point(random, 1.0));
        let radius = 0.2 + random.f64();
        let mut object: Object = match case % 9 {
            0 => Shape::sphere(a, radius).into(),
            1 => Shape::capsule(a, b, radius).into(),
            2 => Shape::cylinder(a, b, radius).into(),
            3 => Shape::cone(a, b, radius).into(),
            4 => Shape::cuboid(a, b).into(),
            5 => cube(2.0).into(),
            6 => Shape::disc(a, b, radius).into(),
            7 => Shape::quad(a, b, c).into(),
            _ => Shape::triangle([a, b, c]).into(),
        };
        object.sides = [Sides::Both, Sides::Front][random.usize(..2)];
        object.capped = case % 9 < 6 && random.bool();
        for _ in 0..random.usize(..4) {
            object.sections.push(Plane::new(random_point(random, 0.3), random_point(random, 1.0)).unwrap());
        }
        let scene = manual_scene(object, random_transform(random, 0.3));
        let lens = [Lens::perspective(Angle::degrees(80.0)), Lens::orthographic(6.0)][random.usize(..2)];
        let (eye, near) = [(4.0, 0.1), (1.0, 0.0), (3.0, 2.8)][random.usize(..3)];
        let camera = Camera::look_at(Vec3::Z * eye, Vec3::ZERO, Vec3::Y, lens.with_near(near), Viewport::new(200, 200));
        let camera = camera.unwrap();
        let pointers = (0..6).map(|_| [(); 2].map(|()| 40.0 + 120.0 * random.f64()));
        for [x, y] in pointers.filter(|&[x, y]| scene.pick(&camera, pixel(x, y)).is_none()) {
            let hit = scene.query(FINGER).pick(&camera, pixel(x, y));
            assert_rays_agree(&scene, &camera, [x, y], hit, &format!("case {case}"));
            found += usize::from(hit.is_some());
        }
    }
    assert!(found > 150, "only {found} near misses were tried");
}

#[test]
fn a_flattened_sphere_is_a_disc() {
    let scene = manual_scene(Shape::sphere([0.0; 3], 1.0), at(0.0, 0.0, -4.0) * Matrix4::from_scale([1.0, 1.0, 0.0]));
    assert_close(touch(&scene, pixel(433, 244)).unwrap().pixels, 5.0, 1e-3);
}

/// A square that covers the pixels from (350, 150) to (450, 250), and the triangles that it gives.
#[derive(Debug)]
struct Tile(Vec<[Vec3; 3]>);

impl CustomShape for Tile {
    fn bounds(&self) -> Aabb {
        Aabb::new([-1.0, -1.0, -4.0], [1.0, 1.0, -4.0])
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let distance = (-4.0 - ray.origin().z) / ray.direction().z;
        if ray.at(distance).x.abs().max(ray.at(distance).y.abs()) <= 1.0 {
            crossing(distance, Vec3::Z);
        }
    }

    fn triangles(&self, _segments: usize) -> Vec<[Vec3; 3]> {
        self.0.clone()
    }
}

#[test]
fn a_custom_shape_has_the_radius_of_its_triangles() {
    let tile = Shape::custom(Tile((0..2).filter_map(|half| quad(1.0, -4.0).triangle(half)).collect()));
    let hit = touch(&scene_of([tile.clone()]), pixel(453, 254)).unwrap();
    assert_close(hit.pixels, 5.0, 1e-9);
    assert_near(hit.point, [1.0, -1.0, -4.0], 1e-9);
    assert_eq!((hit.detail, hit.normal, hit.front_face), (Detail::Shape, Vec3::Z, true));
    assert_eq!(touch(&scene_of([tile.clone()]), pixel(463, 200)), None);
    assert_eq!(touch(&scene_of([Object::new(tile).with_sides(Sides::Back)]), pixel(453, 200)), None);
}

#[test]
fn a_custom_shape_with_no_triangles_has_the_radius_of_its_pixels() {
    let tile = Object::new(Shape::custom(Tile(Vec::new())));
    let hit = touch(&scene_of([tile.clone()]), pixel(452.5, 253.5)).unwrap();
    assert_close(hit.pixels, 5.0, 1e-9);
    assert_near(hit.point, [0.99, -0.99, -4.0], 1e-9);
    assert_eq!(touch(&scene_of([tile.clone()]), pixel(463, 200)), None);
    assert_eq!(touch(&scene_of([tile.with_sides(Sides::Back)]), pixel(453, 200)), None);
}
