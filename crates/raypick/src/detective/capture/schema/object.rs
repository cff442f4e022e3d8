//! An object in a capture file. Unless it says otherwise, a `usize` here is an index into the file's buffers.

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
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub thin: bool,
    /// The index of the object that leads it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    pub geometry: Geometry,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// The first, and one past the last.
    pub triangles: [u32; 2],
    pub sides: Sides,
    pub cutout: Option<Cutout>,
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
