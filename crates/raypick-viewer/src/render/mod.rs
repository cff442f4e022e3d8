//! Drawing a model with wgpu, in a window or off screen.
//!
//! A frame has three passes: the model, the ids that outlines are traced from, and then outlines and drawings. The
//! first two are kept until what they show changes, so hovering costs the same over a model of any size.

mod frame;
mod gpu;
pub(crate) mod labels;
mod marks;
mod model;
mod picture;
mod pipelines;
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
pub use self::model::GpuModel;
pub use self::picture::{Grid, Picture, PictureFormat, Sample};
use self::pipelines::{Layouts, Pipeline, Pipelines};
pub use self::shot::{Behind, Ground, Overlay, Shot, Style};
use self::targets::Targets;
pub use self::ui::paint_ui;
pub use self::view::View;
use crate::Error;
use crate::math::dvec3;

/// All that a picture of the model depends on: its version, the frame, the style and the underlay.
type Shown = (u64, Frame, Style, Vec<Mark>);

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
    /// What the kept picture and the kept ids show.
    kept: [Option<Shown>; 2],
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
            kept: [None, None],
        }
    }

    /// Draws a frame, all but its labels, into a texture that the next frame reuses.
    pub fn draw(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<wgpu::TextureView, Error> {
        let targets = self.targets_for(shot)?;
        let (frame, outlined) = (Frame::new(shot), shot.hovered.is_some() || model.has_selection);
        let underlay =
            Mark::all(shot.underlay.map(|drawing| Overlay::new(drawing, Behind::Hidden)).as_slice(), &shot.view);
        let shown = Some((model.version, frame.of_picture(), shot.style, underlay.clone()));
        let [picture, ids] = std::mem::take(&mut self.kept);
        self.submit(if outlined { frame.with_outlines() } else { frame }, |encoder| {
            if picture != shown {
                self.draw_model(&mut targets.picture_pass(encoder), model, shot, &underlay);
            }
            if outlined && ids != shown {
                self.draw_ids(
                    &mut targets.id_pass(encoder),
                    model,
                    &[Topology::Triangles, Topology::Lines, Topology::Points],
                );
            }
            self.draw_overlays(&mut targets.output_pass(encoder), &targets, model, shot);
        })?;
        self.kept = [shown.clone(), if outlined { shown } else { ids }];
        Ok(targets.output)
    }

    /// Draws a frame with its labels, and reads it back.
    pub fn picture(&mut self, model: &GpuModel, shot: &Shot<'_>) -> Result<Picture, Error> {
        let output = self.draw(model, shot)?;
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
        self.kept[1] = None;
        self.submit(Frame::new(shot), |encoder| self.draw_ids(&mut targets.id_pass(encoder), model, &[topology]))?;
        let sample = |[id, depth]: [u32; 2]| {
            id.checked_sub(1).map(|node| Sample { node: node as usize, depth: f32::from_bits(depth) })
        };
        self.gpu.checked(|| self.gpu.read(&targets.ids, sample))
    }

    fn targets_for(&mut self, shot: &Shot<'_>) -> Result<Targets, Error> {
        let size = shot.view.camera.viewport().resolution();
        let targets = match self.targets.take().filter(|targets| targets.size == size) {
            Some(targets) => targets,
            None => {
                self.kept = [None, None];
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

    fn draw_model(&self, pass: &mut wgpu::RenderPass<'_>, model: &GpuModel, shot: &Shot<'_>, underlay: &[Mark]) {
        let pipelines = &self.pipelines;
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        self.draw_marks(pass, &pipelines.underlay, underlay);
        for stage in &pipelines.strokes {
            model.record(pass, stage, model.draws());
        }
        if shot.style.x_ray {
            model.record(pass, &pipelines.blended, model.draws());
        } else {
            model.record(pass, &pipelines.opaque, model.draws().filter(|draw| !draw.blended));
            model.record(pass, &pipelines.blended, &model.blended_draws(dvec3(shot.view.camera.forward())));
        }
        if shot.style.wireframe {
            model.record(pass, &pipelines.wireframe, model.draws());
        }
        if shot.style.face_normals {
            model.record(pass, &pipelines.face_normals, model.draws());
        }
    }

    fn draw_ids(&self, pass: &mut wgpu::RenderPass<'_>, model: &GpuModel, topologies: &[Topology]) {
        pass.set_bind_group(0, &self.frame_group, &[]);
        for stage in self.pipelines.ids.iter().filter(|stage| topologies.contains(&stage.topology)) {
            model.record(pass, stage, model.draws());
        }
    }

    fn draw_overlays(&self, pass: &mut wgpu::RenderPass<'_>, targets: &Targets, model: &GpuModel, shot: &Shot<'_>) {
        let [picture, depth, ids] =
            [&targets.picture, &targets.depth, &targets.ids].map(wgpu::BindingResource::TextureView);
        let resources = [picture, depth, ids, model.selection_buffer.as_entire_binding()];
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_bind_group(1, &self.gpu.bind(&self.layouts.overlay, &resources), &[]);
        pass.set_pipeline(&self.pipelines.outlines);
        pass.draw(0..3, 0..1);
        self.draw_marks(pass, &self.pipelines.marks, &Mark::all(&shot.overlays, &shot.view));
    }

    fn draw_marks(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &Pipeline, marks: &[Mark]) {
        for marks in marks.chunks(self.gpu.storage_limit() / size_of::<Mark>()) {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.gpu.buffer(marks, wgpu::BufferUsages::VERTEX).slice(..));
            pass.draw(0..6, 0..marks.len() as u32);
        }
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
