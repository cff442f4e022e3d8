//! Files as people save them give the clean file's model.

use crate::samples::gltf::Gltf;
use crate::samples::{OBJ, PLY_FORMATS, TEXT_STL, binary_stl, cluttered_ply, plain_ply};
use crate::support::{assert_square, contents, folder, load};

fn resaved(text: &str) -> [(&'static str, Vec<u8>); 9] {
    [
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("UTF-16", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("tabs", text.replace(' ', "\t").into()),
        ("wide spaces", text.replace(' ', "   ").into()),
        ("padded lines", text.replace('\n', " \n  ").into()),
        ("empty lines", text.replace('\n', "\n\n").into()),
        ("no final newline", text.trim_end().into()),
    ]
}

#[test]
fn text_files_load_however_they_were_saved() {
    let pretty = format!("{:#}\n", serde_json::from_slice::<serde_json::Value>(&Gltf::square().text()).unwrap());
    let ply = String::from_utf8(cluttered_ply("ascii")).unwrap();
    for (name, text) in [("a.obj", OBJ), ("a.stl", TEXT_STL), ("a.ply", &ply), ("a.gltf", &pretty)] {
        let clean = load(name, text);
        assert_square(&clean);
        for (variant, bytes) in resaved(text) {
            assert_eq!(contents(&load(name, bytes)), contents(&clean), "{name} with {variant}");
        }
    }
}

#[test]
fn extensions_and_stl_keywords_take_any_case() {
    assert_square(&load("A.OBJ", OBJ));
    assert_square(&load("A.Stl", TEXT_STL.to_uppercase()));
    assert_square(&load("A.PLY", plain_ply("ascii")));
    assert_square(&load("A.GLB", Gltf::square().binary()));
}

#[test]
fn latin_1_bytes_in_names_and_comments_change_no_geometry() {
    let latin = |text: String| text.chars().map(|character| character as u8).collect::<Vec<_>>();
    let ply = String::from_utf8(plain_ply("ascii")).unwrap();
    let gltf = String::from_utf8(Gltf::square().text()).unwrap();
    for (name, text) in [("a.obj", format!("# Größe\n{OBJ}")), ("a.stl", TEXT_STL.to_owned()), ("a.gltf", gltf)] {
        let model = load(name, latin(text.replace("Square", "Tür")));
        assert_square(&model);
        assert!(model.warnings.iter().any(|warning| warning.contains("`T\u{fffd}r` are not UTF-8")), "{name}");
    }
    assert_square(&load("a.ply", latin(ply.replace("element vertex", "comment © Müller\nelement vertex"))));
}

#[test]
fn obj_lines_may_be_continued_and_commented() {
    let clean = contents(&load("a.obj", OBJ));
    assert_eq!(contents(&load("a.obj", OBJ.replace('\n', " # a note \\\n"))), clean);
    assert_eq!(contents(&load("a.obj", OBJ.replace(" 1", " \\\r\n1"))), clean);
}

#[test]
fn a_binary_stl_may_start_with_anything_and_have_bytes_after_its_end() {
    for header in ["solid part", "BLENDER export", "", "solid a\nfacet normal 0 0 1\n"] {
        for extra in [0, 1, 70] {
            assert_square(&load("a.stl", [binary_stl(header), vec![b'\n'; extra]].concat()));
        }
    }
}

#[test]
fn a_binary_ply_header_may_have_any_line_ends() {
    for format in &PLY_FORMATS[1..] {
        let file = plain_ply(format);
        let (header, body) = file.split_at(file.len() - 4 * 12 - 2 * 13);
        for end in ["\r\n", "\r"] {
            assert_square(&load(
                "a.ply",
                [String::from_utf8_lossy(header).replace('\n', end).as_bytes(), body].concat(),
            ));
        }
    }
}

#[test]
fn progress_rises_to_one() {
    let folder = folder(&[("a.obj", OBJ.repeat(1000).as_bytes())]);
    let mut shares = Vec::new();
    raypick_io::load_with_progress(folder.path().join("a.obj"), |progress| shares.push(progress.fraction)).unwrap();
    assert!(shares.len() > 3 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn a_backslash_that_ends_a_name_joins_no_lines() {
    for statement in [&b"g Parts\\"[..], b"o C:\\parts\\", b"usemtl \x95\x5c"] {
        assert_square(&load("a.obj", [statement, b"\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2\\\n3 4\n"].concat()));
    }
}

#[test]
fn what_windows_prints_for_no_number_costs_no_geometry() {
    for word in ["-1.#IND00", "1.#QNAN", "1.#INF", "-nan(ind)"] {
        assert_square(&load(
            "a.obj",
            format!("vt {word} {word}\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1/1 2/1 3/1 4/1\n"),
        ));
        let flat = load("a.obj", format!("vn {word} 0 1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1//1 2//1 3//1\n"));
        assert_eq!(flat.parts_of(0)[0].normals.as_ref().unwrap()[..], [[0.0; 3]; 3]);
        let properties = ["x", "quality", "y", "z"].map(|name| format!("property float {name}\n")).concat();
        let text = format!("ply\nformat ascii 1.0\nelement vertex 1\n{properties}end_header\n1 {word} 2 3\n");
        assert_eq!(contents(&load("a.ply", text))[0].2, [[1.0, 2.0, 3.0].into()]);
    }
}
