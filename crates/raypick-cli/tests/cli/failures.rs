//! Exit statuses and messages.

use crate::support::{Folder, TWO_SQUARES, in_repository};

#[test]
fn a_file_that_cannot_be_used_gets_one_line_and_status_1() {
    let folder = Folder::new().with("bad.obj", "v 0 0 0\nf 1 2 3\n").with("car.fbx", "x").with("bad.txt", "1 2\n3 x\n");
    for (line, message) in [
        ("info absent.obj", "absent.obj: "),
        ("info .", ".: this is not a regular file"),
        ("info car.fbx", "car.fbx: unsupported format .fbx"),
        ("pick bad.obj --at 1,1", "bad.obj: line 2: vertex 3 is out of range"),
        ("pick squares.obj --pointers bad.txt", "bad.txt: line 2: expected a finite number, not `x`"),
        ("cast squares.obj --rays absent.txt", "absent.txt: "),
    ] {
        let run = folder.run(line);
        run.assert_fails(1, message);
        assert_eq!(run.errors.lines().count(), 1);
    }
}

#[test]
fn wrong_arguments_get_status_2() {
    let windmill = std::fs::read_to_string(in_repository("assets/windmill.gltf")).unwrap();
    let folder = Folder::new().with("windmill.gltf", windmill.replace(r#""znear""#, r#""zfar": 100, "znear""#));
    for (flags, message) in [
        ("", "--at"),
        ("--at 1", "expected 2 numbers"),
        ("--at 1,nan", "not a finite number"),
        ("--at 1,1 --size 0x5", "--size"),
        ("--at 1,1 --fov 180", "field of view"),
        ("--at 1,1 --fov 50 --ortho 2", "cannot be used with"),
        ("--at 1,1 --near -1", "near plane"),
        ("--at 1,1 --near 5 --far 2", "the far plane (--far 2) must lie beyond the near plane (--near 5)"),
        ("--at 1,1 --far -2", "the near plane (0 without --near)"),
        ("--at 1,1 --camera 0 --near 5e6", "in the file's camera) must lie beyond the near plane (--near 5000000)"),
        ("--at 1,1 --section 0,0,0,0,0,0", "the plane's normal"),
        ("--at 1,1 --section 0,0,1,5", "expected 6 numbers"),
        ("--at 1,1 --csv --json", "cannot be used with"),
        ("--at 1,1 --eye 1,1,1 --target 1,1,1", "the camera's"),
        ("--at 1,1 --eye 0,5,0 --target 0,0,0", "give another with --up"),
        ("--at 1,1 --up 0,0,0", "up"),
        ("--at 1,1 --camera Back", "no camera `Back`; choose from `Front` (index 0)"),
        ("--at 1,1 --animation 1", "no animation `1`; choose from `Turn` (index 0)"),
    ] {
        let run = folder.run(&format!("pick windmill.gltf {flags}"));
        run.assert_fails(2, message);
        assert_eq!(run.out, "");
    }
}

#[test]
fn a_missing_material_library_is_a_warning() {
    let run = Folder::new().with("bare.obj", format!("mtllib gone.mtl\n{TWO_SQUARES}")).run("info bare.obj --json");
    assert_eq!(run.json()[0]["triangles"], 4);
    assert!(run.errors.starts_with("warning: bare.obj: material library `gone.mtl` is left out"), "{run:?}");
}
