//! The two functions that the page provides. They only read the module's memory, and only during the call.

use cubes::{BACKGROUND, Frame, Vertex};
use glam::Mat4;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    #[link_name = "report"]
    safe fn report_utf8(text: *const u8, length: usize);

    #[link_name = "draw"]
    safe fn draw_lists(
        background: &[f32; 4],
        clip_from_world: &[f32; 16],
        triangles: *const Vertex,
        triangle_vertices: usize,
        lines: *const Vertex,
        line_vertices: usize,
    );
}

pub fn report(text: &str) {
    report_utf8(text.as_ptr(), text.len());
}

pub fn draw(clip_from_world: Mat4, Frame { triangles, lines }: &Frame) {
    draw_lists(&BACKGROUND, clip_from_world.as_ref(), triangles.as_ptr(), triangles.len(), lines.as_ptr(), lines.len());
}
