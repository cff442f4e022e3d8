//! How a material draws a shape, so far as a pick can tell.

use std::sync::Arc;

use raypick::{AlphaMask, Cutout, Geometry, Object, Plane, Presence, Sides, TextureFilter, Vec3, Wrap};
use wasm_bindgen::prelude::*;

use crate::shape::Shape;
use crate::{Result, next_serial};

/// A texture's alpha, a byte a texel, from the row at v = 0.
#[wasm_bindgen]
pub struct Mask(AlphaMask);

#[wasm_bindgen]
impl Mask {
    pub fn create(width: u32, height: u32, alphas: Vec<u8>) -> Result<Mask> {
        Ok(Self(AlphaMask::new(width, height, alphas)?))
    }
}

/// It is set up before any world sees it, and not changed after.
#[wasm_bindgen]
pub struct Look {
    pub(crate) serial: u64,
    sides: Sides,
    presence: Presence,
    /// Of lines and points, in pixels.
    size: f64,
    sections: Vec<Plane>,
    /// What lies behind all of these planes is cut away.
    pub(crate) notch: Option<Arc<[Plane]>>,
    cutout: Option<Cutout>,
}

#[wasm_bindgen]
impl Look {
    /// `side` is 0 for the front, 1 for the back and 2 for both. `presence` is 0 for what is drawn, 1 for a proxy and 2 for
    /// what is hidden.
    pub fn create(side: u8, presence: u8, size: f64) -> Result<Look> {
        if !(size >= 0.0 && size.is_finite()) {
            return Err(JsError::new(&format!("the size of lines or points is negative or not finite: {size:?}")));
        }
        let sides = [Sides::Front, Sides::Back].get(usize::from(side)).copied().unwrap_or(Sides::Both);
        let presence = [Presence::Visible, Presence::PickOnly].get(usize::from(presence)).copied();
        let presence = presence.unwrap_or(Presence::Hidden);
        Ok(Self { serial: next_serial(), sides, presence, size, sections: Vec::new(), notch: None, cutout: None })
    }

    /// Cuts away what lies behind `any` plane of the first list, or `all` of the second. A plane is a normal and a constant.
    pub fn clip(&mut self, any: &[f64], all: &[f64]) -> Result {
        self.sections = planes(any)?;
        self.notch = Some(planes(all)?).filter(|planes| !planes.is_empty()).map(Arc::from);
        Ok(())
    }

    pub fn test_alpha(&mut self, cutoff: f64, opacity: f64) -> Result {
        if cutoff.is_nan() || !opacity.is_finite() {
            return Err(JsError::new("the alpha test or the opacity is not a finite number"));
        }
        self.cutout = Some(Cutout::below(cutoff).with_factor(opacity));
        Ok(())
    }

    /// Gives the alpha test a texture. A wrap is 0 to repeat, 1 to clamp and 2 to mirror; `uv_transform` is 2×3, by columns.
    pub fn set_mask(&mut self, mask: &Mask, wrap_u: u8, wrap_v: u8, is_nearest: bool, uv_transform: &[f32]) -> Result {
        let wrap = |code: u8| [Wrap::Repeat, Wrap::ClampToEdge].get(usize::from(code)).copied();
        let wraps = [wrap_u, wrap_v].map(|code| wrap(code).unwrap_or(Wrap::MirroredRepeat));
        let filter = if is_nearest { TextureFilter::Nearest } else { TextureFilter::Linear };
        let columns = uv_transform.as_chunks().0.try_into()?;
        self.cutout = (self.cutout.take()).map(|cutout| {
            cutout.with_mask(mask.0.clone()).with_wrap(wraps).with_filter(filter).with_uv_transform(columns)
        });
        Ok(())
    }
}

impl Look {
    pub(crate) fn object(&self, shape: &Shape) -> Object {
        let geometry = match shape.geometry.clone() {
            Geometry::Lines(lines) => lines.with_width(self.size).into(),
            Geometry::Points(points) => points.with_size(self.size).into(),
            other => other,
        };
        let mut object = Object::new(geometry).with_sides(self.sides).with_presence(self.presence);
        (object.sections, object.cutout) = (self.sections.clone(), self.cutout.clone());
        object
    }
}

fn planes(numbers: &[f64]) -> raypick::Result<Vec<Plane>> {
    let plane = |&[x, y, z, constant]: &[f64; 4]| {
        let normal = Vec3::new(x, y, z);
        Plane::new(normal * (-constant / normal.dot(normal)), normal)
    };
    numbers.as_chunks().0.iter().map(plane).collect()
}
