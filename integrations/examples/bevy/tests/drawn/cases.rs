//! Squares that are drawn whole, in part or not at all, each for a reason of its own.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::{NoCpuCulling, NoFrustumCulling, VisibilityRange};
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::math::Affine2;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{UvChannel, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use bevy::sprite_render::AlphaMode2d;

use crate::studio::place;

/// How much of a square an ordinary camera draws. This keeps a case from passing because it shows nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    Whole,
    Part,
    Nothing,
}
use Shown::*;

/// Fills the cells in turn.
pub struct Cases<'w> {
    world: &'w mut World,
    pub list: Vec<(&'static str, Shown)>,
}

/// It covers 36 of its cell's pointers.
pub fn square() -> Mesh {
    Rectangle::new(1.5, 1.5).into()
}

/// A square whose vertex alpha falls from left to right.
fn fading_square() -> Mesh {
    square().with_inserted_attribute(
        Mesh::ATTRIBUTE_COLOR,
        [0.0, 1.0, 1.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]).to_vec(),
    )
}

/// Two by two texels, of which one is clear, and black unless it glows.
pub fn texture(clear: usize, glows: bool) -> Image {
    let mut texels = [[255; 4]; 4];
    texels[clear] = [255 * u8::from(glows), 0, 0, 0];
    let size = Extent3d { width: 2, height: 2, ..default() };
    Image::new(size, TextureDimension::D2, texels.concat(), TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

impl<'w> Cases<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self { world, list: Vec::new() }
    }

    fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.world.resource_mut::<Assets<A>>().add(asset)
    }

    fn next(&mut self, name: &'static str, shown: Shown) -> Transform {
        self.list.push((name, shown));
        Transform::from_translation(place(self.list.len() - 1))
    }

    fn solid(
        &mut self,
        name: &'static str,
        shown: Shown,
        mesh: Mesh,
        material: StandardMaterial,
    ) -> EntityWorldMut<'_> {
        let (mesh, material, place) = (self.add(mesh), self.add(material), self.next(name, shown));
        self.world.spawn((Mesh3d(mesh), MeshMaterial3d(material), place, Name::new(name)))
    }

    pub fn culling(&mut self) {
        let (turned, mirrored) = (Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, 1.0, 1.0));
        for (name, shown, scale, cull_mode, double_sided) in [
            ("a front", Whole, Vec3::ONE, Some(Face::Back), false),
            ("a back", Nothing, turned, Some(Face::Back), false),
            ("a back that is only lit on both sides", Nothing, turned, Some(Face::Back), true),
            ("a back with no culling", Whole, turned, None, false),
            ("a culled front", Nothing, Vec3::ONE, Some(Face::Front), false),
            ("a mirrored front", Nothing, mirrored, Some(Face::Back), false),
            ("a mirrored back", Whole, Vec3::new(1.0, 1.0, -1.0), Some(Face::Back), false),
            ("a mirrored front, as glTF loads it", Whole, mirrored, Some(Face::Front), false),
        ] {
            let mut entity = self.solid(name, shown, square(), StandardMaterial { cull_mode, double_sided, ..red() });
            entity.get_mut::<Transform>().unwrap().scale = scale;
        }
    }

    pub fn alpha(&mut self) {
        let [holed, glowing] = [false, true].map(|glows| Some(self.add(texture(1, glows))));
        for (name, shown, alpha_mode, base_color_texture) in [
            ("opaque", Whole, AlphaMode::Opaque, &holed),
            ("a mask", Part, AlphaMode::Mask(0.5), &holed),
            ("blended", Part, AlphaMode::Blend, &holed),
            ("added", Part, AlphaMode::Add, &holed),
            ("multiplied", Part, AlphaMode::Multiply, &holed),
            ("premultiplied", Part, AlphaMode::Premultiplied, &holed),
            ("premultiplied, with a glow", Whole, AlphaMode::Premultiplied, &glowing),
            ("alpha to coverage", Part, AlphaMode::AlphaToCoverage, &holed),
        ] {
            let base_color_texture = base_color_texture.clone();
            self.solid(name, shown, square(), StandardMaterial { alpha_mode, base_color_texture, ..red() });
        }
        let faint = |alpha, alpha_mode| StandardMaterial {
            base_color: Color::srgba(1.0, 0.0, 0.0, alpha),
            alpha_mode,
            ..red()
        };
        self.solid("glass", Whole, square(), faint(0.3, AlphaMode::Blend));
        self.solid("a base colour under the cutoff", Nothing, square(), faint(0.3, AlphaMode::Mask(0.5)));
        self.solid("vertex alpha times the base colour's", Part, fading_square(), faint(0.8, AlphaMode::Mask(0.5)));

        let masked = StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), base_color_texture: holed, ..red() };
        let uv_transform = Affine2::from_scale_angle_translation(Vec2::new(1.7, 2.3), 0.4, Vec2::new(-0.3, 0.1));
        self.solid("the default sampler", Part, square(), StandardMaterial { uv_transform, ..masked.clone() });
        for (name, mode) in [("clamped", ImageAddressMode::ClampToEdge), ("mirrored", ImageAddressMode::MirrorRepeat)] {
            let mut sampler = ImageSamplerDescriptor::linear();
            sampler.set_address_mode(mode);
            let base_color_texture =
                Some(self.add(Image { sampler: ImageSampler::Descriptor(sampler), ..texture(2, false) }));
            self.solid(name, Part, square(), StandardMaterial { uv_transform, base_color_texture, ..masked.clone() });
        }
        let second = StandardMaterial { base_color_channel: UvChannel::Uv1, ..masked };
        let uvs = vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
        self.solid("the second UVs", Part, square().with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, uvs), second.clone());
        self.solid("second UVs that are missing", Part, square(), second);
    }

    pub fn poses(&mut self) {
        // Each joint is placed so that the blend lands in the cell, and scaled so that the square is the same size.
        for (name, shown, weights, mirror) in [
            ("a skin", Part, [0.25, 0.75], 1.0),
            ("weights that sum to a half", Part, [0.125, 0.375], 1.0),
            ("weights that sum to two", Part, [0.5, 1.5], 1.0),
            ("mirrored joints", Nothing, [0.25, 0.75], -1.0),
        ] {
            let (middle, sum) = (place(self.list.len()), weights[0] + weights[1]);
            let joint = |turn| {
                let scale = Vec3::new(0.7 * mirror, 0.7, 0.7) / sum;
                Transform { translation: middle / sum, rotation: Quat::from_rotation_z(turn), scale }
            };
            let joints = [0.0, 0.7].map(|turn| self.world.spawn(joint(turn)).id()).into();
            let inverse_bindposes = self.add(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; 2]));
            // One corner has a little less weight than the others.
            let weights = [1.0, 1.0, 1.0, 0.96].map(|share| [weights[0] * share, weights[1] * share, 0.0, 0.0]);
            let mesh = square()
                .with_inserted_attribute(
                    Mesh::ATTRIBUTE_JOINT_INDEX,
                    VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; 4]),
                )
                .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights.to_vec());
            self.solid(name, shown, mesh, red()).insert((SkinnedMesh { inverse_bindposes, joints }, NoFrustumCulling));
        }
        let offsets = [Vec3::new(-1.1, -0.9, 0.0), Vec3::ZERO, Vec3::X * 0.7, Vec3::ZERO];
        let mesh =
            square().with_morph_targets(offsets.map(|by| MorphAttributes::new(by, Vec3::ZERO, Vec3::ZERO)).into());
        self.solid("a morph", Part, mesh, red()).insert(MeshMorphWeights::Value { weights: vec![0.8] });
    }

    pub fn levels_of_detail(&mut self) {
        for (name, shown, [near, far]) in [("in range", Whole, [15.0, 30.0]), ("out of range", Nothing, [0.0, 15.0])] {
            self.solid(name, shown, square(), red()).insert((VisibilityRange::abrupt(near, far), NoCpuCulling));
        }
    }

    pub fn flat(&mut self) {
        let texture = Some(self.add(texture(1, false)));
        let red = ColorMaterial { color: Color::srgb(1.0, 0.0, 0.0), texture, ..default() };
        let uv_transform = Affine2::from_scale_angle_translation(Vec2::splat(1.9), 0.3, Vec2::ZERO);
        for (name, shown, mesh, material) in [
            ("2D, opaque", Whole, square(), ColorMaterial { alpha_mode: AlphaMode2d::Opaque, ..red.clone() }),
            ("2D, blended", Part, square(), red.clone()),
            ("2D, from behind", Part, square().scaled_by(Vec3::new(-1.0, 1.0, 1.0)), red.clone()),
            (
                "2D, a mask",
                Part,
                fading_square(),
                ColorMaterial { alpha_mode: AlphaMode2d::Mask(0.3), uv_transform, ..red },
            ),
            ("2D, clear", Nothing, square(), ColorMaterial::from_color(Color::NONE)),
        ] {
            let (mesh, material, place) = (self.add(mesh), self.add(material), self.next(name, shown));
            self.world.spawn((Mesh2d(mesh), MeshMaterial2d(material), place));
        }
    }
}

fn red() -> StandardMaterial {
    StandardMaterial { base_color: Color::srgb(1.0, 0.0, 0.0), unlit: true, ..default() }
}
