//! Animation of what core glTF cannot animate, by `KHR_animation_pointer`.

use std::sync::Arc;

use super::Interpolation;

/// The keys of one property that a [`Channel`](super::Channel) cannot set. They are laid out as a channel's are.
#[derive(Clone, Debug)]
pub struct PointerChannel {
    /// What it sets.
    pub target: Target,
    /// How it gets from key to key.
    pub interpolation: Interpolation,
    /// The time of each key in seconds, never falling.
    pub times: Arc<Vec<f32>>,
    /// The components of each key.
    pub values: Arc<Vec<f32>>,
}

/// An item of a model, by its index, and one of its properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// One of [`Model::nodes`](super::Model::nodes).
    Node(usize, NodeProperty),
    /// One of [`Model::materials`](super::Model::materials).
    Material(usize, MaterialProperty),
    /// One of [`Model::cameras`](super::Model::cameras).
    Camera(usize, CameraProperty),
}

/// What a pointer sets in a node. Each has one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeProperty {
    /// The weight of the morph target with this index.
    MorphWeight(usize),
    /// Zero makes it [`hidden`](super::Node::hidden).
    Visible,
    /// Zero makes it [`unselectable`](super::Node::unselectable).
    Selectable,
}

/// What a pointer sets in a material.
///
/// The UV offset, rotation and scale together replace [`Texture::uv_transform`](super::Texture::uv_transform). So a
/// loaded clip that sets one of them has a channel for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaterialProperty {
    /// Four components: linear RGBA.
    BaseColor,
    /// The cutoff of [`AlphaMode::Mask`](super::AlphaMode::Mask).
    AlphaCutoff,
    /// Two components, added last.
    UvOffset,
    /// Radians, counter-clockwise as the image is seen.
    UvRotation,
    /// Two components, applied first.
    UvScale,
}

/// What a pointer sets in a camera. Each has one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CameraProperty {
    /// Of a perspective lens, in radians.
    VerticalFov,
    /// Of a perspective lens.
    Aspect,
    /// Of an orthographic lens.
    HalfWidth,
    /// Of an orthographic lens.
    HalfHeight,
    /// The depth of the near plane.
    Near,
    /// The depth of the far plane.
    Far,
}
