//! Material libraries, which are only ever read from a file beside a model.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let model = "mtllib parts.mtl\nv 0 0 0\nusemtl Red\np 1\nusemtl Leaf\np 1\n";
    fs::write(folder.path().join("parts.obj"), model).unwrap();
    fs::write(folder.path().join("leaf.png"), "").unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Writing over the last one would make some file systems wait for the disk.
    let library = FOLDER.path().join("parts.mtl");
    _ = fs::remove_file(&library);
    fs::write(library, bytes).unwrap();
    raypick_io::load(FOLDER.path().join("parts.obj")).expect("nothing in a library stops a model loading");
});
