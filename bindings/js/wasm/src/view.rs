//! A camera.

use raypick::{Camera, ClipSpace, Matrix4, Viewport};
use wasm_bindgen::prelude::*;

use crate::Result;

#[wasm_bindgen]
pub struct View(pub(crate) Camera);

#[wasm_bindgen]
impl View {
    /// The matrices are by columns, and the size is in CSS pixels. Depth runs from -1 to 1 unless it `starts_at_zero`.
    pub fn create(
        view: &[f64],
        projection: &[f64],
        starts_at_zero: bool,
        is_reversed: bool,
        width: f64,
        height: f64,
    ) -> Result<View> {
        let matrix = |numbers: &[f64]| numbers.as_chunks().0.try_into().map(Matrix4::from_columns::<f64>);
        let clip_space = if starts_at_zero { ClipSpace::WEBGPU } else { ClipSpace::OPENGL };
        let clip_space = if is_reversed { clip_space.reversed() } else { clip_space };
        let viewport = Viewport::new(width.ceil() as u32, height.ceil() as u32)
            .shown_in(raypick::Pixel::logical(0, 0), raypick::Pixel::logical(width, height));
        Ok(Self(Camera::from_matrices(matrix(view)?, matrix(projection)?, clip_space, viewport)?))
    }
}
