//! Gaussian splats in each of their formats.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LN_10};

use serde_json::json;

use super::gltf::{Gltf, bytes_of};

pub const PLAIN: &str = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";

/// A bar of scales 2, 0.1 and 0.01, turned from x to y; and above it a floater. Their opacities are 0.881 and 6e-6.
pub const BAR: [f32; 14] = [0.0, 0.0, 0.0, 1.772_453_9, 0.0, -9.0, 2.0, LN_2, -LN_10, -2.0 * LN_10, 3.0, 0.0, 0.0, 3.0];
pub const FLOATER: [f32; 14] = [0.0, 0.0, 3.0, 0.0, 0.0, 0.0, -12.0, -1.0, -1.0, -1.0, 1.0, 0.0, 0.0, 0.0];

pub fn element(name: &str, count: usize, kind: &str, properties: &str) -> String {
    let lines = properties.split(' ').map(|property| format!("property {kind} {property}\n"));
    format!("element {name} {count}\n{}", String::from_iter(lines))
}

pub fn binary(elements: &str, data: &[u8]) -> Vec<u8> {
    [format!("ply\nformat binary_little_endian 1.0\n{elements}end_header\n").as_bytes(), data].concat()
}

pub fn plain(properties: &str, numbers: &[f32]) -> Vec<u8> {
    binary(&element("vertex", numbers.len() / properties.split(' ').count(), "float", properties), &bytes_of(numbers))
}

const RANGES: &str = "min_x min_y min_z max_x max_y max_z \
    min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z min_r min_g min_b max_r max_g max_b";
const PACKED: &str = "packed_position packed_rotation packed_scale packed_color";

/// Chunk `n` runs from (n, 0, 0) to (n + 1, 2, 4), with scales from 1 to 2 and colours up to one half.
pub fn compressed(ranges: usize, chunks: usize, words: &[[u32; 4]]) -> Vec<u8> {
    let chunk = |n: f32| [[n, 0.0, 0.0], [n + 1.0, 2.0, 4.0], [0.0; 3], [LN_2; 3], [0.0; 3], [0.5; 3]];
    let mut data = Vec::from_iter((0..chunks).flat_map(|n| bytes_of(&chunk(n as f32).as_flattened()[..ranges])));
    data.extend(words.as_flattened().iter().flat_map(|word| word.to_le_bytes()));
    let names = Vec::from_iter(RANGES.split(' ').take(ranges)).join(" ");
    binary(&(element("chunk", chunks, "float", &names) + &element("vertex", words.len(), "uint", PACKED)), &data)
}

pub const SCALE: &str = "primitive/attributes/KHR_gaussian_splatting:SCALE";
pub const OPACITY: &str = "primitive/attributes/KHR_gaussian_splatting:OPACITY";
pub const EXTENSION: &str = "primitive/extensions/KHR_gaussian_splatting";

/// The floater comes first in the buffers, and last in the indices. The material is clear, and must not matter.
pub fn points() -> Gltf {
    Gltf::new()
        .with("extensionsRequired", json!(["KHR_gaussian_splatting"]))
        .with("materials/0", json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}))
        .with("primitive/material", 0)
        .with("primitive/mode", 0)
        .with(EXTENSION, json!({"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}))
        .with_floats("primitive/attributes/POSITION", &[[0.0, 0.0, 3.0], [0.0; 3]])
        .with_accessor("primitive/indices", (5121, "SCALAR", 2), &[1, 0])
}

pub const SCALES: [[f32; 3]; 2] = [[0.4; 3], [2.0, 0.1, 0.01]];
pub const ROTATIONS: [[f32; 4]; 2] = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]];

pub fn gltf() -> Gltf {
    points()
        .with_floats(SCALE, &SCALES)
        .with_floats("primitive/attributes/KHR_gaussian_splatting:ROTATION", &ROTATIONS)
        .with_floats(OPACITY, &[[6e-6], [0.881]])
        .with_floats("primitive/attributes/KHR_gaussian_splatting:SH_DEGREE_0_COEF_0", &[[0.0; 3], [1.773, 0.0, -9.0]])
}
