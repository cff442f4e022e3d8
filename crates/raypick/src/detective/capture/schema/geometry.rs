//! An object's geometry in a capture file. A `usize` here is an index into the file's buffers.

use serde::{Deserialize, Serialize};

use super::{Plane, Point, Real};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vertices {
    pub origin: Point,
    pub offsets: usize,
    pub indices: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Geometry {
    Mesh { vertices: Vertices, normals: Option<usize>, uvs: Option<usize>, alphas: Option<usize>, faces: Option<usize> },
    Lines { vertices: Vertices, width: f64 },
    Points { vertices: Vertices, size: f64 },
    Sprites { origin: Point, offsets: usize, size: SpriteSize, anchor: [f64; 2] },
    Heightfield { size: [u32; 2], heights: usize, spacing: [f32; 2], diagonal: Diagonal, holes: Option<usize> },
    Splats { origin: Point, offsets: usize, scales: usize, rotations: usize, opacities: usize },
    Plane(Plane),
    Triangle([Point; 3]),
    Box { min: Point, max: Point },
    Sphere { center: Point, radius: f64 },
    Quad { center: Point, half_sides: [Point; 2] },
    Disc { center: Point, normal: Point, radius: f64 },
    Cylinder { start: Point, end: Point, radius: f64 },
    Cone { base: Point, apex: Point, radius: f64 },
    Capsule { start: Point, end: Point, radius: f64 },
    Custom(Custom),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpriteSize {
    Pixels([f64; 2]),
    World([f64; 2]),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Diagonal {
    Main,
    Anti,
    AlternatingMain,
    AlternatingAnti,
}

/// All that a caller's shape answered.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Custom {
    pub min: [Real; 3],
    pub max: [Real; 3],
    pub rays: Vec<CustomRay>,
    pub approximations: Vec<Approximation>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub primitives: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uvs: Vec<CustomUv>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_box: Option<ByBox>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomUv {
    pub point: Point,
    pub normal: Point,
    pub primitive: Option<u32>,
    pub uv: [f64; 2],
}

/// The triangles of the boxes that were opened, and the primitive of each.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByBox {
    pub triangles: usize,
    pub primitives: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomRay {
    pub origin: Point,
    pub direction: Point,
    pub crossings: Vec<CustomCrossing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomCrossing {
    pub distance: f64,
    pub normal: Point,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub primitive: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approximation {
    pub segments: u32,
    pub triangles: usize,
}
