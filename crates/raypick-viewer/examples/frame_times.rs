//! Times whole frames of the app on large scenes, with no window: input, picking, panels, drawing, and the wait for the
//! GPU to finish. The view itself is 1920 by 1080.
//!
//! `cargo run --release -p raypick-viewer --example frame_times`

use std::sync::Arc;
use std::time::Instant;

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, vec2};
use raypick::Matrix4;
use raypick_io::{LocalTransform, Mesh, Model, Node, Part, Splats, Topology};
use raypick_viewer::render::Gpu;
use raypick_viewer::{App, playground};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const FRAMES: usize = 300;
/// The side of the hills.
const CELLS: u32 = 2237;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn main() -> Result {
    let gpu = Gpu::headless()?;
    println!("{}; {FRAMES} frames a row, in milliseconds\n", gpu.device.adapter_info().name);
    println!("| Scene | Doing | Median | 99th percentile | Slowest |\n| --- | --- | --- | --- | --- |");
    let folder = tempfile::tempdir()?;
    let scenes = [
        ("10 million triangles", terrain as fn() -> Model),
        ("100,000 cubes", cubes),
        ("20 million points", scan),
        ("3 million splats", splats),
    ];
    for (name, make) in scenes {
        let (path, model) = (folder.path().join("scene.glb"), make());
        raypick_io::save_meshes(&path, &model, &model.pose(None))?;
        let mut window = Window::new(&gpu, path)?;
        let centre = window.size.to_pos2() / 2.0;
        for (doing, button) in
            [("Hover", None), ("Orbit", Some(PointerButton::Secondary)), ("Drag", Some(PointerButton::Primary))]
        {
            let press = |pressed| {
                button.map(|button| Event::PointerButton { pos: centre, button, pressed, modifiers: Modifiers::NONE })
            };
            window.frame([Event::PointerMoved(centre)].into_iter().chain(press(true)))?;
            let reach = if button.is_some() { 40.0 } else { 300.0 };
            let around =
                |frame: usize| centre + egui::Vec2::angled(frame as f32 * 0.05) * reach * (frame as f32 * 0.017).cos();
            let mut times = (0..FRAMES)
                .map(|frame| window.frame([Event::PointerMoved(around(frame))]))
                .collect::<Result<Vec<_>>>()?;
            times.sort_by(f64::total_cmp);
            let [median, high, slowest] = [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|rank| times[rank]);
            println!("| {name} | {doing} | {median:.1} | {high:.1} | {slowest:.1} |");
            assert_eq!(
                window.app.document().selection().len(),
                usize::from(doing == "Drag"),
                "the drag took no object"
            );
            window.frame(press(false))?;
        }
    }
    Ok(())
}

/// One mesh of hills.
fn terrain() -> Model {
    let positions = (0..=CELLS).flat_map(|z| (0..=CELLS).map(move |x| hills([x as f32, z as f32]))).collect();
    let corners = (0..CELLS).flat_map(|z| (0..CELLS).map(move |x| z * (CELLS + 1) + x));
    let indices = corners.flat_map(|at| [at, at + CELLS + 2, at + 1, at, at + CELLS + 1, at + CELLS + 2]).collect();
    alone(Part { positions: Arc::new(positions), indices: Some(Arc::new(indices)), ..Part::default() })
}

/// Points at random on the same hills, in no order.
fn scan() -> Model {
    let mut random = fastrand::Rng::with_seed(1);
    let positions = (0..20_000_000).map(|_| hills([(); 2].map(|()| random.f32() * CELLS as f32))).collect();
    alone(Part { topology: Topology::Points, positions: Arc::new(positions), ..Part::default() })
}

/// Flat ones on the same hills, about ten deep.
fn splats() -> Model {
    const COUNT: usize = 3_000_000;
    let mut random = fastrand::Rng::with_seed(1);
    let positions = (0..COUNT).map(|_| hills([(); 2].map(|()| random.f32() * CELLS as f32))).collect();
    let splats = Splats {
        scales: Arc::new(vec![[1.0, 0.1, 0.6]; COUNT]),
        rotations: Arc::new((0..COUNT).map(|_| [0.0, random.f32() - 0.5, 0.0, 0.5]).collect()),
        opacities: Arc::new(vec![0.8; COUNT]),
        has_harmonics: false,
    };
    alone(Part { topology: Topology::Points, positions: Arc::new(positions), splats: Some(splats), ..Part::default() })
}

fn hills([x, z]: [f32; 2]) -> [f32; 3] {
    [x, 40.0 * (x * 0.013).sin() * (z * 0.011).cos(), z]
}

fn alone(part: Part) -> Model {
    let meshes = vec![Mesh { name: String::new(), parts: vec![part] }];
    Model { meshes, nodes: vec![Node { mesh: Some(0), ..Node::default() }], roots: vec![0], ..Model::default() }
}

/// A block of the playground's cubes, 100 by 10 by 100.
fn cubes() -> Model {
    let model = playground::model();
    let node = |index: usize| {
        let place =
            Matrix4::from_translation([index % 100, index / 10_000, index / 100 % 100].map(|step| 1.3 * step as f64));
        let (mesh, transform) = (Some(index % model.meshes.len()), LocalTransform::Matrix(place));
        Node { name: format!("Cube {index}"), mesh, transform, ..Node::default() }
    };
    Model { nodes: (0..100_000).map(node).collect(), roots: (0..100_000).collect(), ..model }
}

/// What eframe does for the app, into a texture.
struct Window {
    gpu: Gpu,
    app: App,
    context: egui::Context,
    painter: Arc<egui::mutex::RwLock<egui_wgpu::Renderer>>,
    size: egui::Vec2,
    target: wgpu::TextureView,
}

impl Window {
    fn new(gpu: &Gpu, file: std::path::PathBuf) -> Result<Self> {
        let context = egui::Context::default();
        let painter =
            Arc::new(egui::mutex::RwLock::new(egui_wgpu::Renderer::new(&gpu.device, FORMAT, Default::default())));
        let app = App::new(&context, gpu.clone(), painter.clone(), vec![file])?;
        let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 2560, height: 1200, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let target = target.create_view(&Default::default());
        let mut window = Self { gpu: gpu.clone(), app, context, painter, size: vec2(1920.0, 1080.0), target };
        while window.app.is_working() {
            window.frame([])?;
        }
        for _ in 0..3 {
            let [width, height] = window.app.camera().ok_or("nothing was drawn")?.viewport().resolution();
            window.size += vec2(1920.0 - width as f32, 1080.0 - height as f32);
            window.frame([])?;
        }
        Ok(window)
    }

    /// Runs a frame, and gives its time in milliseconds.
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> Result<f64> {
        let start = Instant::now();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = egui::RawInput { screen_rect, events: events.into_iter().collect(), ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| {
            self.app.logic(&self.context);
            self.app.ui(ui);
        });
        raypick_viewer::render::paint_ui(
            &self.gpu,
            &mut self.painter.write(),
            &self.context,
            &mut output,
            &self.target,
        );
        self.gpu.wait()?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}
