//! What the renderer draws.

use std::sync::Arc;

use raypick::draw::{Color, Drawing};
use raypick::{Angle, Camera, Lens, Plane, Vec3, Viewport};
use raypick_io::{Image, ImageSource, LocalTransform, Material, Model, Texture};
use raypick_viewer::render::{Behind, Gpu, GpuModel, Overlay, Picture, Renderer, Shot, Style, View};

use crate::common::{gpu, model_of, sheet, shot_from};

fn picture_on(gpu: &Gpu, model: &Model, shot: &Shot<'_>) -> Picture {
    Renderer::new(gpu).picture(&GpuModel::new(gpu, model, &model.pose(None)).unwrap(), shot).unwrap()
}

fn picture(model: &Model, shot: &Shot<'_>) -> Picture {
    picture_on(gpu(), model, shot)
}

fn differing(a: &Picture, b: &Picture) -> usize {
    a.pixels.iter().zip(&b.pixels).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2)).count()
}

fn is_backdrop(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|&channel| channel < 70)
}

/// The least that any WebGPU device offers, and buffers of a mebibyte.
fn small_gpu() -> Gpu {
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
fn an_edge_through_the_middle_of_a_pixel_half_covers_it() {
    let mut model = model_of([sheet(1.0, -4.0, 1)]);
    model.materials.push(Material { unlit: true, ..Material::default() });
    model.meshes[0].parts[0].material = Some(0);
    let picture = picture(&model, &shot_from(Vec3::ZERO));
    let [inside, edge, outside] = [111, 112, 113].map(|x| picture.at(x, 50)[0]);
    assert!(inside == 255 && edge.abs_diff(inside.midpoint(outside)) < 3, "{inside} {edge} {outside}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_model_at_map_coordinates_looks_as_it_does_at_the_origin() {
    let mut model = model_of([sheet(0.001, -0.004, 3)]);
    let shot = |eye| Shot { style: Style { wireframe: true, ..Style::default() }, ..shot_from(eye) };
    let at_origin = picture(&model, &shot(Vec3::ZERO));
    let far = [4_321_987.654_3, 5_123_456.789, 812.345_6];
    model.nodes[0].transform =
        LocalTransform::Parts { translation: far, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };
    assert!(!is_backdrop(at_origin.at(102, 51)));
    assert_eq!(differing(&picture(&model, &shot(far.into())), &at_origin), 0);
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
fn points_triangles_and_labels_are_drawn_off_screen() {
    let mut drawing = Drawing::default();
    drawing.point(Vec3::new(-4.0, 0.0, -4.0), Color::BLUE);
    drawing.triangle([[-2.0, -1.0, -4.0], [-1.0, 1.0, -4.0], [0.0, -1.0, -4.0]].map(Vec3::from), Color::GREEN);
    drawing.label(Vec3::new(1.0, 0.0, -4.0), "WWWW", Color::rgb(255, 0, 0));
    drawing.label(Vec3::Z, "behind the eye", Color::rgb(255, 0, 0));
    let picture = picture(
        &Model::default(),
        &Shot { overlays: vec![Overlay::new(&drawing, Behind::Hidden)], ..shot_from(Vec3::ZERO) },
    );

    assert_eq!(
        [picture.at(50, 50), picture.at(87, 52)],
        [Color::BLUE, Color::GREEN].map(|Color([r, g, b, _])| [r, g, b])
    );
    let text: Vec<_> =
        (0..200 * 100).filter(|&at| picture.pixels[at][0] > 150).map(|at| (at % 200, at / 200)).collect();
    assert!(text.len() > 50 && text.iter().all(|(x, y)| (113..190).contains(x) && (20..50).contains(y)));
}

#[test]
#[ignore = "needs a GPU"]
fn each_style_and_the_section_show_what_they_promise() {
    let mut backward = sheet(2.0, -4.0, 1);
    Arc::make_mut(backward.indices.as_mut().unwrap()).swap(0, 1);
    let model = model_of([backward]);
    let styled = |style| picture(&model, &Shot { style, ..shot_from(Vec3::ZERO) });
    let (plain, off) = (styled(Style::default()), Style::default());
    let [front, back] = [|picture: &Picture| picture.at(85, 45), |picture: &Picture| picture.at(115, 60)];

    assert!(!is_backdrop(front(&plain)) && is_backdrop(back(&plain)));
    assert!(!is_backdrop(back(&styled(Style { both_faces: true, ..off }))));
    let tinted = styled(Style { back_face_tint: true, ..off });
    assert!(back(&tinted)[0] / 2 > back(&tinted)[1] && front(&tinted) == front(&plain));
    let see_through = front(&styled(Style { x_ray: true, ..off }));
    assert!(see_through[0] < front(&plain)[0] - 50 && !is_backdrop(see_through));
    assert!(differing(&styled(Style { wireframe: true, ..off }), &plain) > 100);
    assert!(
        styled(Style { face_normals: true, ..off }).pixels.iter().any(|[red, _, blue]| blue.saturating_sub(*red) > 50)
    );

    let section = Some(Plane::new([-1.0, 0.0, 0.0], Vec3::X).unwrap());
    let cut = picture(&model, &Shot { section, ..shot_from(Vec3::ZERO) });
    assert!(is_backdrop(cut.at(86, 30)) && !is_backdrop(cut.at(88, 30)));
}

#[test]
#[ignore = "needs a GPU"]
fn a_kept_picture_is_never_stale() {
    let mut model = model_of([sheet(1.0, -4.0, 1)]);
    let mut on_gpu = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();
    let mut renderer = Renderer::new(gpu());
    let mut check = |on_gpu: &GpuModel, model: &Model, shot: Shot<'_>| {
        assert_eq!(differing(&renderer.picture(on_gpu, &shot).unwrap(), &picture(model, &shot)), 0);
    };
    for (eye, hovered, growth) in [(0.0, Some(0), 1.0), (1.0, None, 1.0), (1.0, Some(0), 1.0), (1.0, Some(0), 1.5)] {
        check(&on_gpu, &model, Shot { hovered, growth, ..shot_from(Vec3::X * eye) });
    }
    model.nodes[0].transform = LocalTransform::Matrix(raypick::Matrix4::from_translation(Vec3::Y));
    on_gpu.set_pose(&model, &model.pose(None), &Default::default());
    check(&on_gpu, &model, Shot { hovered: Some(0), growth: 1.5, ..shot_from(Vec3::X) });
}
