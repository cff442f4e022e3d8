//! Polygons of any shape keep a solid closed, in OBJ and PLY alike.

use raypick::{Ray, Vec3};

use crate::support::{Staged, assert_closed, corners, load, polygon_files};

#[test]
fn a_warped_quad_keeps_a_triangle_that_is_edge_on_along_its_normal() {
    let top = [[0.0, 0.0, 4.0], [4.0, 2.0, 0.0], [0.0, 4.0, 6.0], [1.0, 2.0, 0.0]];
    for (name, text) in polygon_files(&top.map(Vec3::from), &[vec![0, 1, 2, 3]]) {
        let quad = Staged::new(load(name, text));
        assert!(quad.under(1.5, 1.25).unwrap().front_face, "{name}");
        assert_eq!(quad.model.parts_of(0)[0].primitive_count(), 2);
    }
}

/// Prisms with warped ends. Small whole coordinates often put corners in line, and steep ends cross themselves.
#[test]
fn no_ray_leaves_a_warped_solid_unseen() {
    const WAYS: [[i8; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..400 {
        // The four ways along the axes are always taken, so the outline surrounds the z axis.
        let ways: Vec<_> = WAYS.iter().filter(|way| way.contains(&0) || random.bool()).collect();
        let outline: Vec<_> = ways.iter().map(|way| (way, random.i8(1..4))).collect();
        let (count, steepness) = (outline.len(), random.i8(1..9));
        let mut vertices = Vec::new();
        for side in [1, -1] {
            let ring = outline.iter().map(|&([x, y], far)| [x * far, y * far, side * random.i8(1..=steepness)]);
            vertices.extend(ring.map(|corner| Vec3::from(corner.map(f64::from))));
        }
        let mut faces: Vec<Vec<_>> = vec![(0..count).collect(), (count..2 * count).rev().collect()];
        faces.extend((0..count).map(|at| vec![at, count + at, count + (at + 1) % count, (at + 1) % count]));
        faces.iter_mut().for_each(|face| face.rotate_left(random.usize(0..4)));

        for (name, text) in polygon_files(&vertices, &faces) {
            let solid = Staged::new(load(name, &text));
            assert_eq!(solid.model.parts_of(0)[0].primitive_count(), 4 * count - 4, "{text}");
            assert_closed(&solid.model);
            for _ in 0..20 {
                let [origin, direction] = [0.1, 1.0].map(|size| [0; 3].map(|_| size * (random.f64() - 0.5)));
                let hits = solid.placed.scene.cast_all(&Ray::new(origin, direction).unwrap());
                let exits: i32 = hits.iter().map(|hit| if hit.front_face { -1 } else { 1 }).sum();
                assert_eq!(exits, 1, "from {origin:?} along {direction:?} in\n{text}");
            }
        }
    }
}

#[test]
fn repeated_corners_spikes_and_bridges_add_triangles_but_no_area() {
    // A square of side 6 with corners along a side, a spike out of it, and a bridge to a square hole of side 2.
    let outline = [
        [0, 0],
        [2, 0],
        [2, 0],
        [3, 0],
        [3, -2],
        [3, -4],
        [3, 0],
        [6, 0],
        [6, 6],
        [0, 6],
        [0, 0],
        [1, 1],
        [2, 2],
        [2, 4],
        [4, 4],
        [4, 2],
        [2, 2],
        [1, 1],
    ];
    let vertices = outline.map(|[x, y]| Vec3::new(x.into(), y.into(), 0.0));
    for first in 0..outline.len() {
        let face = (0..outline.len()).map(|at| (first + at) % outline.len()).collect();
        for (name, text) in polygon_files(&vertices, &[face]) {
            let corners = corners(&load(name, text).parts_of(0)[0]);
            let areas = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0);
            assert_eq!((areas.len(), areas.sum::<f64>()), (outline.len() - 2, 32.0), "from corner {first}");
        }
    }
}
