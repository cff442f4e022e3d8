//! How a surface looks, and which of it is there to be picked.

pub use raypick::{TextureFilter as Filter, Wrap};

/// The appearance of a part.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Linear RGBA, which multiplies the texture and the vertex colours.
    pub base_color: [f32; 4],
    /// The base colour texture; none if its image is missing.
    pub texture: Option<Texture>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn. Always so for OBJ, STL and PLY.
    pub double_sided: bool,
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for matt.
    pub roughness: f32,
    /// Whether the base colour is shown as it is, with no lighting.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [1.0; 4],
            texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            metallic: 0.0,
            roughness: 1.0,
            unlit: false,
        }
    }
}

/// What alpha means: the product of the base colour's, the texture's and the vertex colour's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// The surface is there where alpha is at least `cutoff`.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// The surface is blended, and is there wherever alpha is above zero.
    Blend,
}

impl AlphaMode {
    /// Every cutoff above 1 cuts all away, so a file's is kept within what any arithmetic can hold.
    pub(crate) fn mask(cutoff: f32) -> Self {
        Self::Mask { cutoff: cutoff.clamp(0.0, 2.0) }
    }
}

/// An image, and how it lies on a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// An index into [`Model::images`](super::Model::images).
    pub image: usize,
    /// An index into [`Part::uv_sets`](super::Part::uv_sets). A part that lacks it is untextured.
    pub uv_set: usize,
    /// What lies beyond 0..1, along u and along v.
    pub wrap: [Wrap; 2],
    /// How the image is magnified.
    pub filter: Filter,
    /// The columns of an affine map: the image is read at `u * [0] + v * [1] + [2]`.
    pub uv_transform: [[f32; 2]; 3],
}

impl Texture {
    /// The whole of an image, repeated and smoothly filtered, on the first set of coordinates.
    pub fn new(image: usize) -> Self {
        Self {
            image,
            uv_set: 0,
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Linear,
            uv_transform: [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]],
        }
    }
}

/// `KHR_texture_transform`: scale, turn counter-clockwise as the image is seen, then shift.
pub(crate) struct UvTransform {
    pub(crate) offset: [f32; 2],
    pub(crate) rotation: f32,
    pub(crate) scale: [f32; 2],
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] }
    }
}

impl UvTransform {
    /// As [`Texture::uv_transform`] holds it.
    pub(crate) fn columns(&self) -> [[f32; 2]; 3] {
        let ((sin, cos), [u, v]) = (self.rotation.sin_cos(), self.scale);
        [[cos * u, -sin * u], [sin * v, cos * v], self.offset]
    }
}
