//! Section planes and their caps.

use raypick::*;

use crate::support::*;

fn keep_beyond(z: f64) -> Plane {
    Plane::new([0.0, 0.0, z], -Vec3::Z).unwrap()
}

fn faces(scene: &Scene, pixel: Pixel) -> Vec<(f64, bool, bool)> {
    let summary = |hit: &Hit| ((hit.point.z * 1e9).round() / 1e9, hit.front_face, matches!(hit.detail, Detail::Cap(_)));
    let hits = scene.pick_all(&camera(), pixel);
    assert_eq!(hits.first().copied(), scene.pick(&camera(), pixel));
    hits.iter().map(summary).collect()
}

#[test]
fn a_cut_solid_shows_its_inside_or_its_cap() {
    let solids =
        [Geometry::from(cube(2.0)), Shape::cuboid([-1.0; 3], [1.0; 3]).into(), Shape::sphere(Vec3::ZERO, 1.0).into()];
    for solid in solids {
        let cut = Object::new(solid).with_section(keep_beyond(-4.5));
        assert_eq!(faces(&manual_scene(cut.clone(), at(0.0, 0.0, -5.0)), CENTER), [(-6.0, false, false)]);
        let capped = manual_scene(cut.with_caps(), at(0.0, 0.0, -5.0));
        assert_eq!(faces(&capped, CENTER), [(-4.5, true, true), (-6.0, false, false)]);
        assert_eq!(capped.pick(&camera(), CENTER).unwrap().normal, Vec3::Z);
        // This ray passes through the part that was cut away, and crosses the plane beside the solid.
        assert_eq!(faces(&capped, pixel(448, 200)), []);
    }
}

#[test]
fn two_planes_leave_a_slab_with_a_cap_on_each_side() {
    let mut scene =
        manual_scene(Object::new(cube(2.0)).with_caps().with_section(keep_beyond(-4.5)), at(0.0, 0.0, -5.0));
    scene.set_sections([Plane::new([0.0, 0.0, -5.5], Vec3::Z).unwrap()]);
    assert_eq!(faces(&scene, pixel(410, 205)), [(-4.5, true, true), (-5.5, false, true)]);
    scene.set_sections([Plane::new(Vec3::ZERO, -Vec3::X).unwrap()]);
    assert_eq!(faces(&scene, pixel(410, 205)), [], "one plane cuts the other's cap");
}

#[test]
fn a_cavity_and_an_open_sheet_have_no_cap() {
    let shell = |mesh: Mesh, order: [usize; 3]| {
        (0..12).flat_map(move |n| order.map(|corner| mesh.triangle(n).unwrap()[corner]))
    };
    let hollow =
        Mesh::new(shell(cube(4.0), [0, 1, 2]).chain(shell(cube(2.0), [0, 2, 1])).collect::<Vec<_>>(), Indices::None);
    let scene =
        manual_scene(Object::new(hollow.unwrap()).with_caps().with_section(keep_beyond(-5.0)), at(0.0, 0.0, -5.0));
    assert_eq!(faces(&scene, CENTER), [(-6.0, true, false), (-7.0, false, false)]);
    assert_eq!(faces(&scene, pixel(460, 200))[0], (-5.0, true, true));

    assert_eq!(faces(&scene_of([Object::new(wall()).with_caps().with_section(keep_beyond(-5.0))]), CENTER), []);
}

#[test]
fn a_surface_in_the_plane_is_kept_at_every_pixel() {
    let random = &mut fastrand::Rng::with_seed(1);
    let tilt = at(0.0, 0.0, -4.0) * Matrix4::from_rotation([1.0, 2.0, 0.0], Angle::degrees(20.0));
    for side in [1.0, -1.0] {
        let mut scene = manual_scene(quad(50.0, 0.0), tilt);
        scene.set_sections([Plane::new(tilt.translation(), tilt.transform_vector(Vec3::Z * side)).unwrap()]);
        assert!((0..1000).all(|_| scene.pick(&camera(), pixel(random.u32(300..500), random.u32(100..300))).is_some()));
    }
}

#[test]
fn the_scenes_planes_spare_overlays() {
    let mut scene = scene_of([Object::new(quad(1.0, -2.0)).on_top(), quad(1.0, -1.0).into()]);
    scene.set_sections([keep_beyond(-3.0)]);
    assert_eq!(faces(&scene, CENTER), [(-2.0, true, false)]);
}

#[test]
fn a_face_in_the_plane_stays_a_face() {
    for z in [-4.0, -6.0] {
        let plane = Plane::new([0.0, 0.0, z], Vec3::Z * (-5.0 - z)).unwrap();
        let scene = manual_scene(Object::new(cube(2.0)).with_caps().with_section(plane), at(0.0, 0.0, -5.0));
        for x in 380..420 {
            assert_eq!(faces(&scene, pixel(x, 207)), [(-4.0, true, false), (-6.0, false, false)]);
        }
    }
}

#[test]
fn a_face_inside_the_solid_leaves_the_cap_whole() {
    let shell = |mesh: Mesh, z| (0..12).flat_map(move |n| mesh.triangle(n).unwrap()).map(move |at| at + Vec3::Z * z);
    // The small cube is sunk into the large one, down to the plane.
    let both = Mesh::new(shell(cube(4.0), -8.0).chain(shell(cube(2.0), -6.0)).collect::<Vec<_>>(), Indices::None);
    let cut = Object::new(both.unwrap()).with_sides(Sides::Front).with_caps().with_section(keep_beyond(-7.0));
    assert_eq!(faces(&scene_of([cut]), pixel(403, 207)), [(-7.0, true, true)]);
}
