//! What is drawn in each pass of a frame, and in what order.

use raypick_io::Topology;
use wgpu::BindingResource::TextureView;
use wgpu::{CommandEncoder, RenderPass};

use super::marks::Mark;
use super::model::Draw;
use super::pipelines::Solids;
use super::programs::{Kernel, Pipeline};
use super::targets::Targets;
use super::{GpuModel, Renderer, Shot};
use crate::math::dvec3;

/// All that the passes of one frame work from.
pub struct Passes<'a> {
    pub renderer: &'a Renderer,
    pub targets: &'a Targets,
    pub model: &'a GpuModel,
    pub shot: &'a Shot<'a>,
    pub is_draft: bool,
}

impl Passes<'_> {
    /// Whether the compute rasteriser draws it. That cannot blend.
    pub fn is_on_canvas(&self, draw: &Draw) -> bool {
        draw.job.is_some() && (draw.topology == Topology::Points || (self.is_draft && !self.shot.style.x_ray))
    }

    /// What is solid comes first, and is shaded by its depths. Lines and all that is blended go over that.
    pub fn draw_picture(&self, encoder: &mut CommandEncoder, underlay: &[Mark]) {
        let (pipelines, style) = (&self.renderer.pipelines, self.shot.style);
        if self.uses_canvas() {
            self.draw_canvas(encoder);
        }
        let has_relief = style.edges || (style.depth_shading && self.model.has_points());
        let mut pass = self.targets.picture_pass(encoder, true, !has_relief);
        pass.set_bind_group(0, &self.renderer.frame_group, &[]);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        self.draw_marks(&mut pass, &pipelines.underlay, underlay);
        self.compose_canvas(&mut pass, &pipelines.colors);
        self.draw_surfaces(&mut pass, &pipelines.colors, |draw| !draw.blended && !style.x_ray);
        if has_relief {
            drop(pass);
            pass = self.shade_relief(encoder);
        }

        self.draw_lines(&mut pass, &pipelines.colors);
        self.model.sort_splats(&self.shot.view, self.is_draft);
        self.model.record_splats(&mut pass, &pipelines.splats);
        if style.x_ray {
            self.model.with_section().for_each(|model| model.record(&mut pass, &pipelines.blended, model.draws()));
        } else {
            let sorted = self.model.blended_draws(dvec3(self.shot.view.camera.forward()));
            self.model.record(&mut pass, &pipelines.blended, &sorted);
        }
        if style.wireframe {
            self.model.record(&mut pass, &pipelines.wireframe, self.model.draws());
        }
        if style.face_normals {
            self.model.record(&mut pass, &pipelines.face_normals, self.model.draws());
        }
    }

    /// The canvas must be that of this frame.
    pub fn draw_ids(&self, pass: &mut RenderPass<'_>, solids: &Solids, topologies: &[Topology]) {
        pass.set_bind_group(0, &self.renderer.frame_group, &[]);
        if topologies.contains(&Topology::Points) {
            self.compose_canvas(pass, solids);
        }
        if topologies.contains(&Topology::Triangles) {
            self.draw_surfaces(pass, solids, |_| true);
        }
        if topologies.contains(&Topology::Lines) {
            self.draw_lines(pass, solids);
        }
    }

    /// The ids must be those of this frame.
    pub fn trace_outlines(&self, encoder: &mut CommandEncoder) {
        let [ids, shades] = [&self.targets.ids.ids, &self.targets.shades].map(TextureView);
        let resources = [ids, self.model.selection_buffer.as_entire_binding(), shades];
        let Renderer { gpu, layouts, pipelines, .. } = self.renderer;
        self.run_on_each_pixel(encoder, &pipelines.highlight, &gpu.bind(&layouts.highlight, &resources));
    }

    pub fn draw_overlays(&self, encoder: &mut CommandEncoder, marks: &[Mark]) {
        let (Renderer { gpu, layouts, pipelines, frame_group, .. }, targets) = (self.renderer, self.targets);
        let resources = [&targets.picture, &targets.depth, &targets.shades].map(TextureView);
        let mut pass = targets.output_pass(encoder);
        pass.set_bind_group(0, frame_group, &[]);
        pass.set_bind_group(1, &gpu.bind(&layouts.overlay, &resources), &[]);
        pass.set_pipeline(&pipelines.outlines);
        pass.draw(0..3, 0..1);
        self.draw_marks(&mut pass, &pipelines.marks, marks);
    }

    fn compose_canvas(&self, pass: &mut RenderPass<'_>, solids: &Solids) {
        if self.uses_canvas() {
            let Renderer { gpu, layouts, .. } = self.renderer;
            pass.set_bind_group(1, &gpu.bind(&layouts.canvas, &[TextureView(&self.targets.canvas)]), &[]);
            pass.set_pipeline(&solids.canvas);
            pass.draw(0..3, 0..1);
        }
    }

    /// Those of the wanted triangles that the canvas lacks, and the section's caps.
    fn draw_surfaces(&self, pass: &mut RenderPass<'_>, solids: &Solids, is_wanted: impl Fn(&Draw) -> bool) {
        let draws = || self.model.draws().filter(|draw| draw.topology == Topology::Triangles && is_wanted(draw));
        self.model.record(pass, &solids.surfaces, draws().filter(|draw| !self.is_on_canvas(draw)));
        for draw in draws().filter(|draw| self.is_on_canvas(draw)) {
            pass.set_pipeline(&solids.left_over);
            self.model.record_left_over(pass, draw);
        }
        for section in self.model.with_section().skip(1) {
            section.record(pass, &solids.caps, section.draws().filter(|draw| is_wanted(draw)));
        }
    }

    fn draw_lines(&self, pass: &mut RenderPass<'_>, solids: &Solids) {
        self.model.with_section().for_each(|model| model.record(pass, &solids.lines, model.draws()));
    }

    /// Darkens the picture so far, and gives the pass that finishes it.
    fn shade_relief<'e>(&self, encoder: &'e mut CommandEncoder) -> RenderPass<'e> {
        let (Renderer { gpu, layouts, pipelines, frame_group, .. }, targets) = (self.renderer, self.targets);
        let resources = [&targets.canvas, &targets.depth, &targets.shades].map(TextureView);
        self.run_on_each_pixel(encoder, &pipelines.relief, &gpu.bind(&layouts.relief, &resources));

        let mut pass = targets.picture_pass(encoder, false, true);
        pass.set_pipeline(&pipelines.darken);
        pass.set_bind_group(0, frame_group, &[]);
        pass.set_bind_group(1, &gpu.bind(&layouts.darken, &[TextureView(&targets.shades)]), &[]);
        pass.draw(0..3, 0..1);
        pass
    }

    fn run_on_each_pixel(&self, encoder: &mut CommandEncoder, kernel: &Kernel, group: &wgpu::BindGroup) {
        let [across, down] = self.targets.size.map(|pixels| pixels.div_ceil(8));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(kernel);
        pass.set_bind_group(0, &self.renderer.frame_group, &[]);
        pass.set_bind_group(1, group, &[]);
        pass.dispatch_workgroups(across, down, 1);
    }

    fn draw_marks(&self, pass: &mut RenderPass<'_>, pipeline: &Pipeline, marks: &[Mark]) {
        let gpu = &self.renderer.gpu;
        for marks in marks.chunks(gpu.storage_limit() / size_of::<Mark>()) {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, gpu.buffer(marks, wgpu::BufferUsages::VERTEX).slice(..));
            pass.draw(0..6, 0..marks.len() as u32);
        }
    }
}
