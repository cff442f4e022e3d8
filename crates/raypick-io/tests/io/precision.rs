//! Vertices stay where their file has them, wherever the others lie.

use raypick::{Ray, Vec3};
use raypick_io::{Model, save_meshes};

use crate::samples::{PLY_FORMATS, ply};
use crate::support::{Staged, assert_closed, corners, folder, load, polygon_files};

const SITE: Vec3 = Vec3::new(512_345.678, 5_412_345.678, 300.25);

fn rounded(point: Vec3, places: usize) -> Vec3 {
    point.to_array().map(|x| format!("{x:.places$}").parse::<f64>().unwrap()).into()
}

/// The same primitives, of one, two or three corners, in every format that holds them as doubles or text.
fn files(vertices: &[Vec3], primitives: &[Vec<usize>]) -> Vec<(&'static str, Vec<u8>)> {
    let size = primitives[0].len();
    let mut obj: String = vertices.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    let mut rows: String = vertices.iter().map(|at| format!("{}d {}d {}d\n", at.x, at.y, at.z)).collect();
    let mut header = format!("element vertex {}\n", vertices.len());
    header += "property double x\nproperty double y\nproperty double z\n";
    let mut stl = "solid\n".to_owned();
    for primitive in primitives {
        let each = |word: &dyn Fn(usize) -> String| primitive.iter().map(|&at| word(at)).collect::<String>();
        obj += &format!("{}{}\n", ["p", "l", "f"][size - 1], each(&|at| format!(" {}", at + 1)));
        let facet = each(&|at| format!("vertex {} {} {}\n", vertices[at].x, vertices[at].y, vertices[at].z));
        stl += &format!("facet\nouter loop\n{facet}endloop\nendfacet\n");
        if size > 1 {
            rows += &format!("{size}b{}\n", each(&|at| format!(" {at}i")));
        }
    }
    if size > 1 {
        let element = ["edge", "face"][size - 2];
        header += &format!("element {element} {}\nproperty list uchar int vertex_indices\n", primitives.len());
    }
    let mut files = vec![("a.obj", obj.into_bytes())];
    files.extend(PLY_FORMATS.map(|format| ("a.ply", ply(format, &header, &rows))));
    files.extend((size == 3).then(|| ("a.stl", (stl + "endsolid\n").into_bytes())));
    files
}

/// The corners of each primitive of the first object, by its number.
fn numbered(model: &Model) -> Vec<(u32, Vec<Vec3>)> {
    let mut all = Vec::new();
    for part in model.parts_of(0) {
        let number = |own: usize| part.primitive_ids.as_ref().map_or(own as u32, |ids| ids[own]);
        all.extend(corners(part).chunks(part.topology.corners()).enumerate().map(|(at, it)| (number(at), it.to_vec())));
    }
    all.sort_by_key(|&(number, _)| number);
    all
}

#[track_caller]
fn assert_kept(vertices: &[Vec3], primitives: &[Vec<usize>], tolerance: f64) {
    for (name, bytes) in files(vertices, primitives) {
        let model = load(name, bytes);
        let found = numbered(&model);
        assert!(found.iter().map(|&(number, _)| number as usize).eq(0..primitives.len()), "{name}");
        for (primitive, (_, corners)) in primitives.iter().zip(found) {
            for (&vertex, corner) in primitive.iter().zip(corners) {
                let moved = (corner - vertices[vertex]).to_array().map(f64::abs);
                assert!(moved.iter().all(|&x| x <= tolerance), "{name}: {} moved by {moved:?}", vertices[vertex]);
            }
        }
        assert_eq!(model.warnings, [""; 0]);
    }
}

/// Points, segments and triangles that take `count` vertices in order.
fn in_order(count: usize) -> [Vec<Vec<usize>>; 3] {
    [1, 2, 3].map(|size| (0..count / size).map(|at| (at * size..(at + 1) * size).collect()).collect())
}

fn near(place: Vec3, places: usize, random: &mut fastrand::Rng) -> Vec3 {
    rounded(place + Vec3::new(random.f64(), random.f64(), random.f64()) * 5.0, places)
}

#[test]
fn invalid_points_at_zero_move_no_others() {
    let mut random = fastrand::Rng::with_seed(1);
    for share in [0.1, 0.5, 0.9] {
        let vertex = |_| if random.f64() < share { Vec3::ZERO } else { near(SITE, 6, &mut random) };
        let vertices: Vec<_> = (0..600).map(vertex).collect();
        in_order(600).iter().for_each(|primitives| assert_kept(&vertices, primitives, 5.1e-7));
    }
}

#[test]
fn unused_vertices_at_zero_move_no_others_and_keep_their_numbers() {
    let vertices = [Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, SITE, SITE + Vec3::X, SITE + Vec3::Y];
    assert_kept(&vertices, &[vec![4, 5, 6]], 5.1e-7);
    let [_, (name, text)] = polygon_files(&vertices, &[vec![4, 5, 6]]);
    assert_eq!(load(name, text).parts_of(0)[0].indices.as_deref().unwrap(), &[4, 5, 6]);
}

#[test]
fn sites_far_apart_each_keep_their_digits() {
    let mut random = fastrand::Rng::with_seed(2);
    for (places, apart) in [(3, 1e5), (4, 1e4), (6, 1e3), (6, 1e6), (12, 1e6)] {
        let sites = [SITE, SITE + Vec3::X * apart, SITE - Vec3::X * apart, Vec3::X];
        let vertices: Vec<_> = (0..240).map(|at| near(sites[at / 6 % 4], places, &mut random)).collect();
        let tolerance = 0.51 * 0.1_f64.powi(places.min(6) as i32);
        in_order(240).iter().for_each(|primitives| assert_kept(&vertices, primitives, tolerance));
    }
}

/// A closed tube 300 km long from `start`, with a ring of three vertices every 500 m.
fn tunnel(start: Vec3) -> (Vec<Vec3>, Vec<Vec<usize>>) {
    const RINGS: usize = 601;
    let mut random = fastrand::Rng::with_seed(3);
    let around = [Vec3::new(0.0, -50.0, -50.0), Vec3::new(0.0, 50.0, -50.0), Vec3::new(0.0, 0.0, 50.0)];
    let place = |at: usize| start + Vec3::X * (500 * (at / 3)) as f64 + around[at % 3];
    let vertices = (0..3 * RINGS).map(|at| near(place(at), 3, &mut random)).collect();
    let mut faces = vec![vec![2, 1, 0], (3 * RINGS - 3..3 * RINGS).collect()];
    for at in 0..3 * (RINGS - 1) {
        let next = at / 3 * 3 + (at + 1) % 3;
        faces.extend([vec![at, next, next + 3], vec![at, next + 3, at + 3]]);
    }
    (vertices, faces)
}

#[test]
fn a_long_survey_keeps_its_millimetres() {
    for start in [Vec3::ZERO, SITE] {
        let (vertices, faces) = tunnel(start);
        let [points, ..] = in_order(vertices.len());
        let line = (1..vertices.len()).map(|at| vec![at - 1, at]).collect();
        [points, line, faces].iter().for_each(|primitives| assert_kept(&vertices, primitives, 5.1e-4));
    }
}

#[test]
fn a_long_solid_stays_closed_and_keeps_its_numbers() {
    let (vertices, faces) = tunnel(SITE);
    for (name, bytes) in files(&vertices, &faces) {
        let tube = Staged::new(load(name, bytes));
        assert!(tube.model.parts_of(0).len() > 4);
        assert_closed(&tube.model);
        for (number, corners) in numbered(&tube.model) {
            let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
            let inside = Vec3::new(middle.x.clamp(SITE.x + 10.0, SITE.x + 299_990.0), SITE.y, SITE.z);
            let toward = |target: Vec3| tube.placed.scene.cast(&Ray::new(inside, target - inside).unwrap());
            let location = tube.locate(toward(middle));
            assert_eq!((location.primitive, location.face), (Some(number), (name != "a.stl").then_some(number)));
            assert!(toward(corners[0]).is_some() && toward(corners[1].lerp(corners[2], 0.5)).is_some(), "{name}");
        }
    }
}

#[test]
fn a_long_solid_stays_closed_across_groups_and_materials() {
    let (vertices, faces) = tunnel(SITE);
    let [(name, text), _] = polygon_files(&vertices, &faces);
    let mut random = fastrand::Rng::with_seed(4);
    let switch =
        |line| format!("{}{line}\n", random.choice(["", "g a\n", "g b\n", "usemtl a\n", "usemtl b\n"]).unwrap());
    assert_closed(&load(name, text.lines().map(switch).collect::<String>()));
}

#[test]
fn a_solid_with_a_group_for_each_face_stays_closed() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let vertices = [0; 4].map(|_| near(SITE, 3, &mut random));
        let [(name, text), _] = polygon_files(&vertices, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]].map(Vec::from));
        let grouped: String = text.lines().zip(0..).map(|(line, group)| format!("g {group}\n{line}\n")).collect();
        assert_closed(&load(name, grouped));
    }
}

#[test]
fn polygons_at_two_sites_keep_their_faces_and_are_saved_in_place() {
    let arrow = [[0.0, 0.0, 0.0], [0.2, 0.1, 0.0], [0.0, 0.2, 0.0], [0.1, 0.1, 0.0]].map(Vec3::from);
    let sites = [Vec3::new(0.125, 0.0, 0.0), SITE];
    let vertices: Vec<_> = sites.iter().flat_map(|&site| arrow.map(|corner| rounded(site + corner, 3))).collect();
    for (name, text) in polygon_files(&vertices, &[vec![0, 1, 2, 3], vec![4, 5, 6, 7]]) {
        let (arrows, elsewhere) = (Staged::new(load(name, text)), folder(&[]));
        save_meshes(elsewhere.path().join("b.glb"), &arrows.model, &arrows.model.pose(None)).unwrap();
        let saved = Staged::new(raypick_io::load(elsewhere.path().join("b.glb")).unwrap());
        for (site, face) in sites.into_iter().zip(0..) {
            let at = |staged: &Staged, x| staged.cast([site.x + x, site.y + 0.1, 400.0], [0.0, 0.0, -1.0]);
            assert_eq!(arrows.locate(at(&arrows, 0.15)).face, Some(face));
            for staged in [&arrows, &saved] {
                assert_eq!([0.099, 0.101, 0.199, 0.201].map(|x| at(staged, x).is_some()), [false, true, true, false]);
            }
        }
    }
}

#[test]
fn a_mesh_that_was_written_from_floats_stays_one_part() {
    let (vertices, faces) = tunnel(Vec3::ZERO);
    let as_printed = |x: f64| format!("{x:.6e}").parse::<f64>().unwrap();
    let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.to_array().map(as_printed).into()).collect();
    for (name, bytes) in files(&vertices, &faces) {
        assert_eq!(load(name, bytes).parts_of(0).len(), 1, "{name}");
    }
}

#[test]
fn a_cloud_too_scattered_to_keep_its_digits_says_so() {
    let mut random = fastrand::Rng::with_seed(5);
    let text: String =
        (0..30_000).map(|_| format!("v {:.3} {:.3} 0\n", random.f64() * 1e7, random.f64() * 1e7)).collect();
    let model = load("a.obj", text);
    assert!(
        model.parts_of(0).len() < 8192 && model.warnings[0].contains("scattered too widely"),
        "{:?}",
        model.warnings
    );
}
