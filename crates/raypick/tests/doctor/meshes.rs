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
    assert_eq!(check_mesh(&wall()).to_string(), "The mesh is sound, and open.");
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
