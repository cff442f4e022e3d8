//! glTF, against its specification.

use raypick::Vec3;
use raypick_io::Topology;
use serde_json::json;

use crate::samples::SQUARE;
use crate::samples::gltf::{Gltf, bytes_of};
use crate::support::{Staged, assert_near, assert_refused, assert_square, corners, load};

#[test]
fn every_storage_gives_the_same_square() {
    let padded: Vec<f32> = SQUARE.iter().flat_map(|&[x, y, z]| [9.0, x, y, z, 9.0]).collect();
    let interleaved = Gltf::square()
        .with_view("accessors/0/bufferView", &bytes_of(&padded[..19]))
        .with("bufferViews/2/byteStride", 20)
        .with("accessors/0/byteOffset", 4);
    let shorts: Vec<u8> = SQUARE.iter().flatten().flat_map(|&x| ((x * 32767.0) as i16).to_le_bytes()).collect();
    let quantised = Gltf::square()
        .with_accessor("primitive/attributes/POSITION", (5122, "VEC3", 4), &shorts)
        .with("accessors/2/normalized", true);
    let written_as_floats = Gltf::square().with("accessors/0/count", 4.0);
    for gltf in
        [Gltf::square(), Gltf::sparse(), Gltf::draco(), Gltf::meshopt(), interleaved, quantised, written_as_floats]
    {
        assert_square(&load("a.gltf", gltf.text()));
        assert_square(&load("a.glb", gltf.binary()));
    }
}

#[test]
fn the_lowest_normalised_byte_is_minus_one() {
    let gltf = Gltf::new().with_accessor("primitive/attributes/POSITION", (5120, "VEC3", 1), &[0x80, 0x81, 0x7f]);
    let model = load("a.glb", gltf.with("accessors/0/normalized", true).binary());
    assert_eq!(model.parts_of(0)[0].positions[0], [-1.0, -1.0, 1.0]);
}

#[test]
fn each_mode_unrolls_in_the_specified_order() {
    let numbered = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]);
    let modes: [(Topology, &[u8]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    for (mode, (topology, order)) in modes.into_iter().enumerate() {
        let gltf = Gltf::new().with_floats("primitive/attributes/POSITION", &numbered).with("primitive/mode", mode);
        let model = load("a.glb", gltf.binary());
        let found: Vec<_> = corners(&model.parts_of(0)[0]).iter().map(|corner| corner.x as u8).collect();
        assert_eq!((model.parts_of(0)[0].topology, &found[..]), (topology, order));
    }
}

#[test]
fn a_node_scales_then_turns_then_moves_within_its_parent() {
    let half = 0.5_f64.sqrt();
    let child = json!({"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, half, half], "translation": [10, 0, 0]});
    let parent = json!({"children": [0], "matrix": [1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, -7, 1]});
    let Staged { model, placed } =
        Staged::gltf(&Gltf::square().with("nodes", [child, parent]).with("scenes/0/nodes", [1]));
    let bounds = placed.bounds(&model, &model.pose(None))[0];
    assert_near(bounds.min, [9.0, 0.0, -7.0]);
    assert_near(bounds.max, [10.0, 6.0, -7.0]);
}

#[test]
fn only_the_default_scene_is_shown() {
    let gltf = Gltf::square().with("nodes/1/mesh", 0).with("scenes/1/nodes", [1]);
    assert_eq!(load("a.glb", gltf.binary()).objects(), [0]);
    assert_eq!(load("a.glb", gltf.with("scene", 1).binary()).objects(), [1]);
}

#[test]
fn a_bad_attribute_that_no_pick_depends_on_is_left_out_with_a_warning() {
    let opaque = Gltf::leaf().with("materials/0/alphaMode", "OPAQUE");
    let unskinned = Gltf::rigged().with("nodes/0", json!({"mesh": 0}));
    for (gltf, cause) in [
        (Gltf::square().with_floats("primitive/attributes/TEXCOORD_0", &[[0.0; 2]; 3]), "TEXCOORD_0 has 3 elements"),
        (Gltf::square().with_floats("primitive/attributes/TEXCOORD_0", &[[0.0; 3]; 4]), "its type is VEC3"),
        (Gltf::square().with_floats("primitive/attributes/NORMAL", &[[1.0; 3]; 5]), "NORMAL has 5 elements"),
        (Gltf::square().with_floats("primitive/attributes/COLOR_0", &[[1.0; 4]; 3]), "COLOR_0 has 3 elements"),
        (Gltf::square().with_floats("primitive/targets/0/NORMAL", &[[1.0; 3]; 3]), "target's NORMAL has 3"),
        (opaque.with("accessors/2/count", 9), "TEXCOORD_0: accessors[2]: 9 elements from byte 0 do not fit"),
        (unskinned.with_floats("primitive/attributes/WEIGHTS_0", &[[1.0; 4]; 3]), "WEIGHTS_0 has 3 elements"),
    ] {
        let staged = Staged::gltf(&gltf);
        let ([warning], part) = (&staged.model.warnings[..], &staged.model.parts_of(0)[0]) else { panic!("{cause}") };
        assert!(warning.contains("meshes[0]: primitives[0]: ") && warning.contains(cause), "{warning}");
        assert!(part.uv_sets.is_empty() && part.normals.is_none() && part.colors.is_none());
        assert!(staged.under(0.25, 0.5).is_some());
    }
}

#[test]
fn a_bad_attribute_that_picks_depend_on_is_refused() {
    for (gltf, name) in [
        (Gltf::leaf().with_floats("primitive/attributes/TEXCOORD_0", &[[0.0; 2]; 3]), "TEXCOORD_0"),
        (Gltf::leaf().with_floats("primitive/attributes/COLOR_0", &[[1.0; 4]; 3]), "COLOR_0"),
        (Gltf::rigged().with_floats("primitive/attributes/WEIGHTS_0", &[[1.0; 4]; 3]), "WEIGHTS_0"),
        (Gltf::rigged().with_floats("primitive/targets/0/POSITION", &[[1.0; 3]; 3]), "POSITION"),
    ] {
        assert_refused("a.glb", gltf.binary(), &format!("{name} has 3 elements, for 4 vertices"));
    }
}

#[test]
fn a_good_set_of_coordinates_cuts_its_holes_beside_a_bad_one() {
    for [good, bad] in [[0, 1], [1, 0]] {
        let gltf = Gltf::leaf()
            .with(&format!("primitive/attributes/TEXCOORD_{good}"), 2)
            .with_floats(&format!("primitive/attributes/TEXCOORD_{bad}"), &[[0.0; 2]; 3])
            .with("materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", good);
        let leaf = Staged::gltf(&gltf);
        assert_eq!([0.25, 0.75].map(|x| leaf.under(x, 0.5).is_some()), [false, true]);
    }
}

#[test]
fn a_mirrored_node_keeps_its_outside() {
    let mirrored = Staged::gltf(&Gltf::square().with("nodes/0/scale", [-1, 1, 1]));
    assert_eq!(mirrored.under(-0.5, 0.2).unwrap().normal, Vec3::Z);
}
