//! What the renderer draws.

use std::sync::Arc;

use raypick::draw::{Color, Drawing};
use raypick::{Aabb, Angle, Camera, Lens, Pixel, Plane, Region, Vec3, Viewport};
use raypick_io::{LocalTransform, Material, Model};
use raypick_viewer::render::{Behind, Gpu, GpuModel, Overlay, Picture, Renderer, Shot, Style, View};

use crate::common::{gpu, model_of, sheet, shot_from};

pub fn picture_on(gpu: &Gpu, model: &Model, shot: &Shot<'_>) -> Picture {
    Renderer::new(gpu).picture(&GpuModel::new(gpu, model, &model.pose(None)).unwrap(), shot).unwrap()
}

pub fn picture(model: &Model, shot: &Shot<'_>) -> Picture {
    picture_on(gpu(), model, shot)
}

pub fn differing(a: &Picture, b: &Picture) -> usize {
    a.pixels.iter().zip(&b.pixels).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2)).count()
}

pub fn is_backdrop(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|&channel| channel < 70)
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
    // The label is level with its point, which is at (112.5, 50), and to the right of it.
    assert!(text.len() > 50 && text.iter().all(|(x, y)| (119..190).contains(x) && (40..60).contains(y)));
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

#[test]
#[ignore = "needs a GPU"]
fn a_label_is_beside_its_point_wherever_the_viewport_is_in_its_window() {
    let mut drawing = Drawing::default();
    drawing.label(Vec3::new(1.0, 0.0, -4.0), "WWWW", Color::RED);
    let [alone, in_a_window] = [0, 70].map(|corner| {
        let (lens, viewport) = (Lens::perspective(Angle::degrees(90.0)), Viewport::new(200, 100));
        let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, viewport.at(Pixel::physical(corner, corner)));
        let shot = Shot::new(View::of(&camera.unwrap(), Aabb::EMPTY));
        picture(&Model::default(), &Shot { overlays: vec![Overlay::new(&drawing, Behind::Shown)], ..shot })
    });
    assert!(alone.pixels.iter().any(|pixel| pixel[0] > 150) && differing(&alone, &in_a_window) == 0);
}

#[test]
#[ignore = "needs a GPU"]
fn through_its_own_camera_a_regions_drawing_is_its_outline() {
    let (shot, at) = (shot_from(Vec3::ZERO), |x: f64, y: f64| Pixel::physical(x, y));
    let cases = [
        (Region::rectangle(at(60.5, 20.5), at(130.5, 80.5)), [(60, 50), (100, 20), (130, 50), (100, 80)]),
        (Region::circle(at(100.5, 50.5), 30), [(70, 50), (100, 20), (130, 50), (100, 80)]),
        (
            Region::lasso([at(60.5, 20.5), at(160.5, 20.5), at(60.5, 120.5)]),
            [(60, 50), (100, 20), (130, 50), (100, 80)],
        ),
    ];
    for (region, outline) in cases {
        let drawing = region.unwrap().draw(shot.view.camera(), 6.0);
        let overlays = vec![Overlay::new(&drawing, Behind::Shown)];
        let picture = picture(&Model::default(), &Shot { overlays, ..shot.clone() });
        assert!(outline.iter().all(|&(x, y)| picture.at(x, y)[2] > 150), "{outline:?}");
        assert!((0..200).all(|x| is_backdrop(picture.at(x, 10))) && (75..125).all(|x| is_backdrop(picture.at(x, 50))));
    }
}
