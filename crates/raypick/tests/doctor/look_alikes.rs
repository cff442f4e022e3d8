//! Weak evidence names no cause, and mistakes with one effect are named together.

use fastrand::Rng;
use glam_old::{DMat4, DVec2, DVec3, dvec2, dvec3};
use raypick::Pixel;
use raypick::doctor::{Diagnosis, Field, Mistake, Mistake::*, Outcome, Sighting};

use super::cube_picker::playground;
use super::planted::Program;
use super::world::{World, within};

fn names(diagnosis: &Diagnosis, mistake: Mistake) -> bool {
    diagnosis.causes.iter().any(|cause| cause.mistakes == [mistake])
}

/// Small cubes are sighted where they are drawn, and the scene has the first `stale` of them two units from there.
fn sight_a_stale_scene(seed: u64, count: usize, stale: usize) -> Diagnosis {
    let random = &mut Rng::with_seed(seed);
    let view = World::random(random, &[]).view;
    let places: Vec<_> = (0..count).map(|_| view.point_in_view(random)).collect();
    let shift = view.world_from_view.transform_vector3(within(random, 1.0).with_z(0.1).normalize() * 2.0);
    let model = |(id, &place): (usize, &DVec3)| {
        DMat4::from_translation(if id < stale { place - shift } else { place }) * DMat4::from_scale(DVec3::splat(0.4))
    };
    let world = World { view, cubes: places.iter().enumerate().map(model).collect() };
    let sight =
        |(&place, id)| Sighting { id, pixel: Pixel::Physical(view.pixel_of(place + within(random, 0.1)).into()) };
    view.doctor().check_sightings(&world.scene(), &Vec::from_iter(places.iter().zip(0..).map(sight)))
}

#[test]
fn a_stale_scene_is_never_blamed_on_the_camera_alone() {
    for seed in 0..12 {
        let one = sight_a_stale_scene(seed, 1, 1);
        assert!(one.causes.is_empty() && one.too_little_evidence, "seed {seed}: {one}");
        for count in [2, 3, 4] {
            let few = sight_a_stale_scene(seed, count, count);
            assert!(few.causes.is_empty() || names(&few, StaleScene), "seed {seed}: {few}");
        }
        let many = sight_a_stale_scene(seed, 8, 8);
        assert!(names(&many, StaleScene) && names(&many, StalePose), "seed {seed}: {many}");
        assert!([StaleScene, StalePose].iter().all(|mistake| many.to_string().contains(mistake.check())), "{many}");
    }
}

#[test]
fn sightings_single_out_a_stale_subtree() {
    for (seed, stale) in (0..6).zip([1, 3].into_iter().cycle()) {
        let diagnosis = sight_a_stale_scene(seed, 9, stale);
        assert!(names(&diagnosis, StaleObjects), "seed {seed}: {diagnosis}");
        assert!(diagnosis.measured.moved.iter().map(|object| object.id).eq(0..stale as u64), "{diagnosis}");
    }
}

#[test]
fn picks_say_which_object_is_stale_and_by_how_much() {
    let (world, mut stale) = (playground(4), playground(4));
    stale.cubes[2] = DMat4::from_translation(dvec3(-0.7, 0.2, 0.0)) * stale.cubes[2];
    let program = Program::new(world.view, &[], &mut Rng::with_seed(0));
    let pick = program.picker(&stale.cubes);
    let diagnosis = world.view.doctor().check_picks(&world.scene(), |at| pick(at.physical.into()));
    assert!(names(&diagnosis, StaleObjects) && names(&diagnosis, ForgottenParent), "{diagnosis}");
    let [moved] = diagnosis.measured.moved[..] else { panic!("{diagnosis}") };
    assert!(moved.id == 2 && moved.transform.translation().distance([-0.7, 0.2, 0.0].into()) < 0.05, "{diagnosis}");
    assert!(diagnosis.measured.differences.iter().any(|it| it.field == Field::Point && it.ids == [2]), "{diagnosis}");
}

fn rays_through(map: impl Fn(DVec2) -> DVec2) -> Diagnosis {
    let view = playground(0).view;
    let program = Program::new(view, &[], &mut Rng::with_seed(0));
    view.doctor().check_rays(|at| program.ray(map(at.physical.into())))
}

#[test]
fn the_map_on_screen_is_given_as_data() {
    let near = |found: [f64; 2], expected: DVec2| DVec2::from(found).distance(expected) < 0.02;
    let offset = rays_through(|pixel| pixel + dvec2(0.0, 25.0));
    assert!(near(offset.measured.screen.unwrap().offset, dvec2(0.0, 25.0)), "{offset}");
    assert!(names(&offset, ConstantOffset) && names(&offset, OffCentreProjection), "{offset}");

    let map = rays_through(|pixel| (pixel - dvec2(100.0, 50.0)) * dvec2(0.7, -1.2) + dvec2(100.0, 50.0))
        .measured
        .screen
        .unwrap();
    assert!(
        map.fits
            && near(map.scale(), dvec2(0.7, -1.2))
            && near(map.fixed_point().map(Option::unwrap), dvec2(100.0, 50.0))
    );
    assert!(!map.swaps_axes() && rays_through(|pixel| dvec2(pixel.y, pixel.x)).measured.screen.unwrap().swaps_axes());
}

#[test]
fn a_ray_from_the_wrong_origin_is_one_of_the_look_alikes_of_a_stale_pose() {
    let view = playground(0).view;
    let program = Program::new(view, &[], &mut Rng::with_seed(0));
    let diagnosis = view.doctor().check_rays(|at| (DVec3::ZERO, program.ray(at.physical.into()).1));
    assert!(names(&diagnosis, WrongOrigin) && names(&diagnosis, StalePose), "{diagnosis}");
    let measured = &diagnosis.measured;
    assert!(measured.direction_error.unwrap() < 0.01 && measured.origin_error.unwrap() > 1.0, "{diagnosis}");
    assert!(measured.transform.unwrap().translation().distance([-2.0, -3.0, -7.0].into()) < 0.01, "{diagnosis}");
}

#[test]
fn bars_at_the_sides_look_like_a_stale_aspect() {
    let diagnosis = rays_through(|pixel| dvec2(400.0 + (pixel.x - 400.0) * 0.8, pixel.y));
    assert!(names(&diagnosis, StaleAspect) && names(&diagnosis, Letterbox), "{diagnosis}");
    assert!(diagnosis.to_string().contains(Letterbox.check()), "{diagnosis}");
}

#[test]
fn a_near_fit_to_exact_rays_is_no_fit() {
    // This is within a third of a pixel of a constant offset.
    let diagnosis = rays_through(|pixel| pixel + dvec2(20.0 + (pixel.y - 200.0) / 600.0, 0.0));
    assert_eq!(diagnosis.outcome, Outcome::Unexplained, "{diagnosis}");
    // Half a pixel is a convention, and rounding is noise.
    for convention in [|pixel: DVec2| pixel + 0.5, DVec2::floor] {
        assert_eq!(rays_through(convention).outcome, Outcome::Healthy);
        assert_eq!(rays_through(|pixel| convention(dvec2(pixel.x, 400.0 - pixel.y))).mistakes(), [FlippedY]);
    }
}

#[test]
fn a_stretch_that_no_window_has_is_not_a_stale_aspect() {
    let diagnosis = rays_through(|pixel| dvec2(400.0 + (pixel.x - 400.0) / 9.0, pixel.y));
    assert!(diagnosis.causes.is_empty() && diagnosis.to_string().contains("x scaled by 0.111"), "{diagnosis}");
}

#[test]
fn a_picker_that_hits_nothing_is_accused_of_nothing() {
    let world = playground(4);
    let diagnosis = world.view.doctor().check_picks(&world.scene(), |_| None);
    assert!(diagnosis.causes.is_empty() && diagnosis.too_little_evidence, "{diagnosis}");
}

#[test]
fn objects_that_are_away_from_the_origin_need_not_be_moved() {
    let world = playground(4);
    let diagnosis = Program::new(world.view, &[NoDivideByW], &mut Rng::with_seed(0)).check_picks(&world);
    assert!(!diagnosis.to_string().contains("move an object away"), "{diagnosis}");
}
