//! `raypick info` and `raypick completions`.

use serde_json::json;

use crate::support::{Folder, assert_near};

#[test]
fn text_lists_the_objects() {
    let expected = "squares.obj: OBJ, 4 triangles\nBounds: (-50, -50, -4) to (50, 50, -2)\nObjects (2):\n    \
        0  Near  2 triangles\n    1  Wall  2 triangles\n";
    assert_eq!(Folder::new().run("info squares.obj").out, expected);
}

#[test]
fn json_has_posed_bounds_cameras_and_animations() {
    let info = &Folder::new().run("info windmill.gltf --json --time 1").json()[0];
    assert_eq!(info["animations"], json!([{"index": 0, "name": "Turn", "duration": 8.0}]));
    assert_eq!(
        info["cameras"],
        json!([{"index": 0, "name": "Front", "fov": 0.7_f64.to_degrees(), "near": 0.1, "far": null}])
    );
    let sail = &info["objects"][9];
    assert_eq!((&sail["id"], &sail["object"], &sail["triangles"]), (&json!(9), &json!("Sail 4"), &json!(12)));
    // It is 1.6 by 0.24 by 0.04, and now lies along +x, centred 0.6364 √2 from the hub at (0, 2.875, 1.05).
    assert_near(&sail["bounds"]["max"], &[0.6364 * 2_f64.sqrt() + 0.8, 2.995, 1.07]);
}

#[test]
fn a_model_with_no_geometry_is_described_and_missed() {
    let folder = Folder::new().with("empty.gltf", r#"{"asset": {"version": "2.0"}}"#);
    assert_eq!(folder.run("info empty.gltf").out, "empty.gltf: glTF, no geometry\n");
    assert_eq!(folder.run("pick empty.gltf --at 1,2").out, "1,2: nothing\n");
}

#[test]
fn each_shell_gets_a_script_that_knows_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Folder::new().run(&format!("completions {shell}")).out.contains("pointers"));
    }
}
