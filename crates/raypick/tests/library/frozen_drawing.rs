//! The drawing of a frozen pick.

use raypick::detective::{Explanation, Part, Parts};
use raypick::draw::{Color, Drawing};
use raypick::*;

use crate::support::*;

fn only(explanation: &Explanation, part: Part) -> Drawing {
    explanation.draw(Parts::NONE.with(part).with(Part::Labels))
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing.labels.iter().map(|label| label.text.as_str()).collect()
}

#[test]
fn a_hit_shows_its_ray_its_triangle_and_every_collision() {
    let culled = Object::new(quad(1.0, -2.0)).with_sides(Sides::Back);
    let explanation =
        scene_of([culled, quad(1.0, -4.0).into(), quad(9.0, -6.0).into()]).explain(&camera(), pixel(425, 200));

    let collisions = only(&explanation, Part::Collisions);
    let expected = [(-2.0, Color::RED), (-4.0, Color::GREEN), (-6.0, Color::ORANGE)];
    assert_eq!(collisions.points.len(), expected.len());
    for (point, (z, color)) in collisions.points.iter().zip(expected) {
        assert_near(point.position, [-z / 8.0, 0.0, z], 1e-12);
        let shaft = collisions.segments.iter().find(|segment| segment.ends[0] == point.position).unwrap();
        assert_eq!((point.color, (shaft.ends[1] - shaft.ends[0]).normalized()), (color, Some(Vec3::Z)));
    }
    assert_eq!(texts(&only(&explanation, Part::HitTriangle)), ["0.25", "0.25", "0.50"]);
    let ray = only(&explanation, Part::Ray).segments.into_iter().find(|part| part.color == Color::YELLOW).unwrap();
    assert_near(ray.ends[0], [0.0125, 0.0, -0.1], 1e-12);
    assert!(ray.ends[1].z < -6.0);
    let tips: Vec<_> = only(&explanation, Part::Axes).labels.iter().map(|label| label.position).collect();
    assert_eq!(tips, [Vec3::X, Vec3::Y, -Vec3::Z]);
}

#[test]
fn a_near_miss_shows_the_edge_and_the_point_on_the_plane() {
    let drawing = only(&scene_of([quad(1.0, -4.0)]).explain(&camera(), pixel(453, 200)), Part::NearMiss);
    let edge = [Vec3::new(1.0, -1.0, -4.0), Vec3::new(1.0, 1.0, -4.0)];
    assert!(drawing.segments.iter().any(|segment| segment.ends == edge && segment.color == Color::RED));
    assert_near(drawing.points[1].position, [1.06, 0.0, -4.0], 1e-12);
    assert_eq!(texts(&drawing), ["object 0: missed by 3 px", "-0.03", "0.53", "0.50"]);
}

#[test]
fn each_part_is_switched_alone_and_the_drawing_stays_frozen() {
    let mut scene = scene_of([quad(1.0, -4.0)]);
    let own =
        |explanation: Explanation| explanation.with_own_ray(ray(Vec3::ZERO, Vec3::X)).with_own_normal(Vec3::X, Vec3::Y);
    let [hit, miss] = [425, 453].map(|x| own(scene.explain(&camera(), pixel(x, 200))));
    let before = hit.draw(Parts::ALL);
    let handle = hit.hit.unwrap().object;
    scene.set_transform(handle, at(9.0, 0.0, 0.0)).unwrap();
    scene.remove(handle);
    assert_eq!(hit.draw(Parts::ALL), before);
    assert!(hit.draw(Parts::NONE).is_empty() && !hit.draw_finding(&hit.findings[0]).is_empty());
    for &part in Part::ALL {
        let changes =
            |explanation: &Explanation| explanation.draw(Parts::ALL.without(part)) != explanation.draw(Parts::ALL);
        assert!(changes(&hit) || changes(&miss), "{part:?}");
    }
}

#[test]
fn face_normals_point_out_of_a_mirrored_solid() {
    let mut scene = Scene::new();
    scene.insert(cube(2.0), at(0.0, 0.0, -5.0) * Matrix4::from_scale([-1.0, 1.0, 1.0])).unwrap();
    let normals = only(&scene.explain(&camera(), CENTER), Part::FaceNormals).segments;
    let middle = Vec3::new(0.0, 0.0, -5.0);
    assert_eq!(
        normals.iter().filter(|normal| normal.ends[1].distance(middle) > normal.ends[0].distance(middle)).count(),
        12
    );
    assert_eq!(normals.iter().filter(|normal| normal.color == Color::BLUE).count(), 2);
}

#[test]
fn a_large_mesh_is_drawn_around_the_pointer() {
    let (positions, indices) = ball(150, &mut fastrand::Rng::with_seed(1));
    let mut scene = Scene::new();
    scene.insert(Mesh::new(positions, indices).unwrap(), at(0.0, 0.0, -2.0)).unwrap();
    let explanation = scene.explain(&camera(), pixel(470, 200));
    let edges = only(&explanation, Part::Wireframes).segments;
    assert!((300..=60_003).contains(&edges.len()), "{}", edges.len());
    assert!(edges.iter().any(|edge| edge.ends[0].distance(explanation.hit.unwrap().point) < 0.03));
}

#[test]
fn a_click_above_the_horizon_is_drawn_at_the_size_of_the_scene() {
    let ground = Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap());
    let lens = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    let scene = scene_of([ground, Shape::sphere([3.0, 0.0, -4.0], 1.0)]);
    assert!(scene.explain(&camera, pixel(400, 190)).side_view().0.length() < 10.0);
}

#[test]
fn empty_and_endless_boxes_have_no_edges_and_an_empty_one_adds_nothing_to_a_union() {
    let (empty, unit, mut drawing) = (Aabb::new([9.0; 3], [5.0; 3]), Aabb::new([0.0; 3], [1.0; 3]), Drawing::default());
    for bounds in [empty, Aabb::EVERYTHING] {
        drawing.wire_box(bounds, Matrix4::IDENTITY, Color::RED);
    }
    assert!(drawing.is_empty());
    assert_eq!([empty.union(unit), unit.union(empty)], [unit; 2]);
}
