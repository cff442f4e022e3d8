//! Clips, sampled by the formulas of the glTF specification.

use raypick::Vec3;
use raypick_io::Moment;

use crate::samples::gltf::Gltf;
use crate::support::{assert_near, load};

/// Where node 0 takes the point (1, 0, 0).
fn tip(gltf: &Gltf, seconds: f64) -> Vec3 {
    let pose = load("a.glb", gltf.binary()).pose(Some(Moment { clip: 0, seconds }));
    pose.world_from_node[0].transform_point(Vec3::X)
}

fn interpolated(gltf: Gltf, interpolation: &str) -> Gltf {
    gltf.with("animations/0/samplers/0/interpolation", interpolation)
}

#[test]
fn linear_keys_blend_and_hold_at_the_ends() {
    let gltf = Gltf::square().with_keys((0, "translation"), &[1.0, 3.0], &[[0.0, 2.0, 0.0], [0.0, 6.0, 0.0]]);
    for (seconds, y) in [(-5.0, 2.0), (1.0, 2.0), (1.5, 3.0), (3.0, 6.0), (99.0, 6.0)] {
        assert_near(tip(&gltf, seconds), [1.0, y, 0.0]);
    }
}

#[test]
fn a_step_changes_at_the_time_that_its_key_was_written_with() {
    let gltf = interpolated(Gltf::square().with_keys((0, "scale"), &[0.0, 0.1], &[[2.0; 3], [3.0; 3]]), "STEP");
    assert_eq!([tip(&gltf, 0.099).x, tip(&gltf, 0.1).x], [2.0, 3.0]);
}

#[test]
fn cubic_tangents_are_scaled_by_the_span() {
    // These are the values and slopes of y = t³ at 1 and 3, and a cubic spline gives a cubic back.
    let keys = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0].map(|y| [0.0, y, 0.0]);
    let gltf = interpolated(Gltf::square().with_keys((0, "translation"), &[1.0, 3.0], &keys), "CUBICSPLINE");
    for (seconds, y) in [(0.0, 1.0), (1.5, 3.375), (2.0, 8.0), (4.0, 27.0)] {
        assert_near(tip(&gltf, seconds), [1.0, y, 0.0]);
    }
}

#[test]
fn a_rotation_takes_the_shorter_arc_at_a_steady_rate() {
    // A turn of 120 degrees about z, written with either sign.
    for sign in [1.0, -1.0] {
        let keys = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, sign * 0.75_f32.sqrt(), sign * 0.5]];
        let gltf = Gltf::square().with_keys((0, "rotation"), &[0.0, 4.0], &keys);
        assert_near(tip(&gltf, 1.0), [0.75_f64.sqrt(), 0.5, 0.0]);
    }
}

#[test]
fn weights_come_from_the_clip_or_else_the_node_or_else_the_mesh() {
    let weight = |gltf: &Gltf, moment| load("a.glb", gltf.binary()).pose(moment).morph_weights[0][0];
    let of_mesh = Gltf::rigged().with("meshes/0/weights", [0.25]);
    let of_node =
        of_mesh.clone().with("nodes/0/weights", [0.5]).with_keys((0, "weights"), &[0.0, 1.0], &[[0.0], [-2.0]]);
    let halfway = Some(Moment { clip: 0, seconds: 0.5 });
    assert_eq!([weight(&of_mesh, None), weight(&of_node, None), weight(&of_node, halfway)], [0.25, 0.5, -1.0]);
}
