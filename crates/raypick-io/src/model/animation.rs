//! Skins and animation clips.

use std::sync::Arc;

use raypick::Matrix4;

use super::PointerChannel;

/// The joints that deform a mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// For each joint, its inverse bind matrix.
    pub joint_from_mesh: Arc<Vec<Matrix4>>,
}

/// A named animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// The file's name for it; may be empty.
    pub name: String,
    /// What it moves.
    pub channels: Vec<Channel>,
    /// What else it changes. Where two set the same property, the later wins.
    pub pointer_channels: Vec<PointerChannel>,
}

impl Clip {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f64 {
        let pointers = self.pointer_channels.iter().map(|channel| &channel.times);
        let ends = self.channels.iter().map(|channel| &channel.times).chain(pointers).filter_map(|times| times.last());
        ends.fold(0.0, |latest, &end| latest.max(end.into()))
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The node that it moves.
    pub node: usize,
    /// What it sets.
    pub property: Property,
    /// How it gets from key to key.
    pub interpolation: Interpolation,
    /// The time of each key in seconds, never falling.
    pub times: Arc<Vec<f32>>,
    /// The components of each key. A cubic key is its in-tangent, its value, then its out-tangent.
    pub values: Arc<Vec<f32>>,
}

/// What a channel sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three components.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// Three components.
    Scale,
    /// One component for each morph target.
    MorphWeights,
}

/// How a channel gets from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds each key until the next.
    Step,
    /// In a straight line, or along the shorter arc for a rotation.
    Linear,
    /// Along a cubic Hermite spline.
    Cubic,
}
