//! The caps that are drawn are the caps that are picked.

use raypick::{Angle, Camera, Detail, Lens, Matrix4, Pixel, Plane, Vec3, Viewport};
use raypick_io::{LocalTransform, Model, ModelScene};
use raypick_viewer::playground;
use raypick_viewer::render::{GpuModel, Renderer, Shot, View};

use super::compare::{Picker, Tally};
use super::shared_models::{bounds, models};
use crate::common::gpu;

/// Cuts a model aslant, and gives the number of pixels that pick a cap.
fn compare(model: &Model, renderer: &mut Renderer) -> usize {
    let pose = model.pose(None);
    let (bounds, mut placed) = (bounds(model, &pose), ModelScene::new(model, &pose).unwrap());
    let (size, plane) = (bounds.size().length(), Plane::new(bounds.center(), [-0.1, -0.9, -0.2]).unwrap());
    placed.cap_solids(model).unwrap();
    placed.scene.set_sections([plane]);
    let mut on_gpu = GpuModel::new(gpu(), model, &pose).unwrap();
    on_gpu.follow_section(&mut placed.scene).unwrap();
    let mut picker = Picker::new(model, &pose);
    picker.scene = placed.scene;

    let (mut tally, mut caps) = (Tally::default(), 0);
    for lens in [Lens::perspective(Angle::degrees(45.0)), Lens::orthographic(0.8 * size)] {
        let eye = bounds.center() + Vec3::new(0.3, 0.8, 0.5) * size;
        let camera = Camera::look_at(eye, bounds.center(), Vec3::Y, lens, Viewport::new(161, 121)).unwrap();
        let shot = Shot { section: Some(plane), ..Shot::new(View::of(&camera, bounds)) };
        tally.add(renderer, &on_gpu, &shot, &picker, &camera, size);
        let pixels = (0..161 * 121).map(|at| Pixel::physical(at % 161, at / 161));
        let hits = pixels.filter_map(|pixel| picker.scene.pick(&camera, pixel));
        caps += hits.filter(|hit| matches!(hit.detail, Detail::Cap(_))).count();
    }
    assert!(tally.wrong.is_empty(), "{:?}: {:#?}", model.files, tally.wrong);
    caps
}

#[test]
#[ignore = "needs a GPU"]
fn solids_that_run_into_each_other_are_each_capped() {
    let mut model = playground::model();
    for node in &mut model.nodes {
        let drawn_in = Matrix4::from_translation(node.transform.matrix().translation() * -0.7);
        node.transform = LocalTransform::Matrix(drawn_in * node.transform.matrix());
    }
    assert!(compare(&model, &mut Renderer::new(gpu())) > 3000);
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn real_parts_are_capped_where_they_are_picked() {
    let mut renderer = Renderer::new(gpu());
    let parts = models().into_iter().filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("stl")));
    let caps: Vec<_> = parts.map(|path| compare(&raypick_io::load(path).unwrap(), &mut renderer)).collect();
    // Others are open, and must have none.
    assert!(caps.iter().filter(|&&pixels| pixels > 100).count() >= 5 && caps.contains(&0), "{caps:?}");
}
