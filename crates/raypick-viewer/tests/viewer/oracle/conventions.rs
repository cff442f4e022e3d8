//! One scene, under every clip convention. The matrices are written out here, and owe nothing to the library.

use glam::{DMat4, DVec3, dvec3, dvec4};
use raypick::{Camera, ClipSpace, DepthRange, Matrix4, Plane, Viewport};
use raypick_io::{LocalTransform, Model};
use raypick_viewer::playground;
use raypick_viewer::render::{Shot, View};

use super::compare::{MOST_WRONG, Tally};

const SIZE: f64 = 20.0;

/// The playground, with one cube mirrored and one flattened.
fn scene() -> Model {
    let mut model = playground::model();
    for (node, factors) in [(1, [-1.0, 1.0, 2.0]), (2, [1.0, 0.0, 1.0])] {
        let matrix = model.nodes[node].transform.matrix() * Matrix4::from_scale(factors);
        model.nodes[node].transform = LocalTransform::Matrix(matrix);
    }
    model
}

fn view_from_world() -> DMat4 {
    (DMat4::from_rotation_y(0.5) * DMat4::from_rotation_x(-0.4) * DMat4::from_translation(DVec3::Z * 8.0)).inverse()
}

/// Right-handed, with y up and depth from 0 to 1. The near plane cuts the middle cube, and the far plane the last.
fn projections() -> [DMat4; 4] {
    let (near, far) = (6.9, 13.5);
    let rows = |rows: [[f64; 4]; 4]| DMat4::from_cols_array_2d(&rows).transpose();
    let perspective = |shift: f64, depth: f64| {
        rows([
            [1.5, 0.0, shift, 0.0],
            [0.0, 2.0, -shift, 0.0],
            [0.0, 0.0, -depth, -near * depth],
            [0.0, 0.0, -1.0, 0.0],
        ])
    };
    let span = far - near;
    let orthographic = rows([
        [0.18, 0.0, 0.0, 0.1],
        [0.0, 0.24, 0.0, 0.0],
        [0.0, 0.0, -1.0 / span, -near / span],
        [0.0, 0.0, 0.0, 1.0],
    ]);
    [perspective(0.0, far / span), perspective(0.0, 1.0), perspective(0.3, far / span), orthographic]
}

fn in_clip_space(projection: DMat4, space: ClipSpace) -> DMat4 {
    let depth = |scale, shift| DMat4::from_translation(DVec3::Z * shift) * DMat4::from_scale(dvec3(1.0, 1.0, scale));
    let reverse = if space.reversed_depth { depth(-1.0, 1.0) } else { DMat4::IDENTITY };
    let range = if space.depth == DepthRange::MinusOneToOne { depth(2.0, -1.0) } else { DMat4::IDENTITY };
    DMat4::from_diagonal(dvec4(1.0, if space.y_down { -1.0 } else { 1.0 }, 1.0, 1.0)) * range * reverse * projection
}

fn view(view_from_world: DMat4, clip_from_view: DMat4, space: ClipSpace) -> View {
    let [view, projection] =
        [view_from_world, clip_from_view].map(|matrix| Matrix4::from_columns(matrix.to_cols_array_2d()));
    View::from_matrices(view, projection, space, Viewport::new(160, 120)).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn picks_agree_under_every_clip_convention_projection_and_handedness() {
    let model = scene();
    let flip = |x, z| DMat4::from_scale(dvec3(x, 1.0, z));
    for space in ClipSpace::all() {
        for projection in projections().map(|projection| in_clip_space(projection, space)) {
            let left_handed = (flip(-1.0, -1.0) * view_from_world(), projection * flip(1.0, -1.0));
            for (view_from_world, clip_from_view) in [(view_from_world(), projection), left_handed] {
                let view = view(view_from_world, clip_from_view, space);
                Tally::of(&model, &Shot::new(view), view.camera(), SIZE).assert_agreement(1000);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn picks_agree_across_a_section_plane() {
    let mut model = scene();
    model.materials[0].double_sided = true;
    let view = view(view_from_world(), projections()[1], ClipSpace::WEBGPU);
    let section = Some(Plane::new([0.0, 0.2, 0.0], [-0.1, -1.0, -0.2]).unwrap());
    Tally::of(&model, &Shot { section, ..Shot::new(view) }, view.camera(), SIZE).assert_agreement(1000);
}

#[test]
#[ignore = "needs a GPU"]
fn the_comparison_notices_a_quarter_of_a_pixel_and_a_wrong_convention() {
    let right = view(view_from_world(), projections()[0], ClipSpace::WEBGPU);
    let shifted = DMat4::from_translation(DVec3::X * 0.25 * 2.0 / 160.0) * projections()[0];
    let wrong: [Camera; 3] =
        [(shifted, ClipSpace::WEBGPU), (projections()[0], ClipSpace::VULKAN), (projections()[0], ClipSpace::OPENGL)]
            .map(|(projection, space)| *view(view_from_world(), projection, space).camera());
    for camera in wrong {
        assert_eq!(Tally::of(&scene(), &Shot::new(right), &camera, SIZE).wrong.len(), MOST_WRONG);
    }
}
