//! The page on Gaussian splats.

use raypick::*;

use crate::Outcome;

#[test]
fn a_pick_passes_through_a_floater() -> Outcome {
    let (centers, opacities) = (vec![[0.0_f32, 0.0, -1.0], [0.0, 0.0, -4.0]], vec![0.1, 0.9]);
    let (scales, rotations) = (vec![[0.5, 0.5, 0.01]; 2], vec![[0.0, 0.0, 0.0, 1.0]; 2]);
    let lens = Lens::perspective(Angle::degrees(60.0));
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 600))?;
    let (mut scene, pixel, mut marked) = (Scene::new(), camera.viewport().center(), None);
    let mut mark = |splat, point| marked = Some((splat, point));

    scene.insert(Splats::new(centers, scales, rotations, opacities)?, Matrix4::IDENTITY)?;
    if let Some(hit) = scene.pick(&camera, pixel) {
        mark(hit.primitive(), hit.point);
    }

    assert_eq!(marked, Some((Some(1), Vec3::new(0.0, 0.0, -4.0))));
    Ok(())
}
