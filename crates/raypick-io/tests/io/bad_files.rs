//! A file that cannot be used gets an error with its name, the place and the cause.

use serde_json::json;

use crate::samples::gltf::Gltf;
use crate::samples::{PLY_FORMATS, TEXT_STL, models, ply};
use crate::support::assert_refused;

#[test]
fn what_is_not_a_model_is_named() {
    assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", "a.glb: this is a Git LFS pointer");
    assert_refused("a.obj", "<!DOCTYPE html>", "this is a web page");
    assert_refused("a.glb", "\n<!doctype html>", "this is a web page");
    assert_refused("a.stl", "PK\x03\x04", "this is a ZIP archive");
    assert_refused("a.STEP", "ISO-10303-21;", "unsupported format .step");
    assert_refused("a.ply", "", "the file is empty");
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "version `1.0` is not supported");
}

#[test]
fn another_format_is_told_what_to_become() {
    for (name, start, message) in [
        ("part.step", "ISO-10303-21;", "export it as 3MF or STL"),
        ("part.stl", "ISO-10303-21;", "this is a STEP or IFC file; export it as 3MF or STL"),
        ("scene.FBX", "x", "convert it to glTF or GLB"),
        ("scan.e57", "ASTM-E57", "convert it to LAZ or PLY"),
        ("scan.txt", "# .PCD v0.7", "this is a PCD file; convert it to LAZ or PLY"),
        ("garden.spz", "\x1f", "convert it to PLY"),
        ("heights.asc", "NCOLS 4", "this is an Esri grid; convert it to XYZ"),
        ("points.xlsx", "PK\x03\x04", "save it as CSV"),
        ("a.unknown", "x", "3MF, LAS, LAZ, XYZ and PTS, so convert it to one of those"),
    ] {
        assert_refused(name, start, message);
    }
}

#[test]
fn a_file_cut_at_any_byte_is_refused() {
    // A cut between two statements of an OBJ file, or two points of a list, leaves a sound one.
    let has_no_end = |name: &str| [".obj", ".xyz", ".pts"].iter().any(|extension| name.ends_with(extension));
    for (name, bytes) in models().into_iter().filter(|(name, _)| !has_no_end(name)) {
        let needed = match name.as_str() {
            "text.stl" => bytes.len() - " Square\n".len(),
            _ if name.contains("ascii") => bytes.len() - 1,
            _ => bytes.len(),
        };
        for length in 0..needed {
            assert!(raypick_io::load_bytes(&name, &bytes[..length]).is_err(), "{name} cut to {length} bytes");
        }
    }
}

#[test]
fn a_bad_obj_names_its_line() {
    for (last, message) in [
        ("f 1 2 4\n", "a.obj: line 4: vertex 4 is out of range: the file has 3"),
        ("f 1 2 -4\n", "line 4: vertex -4 is out of range"),
        ("f 0 1 2\n", "line 4: expected a vertex's number, counted from 1"),
        ("f 1 2 99999999999999999999999\n", "line 4: "),
        ("v 1,5 2 3\n", "line 4: expected a number, not `1,5`: numbers take a decimal point"),
        ("v 1 2", "line 4: expected a number, but the line ends"),
        ("f 1 2", "line 4: the file is cut short"),
        ("f 1 2 \\\n", "cut short"),
        ("\x1b[2J\n", r"line 4: expected an OBJ statement, not `\u{1b}[2J`"),
        ("v 1e300 0 0\nf 1 2 4\n", "over 3e38 from the others"),
    ] {
        assert_refused("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last}"), message);
    }
}

#[test]
fn a_bad_stl_or_ply_names_its_place() {
    let spoilt = ply("ascii", "element vertex 0\nproperty\u{a0}int label\n", "");
    assert_refused("a.ply", spoilt, r"line 4: expected a keyword and then a plain space, not `property\xc2\xa0int`");
    assert_refused("a.stl", TEXT_STL.replace("vertex 1 0 0\n", ""), "line 6: a facet needs 3 vertices");
    for (format, place) in PLY_FORMATS.into_iter().zip(["line 11", "byte 181", "byte 178"]) {
        let header = "element vertex 1\nproperty float x\nproperty float y\nproperty float z\n\
            element face 1\nproperty list uchar int vertex_indices\n";
        for index in [1, -1] {
            let message = format!("{place}: vertex {index} is out of range");
            assert_refused("a.ply", ply(format, header, &format!("0f 0f 0f\n3b 0i 0i {index}i\n")), &message);
        }
    }
}

#[test]
fn a_bad_gltf_names_its_item() {
    for (path, value, message) in [
        ("extensionsRequired", json!(["ACME_warp"]), "the required extension `ACME_warp` is not supported"),
        ("scene", json!(1), "scenes[1] is out of range"),
        ("nodes/0/mesh", json!(1), "nodes[0]: meshes[1] is out of range"),
        ("nodes/0/mesh", json!(-1), "expected a whole number"),
        ("nodes/0/children", json!([0]), "nodes[0]: it lies in or under a cycle"),
        ("nodes/2/children", json!([1]), "cycle"),
        ("nodes/0/children", json!([2]), "is already a child"),
        ("nodes/0/matrix", json!(vec![1; 16]), "not affine"),
        ("skins/0/joints", json!([1]), "joint 1 is out of range"),
        ("accessors/0/count", json!(5), "accessors[0]: 5 elements from byte 0 do not fit"),
        ("accessors/0/count", json!(3), "4 elements, for 3 vertices"),
        ("accessors/0/type", json!("VEC2"), "its type is VEC2"),
        ("accessors/1/componentType", json!(5126), "indices must be unsigned"),
        ("bufferViews/0/byteOffset", json!(1e19), "bufferViews[0]: "),
        ("bufferViews/0/byteStride", json!(4), "overlap"),
        ("primitive/indices", json!(99), "accessors[99] is out of range"),
        ("primitive/mode", json!(7), "meshes[0]: primitives[0]: 7 is not a mode"),
        ("animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "animations[0]: channels[0]: its output has 6"),
    ] {
        assert_refused("a.glb", Gltf::rigged().with(path, value).binary(), message);
    }
}

#[test]
fn bad_numbers_in_a_gltf_buffer_are_refused() {
    let huge = json!([{"mesh": 0, "scale": [1e300, 1, 1]}, {"children": [0], "scale": [1e300, 1, 1]}]);
    for (gltf, message) in [
        (Gltf::square().with_view("accessors/1/bufferView", &[0, 1, 2, 0, 2, 4]), "vertex 4 is out of range"),
        (Gltf::sparse().with_view("accessors/0/sparse/indices/bufferView", &[1, 2, 4]), "sparse index 4"),
        (Gltf::rigged().with_floats("primitive/attributes/WEIGHTS_0", &[[2.0, -1.0, 0.0, 0.0]; 4]), "weight of -1"),
        (Gltf::square().with_keys((0, "scale"), &[1.0, 0.0], &[[1.0; 3]; 2]), "times run backward"),
        (Gltf::square().with_keys((0, "scale"), &[0.0], &[[f32::NAN; 3]]), "a key holds NaN"),
        (Gltf::square().with("nodes", huge), "nodes[0]: the object's transform is not finite"),
        (Gltf::draco().with("bufferViews/0/byteLength", 40), "Draco data is damaged"),
    ] {
        assert_refused("a.glb", gltf.binary(), message);
    }
}
