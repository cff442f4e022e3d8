//! Work on vertices that several readers share.

mod cloud;
mod gaps;
mod gather;
mod linear;
mod matrix;
mod polygon;
mod precision;
mod recentre;

pub(crate) use cloud::add_cloud;
pub(crate) use linear::Linear;
pub(crate) use matrix::{dmat4, matrix4};
pub(crate) use polygon::Triangulator;
pub(crate) use precision::{Source, Sourced, add_objects, keep_digits};
pub(crate) use recentre::{narrow, origin_for, recentre};

/// A colour channel from 0 to 1, as OBJ and PLY files hold it, in linear light.
pub(crate) fn linear_from_srgb(channel: f64) -> f32 {
    let channel = channel.clamp(0.0, 1.0) as f32;
    if channel > 0.04045 { ((channel + 0.055) / 1.055).powf(2.4) } else { channel.max(0.0) / 12.92 }
}

/// The inverse of [`linear_from_srgb`].
pub(crate) fn srgb_from_linear(channel: f32) -> f64 {
    let channel = f64::from(channel);
    if channel > 0.003_130_8 { 1.055 * channel.powf(1.0 / 2.4) - 0.055 } else { channel * 12.92 }
}
