//! The hit at every pixel, held to one pick a pixel.

mod scenes;

use fastrand::Rng;
use raypick::*;

use self::scenes::{random_camera, random_scene};
use crate::support::{at, camera, cube, lens, quad, scene_of, wall};

fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |row| (0..width).map(move |column| [column, row]))
}

/// Returns how many pixels have a hit.
#[track_caller]
fn assert_picked(image: &HitImage, picks: &[Option<Hit>], label: &str) -> usize {
    for (pixel, pick) in pixels(image.size()).zip(picks) {
        assert_eq!(image.hit(pixel), *pick, "{label}, at {pixel:?}");
        let brief = image.get(pixel);
        assert_eq!(
            brief.map(|it| (it.object, it.id, it.primitive)),
            pick.map(|it| (it.object, it.id, it.primitive())),
            "{label}, at {pixel:?}"
        );
        if let (Some(brief), Some(pick)) = (brief, pick) {
            let error = (f64::from(brief.distance) - pick.distance).abs();
            assert!(error < 1e-3 * pick.distance + 1e-4, "{label}, at {pixel:?}: {brief:?} for {pick:?}");
        }
    }
    picks.iter().flatten().count()
}

fn picks(query: Query, camera: &Camera, image: &HitImage) -> Vec<Option<Hit>> {
    let query = query.scene().query(query.options().with_radius(0));
    pixels(image.size()).map(|pixel| query.pick(camera, image.center(pixel))).collect()
}

#[track_caller]
fn assert_image_is_picks(scene: &Scene, camera: &Camera) -> usize {
    let image = scene.image(camera).unwrap();
    assert_picked(&image, &picks(scene.into(), camera, &image), "")
}

fn check_random_scenes(seeds: std::ops::Range<u64>, has_marks: bool) {
    let mut hits = 0;
    for seed in seeds.clone() {
        let random = &mut Rng::with_seed(seed ^ 0xabcdef);
        let center = if random.u8(..5) == 0 { Vec3::new(4e6, -3e5, 7e4) } else { Vec3::ZERO };
        let (camera, [scanned, prepared]) =
            (random_camera(center, random), [(); 2].map(|()| random_scene(seed, center, has_marks)));
        prepared.prepare();
        let (filter, middle) =
            (|hit: &Hit| hit.primitive().is_none_or(|number| number % 3 != 0), camera.position().distance(center));
        let options = match random.u8(..10) {
            0 => Options::new().with_filter(&filter),
            1 => Options::new().with_faces(Faces::Both),
            2 => Options::new().with_range(middle - 0.4..=middle + 0.5),
            _ => Options::new(),
        };
        let image = prepared.query(options).image(&camera).unwrap();
        let picks = picks(prepared.query(options), &camera, &image);
        hits += assert_picked(&image, &picks, &format!("seed {seed}, prepared"));
        assert_picked(&scanned.query(options).image(&camera).unwrap(), &picks, &format!("seed {seed}, with no index"));
    }
    assert!(hits > 1000 * seeds.count(), "only {hits} hits");
}

#[test]
fn an_image_of_random_surfaces_is_one_pick_a_pixel() {
    check_random_scenes(0..SEEDS, false);
}

#[test]
fn an_image_with_lines_points_and_sprites_is_one_pick_a_pixel() {
    check_random_scenes(100_000..100_000 + SEEDS, true);
}

const SEEDS: u64 = 40;

#[test]
fn edges_and_vertices_that_lie_on_pixel_centres_go_as_in_a_pick() {
    // Each vertex of the sheet is on a centre, and so are its diagonals and the cube's edges.
    let positions: Vec<_> =
        (0..41 * 41u16).map(|at| [f32::from(at % 41) * 3.0 - 60.5, f32::from(at / 41) - 20.5, -8.0]).collect();
    let cells = (0..41 * 40).filter(|first| first % 41 < 40);
    let sheet = Mesh::new(
        positions,
        cells.flat_map(|first| [0, 1, 42, 0, 42, 41].map(|step| first + step)).collect::<Vec<u32>>(),
    );
    let mut scene = scene_of([sheet.unwrap()]);
    scene.insert(cube(5.0), at(0.0, 0.0, -7.0)).unwrap();
    let camera =
        Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::orthographic(50.0), Viewport::new(150, 50)).unwrap();
    assert_eq!(assert_image_is_picks(&scene, &camera), 121 * 41);
}

#[test]
fn a_floor_through_the_eye_or_out_to_the_horizon_goes_as_in_a_pick() {
    let camera =
        Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::perspective(Angle::degrees(60.0)), Viewport::new(41, 41))
            .unwrap();
    let lying = Matrix4::from_columns([
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, -1.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]);
    for floor in [Object::new(quad(1e6, 0.0)), Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Z).unwrap()).into()] {
        for (height, hits) in [(-1.0, 41 * 20), (0.0, 0)] {
            let mut scene = Scene::new();
            scene.insert(floor.clone(), at(0.0, height, 0.0) * lying).unwrap();
            assert!(assert_image_is_picks(&scene, &camera) >= hits);
        }
    }
}

#[test]
fn scenes_of_any_scale_go_as_in_a_pick() {
    for scale in [1e-45, 1e-25, 1e-9, 1e9, 1e25, 1e45] {
        let mut scene = Scene::new();
        for x in [-0.4, 0.3] {
            let turn = Matrix4::from_rotation([1.0, 2.0, 3.0], Angle::degrees(30.0));
            scene.insert(cube(1.0), Matrix4::from_scale([scale; 3]) * at(x, 0.0, -3.0) * turn).unwrap();
        }
        let lens = Lens::perspective(Angle::degrees(50.0)).with_near(0.1 * scale);
        let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(30, 20)).unwrap();
        let image = scene.image(&camera).unwrap();
        let picks = picks((&scene).into(), &camera, &image);
        assert_eq!(image.map_hits(|hit| hit), picks, "at a scale of {scale}");
        assert!(picks.iter().flatten().count() > 60, "at a scale of {scale}");
    }
}

#[test]
fn a_stack_of_coincident_walls_goes_to_the_first() {
    let (scene, camera) = (
        scene_of(vec![wall(); 30]),
        Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(20, 20)).unwrap(),
    );
    assert_eq!(scene.image(&camera).unwrap().map(|pixel| pixel.map(|it| it.id)), [Some(0); 400]);
}

#[test]
fn a_window_is_that_part_of_the_whole_image() {
    let scene =
        scene_of([Object::new(quad(1.0, -3.0)), Points::new([[1.0, 1.0, -2.9]]).unwrap().with_size(9.0).into()]);
    let (whole, window) = (scene.image(&camera()).unwrap(), scene.image_of(&camera(), [330, 130], [140, 7]).unwrap());
    assert_eq!(window.center([0, 0]), Pixel::physical(330.5, 130.5));
    assert!(pixels([140, 7]).all(|[x, y]| window.hit([x, y]) == whole.hit([330 + x, 130 + y])));
    assert_eq!(
        [[0, 0], [70, 6], [139, 0], [140, 0]].map(|pixel| window.get(pixel).map(|it| it.id)),
        [None, Some(0), Some(1), None]
    );
    assert!(scene.image_of(&camera(), [3, 4], [0, 0]).unwrap().map(|pixel| pixel).is_empty());
}

#[test]
fn a_window_outside_the_picture_or_of_too_many_pixels_is_refused() {
    let huge = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(20_000, 20_000)).unwrap();
    let scene = scene_of([wall()]);
    assert!(scene.image(&huge).unwrap_err().to_string().contains("2^28"));
    assert!(scene.image_of(&camera(), [u32::MAX, 0], [2, 2]).unwrap_err().to_string().contains("sticks out"));
    assert!(scene.image_of(&huge, [19_990, 10_000], [10, 10]).unwrap().get([9, 9]).is_some());
}
