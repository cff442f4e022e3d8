//! Evidence that is broken, or that the doctor cannot use, is named as such.

use fastrand::Rng;
use raypick::doctor::{Diagnosis, Doctor, Landmark, Outcome, Sighting, TheirHit};
use raypick::{ClipSpace, Indices, Lines, Matrix4, Mesh, Object, Scene, Shape, Viewport};

use crate::support::*;

fn projection() -> Matrix4 {
    lens().matrix(2.0, ClipSpace::WEBGPU).unwrap()
}

/// The set-up of [`camera`].
fn doctor() -> Doctor {
    Doctor::new(Matrix4::IDENTITY, projection(), ClipSpace::WEBGPU, Viewport::new(800, 400))
}

fn right_picks(doctor: &Doctor, scene: &Scene) -> Diagnosis {
    doctor.check_picks(scene, |pointer| {
        let hit = scene.pick(&camera(), raypick::Pixel::Physical(pointer.physical))?;
        Some(TheirHit::new(hit.id, hit.point))
    })
}

#[track_caller]
fn assert_unexplained(diagnosis: &Diagnosis, cause: &str) {
    assert!(diagnosis.outcome == Outcome::Unexplained && diagnosis.symptom.contains(cause), "{cause}: {diagnosis}");
}

#[test]
fn a_set_up_that_nothing_could_mend_is_named_whatever_the_question() {
    let (view, viewport, scene) = (Matrix4::IDENTITY, Viewport::new(800, 400), scene_of([wall()]));
    let changed = |row: usize, to: [f64; 4]| {
        let mut rows = projection().to_rows();
        rows[row] = to;
        Matrix4::from_rows(rows)
    };
    let cases = [
        (view, changed(3, [0.0, 0.0, 0.0, f64::NAN]), viewport, "projection is not finite"),
        (at(f64::INFINITY, 0.0, 0.0), projection(), viewport, "view matrix is not finite"),
        (Matrix4::from_scale([1.0, 0.0, 1.0]), projection(), viewport, "view matrix has no inverse"),
        // A near plane at 0.
        (view, changed(2, [0.0, 0.0, -1.0, 0.0]), viewport, "projection has no inverse"),
        (view, projection(), Viewport::new(0, 0), "viewport has no pixels"),
        (view, projection(), viewport.with_scale(0.0), "display scale"),
    ];
    for (view, projection, viewport, cause) in cases {
        let doctor = Doctor::new(view, projection, ClipSpace::WEBGPU, viewport);
        assert_unexplained(&doctor.check_matrices(), cause);
        assert_unexplained(&doctor.check_landmarks(&[Landmark::new([0.0, 0.0, -4.0], CENTER)]), cause);
        assert_unexplained(&doctor.check_sightings(&scene, &[Sighting { id: 0, pixel: CENTER }]), cause);
        assert_unexplained(&doctor.check_rays(|_| ([0.0; 3], [0.0, 0.0, -1.0])), cause);
        assert_unexplained(&right_picks(&doctor, &scene), cause);
    }
}

#[test]
fn evidence_that_is_missing_or_not_finite_is_named() {
    let (doctor, scene, nowhere) = (doctor(), scene_of([wall()]), pixel(f64::NAN, 0));
    assert_unexplained(&doctor.check_landmarks(&[]), "no landmarks");
    assert_unexplained(&doctor.check_sightings(&scene, &[]), "no sightings");
    assert_unexplained(&doctor.check_landmarks(&[Landmark::new([0.0; 3], nowhere)]), "landmark 0 is not finite");
    assert_unexplained(&doctor.check_sightings(&scene, &[Sighting { id: 0, pixel: nowhere }]), "sighting 0");
    assert_unexplained(&right_picks(&doctor, &Scene::new()), "nothing to go by");
    assert_unexplained(&right_picks(&doctor, &scene_of([quad(1.0, 4.0)])), "nothing to go by");
}

#[test]
fn a_right_set_up_is_not_blamed_for_lines_which_no_ray_meets() {
    let wire = Lines::new([[-9.0, 0.0, -3.0], [9.0, 0.0, -3.0]], Indices::None).unwrap().with_width(30);
    let scene = scene_of([Object::new(wire), wall().into()]);
    assert_unexplained(&doctor().check_sightings(&scene, &[Sighting { id: 0, pixel: CENTER }]), "landmark");
    assert_eq!(right_picks(&doctor(), &scene).outcome, Outcome::Healthy);
}

#[test]
fn a_mistake_that_was_not_tried_is_not_named() {
    let large = Mesh::new(quad_corners(1.0, -4.0), [vec![0, 1, 2], vec![3; 150_000]].concat()).unwrap();
    // The plane test is tried on neither scene, and so must not be taken to miss everything.
    for scene in [scene_of([large]), scene_of([Shape::sphere([0.0, 0.0, -4.0], 1.0)])] {
        let diagnosis = doctor().check_picks(&scene, |_| None);
        let mut details = diagnosis.causes.iter().flat_map(|cause| cause.mistakes.iter().zip(&cause.details));
        let is_untried = |(mistake, detail): (&_, &String)| {
            *mistake == raypick::doctor::Mistake::PlaneOffsetSign || detail.contains("plane") || detail.contains("test")
        };
        assert!(!details.any(is_untried), "{diagnosis}");
    }
}

#[test]
fn no_numbers_make_it_panic() {
    let (random, scene) = (&mut Rng::with_seed(3), scene_of([quad(1.0, -4.0)]));
    let odd = [0.0, -0.0, 1.0, -1.0, 1e-310, 1e-20, 1e20, 1e300, -1e300, f64::INFINITY, f64::NAN];
    for round in 0..60 {
        let mut spoil = |numbers: &mut [f64]| {
            if random.u8(..3) == 0 {
                numbers[random.usize(..numbers.len())] = odd[random.usize(..odd.len())];
            }
        };
        let ([mut view, mut clip], mut seen) =
            ([at(0.5, 0.0, 0.0), projection()].map(Matrix4::to_rows), [1.0, 1.0, -4.0]);
        [view.as_flattened_mut(), clip.as_flattened_mut(), &mut seen].into_iter().for_each(&mut spoil);
        let [view, clip] = [view, clip].map(Matrix4::from_rows);
        let doctor = Doctor::new(view, clip, ClipSpace::all()[round % 8], Viewport::new(800, 400));
        let diagnosis = match round % 4 {
            0 => doctor.check_landmarks(&[Landmark::new(seen, CENTER)]),
            1 => doctor.check_sightings(&scene, &[Sighting { id: 0, pixel: pixel(seen[0], seen[1]) }]),
            2 => doctor.check_rays(|_| (seen, seen)),
            _ => doctor.check_picks(&scene, |_| Some(TheirHit::new(0, seen).with_normal(seen))),
        };
        for diagnosis in [doctor.check_matrices(), diagnosis] {
            assert_eq!(diagnosis.causes.is_empty(), diagnosis.outcome != Outcome::Explained, "{diagnosis}");
            assert!(diagnosis.causes.iter().all(|cause| cause.error.is_finite()), "{diagnosis:?}");
        }
    }
}
