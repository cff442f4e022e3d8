//! What is past a limit of the GPU is drawn anyway, or refused with a message.

use std::sync::Arc;

use image::ImageEncoder as _;
use raypick::draw::{Color, Drawing};
use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};
use raypick_io::{Image, ImageSource, Material, Model, MorphTarget, Part, Texture};
use raypick_viewer::render::{Behind, Gpu, GpuModel, Overlay, Renderer, Shot, View};

use crate::common::{gpu, model_of, sheet, shot_from};
use crate::render::{differing, is_backdrop, picture, picture_on};

/// The least that any WebGPU device offers, and buffers of a mebibyte.
pub fn small_gpu() -> Gpu {
    let limits =
        wgpu::Limits { max_buffer_size: 1 << 20, max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    Gpu::headless_with(|_| wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() }).unwrap()
}

/// A square whose left half is red and whose right half is blue, with no lighting.
fn textured(width: u32) -> Model {
    let mut png = std::io::Cursor::new(Vec::new());
    let halves =
        image::RgbImage::from_fn(width, 1, |x, _| if x < width / 2 { [200, 0, 0] } else { [0, 0, 100] }.into());
    halves.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut part = sheet(2.0, -4.0, 1);
    part.uv_sets.push(Arc::new(vec![[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]]));
    part.material = Some(0);
    Model {
        images: vec![Image { name: "halves".into(), source: ImageSource::Bytes(png.into_inner().into()) }],
        materials: vec![Material { texture: Some(Texture::new(0)), unlit: true, ..Material::default() }],
        ..model_of([part])
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_texture_keeps_its_colours_even_when_it_is_wider_than_the_gpu_allows() {
    for width in [64, 9000] {
        let picture = picture_on(&small_gpu(), &textured(width), &shot_from(Vec3::ZERO));
        assert_eq!([picture.at(88, 50), picture.at(112, 50)], [[200, 0, 0], [0, 0, 100]]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_mesh_beyond_the_buffer_limit_is_split_and_looks_the_same() {
    let (model, small) = (model_of([sheet(3.0, -4.0, 300)]), small_gpu());
    assert!(GpuModel::new(&small, &model, &model.pose(None)).unwrap().page_count() > 2);
    let split = picture_on(&small, &model, &shot_from(Vec3::ZERO));
    assert!((14..86).all(|y| (64..136).all(|x| !is_backdrop(split.at(x, y)))));
    assert_eq!(differing(&split, &picture(&model, &shot_from(Vec3::ZERO))), 0);
}

#[test]
#[ignore = "needs a GPU"]
fn what_the_gpu_cannot_hold_is_an_error_that_gives_the_limit() {
    let (mut model, small) = (model_of([sheet(1.0, -4.0, 1)]), small_gpu());
    let on_gpu = GpuModel::new(&small, &model, &model.pose(None)).unwrap();
    let lens = Lens::perspective(Angle::degrees(45.0));
    let wide = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(9000, 10)).unwrap();
    let error = Renderer::new(&small).picture(&on_gpu, &Shot::new(View::of(&wide, raypick::Aabb::EMPTY))).unwrap_err();
    assert_eq!(error.to_string(), "too large for this GPU: a picture of 9000x10, where a side may be 8192");

    model.nodes[0].instances = vec![raypick::Matrix4::IDENTITY; 20_000];
    let error = GpuModel::new(&small, &model, &model.pose(None)).err().unwrap();
    assert_eq!(error.to_string(), "too large for this GPU: 20000 placed parts, where 13107 fit");
}

#[test]
#[ignore = "needs a GPU"]
fn a_drawing_behind_a_surface_is_hidden_faint_or_shown_even_past_the_buffer_limit() {
    let (model, small) = (model_of([sheet(2.0, -4.0, 1)]), small_gpu());
    let mut drawing = Drawing::default();
    (0..30_000).for_each(|_| drawing.point(Vec3::Z, Color::RED));
    drawing.segment(Vec3::new(-9.0, 0.05, -5.0), Vec3::new(9.0, 0.05, -5.0), Color::rgb(255, 0, 0));
    let [hidden, faint, shown] = [Behind::Hidden, Behind::Faint, Behind::Shown].map(|behind| {
        let picture = picture_on(
            &small,
            &model,
            &Shot { overlays: vec![Overlay::new(&drawing, behind)], ..shot_from(Vec3::ZERO) },
        );
        assert_eq!(picture.at(30, 49), [255, 0, 0]);
        picture.at(100, 49)[1]
    });
    assert_eq!([hidden, shown], [picture(&model, &shot_from(Vec3::ZERO)).at(100, 49)[1], 0]);
    assert!(faint > shown + 20 && faint < hidden - 20);
}

#[test]
#[ignore = "needs a GPU"]
fn morph_weights_past_the_buffer_limit_are_refused_before_they_are_made() {
    let mut model = model_of([sheet(1.0, -4.0, 1)]);
    let target = MorphTarget { positions: Arc::new(vec![[0.0; 3]; 4]), normals: None };
    model.meshes[0].parts[0].morph_targets = vec![target; 10_000];
    model.nodes[0].instances = vec![raypick::Matrix4::IDENTITY; 10_000];
    let error = GpuModel::new(&small_gpu(), &model, &model.pose(None)).err().unwrap();
    assert_eq!(error.to_string(), "too large for this GPU: 100000000 numbers for joints and weights, where 262144 fit");
}

/// Each image costs its own bytes and 64 MiB of texels; a file of no size may expand to 256 MiB.
#[test]
#[ignore = "needs a GPU"]
fn textures_past_the_limit_of_expansion_are_left_out_by_name() {
    let (mut model, mut png) = (textured(2), Vec::new());
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.write_image(&vec![0; 1 << 26], 4096, 4096, image::ExtendedColorType::Rgba8).unwrap();
    let (part, material) = (model.meshes[0].parts[0].clone(), model.materials[0].clone());
    let source = ImageSource::Bytes(png.into());
    model.images = (0..6).map(|image| Image { name: format!("flat {image}"), source: source.clone() }).collect();
    model.materials = (0..6).map(|image| Material { texture: Some(Texture::new(image)), ..material.clone() }).collect();
    model.meshes[0].parts = (0..6).map(|material| Part { material: Some(material), ..part.clone() }).collect();
    let past = "4096x4096 texels: it expands past the limit of 256 MiB plus 256 times its size";
    let on_gpu = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();
    assert_eq!(on_gpu.warnings(), [4, 5].map(|image| format!("flat {image}: {past}")));
}

/// Rows are padded to 256 bytes, and the tallest picture is read in two bands.
#[test]
#[ignore = "needs a GPU"]
fn a_picture_of_any_shape_is_read_back_whole() {
    let (mut model, small) = (model_of([sheet(0.5, -4.0, 1)]), small_gpu());
    model.meshes[0].parts[0].material = Some(0);
    model.materials.push(Material { unlit: true, ..Material::default() });
    let (on_gpu, mut renderer) = (GpuModel::new(&small, &model, &model.pose(None)).unwrap(), Renderer::new(&small));
    for [width, height] in [[1, 1], [63, 3], [64, 3], [65, 3], [8192, 1], [3, 8192]] {
        let (viewport, lens) = (Viewport::new(width, height), Lens::orthographic(1e-4 * f64::from(height)));
        let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, viewport).unwrap();
        let shot = Shot::new(View::of(&camera, Aabb::new([-5.0; 3], [5.0; 3])));
        let pixels = renderer.picture(&on_gpu, &shot).unwrap().pixels;
        assert!(pixels == vec![[255; 3]; (width * height) as usize], "{width}x{height}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_device_that_is_too_small_or_lost_is_an_error() {
    let required_limits = wgpu::Limits { max_storage_buffers_per_shader_stage: 4, ..Default::default() };
    let error = Gpu::headless_with(|_| wgpu::DeviceDescriptor { required_limits, ..Default::default() }).unwrap_err();
    assert!(error.to_string().contains("gives a shader 4 storage buffers, not 8"), "{error}");

    let (model, lost) = (model_of([sheet(1.0, -4.0, 1)]), small_gpu());
    let (on_gpu, mut renderer) = (GpuModel::new(&lost, &model, &model.pose(None)).unwrap(), Renderer::new(&lost));
    let mut drawing = Drawing::default();
    drawing.point(-Vec3::Z, Color::RED);
    drawing.label(-Vec3::Z, "here", Color::RED);
    let shot = Shot { overlays: vec![Overlay::new(&drawing, Behind::Shown)], ..shot_from(Vec3::ZERO) };
    lost.device.destroy();
    let error = renderer.picture(&on_gpu, &shot).unwrap_err();
    assert!(error.to_string().starts_with("the GPU failed: "), "{error}");
}

#[test]
fn a_view_of_no_depth_is_still_a_view() {
    let lens = Lens::perspective(Angle::degrees(45.0)).with_near(0.0).with_far(1e-30);
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(8, 8)).unwrap();
    assert!(View::of(&camera, Aabb::EMPTY).stored_depth(Vec3::Z * -1e-30).abs() < 1e-9);
}
