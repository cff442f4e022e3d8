//! Dense clouds and crossing lines: where the GPU draws one at a pixel's centre, the default pick gives the same one.

use std::sync::Arc;

use fastrand::Rng;
use raypick::{Aabb, Angle, Camera, Lens, Pixel, Vec3, Viewport};
use raypick_io::{ModelScene, Part, Topology};
use raypick_viewer::render::{GpuModel, Renderer, Shot, View};

use super::compare::{DEPTH_TIE, around};
use crate::common::{gpu, model_of};

fn on_ball(random: &mut Rng) -> Vec3 {
    let (z, angle) = (2.0 * random.f64() - 1.0, std::f64::consts::TAU * random.f64());
    Vec3::new(angle.cos(), angle.sin(), 0.0) * (1.0 - z * z).sqrt() + Vec3::Z * z
}

/// Compares primitives in the unit ball, in perspective and in parallel, at two display scales.
fn compare(topology: Topology, size: Option<f64>, vertices: &[Vec3]) {
    let part = |vertices: &[Vec3]| {
        let positions = Arc::new(vertices.iter().map(|vertex| vertex.to()).collect());
        Part { topology, size, positions, ..Part::default() }
    };
    // The GPU names only nodes, so it gets one for each primitive. They are picked as one object, as a file's are.
    let (apart, whole) = (model_of(vertices.chunks(topology.corners()).map(part)), model_of([part(vertices)]));
    let (mut renderer, drawn) = (Renderer::new(gpu()), GpuModel::new(gpu(), &apart, &apart.pose(None)).unwrap());
    let scene = ModelScene::new(&whole, &whole.pose(None)).unwrap().scene;
    scene.prepare();

    for (lens, scale) in [
        (Lens::perspective(Angle::degrees(60.0)), 1),
        (Lens::orthographic(2.5), 1),
        (Lens::perspective(Angle::degrees(60.0)), 2),
    ] {
        let viewport = Viewport::new(131, 121).with_scale(scale);
        let camera = Camera::look_at([1.0, 0.8, 2.2], Vec3::ZERO, Vec3::Y, lens, viewport).unwrap();
        let shot = Shot::new(View::of(&camera, Aabb::new([-1.0; 3], [1.0; 3])));
        let samples = renderer.samples(&drawn, &shot, topology).unwrap();
        let (mut same, mut rounded, mut wrong) = (0, 0, Vec::new());
        for (x, y) in (0..121).flat_map(|y| (0..131).map(move |x| (x, y))) {
            let Some(sample) = samples.at(x, y) else { continue };
            let (at, expected) = ([x, y].map(|index| f64::from(index) + 0.5), Some(sample.node as u32));
            let picked = scene.pick(&camera, Pixel::Physical(at));
            let is_same = |pixel| scene.pick(&camera, pixel).is_some_and(|hit| hit.primitive() == expected);
            let is_tied = || {
                let all = scene.query(raypick::Options::new().with_radius(0)).pick_all(&camera, Pixel::Physical(at));
                let own = all.iter().find(|hit| hit.primitive() == expected).zip(picked);
                own.is_some_and(|(own, picked)| {
                    (own.point - picked.point).dot(camera.forward()).abs() <= 2.0 * DEPTH_TIE
                })
            };
            if picked.is_some_and(|hit| hit.primitive() == expected) {
                same += 1;
            } else if is_tied() || around(at).any(is_same) {
                rounded += 1;
            } else {
                wrong.push(format!("at {at:?} the GPU drew {}, and the pick found {picked:?}", sample.node));
                assert!(wrong.len() < 5, "{lens:?}, size {size:?}, scale {scale}, {same} the same: {wrong:#?}");
            }
        }
        println!(
            "{topology:?} of size {size:?} at scale {scale}: {same} the same, {rounded} within the GPU's rounding"
        );
        assert!(wrong.is_empty(), "{lens:?}, size {size:?}, scale {scale}: {wrong:#?}");
        assert!(same > 4000 && rounded < same / 10);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_point_that_is_drawn_is_picked_in_a_dense_cloud() {
    let random = &mut Rng::with_seed(1);
    for (count, size) in [(6000, None), (1000, Some(7.0))] {
        compare(Topology::Points, size, &Vec::from_iter((0..count).map(|_| on_ball(random))));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_line_that_is_drawn_is_picked_where_many_cross() {
    let random = &mut Rng::with_seed(2);
    for (count, size) in [(300, None), (80, Some(6.0))] {
        compare(Topology::Lines, size, &Vec::from_iter((0..2 * count).map(|_| on_ball(random))));
    }
}
