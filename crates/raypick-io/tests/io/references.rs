//! A model is data: what its paths and URIs can reach.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;

use raypick_io::{Error, Model};
use serde_json::json;

use crate::samples::gltf::{Gltf, half_clear_png};
use crate::support::{assert_square, decode, folder};

fn load_in(root: &Path, bytes: &[u8]) -> Result<Model, Error> {
    std::fs::create_dir_all(root.join("model")).unwrap();
    std::fs::write(root.join("model/a.gltf"), bytes).unwrap();
    raypick_io::load(root.join("model/a.gltf"))
}

fn with_buffer(root: &Path, uri: &str) -> Result<Model, Error> {
    load_in(root, &Gltf::square().text_with_uri(uri))
}

fn with_image(root: &Path, uri: &str) -> Model {
    load_in(root, &Gltf::leaf().with("images/0", json!({"uri": uri})).text()).unwrap()
}

/// As a buffer it is an error, and as an image a warning.
#[track_caller]
fn assert_out_of_reach(root: &Path, uri: &str, why: &str) {
    let (error, model) = (with_buffer(root, uri).unwrap_err().to_string(), with_image(root, uri));
    assert!(error.contains("buffers[0]") && error.contains(why), "{error}");
    assert!(model.images.is_empty() && model.files.len() == 1 && model.warnings[0].contains(why), "{model:?}");
    assert_square(&model);
}

#[test]
fn relative_paths_may_be_encoded_or_from_windows_or_leave_the_folder() {
    let (buffer, image) = (Gltf::square().buffer, half_clear_png());
    let root = folder(&[("data/a b.bin", &buffer), ("model/maps/a b.PNG", &image), ("model/100%25.png", &image)]);
    for uri in ["../data/a b.bin", "../data/a%20b.bin", "..\\data\\a b.bin"] {
        assert_square(&with_buffer(root.path(), uri).unwrap());
    }
    for uri in ["maps/a%20b.PNG", ".\\maps\\a b.PNG", "100%25.png", "C:\\Users\\artist\\100%25.png"] {
        assert_eq!(decode(&with_image(root.path(), uri), 0).unwrap().width, 2);
    }
}

#[test]
fn a_name_may_be_in_another_case_unless_that_fits_two_files() {
    let (buffer, image) = (Gltf::square().buffer, half_clear_png());
    let files = [("Data/Scene.bin", &buffer[..]), ("model/maps/Écorce.png", &image), ("model/maps/ab.png", &image)];
    let root = folder(&[&files[..], &[("model/maps/AB.png", &image), ("Notes.txt", &buffer)]].concat());
    assert_square(&with_buffer(root.path(), "..\\DATA\\scene.BIN").unwrap());
    assert_eq!(with_image(root.path(), "Maps/écorce.PNG").images.len(), 1);
    let absent = root.path().join("absent").metadata().unwrap_err().to_string();
    assert_out_of_reach(root.path(), "maps/àcorce.png", &absent);
    // Where the file system ignores case, as on Windows and macOS, `ab.png` and `AB.png` are one file.
    if root.path().join("NOTES.TXT").exists() {
        assert_eq!(with_image(root.path(), "maps/Ab.png").images.len(), 1);
    } else {
        assert_out_of_reach(root.path(), "maps/Ab.png", &absent);
    }
    assert_out_of_reach(root.path(), "../notes.TXT", "must end in");
}

#[test]
fn accents_may_be_composed_either_way() {
    let root = folder(&[("model/e\u{301}.bin", &Gltf::square().buffer)]);
    assert_square(&with_buffer(root.path(), "\u{e9}.bin").unwrap());
}

#[test]
fn an_image_that_cannot_be_read_is_still_an_input() {
    let root = folder(&[("maps/n.dds", b"DDS ")]);
    let model = with_image(root.path(), "../maps/n.dds");
    assert!(raypick_io::refuse_to_overwrite(root.path().join("maps/n.dds"), &model.files).is_err());
}

#[test]
fn an_absolute_path_is_not_followed() {
    let root = folder(&[("data/a.bin", &Gltf::square().buffer)]);
    let path = root.path().join("data/a.bin").display().to_string();
    for uri in [format!("file://{path}"), path.replace('/', "%2F"), path.replace('/', "\\"), path] {
        assert_out_of_reach(root.path(), &uri, "only a relative path");
    }
}

#[test]
fn a_url_is_not_fetched() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    for scheme in ["http:", ""] {
        assert_out_of_reach(
            folder(&[]).path(),
            &format!("{scheme}//{}/a.bin", server.local_addr().unwrap()),
            "never a URL",
        );
    }
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_file_elsewhere_must_be_of_the_expected_kind() {
    let root = folder(&[("notes.txt", &[0; 99])]);
    assert_out_of_reach(root.path(), "../notes.txt", "must end in");
}

#[test]
#[cfg(unix)]
fn links_and_special_files_are_no_way_round() {
    let root = folder(&[("notes.txt", &[0; 99]), ("model/a.gltf", b"")]);
    std::os::unix::fs::symlink("../notes.txt", root.path().join("model/link.bin")).unwrap();
    assert_out_of_reach(root.path(), "link.bin", "must end in");

    let pipe = root.path().join("model/pipe.obj");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_out_of_reach(root.path(), "pipe.obj", "not a regular file");
    assert!(raypick_io::load(pipe).unwrap_err().cause.contains("not a regular file"));
}

#[test]
fn a_model_in_memory_opens_no_file() {
    let error = raypick_io::load_bytes("a.gltf", &Gltf::square().text_with_uri("Cargo.toml")).unwrap_err();
    assert!(error.cause.contains("no files beside it"), "{error}");
}

#[test]
fn a_buffer_that_was_not_fetched_is_named_as_such() {
    let root = folder(&[("model/a.bin", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 56\n")]);
    assert!(with_buffer(root.path(), "a.bin").unwrap_err().cause.contains("Git LFS pointer"));
}
