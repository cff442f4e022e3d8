//! glTF, against its specification.

use raypick::Vec3;
use raypick_io::Topology;
use serde_json::json;

use crate::samples::SQUARE;
use crate::samples::gltf::{Gltf, bytes_of};
use crate::support::{Staged, assert_near, assert_square, corners, load};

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
fn a_required_extension_that_changes_only_appearance_is_accepted() {
    let required = [
        "KHR_materials_unlit",
        "KHR_lights_punctual",
        "KHR_texture_basisu",
        "KHR_materials_transmission",
        "KHR_techniques_webgl",
        "MSFT_packing_normalRoughnessMetallic",
        "EXT_texture_avif",
    ];
    assert_square(&load("a.glb", Gltf::square().with("extensionsRequired", required).binary()));
}

#[test]
fn a_mirrored_node_keeps_its_outside() {
    let mirrored = Staged::gltf(&Gltf::square().with("nodes/0/scale", [-1, 1, 1]));
    assert_eq!(mirrored.under(-0.5, 0.2).unwrap().normal, Vec3::Z);
}
