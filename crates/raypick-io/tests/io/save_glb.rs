//! Saving a moved layout as GLB.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DMat4, DVec3, Vec3, dvec3};
use raypick::Matrix4;
use raypick_io::{Model, Moment, Moves, Original, Pose, load, load_bytes, save_meshes};
use serde_json::{Value, json};

use crate::shared_models::models_under;
use crate::support::{Staged, decode, shared};

const SECRET: &[u8] = b"not geometry, and not an image";

/// A triangle on a parent and its child, and a clip that lifts the child.
fn document() -> Value {
    json!({
        "asset": {"version": "2.0", "copyright": "ours"},
        "extensionsUsed": ["VENDOR_unknown"],
        "extensions": {"VENDOR_unknown": {"large": 18446744073709551615u64, "fine": 0.1, "node": 1}},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Parent", "mesh": 0, "children": [1], "rotation": [0.0, 0.6, 0.0, 0.8], "scale": [1, 2, 3]},
            {"name": "Child", "mesh": 0, "translation": [1, 0, 0], "extras": {"kept": true}},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            "samplers": [{"input": 1, "output": 2}],
        }],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "byteOffset": 8},
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 12},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "data.bin", "byteLength": 36}],
    })
}

fn write(folder: &Path, document: &Value) -> PathBuf {
    let numbers = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    fs::write(folder.join("data.bin"), numbers.map(f32::to_le_bytes).as_flattened()).unwrap();
    fs::write(folder.join("model.gltf"), document.to_string()).unwrap();
    folder.join("model.gltf")
}

fn save(source: &Path, target: &Path, moves: &Moves) -> Vec<String> {
    Original::read(source).unwrap().save(target, &load(source).unwrap(), moves).unwrap()
}

fn json_of(glb: &Path) -> Value {
    let bytes = fs::read(glb).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    assert_eq!((length % 4, bytes.len() % 4), (0, 0));
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

fn slide(offset: DVec3) -> Matrix4 {
    Matrix4::from_translation(offset)
}

/// The world position of each corner of each object, before any skin or morph.
fn corners(model: &Model, pose: &Pose) -> Vec<DVec3> {
    let mut corners = Vec::new();
    for node in model.objects() {
        let world_from_node = DMat4::from_cols_array_2d(&pose.world_from_node[node].to_columns());
        for part in &model.meshes[model.nodes[node].mesh.unwrap()].parts {
            corners.extend((0..part.primitive_count() * part.topology.corners()).map(|at| {
                let position = part.positions[part.indices.as_ref().map_or(at, |list| list[at] as usize)];
                world_from_node.transform_point3(DVec3::from(part.origin) + Vec3::from(position).as_dvec3())
            }));
        }
    }
    corners
}

#[track_caller]
fn assert_close(found: &[DVec3], expected: &[DVec3], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.distance(*expected) <= tolerance, "{found} is not {expected}");
    }
}

#[test]
fn a_slide_changes_one_translation_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.glb");
    let left_out =
        save(&write(folder.path(), &document()), &target, &Moves::from([(0, slide(dvec3(5e6, 0.125, 0.0)))]));

    let mut expected = document();
    expected["nodes"][0]["translation"] = json!([5e6, 0.125, 0.0]);
    expected["buffers"][0] = json!({"byteLength": 36});
    assert_eq!((json_of(&target), left_out), (expected, vec![]));
}

#[test]
fn an_animated_node_gets_one_new_parent_however_often_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    save(&write(folder.path(), &document()), &path, &Moves::new());
    let (model, original) = (load(&path).unwrap(), Original::read(&path).unwrap());
    for _ in 0..2 {
        original.save(&path, &model, &Moves::from([(1, slide(dvec3(0.0, 4.0, 0.0)))])).unwrap();
    }

    let nodes = &json_of(&path)["nodes"];
    assert_eq!(nodes[1], document()["nodes"][1]);
    assert_eq!(nodes[2], json!({"name": "Child (moved)", "children": [1], "translation": [0.0, 4.0, 0.0]}));
    assert_eq!((&nodes[0]["children"], nodes.get(3)), (&json!([2]), None));
    // The clip ends at y = 1, the move adds 4, and the parent doubles y.
    let pose = load(&path).unwrap().pose(Some(Moment { clip: 0, seconds: 1.0 }));
    assert_close(&[pose.world_from_node[1].translation().to_array().into()], &[dvec3(0.0, 10.0, 0.0)], 1e-12);
}

#[test]
fn turned_sheared_mirrored_and_flattened_moves_come_back_from_either_kind_of_save() {
    let folder = tempfile::tempdir().unwrap();
    let (source, target) = (write(folder.path(), &document()), folder.path().join("out.glb"));
    let model = load(&source).unwrap();
    let turn = DMat4::from_axis_angle(dvec3(1.0, 2.0, 2.0) / 3.0, 0.7);
    for scale in [[1.0; 3], [3.0, 1.0, 0.5], [-1.0, 2.0, 1.0], [0.0, 1.0, 2.0], [0.0, 0.0, 1.0], [0.0; 3]] {
        let offset = DMat4::from_translation(DVec3::ONE) * DMat4::from_scale(scale.into()) * turn;
        for node in [0, 1] {
            let moves = Moves::from([(node, Matrix4::from_columns(offset.to_cols_array_2d()))]);
            let moment = Some(Moment { clip: 0, seconds: 0.5 });
            let pose = model.moved_pose(moment, &moves);

            save(&source, &target, &moves);
            assert!(json_of(&target)["nodes"].as_array().unwrap().iter().all(|node| node.get("matrix").is_none()));
            let saved = load(&target).unwrap();
            assert_close(&corners(&saved, &saved.pose(moment)), &corners(&model, &pose), 2e-5);

            save_meshes(&target, &model, &pose).unwrap();
            let saved = load(&target).unwrap();
            assert_close(&corners(&saved, &saved.pose(None)), &corners(&model, &pose), 2e-5);
        }
    }
}

#[test]
fn only_geometry_and_images_that_decode_are_copied_in() {
    let folder = tempfile::tempdir().unwrap();
    let beside = |name| folder.path().join(name);
    image::RgbaImage::from_pixel(2, 1, image::Rgba([9, 8, 7, 255])).save(beside("real.png")).unwrap();
    fs::write(beside("notes.png"), SECRET).unwrap();
    fs::write(beside("notes.bin"), SECRET).unwrap();
    let mut document = document();
    document["images"] = json!([{"uri": "real.png"}, {"uri": "notes.png"}, {"bufferView": 1}]);
    document["textures"] = json!([{"source": 0}]);
    document["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    document["buffers"] = json!([{"uri": "notes.bin", "byteLength": SECRET.len()}, document["buffers"][0]]);
    document["bufferViews"] = json!([{"buffer": 1, "byteLength": 36}, {"buffer": 0, "byteLength": SECRET.len()}]);
    let source = write(folder.path(), &document);

    let elsewhere = tempfile::tempdir().unwrap();
    let target = elsewhere.path().join("out.glb");
    let left_out = save(&source, &target, &Moves::new());

    assert!(!fs::read(&target).unwrap().windows(8).any(|bytes| bytes == &SECRET[..8]));
    assert!(left_out.len() == 2 && left_out[0].contains("notes.bin") && left_out[1].contains("notes.png"));
    let (model, saved) = (load(&source).unwrap(), load(&target).unwrap());
    assert_eq!(decode(&saved, 0).unwrap().rgba, [9, 8, 7, 255, 9, 8, 7, 255]);
    assert_close(&corners(&saved, &saved.pose(None)), &corners(&model, &model.pose(None)), 0.0);
}

#[test]
fn the_flat_maps_of_an_ordinary_material_are_all_copied_in() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), document());
    let names = ["colour", "normal", "metal", "shade", "glow", "height"].map(|name| format!("{name}.png"));
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(4096, 4096).write_to(&mut png, image::ImageFormat::Png).unwrap();
    names.iter().for_each(|name| fs::write(folder.path().join(name), png.get_ref()).unwrap());
    document["images"] = names.iter().map(|name| json!({"uri": name})).collect();
    assert_eq!(save(&write(folder.path(), &document), &folder.path().join("out.glb"), &Moves::new()), [""; 0]);
}

#[test]
fn a_file_that_only_passes_for_geometry_is_not_copied_in() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), SECRET).unwrap();
    image::RgbaImage::new(2, 1).save(folder.path().join("real.png")).unwrap();
    let mut document = document();
    document["images"] = json!([{"uri": "real.png"}]);
    document["buffers"] = json!([{"uri": "notes.txt", "byteLength": SECRET.len()}, document["buffers"][0]]);
    document["bufferViews"] = json!([{"buffer": 1, "byteLength": 36}, {"buffer": 0, "byteLength": SECRET.len()}]);
    let accessor = json!({"bufferView": 1, "componentType": 5121, "type": "VEC4", "count": 3});
    document["accessors"].as_array_mut().unwrap().push(accessor);
    document["meshes"][0]["primitives"][0]["attributes"]["_EXTRA"] = 3.into();
    let (source, target) = (write(folder.path(), &document), folder.path().join("out.glb"));
    let left_out = save(&source, &target, &Moves::new());

    assert!(!fs::read(&target).unwrap().windows(8).any(|bytes| bytes == &SECRET[..8]));
    assert_eq!(json_of(&target)["buffers"][0], document["buffers"][0]);
    assert!(left_out.len() == 1 && left_out[0].contains("`notes.txt` is referred to"), "{left_out:?}");
    let (model, saved) = (load(&source).unwrap(), load(&target).unwrap());
    assert!(save_meshes(&target, &model, &model.pose(None)).unwrap_err().path.ends_with("notes.txt"));
    let elsewhere = tempfile::tempdir().unwrap();
    let refusal = Original::read(&source).unwrap().save(elsewhere.path().join("out.glb"), &model, &Moves::new());
    assert!(refusal.unwrap_err().cause.contains("must be saved beside"));
    assert_close(&corners(&saved, &saved.pose(None)), &corners(&model, &model.pose(None)), 0.0);
}

#[test]
fn a_mirrored_skin_keeps_its_front_when_it_is_frozen() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = document();
    document["nodes"] = json!([{"scale": [-1, 1, 1], "children": [1, 2]}, {"mesh": 0, "skin": 0}, {}]);
    document["skins"] = json!([{"joints": [2]}]);
    // With no view it is all zeros, and a vertex with no weight follows its first joint.
    let zeros = json!({"componentType": 5121, "type": "VEC4", "count": 3});
    document["accessors"].as_array_mut().unwrap().push(zeros);
    document["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 3});
    let (model, target) = (load(write(folder.path(), &document)).unwrap(), folder.path().join("out.glb"));
    save_meshes(&target, &model, &model.pose(None)).unwrap();

    for model in [model, load(&target).unwrap()] {
        assert!(Staged::new(model).under(-0.25, 0.25).is_some_and(|hit| hit.front_face));
    }
}

#[test]
fn a_save_that_fails_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (source, target) = (write(folder.path(), &document()), folder.path().join("out.glb"));
    fs::write(&target, "old").unwrap();
    let error = Original::read(&source).unwrap().save(&target, &Model::default(), &Moves::new()).unwrap_err();
    assert!(error.to_string().contains("out.glb: cannot write it"), "{error}");
    assert_eq!(fs::read(&target).unwrap(), b"old");
}

#[test]
fn meshes_keep_their_names_colours_and_map_coordinates() {
    let text =
        "o Roof\nv 5000000.25 0 0 1 0 0\nv 5000001.25 0 0 1 0 0\nv 5000000.25 1 0 1 0 0\nf 1 2 3\no Wire\nl 1 2\n";
    let model = load_bytes("site.obj", text.as_bytes()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.glb");
    save_meshes(&target, &model, &model.moved_pose(None, &Moves::from([(1, slide(DVec3::Z))]))).unwrap();

    let saved = load(&target).unwrap();
    assert_eq!(saved.nodes.iter().map(|node| &node.name).collect::<Vec<_>>(), ["Roof", "Wire"]);
    let roof = &saved.meshes[0].parts[0];
    assert!(roof.colors.as_ref().unwrap()[0] == [1.0, 0.0, 0.0, 1.0] && saved.material_of(roof).double_sided);
    let expected = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
    let expected = expected.map(|corner| DVec3::from(corner) + DVec3::X * 5000000.25);
    assert_close(&corners(&saved, &saved.pose(None)), &expected, 1e-6);
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_model_comes_back_moved() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("out.glb");
    let offset = DMat4::from_translation(DVec3::X) * DMat4::from_rotation_y(0.3);
    for source in models_under(&shared("models")) {
        println!("{}", source.display());
        let model = load(&source).unwrap();
        let moves: Moves =
            model.roots.iter().map(|&root| (root, Matrix4::from_columns(offset.to_cols_array_2d()))).collect();
        let mut moment = Some(Moment { clip: 0, seconds: 0.4 });
        let expected = corners(&model, &model.moved_pose(moment, &moves));
        if model.format == raypick_io::Format::Gltf {
            save(&source, &target, &moves);
        } else {
            moment = None;
            save_meshes(&target, &model, &model.moved_pose(None, &moves)).unwrap();
        }
        let saved = load(&target).unwrap();
        let size = expected.iter().map(|corner| corner.distance(expected[0])).fold(1.0, f64::max);
        assert_close(&corners(&saved, &saved.pose(moment)), &expected, 1e-5 * size);
        if model.format == raypick_io::Format::Gltf {
            assert_eq!((saved.images.len(), saved.materials), (model.images.len(), model.materials));
        }
    }
}
