//! Materials of one's own, overruled ones, and textures that cannot be read. `windmill-bevy` holds the rest to Bevy's pixels.

use bevy_asset::{AsAssetId, Asset, AssetApp, AssetId, Assets, Handle, RenderAssetUsages};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::primitives::Rectangle;
use bevy_math::{Vec2, Vec3};
use bevy_mesh::{Mesh, UvChannel};
use bevy_picking::mesh_picking::ray_cast::SimplifiedMesh;
use bevy_raypick::*;
use bevy_reflect::TypePath;
use bevy_transform::components::Transform;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use crate::stage::*;

/// On a square at z = -2, these pixels are on its left half and its right half.
const LEFT: i16 = 350;
const RIGHT: i16 = 450;

#[derive(Asset, TypePath)]
struct Leaves(Handle<Image>);

impl PickableMaterial for Leaves {
    fn pick_material(&self) -> PickMaterial {
        masked(&self.0)
    }
}

#[derive(Component)]
struct MeshLeaves(Handle<Leaves>);

impl AsAssetId for MeshLeaves {
    type Asset = Leaves;

    fn as_asset_id(&self) -> AssetId<Leaves> {
        self.0.id()
    }
}

fn masked(texture: &Handle<Image>) -> PickMaterial {
    PickMaterial { alpha_test: AlphaTest::Mask(0.5), texture: Some(texture.id()), ..Default::default() }
}

fn two_texels(data: Vec<u8>, format: TextureFormat) -> Image {
    let size = Extent3d { width: 2, height: 1, ..Default::default() };
    Image::new(size, TextureDimension::D2, data, format, RenderAssetUsages::all())
}

fn left_half_clear() -> Image {
    two_texels([[0; 4], [255; 4]].concat(), TextureFormat::Rgba8UnormSrgb)
}

fn stage_with(image: Image) -> (Stage, Handle<Image>) {
    let mut stage = ours();
    stage.app.init_asset::<Image>().init_asset::<Leaves>().add_plugins(PickMaterialPlugin::<MeshLeaves>::default());
    let image = stage.world().resource_mut::<Assets<Image>>().add(image);
    (stage, image)
}

fn halves(stage: &mut Stage) -> [bool; 2] {
    [LEFT, RIGHT].map(|x| !stage.hover(x, 200).is_empty())
}

#[test]
fn a_material_of_ones_own_is_followed_until_it_is_overruled_or_removed() {
    let (mut stage, image) = stage_with(left_half_clear());
    let leaves = stage.world().resource_mut::<Assets<Leaves>>().add(Leaves(image.clone()));
    let entity = stage.square(-2.0, MeshLeaves(leaves));
    assert_eq!(halves(&mut stage), [false, true]);

    let right_half_clear = two_texels(
        [[1.0f32; 4], [0.0; 4]].as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
        TextureFormat::Rgba32Float,
    );
    stage.world().resource_mut::<Assets<Image>>().insert(&image, right_half_clear).unwrap();
    assert_eq!(halves(&mut stage), [true, false]);
    stage.insert(entity, PickMaterial::default());
    assert_eq!(halves(&mut stage), [true, true]);
    stage.remove::<PickMaterial>(entity);
    assert_eq!(halves(&mut stage), [true, false]);

    let stand_in = SimplifiedMesh(stage.add(Rectangle::new(2.0, 2.0)));
    stage.insert(entity, stand_in);
    assert_eq!(halves(&mut stage), [true, true]);
    stage.remove::<(SimplifiedMesh, MeshLeaves)>(entity);
    assert_eq!(halves(&mut stage), [true, true]);
}

#[test]
fn a_texture_that_cannot_be_read_is_reported_once_and_counts_as_opaque() {
    let mut compressed = left_half_clear();
    compressed.texture_descriptor.format = TextureFormat::Bc7RgbaUnorm;
    for (image, problem) in [
        (Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..left_half_clear() }, TextureProblem::NoCpuData),
        (Image::new_target_texture(2, 1, TextureFormat::Rgba8Unorm, None), TextureProblem::WrittenByGpu),
        (compressed, TextureProblem::Format(TextureFormat::Bc7RgbaUnorm)),
    ] {
        let (mut stage, image) = stage_with(image);
        let (mut reports, entity) = (Vec::new(), stage.square(-2.0, masked(&image)));
        for _ in 0..3 {
            stage.square(-3.0, masked(&image));
            stage.app.update();
            reports.extend(stage.world().resource_mut::<Messages<UnreadableTexture>>().drain());
        }
        assert_eq!(Vec::from_iter(reports.into_iter().map(|it| (it.image, it.problem))), [(image.id(), problem)]);
        assert_eq!(stage.hover(LEFT, 200), [entity]);
    }
}

#[test]
fn a_hit_has_the_first_uvs_where_the_material_reads_the_second() {
    let (mut stage, image) = stage_with(left_half_clear());
    let reversed = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mesh = Mesh::from(Rectangle::new(2.0, 2.0)).with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, reversed);
    stage.spawn(
        mesh,
        (PickMaterial { uv_channel: UvChannel::Uv1, ..masked(&image) }, Transform::from_translation(Vec3::Z * -2.0)),
    );
    assert_eq!(halves(&mut stage), [true, false]);
    let uv = stage.hit(LEFT, 200).extra_as::<RayHit>().unwrap().uv.unwrap();
    assert!(uv.distance(Vec2::new(0.25, 0.5)) < 1e-5, "{uv}");
}
