//! Lines and points. They are drawn a few pixels wide and picked within a radius, so each must cover the other.

use raypick::{Hit, Options, Pixel};
use raypick_io::{ModelScene, Part, Topology};
use raypick_viewer::render::{GpuModel, Renderer, Shot, View};

use super::shared_models::{bounds, cameras, models};
use crate::common::gpu;

/// Vulkan may round a vertex to a sixteenth of a pixel.
const ROUNDING: f64 = 1.0 / 16.0;

#[test]
#[ignore = "needs a GPU and ../shared"]
fn what_is_drawn_is_picked_and_what_is_picked_closely_is_drawn() {
    let mut renderer = Renderer::new(gpu());
    for topology in [Topology::Lines, Topology::Points] {
        let (mut drawn_pixels, mut picked_pixels) = (0, 0);
        for path in models() {
            let mut model = raypick_io::load(&path).unwrap();
            model.meshes.iter_mut().for_each(|mesh| mesh.parts.retain(|part| part.topology == topology));
            let pose = model.pose(None);
            let (scene, bounds) = (ModelScene::new(&model, &pose).unwrap().scene, bounds(&model, &pose));
            if scene.is_empty() {
                continue;
            }
            let on_gpu = GpuModel::new(gpu(), &model, &pose).unwrap();
            // Not from within: a stroke is lifted toward the eye, so a clip plane cuts it a few pixels early or late.
            for camera in &cameras(bounds)[..3] {
                let samples = renderer.samples(&on_gpu, &Shot::new(View::of(camera, bounds)), topology).unwrap();
                let [width, height] = samples.size;
                // The rim is left out: a stroke outside the picture reaches into it, and is not picked.
                for (x, y) in (3..height - 3).flat_map(|y| (3..width - 3).map(move |x| (x, y))) {
                    let pixel = Pixel::physical(f64::from(x) + 0.5, f64::from(y) + 0.5);
                    let within = |radius| scene.query(Options::new().with_radius(radius)).pick_all(camera, pixel);
                    let is_inside =
                        |hit: &Hit| hit.pixels < Part { topology, ..Part::default() }.drawn_size() / 2.0 - ROUNDING;
                    let place = || format!("{} at {x}, {y}", path.display());
                    match samples.at(x, y) {
                        Some(sample) => {
                            assert!(within(ROUNDING).iter().any(|hit| hit.id == sample.node as u64), "{}", place());
                            drawn_pixels += 1;
                            picked_pixels += usize::from(within(0.0).iter().any(is_inside));
                        }
                        None => assert!(!within(0.0).iter().any(is_inside), "{}", place()),
                    }
                }
            }
        }
        println!("{topology:?}: {drawn_pixels} pixels drawn, {picked_pixels} of them on the stroke's middle");
        assert!(picked_pixels > 1000);
    }
}
