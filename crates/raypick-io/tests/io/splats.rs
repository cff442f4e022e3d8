//! Gaussian splats, from PLY, compressed PLY and glTF.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LN_10};

use raypick::Detail;
use raypick_io::{Model, Splats, save_meshes};
use serde_json::json;

use crate::samples::gltf::{Gltf, bytes_of};
use crate::support::{Staged, assert_near, assert_refused, corners, folder, load};

const PLAIN: &str = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";

/// A bar of scales 2, 0.1 and 0.01, turned from x to y; and above it a floater. Their opacities are 0.881 and 6e-6.
const BAR: [f32; 14] = [0.0, 0.0, 0.0, 1.772_453_9, 0.0, -9.0, 2.0, LN_2, -LN_10, -2.0 * LN_10, 3.0, 0.0, 0.0, 3.0];
const FLOATER: [f32; 14] = [0.0, 0.0, 3.0, 0.0, 0.0, 0.0, -12.0, -1.0, -1.0, -1.0, 1.0, 0.0, 0.0, 0.0];

fn element(name: &str, count: usize, kind: &str, properties: &str) -> String {
    let lines = properties.split(' ').map(|property| format!("property {kind} {property}\n"));
    format!("element {name} {count}\n{}", String::from_iter(lines))
}

fn binary(elements: &str, data: &[u8]) -> Vec<u8> {
    [format!("ply\nformat binary_little_endian 1.0\n{elements}end_header\n").as_bytes(), data].concat()
}

fn plain(properties: &str, numbers: &[f32]) -> Vec<u8> {
    binary(&element("vertex", numbers.len() / properties.split(' ').count(), "float", properties), &bytes_of(numbers))
}

fn splats_of(model: &Model) -> &Splats {
    model.parts_of(0)[0].splats.as_ref().unwrap()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} is not {expected:?}");
}

/// The bar's alpha is one half at 1.064 standard deviations.
#[track_caller]
fn assert_bar(model: Model) {
    assert_close(&model.parts_of(0)[0].colors.as_ref().unwrap()[0], &[1.0, 0.214, 0.0, 1.0]);
    let staged = Staged::new(model);
    for (x, y) in [(0.0, 0.0), (0.0, 2.1), (0.1, 0.0)] {
        let hit = staged.under(x, y).unwrap();
        assert!(matches!(hit.detail, Detail::Splat(splat) if splat.index == 0), "{hit:?}");
        assert_near(hit.point, [x, y, 0.0]);
    }
    assert_eq!((staged.under(0.0, 2.15), staged.under(0.11, 0.0)), (None, None));
}

#[test]
fn a_trainers_ply_is_picked_as_it_is_drawn() {
    assert_bar(load("a.ply", plain(PLAIN, &[BAR, FLOATER].concat())));
    let rows = [BAR, FLOATER].map(|row| row.map(|number| number.to_string()).join(" ")).join("\n");
    assert_bar(load(
        "a.ply",
        format!("ply\nformat ascii 1.0\n{}end_header\n{rows}\n", element("vertex", 2, "float", PLAIN)),
    ));
}

#[test]
fn a_ply_with_two_scales_has_flat_splats() {
    let model = load("a.ply", plain(&PLAIN.replace("scale_2", "nx"), &BAR));
    assert_close(&splats_of(&model).scales[0], &[2.0, 0.1, 0.0]);
    assert_bar(model);
}

#[test]
fn half_a_splat_is_refused_and_a_mesh_stays_a_mesh() {
    assert_refused("a.ply", plain(&PLAIN.replace("opacity", "nx"), &BAR), "splats need the property `opacity`");
    let elements = element("vertex", 3, "float", PLAIN) + &element("face", 1, "list uchar uchar", "vertex_indices");
    let mesh = load("a.ply", binary(&elements, &[bytes_of(&BAR.repeat(3)), vec![3, 0, 1, 2]].concat()));
    assert!(mesh.parts_of(0)[0].splats.is_none());
}

const RANGES: &str = "min_x min_y min_z max_x max_y max_z \
    min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z min_r min_g min_b max_r max_g max_b";
const PACKED: &str = "packed_position packed_rotation packed_scale packed_color";

/// Chunk `n` runs from (n, 0, 0) to (n + 1, 2, 4), with scales from 1 to 2 and colours up to one half.
fn compressed(ranges: usize, chunks: usize, words: &[[u32; 4]]) -> Vec<u8> {
    let chunk = |n: f32| [[n, 0.0, 0.0], [n + 1.0, 2.0, 4.0], [0.0; 3], [LN_2; 3], [0.0; 3], [0.5; 3]];
    let mut data = Vec::from_iter((0..chunks).flat_map(|n| bytes_of(&chunk(n as f32).as_flattened()[..ranges])));
    data.extend(words.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
    let names = Vec::from_iter(RANGES.split(' ').take(ranges)).join(" ");
    binary(&(element("chunk", chunks, "float", &names) + &element("vertex", words.len(), "uint", PACKED)), &data)
}

#[test]
fn a_compressed_ply_is_unpacked_field_by_field() {
    // Each of 11, 10 and 11 bits alone. The rotation's three fields are about 0.354, 0 and -0.354, which leave 0.866.
    let [first, second, third] = [0xffe0_0000, 0x001f_f800, 0x0000_07ff];
    let rotation = |largest: u32| largest << 30 | 767 << 20 | 512 << 10 | 256;
    let mut words = vec![[first, rotation(0), second, 0xff00_0033], [second, rotation(1), third, 0x0000_ffff]];
    words.resize(256, [0, rotation(2), 0, 0]);
    words.push([third, rotation(3), first, 0]);
    let model = load("a.ply", compressed(18, 2, &words));
    let (Splats { scales, rotations, opacities, .. }, centers) = (splats_of(&model), corners(&model.parts_of(0)[0]));
    let (big, small) = (0.866, 0.354);
    for (splat, center, scale, rotation) in [
        (0, [1.0, 0.0, 0.0], [1.0, 2.0, 1.0], [small, 0.0, -small, big]),
        (1, [0.0, 2.0, 0.0], [1.0, 1.0, 2.0], [big, 0.0, -small, small]),
        (255, [0.0; 3], [1.0; 3], [0.0, big, -small, small]),
        (256, [1.0, 0.0, 4.0], [2.0, 1.0, 1.0], [0.0, -small, big, small]),
    ] {
        assert_near(centers[splat], center);
        assert_close(&scales[splat], &scale);
        assert_close(&rotations[splat], &rotation);
    }
    assert_close(opacities, &[0.2, 1.0, 0.0]);
    let colors = |model: &Model| model.parts_of(0)[0].colors.as_ref().unwrap()[..2].concat();
    assert_close(&colors(&model), &[0.214, 0.0, 0.0, 1.0, 0.0, 0.0, 0.214, 1.0]);
    assert_close(&colors(&load("a.ply", compressed(12, 2, &words))), &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);

    assert_refused("a.ply", compressed(18, 1, &words), "257 compressed splats need 2 `chunk` rows before them, not 1");
    assert_refused("a.ply", compressed(9, 2, &words), "splats need the property `max_scale_x`");
}

const SCALE: &str = "primitive/attributes/KHR_gaussian_splatting:SCALE";
const OPACITY: &str = "primitive/attributes/KHR_gaussian_splatting:OPACITY";
const EXTENSION: &str = "primitive/extensions/KHR_gaussian_splatting";

/// The floater comes first in the buffers, and last in the indices. The material is clear, and must not matter.
fn points() -> Gltf {
    Gltf::new()
        .with("extensionsRequired", json!(["KHR_gaussian_splatting"]))
        .with("materials/0", json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}))
        .with("primitive/material", 0)
        .with("primitive/mode", 0)
        .with(EXTENSION, json!({"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}))
        .with_floats("primitive/attributes/POSITION", &[[0.0, 0.0, 3.0], [0.0; 3]])
        .with_accessor("primitive/indices", (5121, "SCALAR", 2), &[1, 0])
}

const SCALES: [[f32; 3]; 2] = [[0.4; 3], [2.0, 0.1, 0.01]];
const ROTATIONS: [[f32; 4]; 2] = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]];

fn gltf() -> Gltf {
    points()
        .with_floats(SCALE, &SCALES)
        .with_floats("primitive/attributes/KHR_gaussian_splatting:ROTATION", &ROTATIONS)
        .with_floats(OPACITY, &[[6e-6], [0.881]])
        .with_floats("primitive/attributes/KHR_gaussian_splatting:SH_DEGREE_0_COEF_0", &[[0.0; 3], [1.773, 0.0, -9.0]])
}

#[test]
fn gltf_and_its_drafts_give_the_same_splats() {
    assert_bar(load("a.glb", gltf().binary()));
    let draft = points()
        .with_floats("primitive/attributes/_SCALE", &SCALES)
        .with_floats("primitive/attributes/_ROTATION", &ROTATIONS)
        .with_floats("primitive/attributes/COLOR_0", &[[0.0; 4], [1.0, 0.5, 0.0, 0.881]]);
    assert_bar(load("a.glb", draft.binary()));
    let linear = load("a.glb", gltf().with(&format!("{EXTENSION}/colorSpace"), "lin_rec709_display").binary());
    assert_close(&linear.parts_of(0)[0].colors.as_ref().unwrap()[0], &[1.0, 0.5, 0.0, 1.0]);
}

#[test]
fn bad_gltf_splats_are_refused_with_their_cause() {
    let packed =
        gltf().with(&format!("{EXTENSION}/extensions"), json!({"KHR_gaussian_splatting_compression_spz_2": {}}));
    for (gltf, message) in [
        (points(), "need the attribute KHR_gaussian_splatting:SCALE"),
        (gltf().with("primitive/mode", 1), "must have the mode POINTS"),
        (gltf().with_floats(SCALE, &[[1.0; 3]]), "SCALE has 1 elements, for 2 vertices"),
        (gltf().with_floats(SCALE, &[[-4.0; 3]; 2]), "not its logarithm"),
        (gltf().with_floats(OPACITY, &[[8.0]; 2]), "not a logit"),
        (packed.with("accessors/0/bufferView", json!(null)), "are compressed, which is not supported"),
    ] {
        assert_refused("a.glb", gltf.binary(), message);
    }
}

#[test]
fn a_save_keeps_splats_and_tells_of_lost_harmonics() {
    let folder = folder(&[]);
    let path = folder.path().join("saved.glb");
    let with_harmonics = plain(&format!("{PLAIN} f_rest_0"), &[&BAR[..], &[0.0]].concat());
    for (file, notes) in [(plain(PLAIN, &[BAR, FLOATER].concat()), 0), (with_harmonics, 1)] {
        let model = load("a.ply", file);
        assert_eq!(save_meshes(&path, &model, &model.pose(None)).unwrap().len(), notes);
        assert_bar(raypick_io::load(&path).unwrap());
    }
}
