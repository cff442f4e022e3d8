//! `StandardMaterial`, and extensions of a material.

use bevy_asset::Handle;
use bevy_color::ColorToComponents;
use bevy_material::AlphaMode;
use bevy_pbr::{ExtendedMaterial, Material, MaterialExtension, StandardMaterial};

use super::{AlphaTest, PickMaterial, PickableMaterial, alpha_of};

impl PickableMaterial for StandardMaterial {
    fn pick_material(&self) -> PickMaterial {
        let alpha_test = match self.alpha_mode {
            AlphaMode::Opaque => AlphaTest::Opaque,
            AlphaMode::Mask(cutoff) => AlphaTest::Mask(cutoff),
            // That is Bevy's cutoff with no multisampling. With it, half of the samples are covered there.
            AlphaMode::AlphaToCoverage => AlphaTest::Mask(0.5),
            AlphaMode::Blend | AlphaMode::Add | AlphaMode::Multiply => AlphaTest::Blend,
            AlphaMode::Premultiplied => AlphaTest::Premultiplied,
        };
        PickMaterial {
            // `double_sided` only turns the normals of back faces, for lighting.
            cull_mode: self.cull_mode,
            alpha_test,
            alpha: alpha_of(self.base_color.to_linear().to_f32_array(), alpha_test == AlphaTest::Premultiplied),
            texture: self.base_color_texture.as_ref().map(Handle::id),
            uv_channel: self.base_color_channel.clone(),
            uv_transform: self.uv_transform,
        }
    }
}

impl<B: Material + PickableMaterial, E: MaterialExtension> PickableMaterial for ExtendedMaterial<B, E> {
    fn pick_material(&self) -> PickMaterial {
        self.base.pick_material()
    }
}
