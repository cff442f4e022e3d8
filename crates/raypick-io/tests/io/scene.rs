//! A model is picked as it is drawn.

use raypick::{Angle, Camera, Faces, Lens, Options, Pixel, Ray, Vec3, Viewport};
use serde_json::json;

use crate::samples::SQUARE;
use crate::samples::gltf::Gltf;
use crate::support::{Staged, assert_near, load};

/// Whether the square is there at x = 0.25, and at x = 0.75.
fn halves(gltf: &Gltf) -> [bool; 2] {
    let staged = Staged::gltf(gltf);
    [0.25, 0.75].map(|x| staged.under(x, 0.5).is_some())
}

const SURFACE: &str = "materials/0/pbrMetallicRoughness";

#[test]
fn a_mask_is_the_product_of_texture_factor_and_vertex_alpha() {
    let factor = format!("{SURFACE}/baseColorFactor");
    assert_eq!(halves(&Gltf::leaf()), [false, true]);
    assert_eq!(halves(&Gltf::leaf().with("materials/0/alphaMode", "OPAQUE")), [true, true]);
    assert_eq!(halves(&Gltf::leaf().with("materials/0/alphaCutoff", 0)), [true, true]);
    assert_eq!(halves(&Gltf::leaf().with(&factor, [1.0, 1.0, 1.0, 0.5])), [false, true]);
    let faint = Gltf::leaf().with_floats("primitive/attributes/COLOR_0", &[[1.0, 1.0, 1.0, 0.7]; 4]);
    assert_eq!(halves(&faint), [false, true]);
    assert_eq!(halves(&faint.with(&factor, [1.0, 1.0, 1.0, 0.7])), [false, false]);
}

#[test]
fn a_blend_lets_the_pick_through_only_where_it_is_clear() {
    let glass = |alpha: f64| {
        Gltf::leaf()
            .with("materials/0/alphaMode", "BLEND")
            .with(&format!("{SURFACE}/baseColorFactor"), [1.0, 1.0, 1.0, alpha])
    };
    assert_eq!([halves(&glass(0.001)), halves(&glass(0.0))], [[false, true], [false, false]]);
}

#[test]
fn a_mask_follows_its_transform_wrap_and_set_of_coordinates() {
    let moved = |transform| {
        Gltf::leaf().with(&format!("{SURFACE}/baseColorTexture/extensions/KHR_texture_transform"), transform)
    };
    assert_eq!(halves(&moved(json!({"offset": [0.5, 0]}))), [true, false]);
    assert_eq!(halves(&moved(json!({"offset": [1, 0]})).with("samplers/0/wrapS", 33071)), [true, true]);
    assert_eq!(halves(&moved(json!({"offset": [1, 0]})).with("samplers/0/wrapS", 33648)), [true, false]);
    let backward = SQUARE.map(|[x, y, _]| [1.0 - x, y]);
    assert_eq!(
        halves(&moved(json!({"texCoord": 1})).with_floats("primitive/attributes/TEXCOORD_1", &backward)),
        [true, false]
    );

    // The extension's matrix makes the new u of `cos u + sin v`, so after a quarter turn it runs along y.
    let turned = Staged::gltf(&moved(json!({"rotation": std::f64::consts::FRAC_PI_2})));
    assert_eq!([0.25, 0.75].map(|y| turned.under(0.5, y).is_some()), [false, true]);
}

#[test]
fn an_image_that_cannot_be_decoded_is_a_warning_and_cuts_nothing() {
    let staged = Staged::gltf(&Gltf::leaf().with_view("images/0/bufferView", b"not an image"));
    assert!(staged.under(0.25, 0.5).is_some() && staged.placed.warnings[0].contains("images[0]"));
}

#[test]
fn back_faces_count_only_if_drawn_or_asked_for() {
    let from_behind = Ray::new([0.75, 0.5, -1.0], [0.0, 0.0, 1.0]).unwrap();
    let one_sided = Staged::gltf(&Gltf::square()).placed.scene;
    assert!(!one_sided.hits_anything(&from_behind));
    assert!(one_sided.query(Options::new().with_faces(Faces::Both)).hits_anything(&from_behind));
    assert!(Staged::gltf(&Gltf::leaf().with("materials/0/doubleSided", true)).placed.scene.hits_anything(&from_behind));
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let figure = Staged::gltf(&Gltf::rigged().with("nodes/0/translation", [50, 0, 0]));
    assert!(figure.under(0.5, 0.5).is_some());
    let figure = figure.at(1.0);
    assert!(figure.under(0.5, 0.5).is_none() && figure.under(4.5, 0.5).is_some());
    assert!(figure.at(0.0).under(0.5, 0.5).is_some());
}

#[test]
fn morphs_come_before_the_skin_and_belong_to_the_node() {
    let twin = json!({"mesh": 0, "translation": [-5, 0, 0], "weights": [-1]});
    let gltf = Gltf::rigged().with("nodes/0/weights", [2]).with("nodes/1/scale", [1, 1, 3]);
    let pair = Staged::gltf(&gltf.with("nodes/3", twin).with("scenes/0/nodes/2", 3));
    assert_near(pair.under(0.5, 0.5).unwrap().point, [0.5, 0.5, 6.0]);
    assert_near(pair.under(-4.5, 0.5).unwrap().point, [-4.5, 0.5, -1.0]);
}

#[test]
fn a_skin_under_a_mirrored_root_keeps_its_outside() {
    let root = json!({"children": [0, 1], "scale": [-1, 1, 1]});
    let figure = Staged::gltf(&Gltf::rigged().with("nodes/3", root).with("scenes/0/nodes", [3]));
    assert_near(figure.under(-0.5, 0.2).unwrap().normal, [0.0, 0.0, 1.0]);
}

#[test]
fn a_skin_far_from_the_origin_keeps_its_shape() {
    let figure = Staged::gltf(&Gltf::rigged().with("nodes/1/translation", [6_400_000.3, 0.0, 0.0]));
    assert!(figure.under(6_400_000.300_01, 0.5).is_some() && figure.under(6_400_000.299_99, 0.5).is_none());
}

#[test]
fn points_are_posed_by_node_and_vanish_with_their_material() {
    let twin = json!({"mesh": 0, "translation": [-5, 0, 0], "weights": [-1]});
    let gltf = Gltf::rigged().with("primitive/mode", 0).with("nodes/3", twin).with("scenes/0/nodes/2", 3);
    let scene = Staged::gltf(&gltf).at(1.0).placed.scene;
    for point in [[5.0, 1.0, 0.0], [-4.0, 1.0, -1.0]] {
        let lens = Lens::perspective(Angle::degrees(45.0));
        let camera = Camera::look_at([0.0, 0.0, 9.0], point, Vec3::Y, lens, Viewport::new(800, 600)).unwrap();
        assert_near(scene.pick(&camera, Pixel::physical(403, 300)).unwrap().point, point);
    }
    let clear = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}});
    assert!(Staged::gltf(&gltf.with("materials/0", clear).with("primitive/material", 0)).placed.scene.is_empty());
}

#[test]
fn the_pose_of_another_model_is_refused() {
    let Staged { model, mut placed } = Staged::gltf(&Gltf::rigged());
    let other = Staged::gltf(&Gltf::square()).model.pose(None);
    assert_eq!(placed.set_pose(&model, &other).unwrap_err().to_string(), "the pose belongs to another model");
}

#[test]
fn bounds_are_tight_around_posed_vertices() {
    let Staged { model, placed } = Staged::gltf(&Gltf::rigged().with("nodes/0/weights", [-2])).at(1.0);
    let bounds = placed.bounds(&model, &model.pose(Some(raypick_io::Moment { clip: 0, seconds: 1.0 })))[0];
    assert_eq!([bounds.min, bounds.max], [Vec3::new(4.0, 0.0, -2.0), Vec3::new(5.0, 1.0, -2.0)]);
}

#[test]
fn hits_name_their_instance_and_part() {
    let gltf = Gltf::instanced().with("nodes/0/translation", [0, 10, 0]);
    let part = gltf.json["meshes"][0]["primitives"][0].clone();
    let copies = Staged::gltf(&gltf.with("meshes/0/primitives", [json!({"attributes": {}}), part]));
    let location = copies.locate(copies.under(6.5, 11.8));
    assert_eq!(
        (location.instance, location.part, location.primitive, location.face),
        (Some(1), Some(1), Some(1), None)
    );
    assert_eq!(copies.placed.handles(0).count(), 2);
}

#[test]
fn a_crossing_between_two_materials_of_one_object_counts_once() {
    let count = |between: &str| {
        let text = format!("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl a\nf 1 2 3\n{between}\nf 1 3 4\n");
        let placed = Staged::new(load("a.obj", text)).placed;
        let mut hits = placed.scene.cast_all(&Ray::new([0.5, 0.5, 1.0], [0.0, 0.0, -1.0]).unwrap());
        placed.merge_seams(&mut hits);
        hits.len()
    };
    assert_eq!([count("usemtl b"), count("o Other")], [1, 2]);
}

#[test]
fn a_camera_of_the_file_sees_from_its_node_whatever_its_scale() {
    let lens = json!({"yfov": std::f64::consts::FRAC_PI_2, "znear": 0.1});
    let square = Staged::gltf(
        &Gltf::square()
            .with("cameras/0/perspective", lens)
            .with("nodes/1", json!({"camera": 0, "translation": [0, 0, 2], "scale": [3, 1, 7]})),
    );
    let (pose, viewport) = (square.model.pose(None), Viewport::new(400, 200));
    // At a depth of 2, a hundred pixels are two units.
    let camera = square.model.view(0, &pose, viewport).unwrap();
    assert_near(square.placed.scene.pick(&camera, Pixel::physical(225, 90)).unwrap().point, [0.5, 0.2, 0.0]);
    assert_eq!(square.model.view(1, &pose, viewport).unwrap_err().to_string(), "cameras[1]: there are 1");
}
