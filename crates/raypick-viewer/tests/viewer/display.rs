//! Edges, shading and colours of points, outlines, and drafts.

use std::sync::Arc;

use raypick::{Matrix4, Vec3};
use raypick_io::{Column, Model, Part, Per, Topology};
use raypick_viewer::render::{Coloring, GpuModel, Picture, Ramp, Renderer, Shot, Style};

use crate::common::{gpu, model_of, sheet, shot_from};
use crate::limits::small_gpu;
use crate::render::{differing, is_backdrop, picture, picture_on};

pub fn points(positions: impl IntoIterator<Item = [f32; 3]>) -> Part {
    Part { topology: Topology::Points, positions: Arc::new(positions.into_iter().collect()), ..Part::default() }
}

/// A square of points, close enough to leave no gaps.
fn patch(half: f32, z: f32) -> Part {
    points(sheet(half, z, 60).positions.to_vec())
}

fn styled(model: &Model, style: Style) -> Picture {
    picture(model, &Shot { style, ..shot_from(Vec3::ZERO) })
}

/// The columns of the middle row that the second picture has darker.
fn darkened(plain: &Picture, shaded: &Picture) -> Vec<u32> {
    (0..200).filter(|&x| shaded.at(x, 50)[1] + 12 < plain.at(x, 50)[1]).collect()
}

#[test]
#[ignore = "needs a GPU"]
fn edges_show_steps_and_sharp_bends_and_leave_gentle_ones() {
    let edged = |model: &Model| {
        darkened(&styled(model, Style::default()), &styled(model, Style { edges: true, ..Style::default() }))
    };
    // The small square is from pixel 90 to 110, on one from 75 to 125.
    assert_eq!(edged(&model_of([sheet(2.0, -4.0, 9), sheet(0.72, -3.6, 9)])), [75, 89, 90, 109, 110, 124]);

    for (degrees, shows) in [(10.0_f32, false), (60.0, true)] {
        let mut roof = sheet(2.0, -4.0, 2);
        let slope = (degrees / 2.0).to_radians().tan();
        Arc::make_mut(&mut roof.positions).iter_mut().for_each(|at| at[2] -= at[0].abs() * slope);
        let within: Vec<_> = edged(&model_of([roof])).into_iter().filter(|x| (85..115).contains(x)).collect();
        assert_eq!(within, if shows { vec![99, 100] } else { vec![] }, "{degrees} degrees");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn depth_shading_darkens_the_points_just_behind_others() {
    let model = model_of([patch(2.0, -4.0), patch(0.57, -3.0)]);
    let style = Style::suiting(&model);
    let dark = darkened(&styled(&model, Style::default()), &styled(&model, style));
    // The near patch and the width of its points cover pixels 89 to 110.
    assert!(dark.contains(&88) && dark.contains(&111), "{dark:?}");
    assert!(dark.iter().all(|x| (85..89).contains(x) || (111..115).contains(x)), "{dark:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn points_take_the_ramp_by_height_or_by_a_value_on_any_gpu() {
    // The first is not drawn, and the rest are more than one of the small GPU's pages holds.
    let mut positions = vec![[f32::NAN; 3]];
    positions.extend((0..70_000).map(|_| [0.0, 0.0, 1.0]));
    positions.extend([[-4.0, -2.0, -4.0], [0.0, 0.4, -4.0], [4.0, 2.0, -4.0], [6.0, 0.0, -4.0]]);
    let mut values = vec![f64::NAN; 70_001];
    values.extend([110.0, 30.0, 10.0, f64::NAN]);
    let column = |values: &[f64]| {
        vec![Column { name: "intensity".into(), per: Per::Vertex, values: Arc::new(values.iter().copied().collect()) }]
    };
    let whole = Part { properties: column(&values), ..points(positions.clone()) };
    let few = Part { properties: column(&values[70_001..]), ..points(positions[70_001..].to_vec()) };
    let colored = |part: &Part, coloring| {
        let (model, gpu) = (model_of([part.clone()]), small_gpu());
        let mut on_gpu = GpuModel::new(&gpu, &model, &model.pose(None)).unwrap();
        on_gpu.set_coloring(&model, &model.pose(None), &coloring);
        let picture = Renderer::new(&gpu).picture(&on_gpu, &shot_from(Vec3::ZERO)).unwrap();
        let colors = [(50, 75), (100, 45), (150, 25), (175, 50)].map(|(x, y)| picture.at(x, y));
        (on_gpu.ramp().unwrap().range, colors)
    };
    let is_stop = |color: [u8; 3], stop: usize| (0..3).all(|at| color[at].abs_diff(Ramp::STOPS[stop][at]) <= 2);

    let (range, colors) = colored(&few, Coloring::Height(Vec3::Y));
    assert!(
        range == [-2.0, 2.0] && colors.into_iter().zip([0, 3, 5]).all(|(it, stop)| is_stop(it, stop)),
        "{colors:?}"
    );
    for part in [few, whole] {
        let (range, colors) = colored(&part, Coloring::Value("intensity".into()));
        assert_eq!((range, colors[3]), ([10.0, 110.0], [140; 3]));
        assert!(colors.into_iter().zip([5, 1, 0]).all(|(it, stop)| is_stop(it, stop)), "{colors:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_stray_point_does_not_use_up_the_ramp() {
    let model = model_of([patch(2.0, -4.0), points([[0.0, 1e6, 0.0]])]);
    let mut on_gpu = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();
    on_gpu.set_coloring(&model, &model.pose(None), &Coloring::suiting(&model, Vec3::Y));
    assert_eq!(on_gpu.ramp().unwrap().range, [-2.0, 2.0]);
}

#[test]
#[ignore = "needs a GPU"]
fn of_points_at_one_depth_the_first_shows_however_many_rows_are_drawn_at_once() {
    let colors = (0..500).map(|at| if at == 0 { [1.0, 0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0, 1.0] }).collect();
    let stack = Part { colors: Some(Arc::new(colors)), size: Some(80.0), ..points([[0.0, 0.0, -4.0]; 500]) };
    let lens = raypick::Lens::orthographic(2.0);
    let camera = raypick::Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, raypick::Viewport::new(2000, 100));
    let view = raypick_viewer::render::View::of(&camera.unwrap(), raypick::Aabb::new([-5.0; 3], [5.0; 3]));
    let picture = picture_on(&small_gpu(), &model_of([stack]), &Shot::new(view));
    for (at, &color) in picture.pixels.iter().enumerate() {
        let is_inside = (960..1040).contains(&(at % 2000)) && (10..90).contains(&(at / 2000));
        assert!(if is_inside { color == [255, 0, 0] } else { is_backdrop(color) }, "{at}: {color:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_outline_of_a_slanted_edge_is_as_smooth_as_the_edge() {
    let mut slanted = sheet(3.0, -4.0, 1);
    Arc::make_mut(&mut slanted.positions).iter_mut().for_each(|at| at[1] += at[0] / 32.0);
    let picture = picture(&model_of([slanted]), &Shot { hovered: Some(0), ..shot_from(Vec3::ZERO) });
    // The top of the outline rises by one pixel in 32, and so by a quarter of its blue at a time.
    let blue = |x| (0..12).map(|y| f64::from(picture.at(x, y)[2] - 41) / f64::from(255 - 41)).sum::<f64>();
    let steps: Vec<_> = (80..112).map(|x| blue(x + 1) - blue(x)).collect();
    assert!(steps.iter().all(|step| step.abs() < 0.3), "{steps:?}");
    assert!((steps.iter().sum::<f64>() - 1.0).abs() < 0.1, "{steps:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_hovered_cloud_is_tinted_and_its_gaps_stay_open() {
    let model = model_of([points(sheet(20.0, -4.0, 60).positions.to_vec())]);
    let [plain, hovered] = [None, Some(0)].map(|hovered| picture(&model, &Shot { hovered, ..shot_from(Vec3::ZERO) }));
    assert!(
        plain.pixels.iter().zip(&hovered.pixels).all(|(&plain, &hovered)| is_backdrop(plain) == (plain == hovered))
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_draft_differs_only_along_edges_and_is_never_kept_for_a_picture() {
    // From behind the eye to far off, so that some triangles are large, some are cut, and most are tiny.
    let mut ground = sheet(6.0, 0.0, 150);
    Arc::make_mut(&mut ground.positions)
        .iter_mut()
        .for_each(|at| *at = [at[0], -0.1 - 0.02 * at[0].sin(), -at[1] - 5.0]);
    let mut model = model_of([ground, sheet(0.5, -4.0, 50)]);
    let mirror = Matrix4::from_columns([
        [-1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [2.0, 1.0, 0.0, 1.0],
    ]);
    let turned = Matrix4::from_columns([
        [-1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, -1.0, 0.0],
        [4.0, 1.0, -8.0, 1.0],
    ]);
    model.nodes[1].instances = vec![Matrix4::from_translation([-2.0, 1.0, 0.0]), mirror, turned];
    let on_gpu = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();
    for hovered in [None, Some(1)] {
        let (shot, mut renderer) = (Shot { hovered, ..shot_from(Vec3::ZERO) }, Renderer::new(gpu()));
        let (draft, exact) = (renderer.draft(&on_gpu, &shot).unwrap(), picture(&model, &shot));
        let draft = gpu().read_picture(&draft).unwrap();
        let is_like = |a: [u8; 3], b: [u8; 3]| (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= 3);
        for (x, y) in (1..199).flat_map(|x| (1..99).map(move |y| (x, y))) {
            let is_flat = (0..9).all(|at| is_like(exact.at(x + at % 3 - 1, y + at / 3 - 1), exact.at(x, y)));
            assert!(
                !is_flat || is_like(draft.at(x, y), exact.at(x, y)),
                "{x}, {y}: {:?}",
                [&draft, &exact].map(|it| it.at(x, y))
            );
        }
        let drawn = [(75, 37), (125, 37), (150, 37), (100, 95)].map(|(x, y)| !is_backdrop(draft.at(x, y)));
        assert!(drawn == [true, true, false, true] && differing(&draft, &exact) > 50, "{drawn:?}");
        assert_eq!(differing(&renderer.picture(&on_gpu, &shot).unwrap(), &exact), 0);
    }
}
