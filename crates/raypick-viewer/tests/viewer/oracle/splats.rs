//! Splats are picked just where they are drawn at least half opaque.

use std::sync::Arc;

use raypick::{Aabb, Angle, Camera, Lens, Matrix4, Pixel, Plane, Vec3, Viewport};
use raypick_io::{LocalTransform, Model, ModelScene, Part, Splats};
use raypick_viewer::render::{Shot, View};

use crate::common::{model_of, sheet, shot_from};
use crate::display::points;
use crate::render::picture;

/// A centre, scales, a rotation and an opacity.
type Splat = ([f32; 3], [f32; 3], [f32; 4], f32);

fn part_of(splats: &[Splat], color: [f32; 4]) -> Part {
    let shapes = Splats {
        scales: Arc::new(splats.iter().map(|splat| splat.1).collect()),
        rotations: Arc::new(splats.iter().map(|splat| splat.2).collect()),
        opacities: Arc::new(splats.iter().map(|splat| splat.3).collect()),
        has_harmonics: false,
    };
    let colors = Some(Arc::new(vec![color; splats.len()]));
    Part { splats: Some(shapes), colors, ..points(splats.iter().map(|splat| splat.0)) }
}

/// White ones all around the eye, a quarter of them flat, in two objects. One is sheared and mirrored.
fn swarm() -> Model {
    let mut random = fastrand::Rng::with_seed(5);
    let mut part = || {
        let splat = |index| {
            let mut scales = [(); 3].map(|()| 0.02 + 0.5 * random.f32().powi(2));
            scales[2] *= f32::from(index % 4 != 0);
            let centre = [(); 3].map(|()| 10.0 * random.f32() - 5.0);
            (centre, scales, [(); 4].map(|()| random.f32() - 0.5), random.f32())
        };
        part_of(&Vec::from_iter((0..400).map(splat)), [1.0; 4])
    };
    let mut model = model_of([part(), part()]);
    let columns = [[-1.2, 0.0, 0.3, 0.0], [0.2, 0.8, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.5, 0.0, -1.0, 1.0]];
    model.nodes[1].transform = LocalTransform::Matrix(Matrix4::from_columns(columns));
    model
}

#[test]
#[ignore = "needs a GPU"]
fn splats_are_picked_where_they_are_drawn_half_opaque() {
    let model = swarm();
    let mut scene = ModelScene::new(&model, &model.pose(None)).unwrap().scene;
    let cut = Plane::new([0.0, 0.0, -1.0], [0.3, 0.2, -1.0]).unwrap();
    let (wide, parallel) = (Lens::perspective(Angle::degrees(100.0)).with_near(0.05), Lens::orthographic(8.0));
    for (lens, section) in [(wide, None), (wide, Some(cut)), (parallel, None)] {
        let camera = Camera::look_at([0.3, 0.2, 1.0], -Vec3::Z, Vec3::Y, lens, Viewport::new(160, 100)).unwrap();
        let shot = Shot { section, ..Shot::new(View::of(&camera, Aabb::new([-9.0; 3], [9.0; 3]))) };
        scene.set_sections(section);
        let (drawn, backdrop) = (picture(&model, &shot), f64::from(picture(&Model::default(), &shot).at(0, 0)[0]));
        let mut counts = [0; 2];
        for (x, y) in (0..160).flat_map(|x| (0..100).map(move |y| (x, y))) {
            // White on any backdrop shows its opacity, whatever the order. Each blend is rounded to 8 bits.
            let opacity = (f64::from(drawn.at(x, y)[0]) - backdrop) / (255.0 - backdrop);
            let is_hit = scene.pick(&camera, Pixel::physical(f64::from(x) + 0.5, f64::from(y) + 0.5)).is_some();
            assert!(is_hit == (opacity > 0.5) || (opacity - 0.5).abs() < 0.015, "{x}, {y}: {opacity}");
            counts[usize::from(is_hit)] += 1;
        }
        assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn nearer_splats_and_surfaces_cover_farther_ones() {
    let ball = |z, color| part_of(&[([0.0, 0.0, z], [1.0; 3], [0.0, 0.0, 0.0, 1.0], 1.0)], color);
    let (red, green) = (ball(-5.0, [1.0, 0.0, 0.0, 1.0]), ball(-7.0, [0.0, 1.0, 0.0, 1.0]));
    let middle = |parts: Vec<Part>| picture(&model_of(parts), &shot_from(Vec3::ZERO)).at(100, 50);
    for parts in [vec![red.clone(), green.clone()], vec![green, red.clone()], vec![red.clone(), sheet(1.0, -5.5, 1)]] {
        let color = middle(parts);
        assert!(color[0] > 250 && color[1] < 5, "{color:?}");
    }
    assert_eq!(middle(vec![red, sheet(1.0, -4.5, 1)]), middle(vec![sheet(1.0, -4.5, 1)]));
}
