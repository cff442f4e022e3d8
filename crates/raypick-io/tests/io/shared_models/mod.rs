//! Models by other people, read in place. Those that have no recorded picks have their answers worked out here.

mod alpha;
mod holes;
mod lines_and_points;
mod polygons;

use std::path::{Path, PathBuf};

use raypick_io::ModelScene;

use crate::support::{Staged, assert_near, shared};

fn open(model: &str) -> Staged {
    Staged::new(raypick_io::load(shared("models").join(model)).unwrap())
}

/// The bytes of a PLY file after its header.
fn ply_body(model: &str) -> Vec<u8> {
    let mut bytes = std::fs::read(shared("models").join(model)).unwrap();
    let end = bytes.windows(10).position(|word| word == b"end_header").unwrap();
    bytes.split_off(end + "end_header\n".len())
}

pub fn models_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("../shared is missing").map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["gltf", "glb", "obj", "stl", "ply"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let nested = entries.flat_map(|path| if path.is_dir() { models_under(&path) } else { vec![path] });
    nested.filter(is_model).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_model_loads() {
    let paths = models_under(&shared("models"));
    assert_eq!(paths.len(), 107);
    for path in paths {
        let model = raypick_io::load(&path).unwrap();
        let placed = ModelScene::new(&model, &model.pose(None)).unwrap();
        assert_eq!(placed.warnings, [""; 0]);
        if model.format == raypick_io::Format::Gltf {
            // Some come without their images.
            assert!(model.warnings.iter().all(|it| it.starts_with("texture `")), "{path:?}: {:?}", model.warnings);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn rotation_keys_stored_as_bytes_turn_without_scaling() {
    // The cube reaches 0.3 from its middle. Its keys (0, 90, 0, 90) and (0, 0, 0, 127) are 90 and 0 degrees about y.
    for (seconds, degrees) in [(0.0, 0.0_f64), (2.0 / 3.0, 30.0)] {
        let cube = open("gltf/generator/Animation_SamplerType_01.gltf").at(seconds);
        let (hit, (sin, cos)) = (cube.under(0.0, 0.1).unwrap(), degrees.to_radians().sin_cos());
        assert_near(hit.point, [0.0, 0.1, 0.3 / cos]);
        assert_near(hit.normal, [sin, 0.0, cos]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_file_of_cameras_has_nothing_to_hit() {
    let empty = open("gltf/camera.gltf");
    let far_planes: Vec<_> = empty.model.cameras.iter().map(|camera| camera.far).collect();
    assert_eq!(far_planes, [Some(100.0), Some(150.0), Some(150.0), None]);
    assert_eq!(empty.model.cameras[0].lens, raypick_io::Lens::Orthographic { width: 4.0, height: 3.0 });
    assert_eq!(empty.under(0.0, 0.0), None);
}
