//! The page on queries in world space.

use raypick::*;

use crate::{Outcome, assert_near, at, one_square};

#[test]
fn a_point_finds_the_surface_and_its_side() -> Outcome {
    let mut scene = Scene::new();
    scene.insert(Shape::cuboid([-1.0; 3], [1.0; 3]), Matrix4::IDENTITY)?;
    let point = [0.0, 0.75, 0.0];

    let nearest = scene.closest_point_within(point, 0.5);
    let is_inside = scene.contains(point);

    assert_near(nearest.unwrap().point, [0.0, 1.0, 0.0]);
    assert!(is_inside);
    Ok(())
}

#[test]
fn a_brush_finds_the_vertices_around_a_hit() -> Outcome {
    let ((scene, handle), mut painted) = (one_square(), Vec::new());
    let hit = scene.cast(&Ray::new([0.9, 0.9, 0.0], -Vec3::Z)?).unwrap();
    let mut paint = |object, vertices: &[u32]| painted.push((object, vertices.to_vec()));

    let brush = Volume::sphere(hit.point, 0.25)?;
    for touched in scene.overlapping_vertices(&brush) {
        paint(touched.object, &touched.indices);
    }

    assert_eq!(painted, [(handle, vec![2])]);
    Ok(())
}

#[test]
fn a_ball_stops_at_a_wall() -> Outcome {
    let (mut scene, _) = one_square();
    let ball = scene.insert(Shape::sphere([0.0; 3], 0.5), at(0.0, 0.0, 0.0))?;
    let (from, to) = (Vec3::ZERO, Vec3::Z * -9.0);

    let path = Ray::between(from, to)?;
    let hit = scene.query(Options::new().excluding(&[ball])).cast_sphere(&path, 0.5)?;
    let stop = hit.map_or(to, |hit| path.at(hit.distance));

    assert_near(stop, [0.0, 0.0, -3.5]);
    Ok(())
}
