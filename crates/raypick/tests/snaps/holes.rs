//! The circles of solids: their holes, their rims and the outlines of their sections.

use crate::support::*;
use crate::*;

/// A square plate from z = -1 to 0 with a hole of radius 0.5, as an STL file has it: no triangles share a vertex.
fn plate(sides: u32) -> Mesh {
    let square = |at: Vec3| at * (2.0 / at.abs().max_element());
    let quads = arc(0.5, [0.0, 360.0], sides)
        .windows(2)
        .flat_map(|pair| {
            let ([a, b], [c, d], down) = ([pair[0], pair[1]], [square(pair[1]), square(pair[0])], -Vec3::Z);
            [[b, a, d, c], [a, b, b + down, a + down], [c, d, d + down, c + down], [a, b, c, d].map(|at| at + down)]
        })
        .collect::<Vec<_>>();
    let corners = quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    Mesh::new(corners.map(Vec3::to).collect::<Vec<[f32; 3]>>(), Indices::None).unwrap()
}

#[test]
fn a_hole_is_measured_alike_whatever_index_its_mesh_has() {
    let scenes = on_every_path(|| plate(32)).map(|mesh| manual_scene(mesh, Matrix4::IDENTITY));
    for camera in [from_above(), from_aside()] {
        for near in [Vec3::ZERO, polar(0.5, 100.0), polar(0.5, 290.0)] {
            let found = scenes.each_ref().map(|scene| circle_near(scene, &camera, near));
            assert_circle(found[0], Vec3::ZERO, 0.5, 360.0);
            assert_eq!(found, [found[0]; 3]);
        }
        assert_eq!(circle_near(&scenes[0], &camera, [1.2, 0.0, 0.0]), None);
    }
}

#[test]
fn a_hole_is_measured_in_the_world_even_at_map_coordinates() {
    let center = Vec3::new(512_345.678, 5_412_345.678, 90.0);
    let camera =
        Camera::look_at(center + Vec3::new(1.0, 2.0, 9.0), center, Vec3::Y, lens(), Viewport::new(800, 600)).unwrap();
    let scaled = |scale| manual_scene(plate(32), Matrix4::from_translation(center) * Matrix4::from_scale(scale));
    assert_circle(circle_near(&scaled([3.0, 3.0, 1.0]), &camera, center), center, 1.5, 360.0);
    assert_eq!(circle_near(&scaled([3.0, 2.0, 1.0]), &camera, center), None);
}

#[test]
fn what_is_hidden_or_excluded_gives_no_centre() {
    let covered = scene_of([plate(32), quad(3.0, 1.0)]);
    assert_eq!([Vec3::ZERO, polar(0.5, 10.0)].map(|near| circle_near(&covered, &from_above(), near)), [None; 2]);

    // A hidden centre is still reached by its rim.
    let scene = scene_of([plate(32), quad(0.2, 1.0)]);
    assert_eq!(circle_near(&scene, &from_above(), Vec3::ZERO), None);
    assert_circle(circle_near(&scene, &from_above(), polar(0.5, 10.0)), Vec3::ZERO, 0.5, 360.0);

    let scene = scene_of([plate(32)]);
    let centers = Snapping::new().with_kinds(&[SnapKind::Center]);
    let all: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();
    assert_eq!(scene.query(Options::new().excluding(&all)).snap(&from_above(), pixel(400, 300), centers), None);
}

#[test]
fn of_circles_with_centres_in_line_the_front_one_wins_and_then_the_smallest() {
    let ring = |radius, z| polyline(arc(radius, [0.0, 360.0], 24).into_iter().map(|at| at + Vec3::Z * z));
    let scene = scene_of([ring(2.0, 0.0), ring(0.4, -1.0), ring(1.0, 0.0)]);
    assert_circle(circle_near(&scene, &from_above(), Vec3::ZERO), Vec3::ZERO, 1.0, 360.0);
    assert_circle(circle_near(&scene, &from_above(), polar(0.4, 0.0)), -Vec3::Z, 0.4, 360.0);
}

#[test]
fn among_all_kinds_the_centre_of_a_small_hole_can_be_reached() {
    let scene = manual_scene(plate(32), Matrix4::from_scale([0.14; 3]));
    let kind = |near| snap_near(&scene, &from_above(), near, &SnapKind::ALL).unwrap().kind;
    assert_eq!([Vec3::ZERO, polar(0.07, 0.0)].map(kind), [SnapKind::Center, SnapKind::Vertex]);
}

#[test]
fn a_section_across_a_hole_has_a_circle_and_one_along_it_leaves_the_rim_whole() {
    let cut = |point: Vec3, normal: Vec3| {
        scene_of([Object::new(plate(32)).with_caps().with_section(Plane::new(point, normal).unwrap())])
    };
    let center = Vec3::Z * -0.3;
    for near in [center, center + polar(0.5, 100.0)] {
        assert_circle(circle_near(&cut(center, -Vec3::Z), &from_aside(), near), center, 0.5, 360.0);
    }
    assert_eq!(circle_near(&cut(center, Vec3::new(0.7, 0.0, -1.0)), &from_above(), center + polar(0.5, 90.0)), None);

    let halved = cut(Vec3::ZERO, Vec3::Y);
    assert_circle(circle_near(&halved, &from_above(), polar(0.5, 90.0)), Vec3::ZERO, 0.5, 360.0);
    assert_eq!(circle_near(&halved, &from_above(), polar(0.5, 270.0)), None);
}

#[test]
fn the_rims_of_round_shapes_are_circles() {
    for shape in [Shape::cylinder(-Vec3::Z, Vec3::ZERO, 1.0), Shape::disc(Vec3::ZERO, Vec3::Z, 1.0)] {
        for near in [Vec3::ZERO, polar(1.0, 33.0)] {
            assert_circle(circle_near(&scene_of([shape.clone()]), &from_aside(), near), Vec3::ZERO, 1.0, 360.0);
        }
        assert_eq!(
            circle_near(&manual_scene(shape, Matrix4::from_scale([1.0, 1.5, 1.0])), &from_aside(), Vec3::ZERO),
            None
        );
    }
}
