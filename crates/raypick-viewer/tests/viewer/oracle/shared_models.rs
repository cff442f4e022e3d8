//! Models by other people, read in place, in their own pose and in their clips.

use std::path::{Path, PathBuf};

use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};
use raypick_io::{Model, ModelScene, Moment, Pose};
use raypick_viewer::render::{GpuModel, Renderer, Shot, View};

use super::compare::{Picker, Tally};
use crate::common::gpu;

/// `RAYPICK_MODELS` names the folder for a test binary that was carried to another machine.
pub fn models() -> Vec<PathBuf> {
    let usual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models");
    let (mut pending, mut models) = (vec![std::env::var_os("RAYPICK_MODELS").map_or(usual, PathBuf::from)], Vec::new());
    while let Some(path) = pending.pop() {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if ["gltf", "glb", "obj", "stl", "ply"].contains(&extension.as_str()) {
            models.push(path);
        }
    }
    assert_eq!(models.len(), 107, "../shared is missing");
    models.sort();
    models
}

pub fn bounds(model: &Model, pose: &Pose) -> Aabb {
    ModelScene::new(model, pose).unwrap().bounds(model, pose).into_iter().fold(Aabb::EMPTY, Aabb::union)
}

/// From the front, from behind and below, in parallel, and from within.
pub fn cameras(bounds: Aabb) -> [Camera; 4] {
    let (size, perspective) = (bounds.size().length(), Lens::perspective(Angle::degrees(45.0)));
    let views = [
        ([0.4, 0.35, 0.9], perspective),
        ([-0.7, -0.4, -0.65], perspective),
        ([0.9, 0.6, 0.35], Lens::orthographic(0.8 * size)),
        ([-0.05, 0.1, 0.2], Lens::perspective(Angle::degrees(90.0)).with_near(0.05 * size).with_far(0.5 * size)),
    ];
    views.map(|(offset, lens)| {
        let eye = bounds.center() + Vec3::from(offset) * size;
        Camera::look_at(eye, bounds.center(), Vec3::Y, lens, Viewport::new(161, 121)).unwrap()
    })
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn picks_agree_on_every_shared_model_posed_ones_too() {
    let (mut renderer, mut tally, mut poses) = (Renderer::new(gpu()), Tally::default(), 0);
    for path in models() {
        let model = raypick_io::load(&path).unwrap();
        let mut drawn = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();
        let clips = model.clips.iter().enumerate();
        for moment in clips.map(|(clip, each)| Some(Moment { clip, seconds: 0.37 * each.duration() })).chain([None]) {
            let pose = model.pose(moment);
            let (bounds, picker) = (bounds(&model, &pose), Picker::new(&model, &pose));
            if picker.scene.is_empty() {
                continue;
            }
            poses += 1;
            drawn.set_pose(&model, &pose, &Default::default());
            for (index, camera) in cameras(bounds).iter().enumerate() {
                let known = tally.wrong.len();
                tally.add(
                    &mut renderer,
                    &drawn,
                    &Shot::new(View::of(camera, bounds)),
                    &picker,
                    camera,
                    bounds.size().length(),
                );
                if let Some(first) = tally.wrong.get(known) {
                    println!(
                        "{}, {moment:?}, view {index}: {} differ; {first}",
                        path.display(),
                        tally.wrong.len() - known
                    );
                }
            }
        }
    }
    tally.assert_agreement(1_000_000);
    println!("{poses} poses on {}: {tally:?}", gpu().device.adapter_info().name);
}
