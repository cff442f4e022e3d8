//! The two mistakes that hide each other: a world point through the model matrix again, and a plane's sign.

use fastrand::Rng;
use glam_old::{DMat4, DQuat, DVec2, DVec3, dvec2, dvec3};
use raypick::ClipSpace;
use raypick::doctor::{Diagnosis, Mistake, Mistake::*, Outcome};

use super::planted::Program;
use super::world::{View, World};

pub fn playground(cubes: usize) -> World {
    let view = View {
        world_from_view: DMat4::look_at_rh(dvec3(2.0, 3.0, 7.0), DVec3::ZERO, DVec3::Y).inverse(),
        fov: 60f64.to_radians(),
        orthographic: false,
        aspect: 2.0,
        depths: [0.1, 100.0],
        clip_space: ClipSpace::VULKAN,
        corner: DVec2::ZERO,
        size: dvec2(800.0, 400.0),
        scale: 1.0,
    };
    let turned =
        DMat4::from_scale_rotation_translation(DVec3::splat(1.5), DQuat::from_rotation_y(0.5), dvec3(-2.0, 0.0, -1.0));
    let models = [
        DMat4::IDENTITY,
        DMat4::from_translation(dvec3(1.8, 0.0, 0.0)),
        turned,
        DMat4::from_translation(dvec3(0.0, 1.3, 1.0)),
    ];
    World { view, cubes: models[..cubes].to_vec() }
}

/// One diagnosis for each value that can be transformed twice, in each precision.
fn diagnoses(world: &World, mistakes: &[Mistake]) -> impl Iterator<Item = Diagnosis> {
    (0..8).map(move |variant| {
        let mut program = Program::new(world.view, mistakes, &mut Rng::with_seed(0));
        (program.variant, program.in_f32, program.culls, program.gives_normals) = (variant, variant >= 4, false, true);
        program.check_picks(world)
    })
}

#[test]
fn the_doctor_names_exactly_the_mistakes_of_the_cube_picker() {
    for mistakes in [&[TransformTwice][..], &[PlaneOffsetSign], &[TransformTwice, PlaneOffsetSign]] {
        for diagnosis in diagnoses(&playground(4), mistakes) {
            assert_eq!((diagnosis.mistakes(), diagnosis.causes.len()), (mistakes, 1), "{diagnosis}");
            assert!(mistakes.iter().all(|mistake| diagnosis.to_string().contains(mistake.advice())));
        }
    }
}

#[test]
fn with_one_cube_at_the_origin_the_normal_shows_the_sign_and_a_doubled_transform_cannot_show() {
    for diagnosis in diagnoses(&playground(1), &[TransformTwice, PlaneOffsetSign]) {
        // Only the normal is wrong, and two other mistakes would do the same to it.
        let causes: Vec<_> = diagnosis.causes.iter().map(|cause| &cause.mistakes[..]).collect();
        assert_eq!(causes, [[PlaneOffsetSign], [NegatedNormal], [ReversedWinding]], "{diagnosis}");
        assert!(diagnosis.cannot_show.contains(&TransformTwice));
        let words = diagnosis.to_string();
        assert!(words.contains("A doubled transform cannot show here"), "{words}");
    }
}

#[test]
fn without_the_normal_neither_can_show_on_that_cube() {
    let world = playground(1);
    let mut program = Program::new(world.view, &[TransformTwice, PlaneOffsetSign], &mut Rng::with_seed(0));
    (program.culls, program.gives_normals) = (false, false);
    let diagnosis = program.check_picks(&world);
    assert_eq!(diagnosis.outcome, Outcome::Healthy);
    assert!([TransformTwice, PlaneOffsetSign].iter().all(|mistake| diagnosis.cannot_show.contains(mistake)));
}

#[test]
fn three_mistakes_at_once_are_named() {
    let mistakes = [FlippedY, TransformTwice, ReversedWinding];
    for diagnosis in diagnoses(&playground(4), &mistakes) {
        assert_eq!(diagnosis.mistakes(), mistakes, "{diagnosis}");
    }
}
