//! What a material says about where its mesh is drawn.

#[cfg(feature = "sprite_render")]
mod color;
mod follow;
#[cfg(feature = "pbr")]
mod standard;

use bevy_asset::{Asset, AssetId};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::Affine2;
use bevy_mesh::UvChannel;
pub use follow::{MaterialSystems, Materials, PickMaterialPlugin};
use wgpu_types::Face;

/// Which faces of a mesh are drawn, and where its alpha lets the pointer through.
///
/// The backend works this out for `StandardMaterial` and `ColorMaterial`. Insert it on an entity to overrule its
/// material, or implement [`PickableMaterial`] for a material of your own. The default is opaque, and culls back faces.
///
/// ```
/// use bevy_raypick::PickMaterial;
///
/// # let mut world = bevy_ecs::world::World::new();
/// # let mut hit_box = world.spawn_empty();
/// // Picked from either side, however clear its material is.
/// hit_box.insert(PickMaterial { cull_mode: None, ..Default::default() });
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
pub struct PickMaterial {
    /// The faces that are not drawn. A 2D mesh has none.
    pub cull_mode: Option<Face>,
    /// Which alphas count as drawn.
    pub alpha_test: AlphaTest,
    /// The material's own alpha, which multiplies that of the vertex colours and the texture.
    pub alpha: f32,
    /// The texture, which is read with its own sampler.
    pub texture: Option<AssetId<Image>>,
    /// The UVs that it is read at.
    pub uv_channel: UvChannel,
    /// Applied to those first.
    pub uv_transform: Affine2,
}

impl Default for PickMaterial {
    fn default() -> Self {
        Self {
            cull_mode: Some(Face::Back),
            alpha_test: AlphaTest::Opaque,
            alpha: 1.0,
            texture: None,
            uv_channel: UvChannel::Uv0,
            uv_transform: Affine2::IDENTITY,
        }
    }
}

/// Which alphas count as drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaTest {
    /// All of them.
    Opaque,
    /// This one, and those above it.
    Mask(f32),
    /// All but zero.
    Blend,
    /// The same, and zero too where the colour is not black, since that still adds light. The colours of the texture and the
    /// vertices count by their greatest channel, and [`PickMaterial::alpha`] should too.
    Premultiplied,
}

/// A material that can say where it is drawn. [`PickMaterialPlugin`] makes the backend ask it.
pub trait PickableMaterial: Asset {
    /// Its sides and its alpha test.
    fn pick_material(&self) -> PickMaterial;
}

/// The alpha that the test is given for a colour: red, green, blue and alpha.
pub(crate) fn alpha_of<T: Copy + PartialOrd>(color: [T; 4], is_premultiplied: bool) -> T {
    let greater = |most: T, channel: T| if channel > most { channel } else { most };
    if is_premultiplied { color.into_iter().fold(color[3], greater) } else { color[3] }
}
