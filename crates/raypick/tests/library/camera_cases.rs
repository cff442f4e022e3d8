//! Mistakes that picking code commonly makes with cameras. The answers were worked out on paper.

use raypick::*;

use crate::support::*;

const ONE: Matrix4 = Matrix4::IDENTITY;
const SIZE: [u32; 2] = [800, 400];
const SEEN: [f64; 3] = [4.0, 2.0, -4.0];

/// The rows of the projection of [`camera`], for depths from 0 to 1.
fn perspective(near: f64, far: f64) -> [[f64; 4]; 4] {
    let depth = far / (near - far);
    [[0.5, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, depth, near * depth], [0.0, 0.0, -1.0, 0.0]]
}

/// The same picture in another clip space.
fn convert([x, mut y, mut z, w]: [[f64; 4]; 4], clip_space: ClipSpace) -> [[f64; 4]; 4] {
    for i in 0..4 {
        y[i] = if clip_space.y_down { -y[i] } else { y[i] };
        z[i] = if clip_space.reversed_depth { w[i] - z[i] } else { z[i] };
        z[i] = if clip_space.depth == DepthRange::MinusOneToOne { 2.0 * z[i] - w[i] } else { z[i] };
    }
    [x, y, z, w]
}

fn from_rows(rows: [[f64; 4]; 4], clip_space: ClipSpace) -> Camera {
    Camera::from_matrices(ONE, Matrix4::from_rows(rows), clip_space, Viewport::new(SIZE[0], SIZE[1])).unwrap()
}

fn in_viewport(viewport: Viewport) -> Camera {
    Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), viewport).unwrap()
}

fn on_wall(camera: &Camera, pixel: Pixel) -> Vec3 {
    scene_of([wall()]).pick(camera, pixel).unwrap().point
}

#[test]
fn y_is_flipped_once_in_every_clip_space() {
    assert_near(on_wall(&camera(), pixel(600, 100)), SEEN, 1e-12);
    for clip_space in ClipSpace::all() {
        let camera = from_rows(convert(perspective(0.1, 100.0), clip_space), clip_space);
        assert_near(on_wall(&camera, pixel(600, 100)), SEEN, 1e-12);
        let range = camera.ray(CENTER).unwrap().range();
        assert_close(*range.start(), 0.1, 1e-12);
        assert_close(*range.end(), 100.0, 1e-9);
    }
}

#[test]
fn logical_pixels_are_scaled() {
    assert_near(on_wall(&in_viewport(Viewport::new(800, 400).with_scale(2)), Pixel::logical(300, 50)), SEEN, 1e-12);
}

#[test]
fn the_viewport_corner_is_taken_off_once() {
    let camera = in_viewport(Viewport::new(800, 400).at(pixel(100, 50)));
    assert_near(on_wall(&camera, pixel(700, 150)), SEEN, 1e-12);
    assert_eq!(scene_of([wall()]).pick(&camera, pixel(99, 150)), None);
}

#[test]
fn a_physical_corner_mixes_with_a_logical_pointer() {
    let camera = in_viewport(Viewport::new(800, 400).at(pixel(200, 0)).with_scale(2));
    assert_near(on_wall(&camera, Pixel::logical(400, 50)), SEEN, 1e-12);
}

#[test]
fn a_picture_in_a_panel_is_picked_at_every_display_scale() {
    for scale in [1.0, 1.25, 2.0, 3.0] {
        let panel = Viewport::new(800, 400).shown_in(Pixel::logical(20, 10), Pixel::logical(420, 210));
        assert_near(on_wall(&in_viewport(panel.with_scale(scale)), Pixel::logical(320, 60)), SEEN, 1e-12);
    }
}

#[test]
fn a_lens_follows_the_viewport_and_a_matrix_is_followed_as_drawn() {
    assert_near(on_wall(&in_viewport(Viewport::new(400, 400)), pixel(300, 100)), [2.0, 2.0, -4.0], 1e-12);
    assert_near(on_wall(&in_viewport(Viewport::new(800, 400)), pixel(600, 100)), SEEN, 1e-12);
    let stale = lens().matrix(1.0, ClipSpace::WEBGPU).unwrap();
    assert_near(on_wall(&from_rows(stale.to_rows(), ClipSpace::WEBGPU), pixel(600, 100)), [2.0, 2.0, -4.0], 1e-12);
}

#[test]
fn pixels_are_even_on_the_image_plane_and_not_in_angle() {
    assert_near(on_wall(&camera(), pixel(400, 100)), [0.0, 2.0, -4.0], 1e-12);
}

#[test]
fn a_field_of_view_names_its_unit() {
    let with = |fov| Lens::perspective(fov).with_near(0.1).with_far(100.0).matrix(2.0, ClipSpace::WEBGPU);
    assert_close(with(Angle::degrees(60.0)).unwrap().to_rows::<f64>()[1][1], 3f64.sqrt(), 1e-14);
    assert!(with(Angle::radians(60.0)).is_err());
}

#[test]
fn unprojecting_divides_by_w() {
    assert_near(camera().unproject(pixel(600, 100), 0.0).unwrap(), [0.1, 0.05, -0.1], 1e-15);
}

#[test]
fn a_stored_depth_means_the_same_in_both_depth_ranges() {
    for clip_space in ClipSpace::all() {
        let camera = from_rows(convert(perspective(1.0, 3.0), clip_space), clip_space);
        let stored = if clip_space.reversed_depth { 0.25 } else { 0.75 };
        assert_near(camera.unproject(CENTER, stored).unwrap(), [0.0, 0.0, -2.0], 1e-14);
        assert_close(camera.project([0.0, 0.0, -2.0]).unwrap().stored_depth.unwrap(), stored, 1e-15);
    }
}

#[test]
fn reversed_infinite_depth_gives_no_nan() {
    let [x, y, _, w] = perspective(0.1, 100.0);
    let camera = from_rows([x, y, [0.0, 0.0, 0.0, 0.1], w], ClipSpace::WEBGPU.reversed());
    assert_near(on_wall(&camera, pixel(600, 100)), SEEN, 1e-12);
    assert_close(camera.project(SEEN).unwrap().stored_depth.unwrap(), 0.025, 1e-17);
    assert_eq!(*camera.ray(CENTER).unwrap().range().end(), f64::INFINITY);
    assert!(camera.unproject(CENTER, 0.0).is_err());
}

#[test]
fn orthographic_rays_are_parallel() {
    let camera =
        Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::orthographic(4.0), Viewport::new(800, 400)).unwrap();
    assert_eq!(camera.ray(pixel(600, 100)).unwrap().direction(), -Vec3::Z);
    assert_near(on_wall(&camera, pixel(600, 100)), [2.0, 1.0, -4.0], 1e-12);
}

#[test]
fn orthographic_clipping_follows_the_clip_space() {
    let rows = [[0.25, 0.0, 0.0, 0.0], [0.0, 0.5, 0.0, 0.0], [0.0, 0.0, -0.125, -0.125], [0.0, 0.0, 0.0, 1.0]];
    let scene = scene_of([quad(9.0, 2.0), quad(9.0, -5.0), quad(9.0, -9.5)]);
    for clip_space in ClipSpace::all() {
        let hits = scene.pick_all(&from_rows(convert(rows, clip_space), clip_space), pixel(600, 100));
        assert_eq!(
            hits.iter().map(|hit| (hit.point, hit.distance)).collect::<Vec<_>>(),
            [(Vec3::new(2.0, 1.0, -5.0), 4.0)]
        );
    }
}

#[test]
fn an_odd_matrix_that_drew_the_frame_is_followed() {
    let [x, y, z, w] = convert(perspective(0.1, 100.0), ClipSpace::OPENGL);
    let odd = [x, y, z.map(|z| z / 2.0), std::array::from_fn(|i| w[i] + z[i] / 2.0)];
    assert_near(on_wall(&from_rows(odd, ClipSpace::OPENGL), pixel(535.504, 132.248)), SEEN, 1e-3);
}

#[test]
fn off_axis_oblique_and_left_handed_projections_need_no_flag() {
    let [_, y, z, w] = perspective(0.1, 100.0);
    let off_axis = from_rows([[0.5, 0.0, 0.5, 0.0], y, z, w], ClipSpace::WEBGPU);
    assert_near(on_wall(&off_axis, CENTER), [4.0, 0.0, -4.0], 1e-12);

    // The near plane is x - z = 3: it passes behind the wall on the left of the picture.
    let oblique = from_rows([[0.5, 0.0, 0.0, 0.0], y, [0.01, 0.0, -0.01, -0.03], w], ClipSpace::WEBGPU);
    assert_near(on_wall(&oblique, pixel(600, 100)), SEEN, 1e-12);
    assert_eq!(scene_of([wall()]).pick(&oblique, pixel(300, 100)), None);

    let left_handed = from_rows(perspective(0.1, 100.0).map(|[x, y, z, w]| [x, y, -z, w]), ClipSpace::WEBGPU);
    assert_near(scene_of([quad(50.0, 4.0)]).pick(&left_handed, pixel(600, 100)).unwrap().point, [4.0, 2.0, 4.0], 1e-12);
}

#[test]
fn a_camera_under_a_parent_uses_its_world_pose() {
    let view_from_world = (at(10.0, 0.0, 0.0) * at(0.0, 0.0, 5.0)).inverse().unwrap();
    let (projection, viewport) = (Matrix4::from_rows(perspective(0.1, 100.0)), Viewport::new(800, 400));
    let ground = scene_of([Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Z).unwrap())]);
    for camera in [
        Camera::from_matrices(view_from_world, projection, ClipSpace::WEBGPU, viewport),
        Camera::from_view_projection(projection * view_from_world, ClipSpace::WEBGPU, viewport),
        Camera::from_lens(view_from_world, lens(), viewport),
    ] {
        let hit = ground.pick(&camera.unwrap(), CENTER).unwrap();
        assert_near(hit.point, [10.0, 0.0, 0.0], 1e-12);
        assert_close(hit.distance, 5.0, 1e-12);
    }
}

#[test]
fn a_transform_is_applied_once() {
    for places in [[3.0, 0.0], [0.0, 3.0]] {
        let mut scene = Scene::new();
        for x in places {
            scene.insert(Object::new(cube(1.0)).with_id(x as u64), at(x, 0.0, -5.0)).unwrap();
        }
        assert_eq!(scene.pick(&camera(), CENTER).map(|hit| (hit.id, hit.distance)), Some((0, 4.5)));
    }
}

#[test]
fn a_broken_camera_is_an_error_that_names_it() {
    let viewport = Viewport::new(800, 400);
    let projection = Matrix4::from_rows(perspective(0.1, 100.0));
    for (broken, names) in [
        (Camera::look_at(Vec3::ZERO, -Vec3::Z, [0.0, f64::NAN, 0.0], lens(), viewport), "camera's up"),
        (Camera::look_at(Vec3::ZERO, Vec3::Y, Vec3::Y, lens(), viewport), "camera's up"),
        (Camera::look_at(Vec3::X, Vec3::X, Vec3::Y, lens(), viewport), "camera's target"),
        (Camera::from_lens(ONE, lens(), Viewport::new(0, 400)), "camera's viewport"),
        (Camera::from_lens(ONE, lens(), viewport.with_scale(0)), "display scale"),
        (Camera::from_lens(Matrix4::from_scale([1.0, 0.0, 1.0]), lens(), viewport), "view matrix"),
        (Camera::from_matrices(projection, ONE, ClipSpace::WEBGPU, viewport), "view matrix"),
        (Camera::from_view_projection(Matrix4::from_rows([[0.0; 4]; 4]), ClipSpace::WEBGPU, viewport), "projection"),
    ] {
        let message = broken.unwrap_err().to_string();
        assert!(message.contains(names), "{message}");
    }
}

#[test]
fn a_camera_far_from_the_origin_keeps_its_digits() {
    let mut scene = Scene::new();
    scene.insert(wall(), at(1e7, 0.0, 0.0)).unwrap();
    let (projection, viewport) = (Matrix4::from_rows(perspective(0.1, 100.0)), Viewport::new(800, 400));
    for camera in [
        Camera::look_at([1e7, 0.0, 0.0], [1e7, 0.0, -1.0], Vec3::Y, lens(), viewport),
        Camera::from_matrices(at(-1e7, 0.0, 0.0), projection, ClipSpace::WEBGPU, viewport),
        Camera::from_view_projection(projection * at(-1e7, 0.0, 0.0), ClipSpace::WEBGPU, viewport),
    ] {
        assert_near(scene.pick(&camera.unwrap(), pixel(600, 100)).unwrap().point, [1e7 + 4.0, 2.0, -4.0], 1e-6);
    }
}

#[test]
fn a_far_plane_that_f32_rounded_away_is_infinite() {
    let rounded = Matrix4::from_rows(perspective(1.0, 1e8)).to_rows::<f32>();
    let ray = from_rows(Matrix4::from_rows(rounded).to_rows(), ClipSpace::WEBGPU).ray(CENTER).unwrap();
    assert_eq!((ray.direction(), ray.range()), (-Vec3::Z, 1.0..=f64::INFINITY));
}

#[test]
fn projecting_agrees_with_plain_matrix_arithmetic() {
    let random = &mut fastrand::Rng::with_seed(1);
    for clip_space in ClipSpace::all().repeat(50) {
        let view_from_world = random_transform(random, 10.0);
        let clip_from_world = Matrix4::from_rows(convert(perspective(0.1, 100.0), clip_space)) * view_from_world;
        let camera = Camera::from_view_projection(clip_from_world, clip_space, Viewport::new(800, 400)).unwrap();
        let point = view_from_world.inverse().unwrap().transform_point(random_point(random, 2.0) - Vec3::Z * 5.0);

        let device = clip_from_world.transform_point(point);
        let down = if clip_space.y_down { device.y } else { -device.y };
        let seen = camera.project(point).unwrap();
        assert_near(
            Vec3::new(seen.physical[0], seen.physical[1], 0.0),
            [400.0 * (device.x + 1.0), 200.0 * (down + 1.0), 0.0],
            1e-9,
        );
        assert_near(camera.unproject(seen.pixel(), seen.stored_depth.unwrap()).unwrap(), point, 1e-9);
    }
}
