//! OBJ and MTL.

use raypick::Vec3;
use raypick_io::{AlphaMode, Topology, Wrap};

use crate::samples::gltf::half_clear_png;
use crate::samples::{MTL, OBJ};
use crate::support::{Staged, contents, corners, folder, load};

#[test]
fn objects_and_groups_hold_their_faces_lines_and_points() {
    let found: Vec<_> =
        contents(&load("a.obj", OBJ)).into_iter().map(|(name, kind, all)| (name, kind, all.len())).collect();
    let expected = [
        ("Square", Topology::Triangles, 6),
        ("Square/Arrow", Topology::Triangles, 6),
        ("Square/Arrow", Topology::Lines, 4),
        ("Square/Arrow", Topology::Points, 1),
    ];
    assert_eq!(found, expected.map(|(name, kind, count)| (name.to_owned(), kind, count)));
}

#[test]
fn a_concave_polygon_keeps_its_notch_from_any_first_corner() {
    for face in ["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3", "1 4 3 2"] {
        let arrow = Staged::new(load("a.obj", format!("v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf {face}\n")));
        assert_eq!(arrow.under(0.5, 1.0), None);
        assert_eq!(arrow.under(1.5, 1.1).unwrap().front_face, face != "1 4 3 2");
    }
}

#[test]
fn a_warped_concave_polygon_does_not_fold_over() {
    // The last corner is a notch when seen along the normal, but not when seen along z, which is nearest to that.
    const WARPED: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [4.0, 2.0, 4.0], [0.0, 4.0, 0.0], [-0.25, 2.0, 2.0]];
    let [a, b, c, d]: [Vec3; 4] = WARPED.map(Vec3::from);
    let normal = (c - a).cross(d - b);
    let text: String = WARPED.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    for face in ["1 2 3 4", "3 4 1 2"] {
        let corners = corners(&load("a.obj", format!("{text}f {face}\n")).parts_of(0)[0]);
        let forward = corners.as_chunks().0.iter().filter(|&&[a, b, c]| (b - a).cross(c - a).dot(normal) > 0.0);
        assert_eq!(forward.count(), 2);
    }
}

#[test]
fn numbers_run_in_file_order_across_materials() {
    let vertices: String = (0..4).map(|x| format!("v {x} 0 0\nv {x} 1 0\n")).collect();
    let strip = Staged::new(load("a.obj", vertices + "usemtl a\nf 1 3 4 2\nusemtl b\nf 3 5 6 4\nusemtl a\nf 5 7 8\n"));
    for (x, primitive, face) in [(0.1, 1, 0), (1.9, 2, 1), (1.1, 3, 1), (2.9, 4, 2)] {
        let location = strip.locate(strip.under(x, 0.5));
        assert_eq!((location.primitive, location.face, location.part), (Some(primitive), Some(face), None));
    }
}

#[test]
fn a_face_may_come_before_its_vertices() {
    assert!(Staged::new(load("a.obj", "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\n")).under(0.2, 0.2).is_some());
}

#[test]
fn doubles_far_from_the_origin_keep_their_precision() {
    let text = "v 6400000.001 -5000000 0.25\nv 6400000.002 -5000000 0.25\nv 6400000.001 -4999999.999 0.25\nf 1 2 3\n";
    let speck = Staged::new(load("a.obj", text));
    assert_eq!(speck.under(6_400_000.001_01, -4_999_999.999_5).unwrap().point.z, 0.25);
    assert_eq!(speck.under(6_400_000.000_99, -4_999_999.999_5), None);
}

/// With a tab for each space, no line is of the usual form. The text spans several buffers.
#[test]
fn usual_lines_read_as_the_general_parser_reads_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = "vt 0.5 0.25\nvt 1 0\nvn 0 0 1\n".to_owned();
    for count in 1..=3000 {
        let mut number = || format!("{:.*}", random.usize(0..10), (random.f64() - 0.5) * 10_f64.powi(random.i32(0..9)));
        text += &format!("v {} {} {}{}", number(), number(), number(), random.choice(["\n", "\r\n", " \n"]).unwrap());
        let size = random.usize(3..6);
        for _ in 0..random.usize(0..3) {
            let mut corner =
                |_| format!(" {}{}", random.usize(1..=count), random.choice(["", "/2", "//1", "/1/1"]).unwrap());
            text += &format!("f{}\n", (0..size).map(&mut corner).collect::<String>());
        }
        text += random.choice(["", "", "", "g a\n", "g b\n", "usemtl a\n", "usemtl b\n"]).unwrap();
    }
    let [usual, general] = [text.clone(), text.replace(' ', "\t")].map(|text| format!("{:?}", load("a.obj", text)));
    assert!(usual == general);
    let line = text.lines().count() + 1;
    crate::support::assert_refused("a.obj", text + "f 1 2 x\n", &format!("line {line}: "));
}

#[test]
fn vertices_alone_are_a_point_cloud() {
    let model = load("a.obj", "v 1 2 3\nv 4 5 6\n");
    assert_eq!(model.parts_of(0)[0].topology, Topology::Points);
    assert_eq!(corners(&model.parts_of(0)[0]), [Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0)]);
}

#[test]
fn materials_come_from_the_library() {
    let folder = folder(&[("a.obj", OBJ.as_bytes()), ("parts.mtl", MTL.as_bytes()), ("leaf.png", &half_clear_png())]);
    let model = raypick_io::load(folder.path().join("a.obj")).unwrap();
    let [red, leaf] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!((red.name.as_str(), red.base_color, red.double_sided), ("Red", [1.0, 0.0, 0.0, 0.75], true));
    let texture = leaf.texture.unwrap();
    assert_eq!((leaf.alpha_mode, texture.wrap), (AlphaMode::Blend, [Wrap::ClampToEdge; 2]));
    assert_eq!(texture.uv_transform, [[2.0, 0.0], [0.0, 2.0], [0.5, -1.0]]);
    assert_eq!((model.files.len(), model.warnings.len()), (3, 0));
}

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// Each object's name and count of triangles, where a line `f` stands for a triangle.
fn objects(statements: &str) -> Vec<(String, usize)> {
    let model = load("a.obj", TRIANGLE.to_owned() + &statements.replace("f\n", "f 1 2 3\n"));
    contents(&model).into_iter().map(|(name, _, corners)| (name, corners.len() / 3)).collect()
}

#[test]
fn a_group_is_one_object_within_its_o_and_is_named_for_both() {
    for (statements, expected) in [
        ("g A\nf\ng B\nf\ng A\nf\nf\nf\ng B\nf\n", &[("A", 4), ("B", 2)][..]),
        ("f\ng A\nf\ng\nf\n", &[("a", 2), ("A", 1)]),
        ("o Chair\ng body\nf\no Table\ng body\nf\n", &[("Chair/body", 1), ("Table/body", 1)]),
        ("o T\ng top\nf\ng\nf\ng top\nf\ng default\nf\ng T\nf\n", &[("T/top", 2), ("T", 3)]),
        ("o Bolt\nf\no Bolt\nf\n", &[("Bolt", 1), ("Bolt", 1)]),
        (
            "g Part #A\nf\ng Part #B # two\nf\ng #12\nf\no Bolt #12 ## x\nf\n",
            &[("Part #A", 1), ("Part #B", 1), ("#12", 1), ("Bolt #12", 1)],
        ),
    ] {
        let expected: Vec<_> = expected.iter().map(|&(name, count)| (name.to_owned(), count)).collect();
        assert_eq!(objects(statements), expected, "{statements}");
    }
}

#[test]
fn numbers_run_on_in_a_reopened_group() {
    let vertices: String = (0..4).map(|x| format!("v {x} 0 0\nv {x} 1 0\n")).collect();
    let strip = Staged::new(load("a.obj", vertices + "g a\nf 1 3 4 2\ng b\nf 3 5 6 4\ng a\nf 5 7 8 6\n"));
    let location = strip.locate(strip.under(2.9, 0.5));
    assert_eq!((location.node, location.primitive, location.face), (0, Some(2), Some(1)));
}

#[test]
fn control_points_are_no_point_cloud() {
    for statement in ["curv 0 1 1 2 3", "surf 0 1 0 1 1 2 3 1", "cdc 1 2 3 1"] {
        let text = format!("{TRIANGLE}cstype bezier\n{statement}\nend\n");
        crate::support::assert_refused("a.obj", &text, "only free-form curves or surfaces");
        assert_eq!(load("a.obj", text + "f 1 2 3\n").warnings, ["free-form curves and surfaces are left out"]);
    }
}

/// The opacity of each material that the statements use, and the warnings.
fn opacities(statements: &str, first: &str, second: &str) -> (Vec<f32>, Vec<String>) {
    let text = format!("{statements}\n{TRIANGLE}f 1 2 3\n");
    let folder = folder(&[("a.obj", text.as_bytes()), ("m.mtl", first.as_bytes()), ("n #B.mtl", second.as_bytes())]);
    let model = raypick_io::load(folder.path().join("a.obj")).unwrap();
    (model.materials.iter().map(|material| material.base_color[3]).collect(), model.warnings)
}

#[test]
fn the_first_definition_of_a_material_wins() {
    let found = opacities(
        "mtllib m.mtl\nmtllib n #B.mtl\nusemtl a\nusemtl b",
        "newmtl a\nKd 1 0 0\nnewmtl a\nd 0.25\n",
        "newmtl a\nd 0\nnewmtl b\nd 0.5\n",
    );
    assert_eq!(found, (vec![1.0, 0.5], vec![]));
}

#[test]
fn a_hash_tells_materials_apart_or_else_starts_a_comment() {
    let found = opacities(
        "mtllib m.mtl #colours\nusemtl M #B\nusemtl M #A\nusemtl Red #roof\nusemtl Blue\nusemtl N #2",
        "newmtl M #A\nd 0.1\nnewmtl M #B\nd 0.2\nnewmtl Red\nd 0.3\nnewmtl Blue #sky\nd 0.4\nnewmtl N #1\nd 0.5\n",
        "",
    );
    assert_eq!(found, (vec![0.2, 0.1, 0.3, 0.4, 1.0], vec![]));
}

#[test]
fn a_model_whose_materials_are_all_clear_says_so() {
    let warnings = |library| opacities("mtllib m.mtl\nusemtl a\nusemtl b", library, "").1;
    assert!(warnings("newmtl a\nd 0.000\nnewmtl b\nd 0\n")[0].starts_with("every material is clear"));
    assert_eq!(warnings("newmtl a\nd 0\nnewmtl b\nd 0.5\n"), [""; 0]);
}
