//! The page on terrain, and on shapes of your own.

use raypick::*;

use crate::{Outcome, at, camera};

#[test]
fn a_heightfield_is_picked_edited_and_put_back() -> Outcome {
    let (mut scene, heights, pointer) = (Scene::new(), vec![1.0; 513 * 513], Pixel::physical(400, 200));
    let lens = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at([83.0, 21.0, 120.5], [83.0, 0.0, 120.5], Vec3::Z, lens, Viewport::new(800, 400))?;

    let field = Heightfield::new([513, 513], heights)?.with_spacing([2.0, 2.0])?.with_diagonal(Diagonal::Anti);
    let ground = scene.insert(field, Matrix4::IDENTITY)?;

    let hit = scene.pick(&camera, pointer);
    let cell_and_uv = hit.and_then(|hit| hit.triangle().and_then(|on| on.cell.zip(on.uv)));

    assert_eq!(cell_and_uv, Some(([41, 60], [83.0 / 1024.0, 120.5 / 1024.0])));
    let rays = [Ray::new([83.0, 9.0, 120.5], -Vec3::Y)?, Ray::new([23.0, 9.0, 21.5], -Vec3::Y)?];
    let heights = |scene: &Scene| rays.map(|ray| scene.cast(&ray).map(|hit| hit.point.y));

    let before = scene.heightfield(ground)?.clone();
    scene.set_heights(ground, [40, 60], [3, 2], [5.0, 6.0, 5.0, 5.0, 6.0, 5.0])?;
    scene.set_holes(ground, [10, 10], [2, 2], [true; 4])?;

    assert_eq!(heights(&scene), [Some(5.5), None]);

    scene.modify(ground, |object| object.geometry = before.into())?;   // undo

    assert_eq!(heights(&scene), [Some(1.0); 2]);
    Ok(())
}

/// Ten unit squares in a row along x, which face +z.
#[derive(Debug)]
struct Fence;

impl CustomShape for Fence {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [10.0, 1.0, 0.0])
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    fn primitive_count(&self) -> u32 {
        10
    }

    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        let distance = -ray.origin().z / ray.direction().z;
        let Vec3 { x, y, .. } = ray.at(distance);
        if (0.0..10.0).contains(&x) && (0.0..=1.0).contains(&y) {
            crossing(distance, Vec3::Z, x as u32);
        }
    }

    fn uv(&self, point: Vec3, _normal: Vec3, primitive: Option<u32>) -> Option<[f64; 2]> {
        Some([point.x - f64::from(primitive?), point.y])
    }

    fn answers_by_box(&self) -> bool {
        true
    }

    fn open_box(&self, bounds: Aabb, contents: &mut BoxContents) {
        let (Aabb { min, max }, middle) = (bounds, bounds.center().x.floor());
        if max.x - min.x > 1.0 {
            contents.add_box(Aabb::new(min, [middle, max.y, max.z]));
            contents.add_box(Aabb::new([middle, min.y, min.z], max));
        } else {
            contents.add_triangle(min.x as u32, [min, min + Vec3::X, max]);
            contents.add_triangle(min.x as u32, [min, max, max - Vec3::X]);
        }
    }
}

#[test]
fn a_fence_names_its_panels() -> Outcome {
    let (mut scene, camera, pointer, mut painted) = (Scene::new(), camera(), Pixel::physical(400, 200), Vec::new());
    scene.insert(Shape::custom(Fence), at(-3.25, -0.5, -4.0))?;
    let brush = Volume::sphere([0.0, 0.0, -4.0], 0.5)?;
    let mut paint = |primitive, uv| painted.push((primitive, uv));

    let panels = scene.overlapping_primitives(&brush);
    if let Some(Hit { detail: Detail::Custom(on), .. }) = scene.pick(&camera, pointer) {
        paint(on.primitive, on.uv);
    }

    assert_eq!(panels[0].indices, [2, 3]);
    assert_eq!(painted, [(Some(3), Some([0.25, 0.5]))]);
    Ok(())
}
