//! The doctor's check of a mesh.

use raypick::doctor::check_mesh;
use raypick::{Indices, Mesh};

use crate::support::*;

fn loose_cube(is_flipped: impl Fn(usize) -> bool) -> Vec<raypick::Vec3> {
    let corners =
        |n| if is_flipped(n) { [0, 2, 1] } else { [0, 1, 2] }.map(|corner| cube(2.0).triangle(n).unwrap()[corner]);
    (0..12).flat_map(corners).collect()
}

fn report(corners: Vec<raypick::Vec3>) -> String {
    check_mesh(&Mesh::new(corners, Indices::None).unwrap()).to_string()
}

#[test]
fn sound_meshes_are_not_accused() {
    assert_eq!(report(loose_cube(|_| false)), "The mesh is sound and closed.");
    assert_eq!(
        check_mesh(&wall()).to_string(),
        "The mesh is sound, and open. 4 of its edges have only one triangle: they are its rim, or those of holes."
    );
    assert!(check_mesh(&Mesh::new(quad_corners(1.0, 3.0), [0, 1, 2, 0, 2, 1]).unwrap()).is_healthy());
}

#[test]
fn winding_is_judged_by_the_majority() {
    assert_eq!(report(loose_cube(|_| true)), "The mesh is wound inside out.");
    assert_eq!(report(loose_cube(|n| n == 0)), "The mesh has a triangle wound against the rest, number 0.");
    assert_eq!(
        report(loose_cube(|n| n != 3 && n != 8)),
        "The mesh is wound inside out; it has 2 triangles wound against the rest, from number 3 on."
    );
}

#[test]
fn broken_triangles_are_listed() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 1.0, 1.0], [2.0, 2.0, 2.0], [f32::NAN, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let found = check_mesh(&Mesh::new(corners, [0, 1, 4, 0, 1, 2, 0, 1, 3, 4, 4, 2]).unwrap());
    assert_eq!((found.degenerate, found.non_finite), (vec![1, 3], vec![2]));
}

fn flat(corners: &[[f32; 2]], indices: &[u32]) -> Mesh {
    Mesh::new(Vec::from_iter(corners.iter().map(|&[x, y]| [x, y, 0.0])), indices.to_vec()).unwrap()
}

#[test]
fn overlaps_are_found_and_a_sheet_with_two_sides_is_not_one() {
    let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    assert_eq!(check_mesh(&flat(&square, &[0, 1, 2, 1, 2, 3])).overlapping, [1]);
    assert_eq!(check_mesh(&flat(&square, &[0, 1, 2, 0, 2, 3, 2, 0, 1])).overlapping, [2]);
    for back in [[0, 2, 1, 0, 3, 2], [1, 0, 3, 1, 3, 2]] {
        assert!(check_mesh(&flat(&square, &[[0, 1, 2, 0, 2, 3], back].concat())).is_healthy());
    }
    // A fan from the tip of a dart folds back over its notch.
    let dart = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 4.0]];
    assert_eq!(check_mesh(&flat(&dart, &[0, 1, 2, 0, 2, 3])).overlapping, [1]);
}

#[test]
fn cracks_are_found_and_the_rim_of_a_thin_strip_is_not_one() {
    let junction = [[0.0, 0.0], [2.0, 0.0], [1.0, 1.0], [1.0, 0.0], [1.0, -1.0]];
    assert_eq!(check_mesh(&flat(&junction, &[0, 1, 2, 0, 4, 3, 3, 4, 1])).cracked, [0, 1, 2]);
    let apart = [[0.0, 0.0], [2.0, 0.0], [1.0, 1.0], [0.0, -0.01], [1.0, -1.0], [2.0, -0.01]];
    assert_eq!(check_mesh(&flat(&apart, &[0, 1, 2, 3, 4, 5])).cracked, [0, 1]);
    let strip = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.001], [0.0, 0.001]];
    assert!(check_mesh(&flat(&strip, &[0, 1, 2, 0, 2, 3])).is_healthy());
}

#[test]
fn normals_that_contradict_the_winding_and_unused_vertices_are_listed() {
    let mesh = flat(&[[9.0, 9.0], [0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], &[1, 2, 3]);
    let found = check_mesh(&mesh.with_normals([[0.0f32, 0.0, -1.0]; 4]).unwrap());
    assert_eq!((found.against_normals, found.unused_vertices, found.open_edges), (vec![0], vec![0], 3));
}
