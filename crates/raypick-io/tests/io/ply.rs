//! PLY and STL.

use raypick::Vec3;
use raypick_io::Topology;

use crate::samples::{PLY_FORMATS, TEXT_STL, cluttered_ply, plain_ply, ply, strip_ply};
use crate::support::{Staged, assert_refused, assert_square, contents, corners, load};

#[test]
fn every_encoding_gives_the_same_square() {
    for format in PLY_FORMATS {
        assert_square(&load("a.ply", plain_ply(format)));
        assert_square(&load("a.ply", strip_ply(format)));
        let model = load("a.ply", cluttered_ply(format));
        assert_square(&model);
        let [faces, edges] = model.parts_of(0) else { panic!("{model:?}") };
        assert_eq!(faces.face_ids.as_deref().unwrap(), &[0, 0]);
        assert_eq!(faces.colors.as_ref().unwrap()[1], [0.0, 1.0, 0.0, 1.0]);
        assert_eq!(corners(edges), [Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)]);
    }
}

#[test]
fn a_large_cloud_of_doubles_keeps_its_order_and_precision() {
    let header = "element vertex 5000\nproperty double x\nproperty uchar class\nproperty float y\nproperty int z\n";
    let x = |index: i32| 6.4e6 + f64::from(index) * 1e-3;
    let rows: String = (0..5000).map(|index| format!("{}d 1b 0.5f {}i\n", x(index), index % 3 - 1)).collect();
    for format in PLY_FORMATS {
        let [(_, Topology::Points, points)] = &contents(&load("a.ply", ply(format, header, &rows)))[..] else {
            panic!()
        };
        let expected = (0..5000).map(|index| Vec3::new(x(index), 0.5, f64::from(index % 3 - 1)));
        assert_eq!(expected.zip(points).filter(|(expected, found)| expected.distance(**found) < 1e-6).count(), 5000);
    }
}

#[test]
fn each_stl_solid_is_a_two_sided_object() {
    let lower = TEXT_STL.replace("Square", "Lower part").replace(" 0\n", " -1\n");
    let solids = Staged::new(load("a.stl", TEXT_STL.to_owned() + &lower));
    let location = solids.locate(solids.cast([0.2, 0.7, -5.0], [0.0, 0.0, 1.0]));
    assert_eq!((solids.model.nodes[location.node].name.as_str(), location.primitive), ("Lower part", Some(1)));
}

#[test]
fn data_that_does_not_match_its_header_is_named() {
    let header = "element vertex 3\nproperty uchar x\nproperty uchar y\nproperty uchar z\n\
        element face 2\nproperty list uchar int vertex_indices\n";
    let (whole, short) = ("3b 0i 1i 2i\n", "2b 0i 1i\n");
    for format in PLY_FORMATS {
        let file = |faces: &[&str]| ply(format, header, &format!("0b 0b 0b\n1b 0b 0b\n0b 1b 0b\n{}", faces.concat()));
        assert_eq!(load("a.ply", [file(&[whole; 2]), b"\r\n".into()].concat()).warnings, [""; 0]);
        assert!(load("a.ply", file(&[whole; 3])).warnings[0].ends_with("that the header counts are ignored"));
        assert_eq!(
            load("a.ply", file(&[whole, short])).warnings,
            ["1 of 2 faces have under 3 corners, and are left out"]
        );
        assert_refused("a.ply", file(&[short; 2]), "no face has 3 corners");
    }
}

#[test]
fn edges_may_be_lists() {
    let vertices = "element vertex 3\nproperty uchar x\nproperty uchar y\nproperty uchar z\nelement edge 2\n";
    let file = |format, property: &str| {
        let rows = "0b 0b 0b\n1b 0b 0b\n0b 1b 0b\n2b 0i 2i\n3b 0i 1i 2i\n";
        load("a.ply", ply(format, &format!("{vertices}property list uchar int {property}\n"), rows))
    };
    for format in PLY_FORMATS {
        let ends = vec![Vec3::ZERO, Vec3::Y, Vec3::ZERO, Vec3::X, Vec3::X, Vec3::Y];
        assert_eq!(contents(&file(format, "vertex_indices")), [("a".into(), Topology::Lines, ends)]);
        assert!(file(format, "ends").warnings[0].contains("the edges are left out"));
    }
}

#[test]
fn stl_attributes_are_lengths_where_the_file_has_their_bytes_and_else_colours() {
    let plain = crate::samples::binary_stl("");
    let file = |attributes: [u16; 2], payloads: [usize; 2], end: &str| {
        let facet = |at: usize| {
            [&plain[84 + 50 * at..][..48], &attributes[at].to_le_bytes(), &vec![b'x'; payloads[at]]].concat()
        };
        [plain[..84].to_vec(), facet(0), facet(1), end.into()].concat()
    };
    for bytes in [
        file([4, 4], [4, 4], ""),
        file([70, 0], [70, 0], "\r\n"),
        file([0, 3], [0, 3], ""),
        file([4, 4], [0, 0], ""),
        file([0x801f, 0x801f], [0, 0], "end"),
    ] {
        let model = load("a.stl", bytes);
        assert_square(&model);
        assert_eq!(model.warnings, [""; 0]);
    }
    assert_refused("a.stl", file([4, 4], [4, 4], "end"), "attribute bytes may be colours or lengths");
}
