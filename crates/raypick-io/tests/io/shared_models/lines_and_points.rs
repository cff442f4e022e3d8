//! Lines and points, at places read off their files.

use raypick::{Camera, Detail, Hit, Lens, Pixel, Vec3, Viewport};

use super::{open, ply_body};
use crate::support::{Staged, assert_near};

/// Picks `offset` pixels to the right of a point, looking down -z, with `pixel` world units to a pixel.
fn pick(staged: &Staged, point: [f64; 3], pixel: f64, offset: f64) -> Option<Hit> {
    let (target, lens) = (Vec3::from(point), Lens::orthographic(100.0 * pixel));
    let camera = Camera::look_at(target + Vec3::Z * 9.0, target, Vec3::Y, lens, Viewport::new(100, 100)).unwrap();
    staged.placed.scene.pick(&camera, Pixel::physical(50.0 + offset, 50.0))
}

/// The point, or the upright segment through it, is picked within 5 pixels of its drawn edge.
#[track_caller]
fn assert_mark(model: &str, point: [f64; 3], node: usize, primitive: u32) {
    let staged = open(model);
    let is_point = matches!(pick(&staged, point, 1e-5, 0.0).unwrap().detail, Detail::Point(_));
    let reach = 5.0 + if is_point { 1.5 } else { 0.75 };
    let hit = pick(&staged, point, 1e-5, reach - 0.1);
    let location = staged.locate(hit);
    assert_eq!((location.node, location.primitive, location.face), (node, Some(primitive), None), "{model}");
    assert_near(hit.unwrap().point, point);
    assert_eq!(pick(&staged, point, 1e-5, reach + 0.1), None, "{model}");
}

#[test]
#[ignore = "needs ../shared"]
fn gltf_points_lines_loops_and_strips() {
    let generated = |number| format!("gltf/generator/Mesh_PrimitiveMode_0{number}.gltf");
    assert_mark(&generated(0), [-0.5, 0.328125, 0.0], 0, 300);
    assert_mark(&generated(1), [0.5, 0.0, 0.0], 0, 3);
    assert_mark(&generated(2), [-0.5, 0.0, 0.0], 0, 2);
    assert_mark(&generated(3), [0.5, 0.0, 0.0], 0, 0);
    // Only a loop joins its last vertex to its first.
    let closed = open(&generated(2));
    assert_eq!(closed.locate(pick(&closed, [0.0, -0.5, 0.0], 1e-3, 0.0)).primitive, Some(3));
}

#[test]
#[ignore = "needs ../shared"]
fn every_gltf_mode_in_one_scene() {
    // Seven copies of a hexagon about its middle, vertex 0. Vertex 3 is (0, 1), and 1 and 2 are (0.866, ∓0.5).
    let model = "gltf/MeshPrimitiveModes.gltf";
    assert_mark(model, [0.0, 4.0, 0.0], 0, 3);
    assert_mark(model, [-2.0, 0.5, 0.0], 1, 2);
    assert_mark(model, [0.866, 0.0, 0.0], 2, 1);
    assert_mark(model, [2.866, 0.0, 0.0], 3, 1);
    let staged = open(model);
    assert_eq!([-2.0, 0.0, 2.0].map(|x| staged.locate(staged.under(x + 0.3, -2.4)).node), [4, 5, 6]);
}

#[test]
#[ignore = "needs ../shared"]
fn obj_lines_and_points() {
    assert_mark("obj/lines.obj", [1.0, 0.5, 1.0], 0, 3);
    assert_mark("obj/point_cloud.obj", [-0.275607, -0.965401, 2.54153], 0, 1);

    // A cube of side 1, with lines along its edges and points at its corners.
    let cube = open("obj/testmixed.obj");
    let (face, edge) = (pick(&cube, [0.1, 0.2, 0.5], 1e-3, 0.0), pick(&cube, [0.5, 0.2, 0.5], 1e-3, -3.0));
    assert_eq!((cube.locate(face).face, cube.locate(edge).face), (Some(4), None));
    assert_near(edge.unwrap().point, [0.5, 0.2, 0.5]);
}

#[test]
#[ignore = "needs ../shared"]
fn ply_point_clouds() {
    assert_mark("ply/points_ascii_with_lists.ply", [-0.064, 0.0366195, 0.0414512], 0, 3);

    // Each row is six doubles, and many are repeated: the first copy is the one that is picked.
    let body = ply_body("ply/duplicated_pcloud.ply");
    let rows = body.as_chunks::<48>().0.iter().map(|row| row.as_chunks::<8>().0);
    let points: Vec<_> = rows.map(|row| [0, 1, 2].map(|axis| f64::from_le_bytes(row[axis]))).collect();
    let outermost = points.iter().max_by(|a, b| a[0].total_cmp(&b[0]).then(a[2].total_cmp(&b[2])));
    let first = points.iter().position(|point| Some(point) == outermost).unwrap();
    assert_mark("ply/duplicated_pcloud.ply", points[first], 0, first as u32);
}
