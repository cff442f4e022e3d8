//! The doctor, given matrices alone or a few sightings.

use glam_old::{DMat4, Mat4, dvec3, vec3};
use raypick::doctor::{Doctor, Mistake, Mistake::*, Outcome, Sighting};
use raypick::{ClipSpace, Matrix4, Object, Pixel, Scene, Viewport};

use crate::support::*;

fn projection() -> Mat4 {
    Mat4::perspective_rh(90f32.to_radians(), 2.0, 0.1, 100.0)
}

fn doctor(view: Mat4, projection: Mat4, clip_space: ClipSpace) -> Doctor {
    Doctor::new(view, projection, clip_space, Viewport::new(800, 400))
}

fn at_origin(clip_space: ClipSpace) -> Doctor {
    doctor(Mat4::IDENTITY, projection(), clip_space)
}

#[test]
fn matrices_give_some_mistakes_away_by_themselves() {
    let view = Mat4::look_at_rh(vec3(1.0, 2.0, 5.0), vec3(0.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0));
    let far_away = Mat4::from_translation(vec3(-6.4e6, 0.0, 0.0));
    let remap_transposed =
        Matrix4::from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.5, 0.0], [0.0, 0.0, 0.5, 1.0]]);
    let odd = remap_transposed.to::<Mat4, _>() * Mat4::perspective_rh_gl(90f32.to_radians(), 2.0, 0.1, 100.0);
    let space = ClipSpace::WEBGPU;
    let cases: [(Doctor, &[Mistake]); 14] = [
        (doctor(view, projection(), space), &[]),
        (doctor(Mat4::IDENTITY, projection() * view, space), &[]),
        (doctor(view, Mat4::perspective_infinite_reverse_rh(1.0, 2.0, 1.0), space.reversed()), &[]),
        (doctor(view, Mat4::orthographic_rh(0.0, 8.0, -1.0, 3.0, -5.0, 5.0), space), &[]),
        (doctor(view, Mat4::orthographic_rh(0.0, 8.0, -1.0, 3.0, -5.0, 5.0) * 2.0, space), &[]),
        (doctor(view, Mat4::perspective_rh(60.0, 2.0, 0.1, 100.0), space), &[DegreesForRadians]),
        (doctor(view, Mat4::perspective_rh(45.0, 1.0, 0.1, 100.0), space), &[StaleAspect, DegreesForRadians]),
        (doctor(view, odd, ClipSpace::OPENGL), &[Transposed]),
        (doctor(view.transpose(), projection(), space), &[Transposed]),
        (doctor(view, projection().transpose(), space), &[Transposed]),
        (doctor(projection(), view, space), &[WrongOrder]),
        (doctor(view, projection(), space.reversed()), &[WrongDepthConvention]),
        (doctor(view, Mat4::perspective_infinite_reverse_rh(1.0, 2.0, 0.1), space), &[WrongDepthConvention]),
        (doctor(far_away, projection(), space), &[F32FarFromOrigin]),
    ];
    for (doctor, expected) in cases {
        let diagnosis = doctor.check_matrices();
        assert_eq!(
            (diagnosis.mistakes(), diagnosis.outcome == Outcome::Healthy),
            (expected, expected.is_empty()),
            "{diagnosis}"
        );
    }
    let in_f64 = DMat4::perspective_rh(1.0, 2.0, 0.1, 100.0);
    let on_earth =
        Doctor::new(DMat4::from_translation(dvec3(-6.4e6, 0.0, 0.0)), in_f64, space, Viewport::new(800, 400));
    assert_eq!(on_earth.check_matrices().outcome, Outcome::Healthy);
}

/// Small cubes, and the pixels at which the camera of the tests draws them.
fn sighted(places: &[[f64; 3]]) -> (Scene, Vec<Sighting>) {
    let mut scene = Scene::new();
    let sight = |(&[x, y, z], id): (&[f64; 3], u64)| {
        scene.insert(Object::new(cube(0.2)).with_id(id), at(x, y, z)).unwrap();
        Sighting { id, pixel: pixel(400.0 - 200.0 * x / z, 200.0 + 200.0 * y / z) }
    };
    let sightings = places.iter().zip(0..).map(sight).collect();
    (scene, sightings)
}

#[test]
fn one_sighting_names_no_cause_and_the_click_that_it_asks_for_settles_it() {
    let flipped = at_origin(ClipSpace::VULKAN);
    let (scene, sightings) = sighted(&[[2.0, -1.0, -4.0]]);
    assert_eq!(at_origin(ClipSpace::WEBGPU).check_sightings(&scene, &sightings).outcome, Outcome::Healthy);

    let first = flipped.check_sightings(&scene, &sightings);
    assert!(first.outcome == Outcome::Unexplained && first.too_little_evidence, "{first}");
    assert!(
        first.to_string().contains("You saw object 0 at (500, 250), and the set-up puts it at (500, 150)"),
        "{first}"
    );

    let Some(Pixel::Physical([x, y])) = first.deciding_click else { panic!("{first}") };
    let (scene, sightings) = sighted(&[[2.0, -1.0, -4.0], [(x - 400.0) / 40.0, (200.0 - y) / 40.0, -5.0]]);
    let second = flipped.check_sightings(&scene, &sightings);
    assert_eq!((second.mistakes(), second.causes.len()), (&[FlippedY][..], 1), "{second}");
}

#[test]
fn matrices_are_described_whether_or_not_they_are_wrong() {
    let words = at_origin(ClipSpace::WEBGPU).check_matrices().to_string();
    assert!(words.contains("looks along (0, 0, -1)") && words.contains("90° down, from 0.1 to 100"), "{words}");
    let scaled = doctor(Mat4::from_scale(vec3(2.0, 2.0, 2.0)), projection(), ClipSpace::WEBGPU).check_matrices();
    assert!(scaled.to_string().contains("not rigid: it is a scaling by 2"), "{scaled}");
}

#[test]
fn a_sighting_at_the_centre_is_known_to_hide_a_flip() {
    let (scene, sightings) = sighted(&[[0.0, 0.0, -4.0]]);
    let diagnosis = at_origin(ClipSpace::VULKAN).check_sightings(&scene, &sightings);
    assert_eq!(diagnosis.outcome, Outcome::Healthy);
    assert!(
        [FlippedY, StaleAspect, WrongFov].iter().all(|mistake| diagnosis.cannot_show.contains(mistake)),
        "{diagnosis}"
    );
}

#[test]
fn sightings_find_vertices_that_were_already_in_world_space() {
    let mut scene = Scene::new();
    for (x, id) in [(2.0, 0), (-3.0, 1)] {
        let corners = quad_corners(0.2, -4.0).map(|[across, y, z]| [across + x, y + 1.0, z]);
        let in_world_space = raypick::Mesh::new(corners, [0, 1, 2, 0, 2, 3]).unwrap();
        scene.insert(Object::new(in_world_space).with_id(id), at(x.into(), 1.0, 0.0)).unwrap();
    }
    let sightings = [Sighting { id: 0, pixel: pixel(500, 150) }, Sighting { id: 1, pixel: pixel(250, 150) }];
    assert_eq!(at_origin(ClipSpace::WEBGPU).check_sightings(&scene, &sightings).mistakes(), [TransformTwice]);

    let unknown = at_origin(ClipSpace::WEBGPU).check_sightings(&scene, &[Sighting { id: 7, pixel: CENTER }]);
    assert!(unknown.to_string().contains("nothing in the scene has id 7"), "{unknown}");
}
