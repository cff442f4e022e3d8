//! `ColorMaterial`, of 2D meshes.

use bevy_asset::Handle;
use bevy_color::Alpha;
use bevy_sprite_render::{AlphaMode2d, ColorMaterial};

use super::{AlphaTest, PickMaterial, PickableMaterial};

impl PickableMaterial for ColorMaterial {
    fn pick_material(&self) -> PickMaterial {
        PickMaterial {
            cull_mode: None,
            alpha_test: match self.alpha_mode {
                AlphaMode2d::Opaque => AlphaTest::Opaque,
                AlphaMode2d::Mask(cutoff) => AlphaTest::Mask(cutoff),
                AlphaMode2d::Blend => AlphaTest::Blend,
            },
            alpha: self.color.alpha(),
            texture: self.texture.as_ref().map(Handle::id),
            uv_transform: self.uv_transform,
            ..Default::default()
        }
    }
}
