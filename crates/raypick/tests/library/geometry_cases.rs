//! Mistakes that picking code commonly makes with geometry and scenes. The answers were worked out on paper.

use raypick::*;

use crate::support::*;

const ONE: Matrix4 = Matrix4::IDENTITY;

fn center_distance(scene: &Scene) -> Option<f64> {
    scene.pick(&camera(), CENTER).map(|hit| hit.distance)
}

#[test]
fn the_near_plane_is_a_plane_and_not_a_distance() {
    let scene = scene_of([quad(1.0, -0.08), wall()]);
    assert_near(scene.pick(&camera(), pixel(700, 200)).unwrap().point, [6.0, 0.0, -4.0], 1e-12);
}

#[test]
fn the_far_plane_is_a_plane_and_not_a_distance() {
    let hit = scene_of([quad(500.0, -99.0)]).pick(&camera(), pixel(700, 200));
    assert_near(hit.unwrap().point, [148.5, 0.0, -99.0], 1e-10);
    assert_eq!(center_distance(&scene_of([quad(500.0, -101.0)])), None);
}

#[test]
fn a_section_plane_lets_the_ray_through_and_says_so() {
    struct Rejected(Vec<(u64, Rejection)>);
    impl Observer for Rejected {
        fn rejected(&mut self, hit: &Hit, reason: Rejection) {
            self.0.push((hit.id, reason));
        }
    }
    let mut scene = scene_of([quad(1.0, -2.0), quad(1.0, -4.0)]);
    let keep_beyond = Plane::new([0.0, 0.0, -3.0], -Vec3::Z).unwrap();
    scene.set_sections([keep_beyond]);
    let mut rejected = Rejected(Vec::new());
    let hit = scene.query(Options::new()).pick_observed(&camera(), CENTER, &mut rejected);
    assert_eq!(hit.unwrap().distance, 4.0);
    rejected.0.dedup();
    assert_eq!(rejected.0, [(0, Rejection::Section(keep_beyond))]);
}

#[test]
fn a_normal_is_right_under_non_uniform_scale() {
    let slanted_quad =
        Mesh::fan([[1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, 1.0], [-1.0, -1.0, 1.0]], Indices::None);
    let slanted_plane = Shape::Plane(Plane::new(Vec3::ZERO, [1.0, 0.0, 1.0]).unwrap());
    for geometry in [Geometry::from(slanted_quad.unwrap()), slanted_plane.into()] {
        let mut scene = Scene::new();
        scene.insert(geometry, Matrix4::from_scale([4.0, 1.0, 1.0])).unwrap();
        let hit = scene.cast(&ray([0.0, 0.0, 5.0], -Vec3::Z)).unwrap();
        assert_close(hit.distance, 5.0, 1e-14);
        assert_near(hit.normal, Vec3::new(1.0, 0.0, 4.0) / 17f64.sqrt(), 1e-15);
    }
}

#[test]
fn a_mirrored_object_keeps_its_outside() {
    for geometry in [Geometry::from(cube(2.0)), Shape::cuboid([-1.0; 3], [1.0; 3]).into()] {
        let mut scene = Scene::new();
        let mirrored = at(3.0, 0.0, 0.0) * Matrix4::from_scale([-1.0, 1.0, 1.0]);
        scene.insert(Object::new(geometry).with_sides(Sides::Front), mirrored).unwrap();
        let hit = scene.cast(&ray(Vec3::ZERO, Vec3::X)).unwrap();
        assert_eq!((hit.distance, hit.normal, hit.front_face), (2.0, -Vec3::X, true));
    }
}

#[test]
fn a_move_takes_effect_at_once() {
    let mut scene = Scene::new();
    let handle = scene.insert(cube(1.0), at(0.0, 0.0, -5.0)).unwrap();
    assert_eq!(center_distance(&scene), Some(4.5));
    scene.set_transform(handle, at(5.0, 0.0, -5.0)).unwrap();
    assert_eq!(center_distance(&scene), None);
    assert_near(scene.pick(&camera(), pixel(610, 200)).unwrap().point, [4.725, 0.0, -4.5], 1e-12);
}

#[test]
fn a_grown_mesh_is_hit_outside_its_old_bounds() {
    let mut scene = Scene::new();
    let handle = scene.insert(quad(1.0, -4.0), ONE).unwrap();
    assert_eq!(scene.pick(&camera(), pixel(600, 100)), None);
    scene.set_positions(handle, quad_corners(5.0, -4.0)).unwrap();
    assert_near(scene.pick(&camera(), pixel(600, 100)).unwrap().point, [4.0, 2.0, -4.0], 1e-12);
}

#[test]
fn a_ray_at_a_shared_edge_hits_once() {
    let square = Mesh::new([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 3.0, 0.0], [0.0, 3.0, 0.0]], [0, 1, 2, 0, 2, 3]);
    let scene = scene_of([square.unwrap()]);
    let direction = glam::vec3(0.6 - 1.0, 0.6 - 2.0, -5.0).normalize();
    let hits = scene.cast_all(&Ray::new([1.0, 2.0, 5.0], direction).unwrap());
    assert_eq!(hits.len(), 1);
    assert_close(hits[0].distance, 5.20769, 1e-5);

    let exactly_on_it = scene.cast_all(&ray([1.5, 1.5, 5.0], -Vec3::Z));
    assert_eq!(exactly_on_it.iter().map(Hit::primitive).collect::<Vec<_>>(), [Some(0)]);
}

#[test]
fn a_ray_along_a_face_of_a_box_hits_it() {
    for zero in [0.0, -0.0] {
        let along_the_face = ray([0.0, 1.0, 5.0], [zero, zero, -1.0]);
        let exact = Shape::cuboid([0.0; 3], [2.0; 3]);
        assert_eq!(exact.cast(&along_the_face, ONE).unwrap().unwrap().distance, 3.0);
        assert_eq!(scene_of([exact]).cast(&along_the_face).unwrap().distance, 3.0);
        let mut scene = Scene::new();
        scene.insert(cube(2.0), at(1.0, 1.0, 1.0)).unwrap();
        assert_eq!(scene.cast(&along_the_face).unwrap().distance, 3.0);
    }
}

#[test]
fn tiny_and_huge_triangles_have_the_same_weights() {
    for scale in [1.0, 1e9] {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner * 1e-4 * scale);
        for geometry in [Geometry::from(Mesh::new(corners, Indices::None).unwrap()), Shape::triangle(corners).into()] {
            let hit = scene_of([geometry]).cast(&ray(Vec3::new(2e-5, 2e-5, 1.0) * scale, -Vec3::Z)).unwrap();
            assert_eq!(hit.distance, scale);
            assert_near(hit.triangle().unwrap().barycentric.into(), [0.6, 0.2, 0.2], 1e-7);
        }
    }
}

#[test]
fn a_ray_from_inside_a_sphere_meets_its_back_face() {
    let hit = scene_of([Shape::sphere(Vec3::ZERO, 3.0)]).cast(&ray(Vec3::X, Vec3::X)).unwrap();
    assert_eq!((hit.distance, hit.front_face, hit.normal, hit.facing_normal()), (2.0, false, Vec3::X, -Vec3::X));
}

#[test]
fn the_higher_priority_wins_a_coplanar_tie() {
    for priorities in [[0, 1], [1, 0]] {
        let scene = scene_of(priorities.map(|priority| Object::new(quad(1.0, -4.0)).with_priority(priority)));
        assert_eq!(priorities[scene.pick(&camera(), CENTER).unwrap().id as usize], 1);
    }
}

#[test]
fn presence_decides_what_is_picked_and_what_hides() {
    let with =
        |presence| center_distance(&scene_of([Object::new(quad(1.0, -2.0)).with_presence(presence), wall().into()]));
    assert_eq!(with(Presence::Visible), Some(2.0));
    assert_eq!(with(Presence::Hidden), Some(4.0));
    assert_eq!(with(Presence::PickOnly), Some(2.0));
    assert_eq!(with(Presence::Blocker), None);
}

#[test]
fn a_culled_face_is_not_picked() {
    let facing_away = Mesh::new(quad_corners(1.0, -2.0), [0, 2, 1, 0, 3, 2]).unwrap();
    let scene = |object: Object| scene_of([object, wall().into()]);
    let one_sided = Object::new(facing_away.clone()).with_sides(Sides::Front);
    assert_eq!(center_distance(&scene(one_sided.clone())), Some(4.0));
    assert_eq!(center_distance(&scene(one_sided.clone().with_winding(Winding::Clockwise))), Some(2.0));
    assert_eq!(center_distance(&scene(one_sided.clone().with_sides(Sides::Back))), Some(2.0));
    assert_eq!(center_distance(&scene(facing_away.into())), Some(2.0));
    let both = scene(one_sided).query(Options::new().with_faces(Faces::Both)).pick(&camera(), CENTER).unwrap();
    assert_eq!((both.distance, both.front_face), (2.0, false));
}

#[test]
fn a_pick_passes_through_a_transparent_texel() {
    let leaf = quad(1.0, -2.0).with_uvs([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    let cutout = Cutout::below(0.5).with_mask(AlphaMask::new(2, 1, [0, 255]).unwrap());
    let scene = scene_of([Object::new(leaf).with_cutout(cutout), wall().into()]);
    assert_near(scene.pick(&camera(), pixel(350, 200)).unwrap().point, [-1.0, 0.0, -4.0], 1e-12);
    assert_near(scene.pick(&camera(), pixel(450, 200)).unwrap().point, [0.5, 0.0, -2.0], 1e-12);
}
