//! No ray slips between triangles, at any scale or distance.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// A vertex of a random triangle, or a point on one of its edges.
fn seam_point(positions: &[[f32; 3]], indices: &[u32], random: &mut Rng) -> Vec3 {
    let (first, corner) = (3 * random.usize(..indices.len() / 3), random.usize(..3));
    let [a, b] = [corner, (corner + 1) % 3].map(|corner| Vec3::of(positions[indices[first + corner] as usize]));
    a.lerp(b, [0.0, 0.5, random.f64()][random.usize(..3)])
}

#[test]
fn none_of_a_million_rays_at_shared_vertices_and_edges_leaks() {
    let random = &mut Rng::with_seed(1);
    let (positions, indices) = ball(6, random);
    let scenes =
        on_every_path(|| Mesh::new(&positions, &indices).unwrap()).map(|mesh| manual_scene(mesh, Matrix4::IDENTITY));
    for count in 0..1_000_000 {
        let origin = if count % 4 == 0 { Vec3::ZERO } else { random_point(random, 0.2) };
        let target = seam_point(&positions, &indices, random);
        let outward = ray(origin, target - origin);
        let hit = scenes[0].cast(&outward).unwrap_or_else(|| panic!("{outward:?} leaks"));
        assert_near(hit.point, target, 1e-12);
        assert_eq!([scenes[1].cast(&outward), scenes[2].cast(&outward)], [Some(hit); 2]);
        if count % 16 < 2 {
            assert_eq!(scenes[2].cast_all(&outward).len(), 1, "{outward:?} crosses the surface once");
        }
    }
}

#[test]
fn triangles_that_share_positions_but_not_vertices_do_not_leak() {
    let random = &mut Rng::with_seed(2);
    let (positions, indices) = ball(12, random);
    let soup: Vec<_> = indices.iter().map(|&vertex| positions[vertex as usize]).collect();
    let matrix = random_transform(random, 5.0);
    for scene in on_every_path(|| Mesh::new(&soup, Indices::None).unwrap()).map(|mesh| manual_scene(mesh, matrix)) {
        for _ in 0..10_000 {
            let target = matrix.transform_point(seam_point(&positions, &indices, random));
            assert_eq!(scene.cast_all(&ray(matrix.translation(), target - matrix.translation())).len(), 1);
        }
    }
}

#[test]
fn the_same_picks_succeed_at_every_scale_and_from_far_away() {
    let random = &mut Rng::with_seed(3);
    let (positions, indices) = ball(10, random);
    for scale in (-9..=9).step_by(3).map(|exponent| 10f64.powi(exponent)) {
        // Scaled in the vertices, and by the matrix.
        let scaled: Vec<[f32; 3]> = positions.iter().map(|&position| (Vec3::of(position) * scale).to()).collect();
        for (vertices, matrix) in [(&scaled, Matrix4::IDENTITY), (&positions, Matrix4::from_scale([scale; 3]))] {
            for scene in on_every_path(|| Mesh::new(vertices, &indices).unwrap()).map(|mesh| manual_scene(mesh, matrix))
            {
                for _ in 0..1000 {
                    let target = matrix.transform_point(seam_point(vertices, &indices, random));
                    assert_near(scene.cast(&ray(Vec3::ZERO, target)).unwrap().point, target, 1e-12 * scale);
                    let from_afar = scene.cast(&ray(target * 2e6, -target)).unwrap();
                    assert_near(from_afar.point, target, 1e-8 * scale);
                    assert!(from_afar.front_face);
                }
            }
        }
    }
}

#[test]
fn a_metre_sized_object_on_the_earths_surface_is_hit_within_ten_microns() {
    let random = &mut Rng::with_seed(4);
    let (positions, indices) = ball(10, random);
    let place = Vec3::new(3.7e6 + 0.123, -3.1e6 + 0.456, 4.2e6 + 0.789);
    let in_doubles: Vec<Vec3> = positions.iter().map(|&position| place + Vec3::of(position)).collect();
    let moved =
        on_every_path(|| Mesh::new(&positions, &indices).unwrap()).map(|mesh| (mesh, Matrix4::from_translation(place)));
    let recentred = on_every_path(|| Mesh::new(&in_doubles, &indices).unwrap()).map(|mesh| (mesh, Matrix4::IDENTITY));
    for (mesh, matrix) in moved.into_iter().chain(recentred) {
        let scene = manual_scene(mesh, matrix);
        for _ in 0..1000 {
            let offset = seam_point(&positions, &indices, random);
            let camera =
                Camera::look_at(place + offset * 5.0, place, Vec3::X + Vec3::Y * 0.37, lens(), Viewport::new(800, 400));
            assert_near(scene.pick(&camera.unwrap(), CENTER).unwrap().point, place + offset, 1e-5);
        }
    }
}

#[test]
fn hits_agree_with_exact_signs_a_hair_from_an_edge() {
    let random = &mut Rng::with_seed(5);
    let mut counts = [0; 2];
    for _ in 0..50_000 {
        let corners = [(); 3].map(|()| Vec3::of(random_point(random, 1.0).to::<[f32; 3], _>()));
        let near_edge = corners[0].lerp(corners[1], random.f64()) + random_point(random, 1e-16);
        let flat = |point: Vec3| robust::Coord { x: point.x, y: point.y };
        // From a lattice, so that the shear is exact and only the edge functions can go wrong.
        let origin = near_edge.map(|value| (value * 2f64.powi(51)).round() / 2f64.powi(51));
        let signs = [0, 1, 2].map(|i| robust::orient2d(flat(corners[i]), flat(corners[(i + 1) % 3]), flat(origin)));
        let inside = signs.iter().all(|&sign| sign >= 0.0) || signs.iter().all(|&sign| sign <= 0.0);
        let down = ray([origin.x, origin.y, 5.0], -Vec3::Z);
        assert_eq!(Shape::triangle(corners).cast(&down, Matrix4::IDENTITY).unwrap().is_some(), inside);
        counts[usize::from(inside)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 10_000), "{counts:?}");
}
