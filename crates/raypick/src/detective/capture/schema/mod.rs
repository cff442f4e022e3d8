//! Version 2 of the capture file, as `docs/capture.md` describes it. It only adds to version 1, so it reads that too.
//!
//! These types are the format, and a promise: they change only with a new version, never with the library's own types.

mod geometry;
mod numbers;
mod object;

use std::collections::BTreeMap;

pub use geometry::*;
pub use numbers::Real;
use numbers::all_64_bits;
pub use object::*;
use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "raypick capture";
pub const VERSION: u64 = 2;

pub type Point = [f64; 3];

/// What every version starts with.
#[derive(Deserialize)]
pub struct Header {
    pub format: Option<String>,
    pub version: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub format: String,
    pub version: u64,
    pub notes: BTreeMap<String, String>,
    pub answer: Option<Answer>,
    pub pointer: Pointer,
    pub held_by: Option<String>,
    pub about: Vec<Topic>,
    pub camera: Camera,
    pub options: Options,
    pub sections: Vec<Plane>,
    pub objects: Vec<Object>,
    /// In base64.
    pub buffers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub object: usize,
    pub primitive: Option<u32>,
    pub point: Point,
    pub normal: Point,
    pub distance: f64,
    pub front_face: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pointer {
    Physical([Real; 2]),
    Logical([Real; 2]),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Object(usize),
    Id(#[serde(deserialize_with = "all_64_bits")] u64),
    Removed,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub position: Point,
    pub setback: f64,
    pub x: [f64; 4],
    pub y: [f64; 4],
    pub w: [f64; 4],
    pub near: [f64; 4],
    pub far: [f64; 4],
    pub depth: Option<[f64; 4]>,
    pub resolution: [u32; 2],
    pub top_left: [f64; 2],
    pub bottom_right: Option<[f64; 2]>,
    pub scale: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    #[serde(deserialize_with = "all_64_bits")]
    pub layers: u64,
    pub exclude: Vec<usize>,
    pub both_faces: bool,
    pub range: [Real; 2],
    pub radius: Real,
    pub surface_radius: Real,
    pub filter: Option<Vec<FilterAnswer>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FilterAnswer {
    pub object: usize,
    pub primitive: Option<u32>,
    pub front_face: bool,
    pub point: Point,
    pub accepted: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plane {
    pub point: Point,
    pub normal: Point,
}
