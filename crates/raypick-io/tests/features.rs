//! A file whose feature is off gets a message that names the feature. `.ci/steps/72-io-features` runs this with few on.

use raypick_io::{Image, ImageDecoder, ImageSource, Model, load_bytes};

/// The files are all damaged, so each has an error either way.
#[track_caller]
fn assert_named_if_off(feature: &str, is_on: bool, error: raypick_io::Error) {
    assert_eq!(error.cause.contains(&format!("raypick-io's `{feature}` feature")), !is_on, "{feature}: {error}");
}

#[test]
fn formats() {
    for (extension, feature, is_on) in [
        ("gltf", "gltf", cfg!(feature = "gltf")),
        ("obj", "obj", cfg!(feature = "obj")),
        ("stl", "stl", cfg!(feature = "stl")),
        ("ply", "ply", cfg!(feature = "ply")),
        ("3mf", "3mf", cfg!(feature = "3mf")),
        ("las", "las", cfg!(feature = "las")),
        ("laz", "laz", cfg!(feature = "laz")),
        ("xyz", "xyz", cfg!(feature = "xyz")),
        ("pts", "xyz", cfg!(feature = "xyz")),
    ] {
        // The top bit of a LAS header's point format says that the points are compressed.
        let bytes = [if extension == "laz" { 0x80 } else { 1 }; 128];
        assert_named_if_off(
            feature,
            is_on,
            load_bytes(format!("a.{extension}"), &[b"v\n", &bytes[..]].concat()).unwrap_err(),
        );
        assert_eq!(raypick_io::EXTENSIONS.contains(&extension), is_on);
    }
}

#[test]
#[cfg(feature = "gltf")]
fn compressed_geometry() {
    let error = |of_primitive: &str, of_view: &str| {
        let text = format!(
            r#"{{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": 1, "uri": "data:,x"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 1, "extensions": {{{of_view}}}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "extensions": {{{of_primitive}}}}}]}}]}}"#
        );
        load_bytes("a.gltf", text.as_bytes()).unwrap_err()
    };
    let draco = r#""KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}"#;
    let meshopt = r#""EXT_meshopt_compression": {"buffer": 0, "byteLength": 1, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}"#;
    assert_named_if_off("draco", cfg!(feature = "draco"), error(draco, ""));
    assert_named_if_off("meshopt", cfg!(feature = "meshopt"), error("", meshopt));
}

#[test]
fn images() {
    let folder = tempfile::tempdir().unwrap();
    for (feature, start, is_on) in [
        ("png", &b"\x89PNG\r\n\x1a\n"[..], cfg!(feature = "png")),
        ("jpeg", b"\xff\xd8\xff", cfg!(feature = "jpeg")),
        ("webp", b"RIFF\0\0\0\0WEBP", cfg!(feature = "webp")),
        ("ktx2", b"\xabKTX 20\xbb\r\n\x1a\n", cfg!(feature = "ktx2")),
        ("bmp", b"BM", cfg!(feature = "bmp")),
        ("tga", b"\0", cfg!(feature = "tga")),
    ] {
        let path = folder.path().join(format!("a.{feature}"));
        std::fs::write(&path, start).unwrap();
        let model =
            Model { images: vec![Image { name: "a".into(), source: ImageSource::File(path) }], ..Model::default() };
        assert_named_if_off(feature, is_on, ImageDecoder::new(&model).decode(0).unwrap_err());
    }
}
