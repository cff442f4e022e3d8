//! Models by other people, read in place.

use std::path::{Path, PathBuf};

use raypick_io::ModelScene;

use crate::support::shared;

fn models_under(folder: &Path) -> Vec<PathBuf> {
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
    }
}
