//! Polygons, against an even-odd test that triangulates nothing, on corners that these tests read for themselves.

use raypick::{Aabb, Ray, Vec3};

use super::{open, ply_body};
use crate::support::{assert_near, shared};

type Polygon = Vec<Vec3>;

/// Along its normal, a polygon is hit exactly within its outline, on its front, and between its lowest and highest
/// corners. That holds for every right triangulation, planar or not. One whose outline crosses itself has none.
#[track_caller]
fn assert_covered(model: &str, polygons: &[Polygon]) {
    let staged = open(model);
    let mut first_faces = vec![0];
    for node in 0..staged.model.nodes.len() {
        let parts = staged.model.parts_of(node).iter();
        let ids =
            parts.clone().filter_map(|part| part.face_ids.as_ref()?.iter().max().map(|&id| id as usize + 1)).max();
        first_faces.push(first_faces[node] + ids.unwrap_or(parts.map(|part| part.primitive_count()).sum()));
    }
    assert_eq!(first_faces.last(), Some(&polygons.len()), "{model}");

    let (mut random, mut inside, mut crossed) = (fastrand::Rng::with_seed(5), 0, 0);
    for (face, polygon) in polygons.iter().enumerate() {
        let about_first = || polygon.iter().map(|&corner| corner - polygon[0]);
        let area = about_first().zip(about_first().skip(1)).fold(Vec3::ZERO, |sum, (a, b)| sum + a.cross(b));
        let normal = area.normalized().unwrap();
        let right = normal.any_perpendicular();
        let up = normal.cross(right);
        let flat: Polygon = about_first().map(|at| Vec3::new(at.dot(right), at.dot(up), at.dot(normal))).collect();
        let bounds = Aabb::around(flat.iter().copied());
        let (size, margin) = (bounds.size(), 1e-4 * bounds.size().length());
        if crosses_itself(&flat, margin) {
            crossed += 1;
            continue;
        }
        for _ in 0..20_000 / polygons.len() {
            let at = Vec3::new(bounds.min.x + size.x * random.f64(), bounds.min.y + size.y * random.f64(), 0.0);
            let Some(is_inside) = even_odd(&flat, at, margin) else { continue };
            let origin = polygon[0] + right * at.x + up * at.y + normal * (bounds.max.z + margin);
            let ray = Ray::between(origin, origin - normal * (size.z + 2.0 * margin)).unwrap();
            let own = staged.placed.scene.cast_all(&ray).into_iter().filter(|&hit| {
                let location = staged.locate(Some(hit));
                first_faces[location.node] + location.face.or(location.primitive).unwrap() as usize == face
            });
            let fronts: Vec<_> = own.map(|hit| hit.front_face).collect();
            assert_eq!(fronts, vec![true; usize::from(is_inside)], "{model}: face {face} at {origin}");
            inside += usize::from(is_inside);
        }
    }
    assert!(inside > 1000 && crossed <= polygons.len() / 50, "{model}: {inside} inside, {crossed} crossed");
}

fn crosses_itself(outline: &[Vec3], margin: f64) -> bool {
    let edges = || outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
    let parts = |(a, b): (Vec3, Vec3), (c, d): (Vec3, Vec3)| {
        let [c, d] = [c, d].map(|end| (b - a).cross(end - a).z / a.distance(b));
        c.min(d) < -margin && c.max(d) > margin
    };
    edges().any(|one| edges().any(|other| parts(one, other) && parts(other, one)))
}

/// Whether a point is inside an outline, in x and y; nothing if it is too near an edge to say.
fn even_odd(outline: &[Vec3], at: Vec3, margin: f64) -> Option<bool> {
    let mut is_inside = false;
    for (index, corner) in outline.iter().enumerate() {
        let [a, b] =
            [corner, &outline[(index + 1) % outline.len()]].map(|end| Vec3::new(end.x - at.x, end.y - at.y, 0.0));
        if a.lerp(b, (a.dot(a - b) / (a - b).dot(a - b)).clamp(0.0, 1.0)).length() < margin {
            return None;
        }
        is_inside ^= (a.y > 0.0) != (b.y > 0.0) && a.x + (b.x - a.x) * a.y / (a.y - b.y) > 0.0;
    }
    Some(is_inside)
}

fn text(model: &str) -> String {
    std::fs::read_to_string(shared("models").join(model)).unwrap().replace('\r', "")
}

fn point(words: &[&str]) -> Vec3 {
    [0, 1, 2].map(|axis| words[axis].parse::<f64>().unwrap()).into()
}

fn rows(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn concave_warped_and_distant_obj_polygons() {
    let concave = ["concave_polygon", "issue-319-002", "wallhole"];
    for name in
        concave.into_iter().chain(["spot_control_mesh", "missing_material_file", "issue-295-trianguation-failure"])
    {
        let model = format!("obj/{name}.obj");
        let (mut vertices, mut polygons) = (Vec::new(), Vec::new());
        for row in rows(&text(&model).replace("\\\n", " ")) {
            let corner = |word: &&str| {
                let number: isize = word.split('/').next().unwrap().parse().unwrap();
                vertices[if number < 0 { vertices.len() as isize + number } else { number - 1 } as usize]
            };
            match &row[..] {
                ["f", corners @ ..] => polygons.push(corners.iter().map(corner).collect()),
                ["v", numbers @ ..] => vertices.push(point(numbers)),
                _ => {}
            }
        }
        assert_covered(&model, &polygons);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_stl_with_keywords_in_upper_case() {
    let text = text("stl/HalfDonut.stl").to_lowercase();
    let vertices: Vec<_> = rows(&text).iter().filter_map(|row| row.strip_prefix(&["vertex"])).map(point).collect();
    assert_covered("stl/HalfDonut.stl", &vertices.chunks(3).map(Vec::from).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs ../shared"]
fn text_ply_polygons() {
    for (model, count) in [("ply/suzanne.ply", 1966), ("ply/fuze_ascii.ply", 502)] {
        let body = String::from_utf8(ply_body(model)).unwrap();
        let rows = rows(body.trim());
        let (vertices, faces) = rows.split_at(count);
        let whole = |word: &str| word.parse::<usize>().unwrap();
        let polygon =
            |row: &Vec<&str>| row[1..=whole(row[0])].iter().map(|index| point(&vertices[whole(index)])).collect();
        assert_covered(model, &faces.iter().map(polygon).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_binary_ply_with_lone_carriage_returns() {
    // Its header declares 24 vertices of 27 bytes, then 8 faces.
    let body = ply_body("ply/rhino_box.ply");
    let word = |at: usize| u32::from_le_bytes(*body[at..].first_chunk().unwrap());
    let vertex = |index: u32| Vec3::of([0, 4, 8].map(|axis| f32::from_bits(word(index as usize * 27 + axis))));
    let mut at = 24 * 27;
    let polygons = (0..8).map(|_| {
        let first = at + 1;
        at = first + 4 * usize::from(body[at]);
        (first..at).step_by(4).map(|at| vertex(word(at))).collect()
    });
    assert_covered("ply/rhino_box.ply", &polygons.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs ../shared"]
fn a_big_endian_ply() {
    // A crossed quad at z = 2 with a side on x = 1, then the triangle (3, 1, 2), (3, 3, 2), (5, 3, 9).
    let staged = open("ply/big_endian_all_attributes.ply");
    for (point @ [x, y, _], face) in [([1.2, 2.0, 2.0], 0), ([4.0, 2.5, 5.5], 1)] {
        assert_near(staged.under(x, y).unwrap().point, point);
        assert_eq!(staged.locate(staged.under(x, y)).face, Some(face));
    }
    assert_eq!(staged.under(4.0, 1.5), None);
}
