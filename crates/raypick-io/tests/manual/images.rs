//! The page on images.

use raypick::*;

use crate::{Outcome, camera, one_square};

#[test]
fn an_image_holds_the_square_and_a_window_holds_its_edge() -> Outcome {
    let ((scene, _), camera) = (one_square(), camera());

    let image = scene.image(&camera)?;
    let depths = image.map(|pixel| pixel.map_or(f32::INFINITY, |pixel| pixel.distance));
    let normals = image.map_hits(|hit| hit.map(|hit| hit.normal));

    let under_brush = scene.image_of(&camera, [440, 190], [20, 20])?;
    let triangles = under_brush.map(|pixel| pixel.and_then(|pixel| pixel.primitive));

    assert_eq!(depths.iter().filter(|depth| depth.is_finite()).count(), 100 * 100);
    assert_eq!((normals[0], normals[200 * 800 + 400]), (None, Some(Vec3::Z)));
    assert_eq!(triangles[..20], [[Some(0); 10], [None; 10]].concat());
    Ok(())
}
