//! Drawing a model with wgpu, in a window or off screen.
//!
//! A frame has three parts: the picture of the model, the ids that outlines are traced from, and then outlines and
//! drawings. Each is kept until what it shows changes, so hovering costs the same over a model of any size.
//! `passes.rs` has what goes into each.

mod canvas;
mod frame;
mod gpu;
pub(crate) mod labels;
mod legend;
mod marks;
mod model;
mod passes;
mod picture;
mod pipelines;
mod programs;
mod shot;
mod targets;
mod ui;
mod view;

use glam::DVec3;
use raypick_io::Topology;

use self::frame::Frame;
pub use self::gpu::Gpu;
use self::marks::Mark;
pub(crate) use self::model::Cut;
pub use self::model::{Coloring, GpuModel, Ramp};
use self::passes::Passes;
pub use self::picture::{Grid, Picture, PictureFormat, Sample};
use self::pipelines::{Layouts, Pipelines};
pub use self::shot::{Behind, Ground, Overlay, Shot, Style};
use self::targets::{Ids, Targets};
pub use self::ui::paint_ui;
pub use self::view::View;
use crate::Error;

/// `POINT_ID` in `frame.wgsl`.
const POINT_ID: u32 = 1 << 31;

/// All that a picture of the model depends on.
#[derive(PartialEq)]
struct Shown {
    version: u64,
    frame: Frame,
    style: Style,
    underlay: Vec<Mark>,
}

impl Shown {
    fn of(model: &GpuModel, shot: &Shot<'_>) -> Self {
        let underlay = shot.underlay.map(|drawing| Overlay::new(drawing, Behind::Hidden));
        let (frame, underlay) = (Frame::new(model, shot).of_picture(), Mark::all(underlay.as_slice(), &shot.view));
        Self { version: model.version, frame, style: shot.style, underlay }
    }
}

/// What the targets hold from an earlier frame.
struct Kept {
    shown: Shown,
    is_draft: bool,
    has_ids: bool,
    /// What the output has over the picture.
    overlaid: Option<Overlaid>,
}

#[derive(PartialEq)]
struct Overlaid {
    frame: Frame,
    selection: Option<u64>,
    marks: Vec<Mark>,
}

/// Draws frames of any [`GpuModel`] on its device.
///
/// ```no_run
/// use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};
/// use raypick_viewer::render::{Gpu, GpuModel, Renderer, Shot, View};
///
/// let model = raypick_io::load("teapot.stl")?;
/// let lens = Lens::perspective(Angle::degrees(45.0));
/// let camera = Camera::look_at([0.0, 5.0, 20.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 600))?;
/// let shot = Shot::new(View::of(&camera, Aabb::new([-10.0; 3], [10.0; 3])));
///
/// let gpu = Gpu::headless()?;
/// let on_gpu = GpuModel::new(&gpu, &model, &model.pose(None))?;
/// Renderer::new(&gpu).picture(&on_gpu, &shot)?.save_png("teapot.png")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    gpu: Gpu,
    layouts: Layouts,
    pipelines: Pipelines,
    frame_buffer: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    targets: Option<Targets>,
    kept: Option<Kept>,
}

impl Renderer {
    /// A renderer on a device.
    pub fn new(gpu: &Gpu) -> Self {
        let layouts = Layouts::new(gpu);
        let frame_buffer = gpu.buffer::<Frame>(&[], wgpu::BufferUsages::UNIFORM);
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, &layouts),
            frame_group: gpu.bind(&layouts.frame, &[frame_buffer.as_entire_binding()]),
            layouts,
            frame_buffer,
            targets: None,
            kept: None,
        }
    }

    /// Draws a frame, all but its labels, into a texture that the next frame reuses.
    pub fn draw(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<wgpu::TextureView, Error> {
        self.draw_as(model, shot, false)
    }

    /// Like [`draw`](Self::draw), and quicker on millions of small triangles. Every one is drawn, but without
    /// antialiasing, and where two points or triangles are at the very same depth, either may show.
    /// Splats are blended in the order of a recent view.
    pub fn draft(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<wgpu::TextureView, Error> {
        self.draw_as(model, shot, true)
    }

    /// Whether the last frame has the picture of the model that this one needs, at least as a draft.
    pub(crate) fn has_picture(&self, model: &GpuModel, shot: &Shot<'_>) -> bool {
        self.kept.as_ref().is_some_and(|kept| kept.shown == Shown::of(model, shot))
    }

    /// Draws a frame with its labels, and reads it back.
    pub fn picture(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<Picture, Error> {
        let output = self.draw(model, shot)?;
        // The labels are painted onto the output itself.
        self.kept.iter_mut().for_each(|kept| kept.overlaid = None);
        self.gpu.checked(|| {
            labels::paint_onto(&self.gpu, &output, shot);
            self.gpu.read_picture(&output)
        })
    }

    /// Which node's primitives of one topology cover the centre of each pixel, and at what depth.
    pub fn samples(
        &mut self,
        model: &GpuModel,
        shot: &Shot<'_>,
        topology: Topology,
    ) -> Result<Grid<Option<Sample>>, Error> {
        let targets = self.targets_for(shot)?;
        self.kept = None;
        let ids = self.gpu.checked(|| Ok(Ids::new(&self.gpu, targets.size, 1)))?;
        let passes = Passes { renderer: self, targets: &targets, model, shot, is_draft: false };
        self.submit(Frame::new(model, shot), |encoder| {
            if topology == Topology::Points {
                passes.draw_canvas(encoder);
            }
            passes.draw_ids(&mut ids.pass(encoder), &self.pipelines.centre_ids, &[topology]);
        })?;
        self.gpu.checked(|| {
            let nodes = self.gpu.read(&ids.ids, |id: u32| (id & !POINT_ID).checked_sub(1))?;
            let both = nodes.pixels.into_iter().zip(self.gpu.read(&ids.depth, |depth: f32| depth)?.pixels);
            let samples = both.map(|(node, depth)| node.map(|node| Sample { node: node as usize, depth }));
            Ok(Grid { size: nodes.size, pixels: samples.collect() })
        })
    }

    fn draw_as(&mut self, model: &GpuModel, shot: &Shot<'_>, is_draft: bool) -> Result<wgpu::TextureView, Error> {
        let (mut targets, outlined) = (self.targets_for(shot)?, shot.hovered.is_some() || model.selection.is_some());
        if outlined && targets.ids.size() != targets.size {
            targets.ids = self.gpu.checked(|| Ok(Ids::new(&self.gpu, targets.size, programs::SAMPLES)))?;
            self.targets = Some(targets.clone());
        }
        let (frame, shown) = (Frame::new(model, shot), Shown::of(model, shot));
        let old = self.kept.take().filter(|kept| kept.shown == shown && (is_draft || !kept.is_draft));
        let is_new = old.is_none();
        let kept = old.unwrap_or(Kept { shown, is_draft, has_ids: false, overlaid: None });
        let overlaid = Overlaid { frame, selection: model.selection, marks: Mark::all(&shot.overlays, &shot.view) };
        if kept.overlaid.as_ref() == Some(&overlaid) {
            self.kept = Some(kept);
            return Ok(targets.output);
        }
        let passes = Passes { renderer: self, targets: &targets, model, shot, is_draft: kept.is_draft };
        self.submit(if outlined { frame.with_outlines() } else { frame }, |encoder| {
            if is_new {
                passes.draw_picture(encoder, &kept.shown.underlay);
            }
            if outlined && !kept.has_ids {
                let all = [Topology::Triangles, Topology::Lines, Topology::Points];
                let mut pass = targets.ids.pass(encoder);
                passes.draw_ids(&mut pass, &self.pipelines.ids, &all);
                model.record_splats(&mut pass, &self.pipelines.splat_ids);
            }
            if outlined {
                passes.trace_outlines(encoder);
            }
            passes.draw_overlays(encoder, &overlaid.marks);
        })?;
        self.kept = Some(Kept { has_ids: kept.has_ids || outlined, overlaid: Some(overlaid), ..kept });
        Ok(targets.output)
    }

    fn targets_for(&mut self, shot: &Shot<'_>) -> Result<Targets, Error> {
        let size = shot.view.camera.viewport().resolution();
        let targets = match self.targets.take().filter(|targets| targets.size == size) {
            Some(targets) => targets,
            None => {
                self.kept = None;
                Targets::new(&self.gpu, size)?
            }
        };
        Ok(self.targets.insert(targets).clone())
    }

    fn submit(&self, frame: Frame, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<(), Error> {
        self.gpu.checked(|| {
            self.gpu.queue.write_buffer(&self.frame_buffer, 0, bytemuck::bytes_of(&frame));
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            self.gpu.queue.submit([encoder.finish()]);
            Ok(())
        })
    }
}

/// Flags as bits, the first lowest.
fn bits<const COUNT: usize>(flags: [bool; COUNT]) -> u32 {
    flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag))
}

/// A point as the sum of two in f32, which together hold 48 bits of it.
fn split(point: DVec3) -> [[f32; 3]; 2] {
    let high = point.as_vec3();
    [high.into(), (point - high.as_dvec3()).as_vec3().into()]
}
