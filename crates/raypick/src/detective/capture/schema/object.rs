//! An object in a capture file. A `usize` here is an index into the file's buffers.

use serde::{Deserialize, Serialize};

use super::{Geometry, Plane, Real, all_64_bits};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub name: Option<String>,
    #[serde(deserialize_with = "all_64_bits")]
    pub id: u64,
    /// The three rows of the affine matrix.
    pub world_from_local: [[f64; 4]; 3],
    #[serde(deserialize_with = "all_64_bits")]
    pub layers: u64,
    pub presence: Presence,
    pub priority: i32,
    pub overlay: bool,
    pub sides: Sides,
    pub clockwise: bool,
    pub sections: Vec<Plane>,
    pub capped: bool,
    pub cutout: Option<Cutout>,
    pub geometry: Geometry,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Visible,
    Hidden,
    PickOnly,
    Blocker,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sides {
    Both,
    Front,
    Back,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cutout {
    pub cutoff: Real,
    pub factor: f64,
    pub mask: Option<Mask>,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
    pub uv_transform: [[f32; 2]; 3],
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mask {
    pub size: [u32; 2],
    pub alphas: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
}
