//! Meshes from interleaved vertex buffers.

use raypick::*;

use crate::support::*;

/// UV, position, one value that is none of raypick's business, normal, and padding.
const VERTICES: [[f32; 10]; 3] = [
    [0.0, 0.0, 0.0, 0.0, -4.0, f32::NAN, 0.0, 0.0, 1.0, 7.0],
    [1.0, 0.0, 4.0, 0.0, -4.0, f32::NAN, 1.0, 0.0, 0.0, 7.0],
    [0.0, 0.5, 0.0, 4.0, -4.0, f32::NAN, 0.0, 1.0, 0.0, 7.0],
];
const LAYOUT: VertexLayout = VertexLayout::new(40).with_uv(0).with_position(8).with_normal(24);

#[test]
fn floats_and_bytes_give_positions_normals_and_uvs() {
    let floats = VERTICES.as_flattened();
    // One more byte before each vertex leaves nothing aligned.
    let odd = VERTICES.iter().flat_map(|vertex| [9].into_iter().chain(vertex.iter().flat_map(|it| it.to_ne_bytes())));
    let odd_layout = VertexLayout::new(41).with_uv(1).with_position(9).with_normal(25);
    for mesh in [
        Mesh::interleaved(floats, LAYOUT, [0, 1, 2]),
        Mesh::interleaved(&floats[..29], LAYOUT, Indices::None),
        Mesh::interleaved_bytes(&odd.collect::<Vec<u8>>(), odd_layout, [0, 1, 2]),
    ] {
        let hit = scene_of([mesh.unwrap()]).cast(&ray([1.0, 2.0, 0.0], -Vec3::Z)).unwrap();
        assert_eq!((hit.distance, hit.triangle().unwrap().uv), (4.0, Some([0.25, 0.25])));
        assert_near(hit.triangle().unwrap().smooth_normal.unwrap(), Vec3::new(1.0, 2.0, 1.0) / 6_f64.sqrt(), 1e-12);
    }
    let bare = Mesh::interleaved(floats, VertexLayout::new(40).with_position(8), Indices::None).unwrap();
    assert_eq!((bare.positions().offsets()[1], bare.normals(), bare.uvs()), ([4.0, 0.0, -4.0], None, None));
    assert_eq!(Mesh::interleaved(&[], LAYOUT, Indices::None).unwrap().triangle_count(), 0);
}

#[test]
fn a_layout_that_does_not_fit_is_refused() {
    for (length, layout, expected) in [
        (30, VertexLayout::new(0), "the vertex layout reaches past its stride, which is in bytes"),
        (30, VertexLayout::new(8), "the vertex layout reaches past its stride, which is in bytes"),
        (30, LAYOUT.with_uv(36), "the vertex layout reaches past its stride"),
        (30, LAYOUT.with_normal(usize::MAX - 3), "the vertex layout reaches past its stride"),
        (30, LAYOUT.with_normal(3), "the vertex layout has a stride or an offset that is not a multiple of 4 bytes"),
        (28, LAYOUT, "the vertex buffer's size in bytes ends within a vertex"),
        (20, LAYOUT, "index 2 at position 2 is out of range for 2 vertices"),
    ] {
        let message = Mesh::interleaved(&VERTICES.as_flattened()[..length], layout, [0, 1, 2]).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
