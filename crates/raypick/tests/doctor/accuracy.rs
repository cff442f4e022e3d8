//! How often the planted mistake ranks first, over random scenes and cameras. `--nocapture` prints the figures.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam_old::{DVec2, DVec3, dvec2};
use raypick::doctor::{Cause, Diagnosis, Landmark, Mistake, Mistake::*, Outcome, TheirHit};

use super::planted::Program;
use super::world::{World, within};

/// The rows of the doctor's table. A pair takes one mistake from each of two rows.
const ROWS: [&[Mistake]; 14] = [
    &[CornerLeftOut, CornerTakenOffTwice, ConstantOffset],
    &[LogicalForPhysical, PhysicalForLogical, RenderScale],
    &[FlippedY, FlippedX, DeviceRange],
    &[StaleAspect, WrongFov, DegreesForRadians, Letterbox],
    &[StalePose, PoseNotInverted, RayInViewSpace],
    &[Transposed, WrongOrder, NoDivideByW],
    &[WrongDepthConvention],
    &[PerspectiveOnOrthographic],
    &[F32FarFromOrigin],
    &[DirectionAsPoint, ReversedRay],
    &[TransformTwice, TransformLeftOut, PointInLocalSpace],
    &[PlaneOffsetSign],
    &[ReversedWinding],
    &[FirstHitTaken],
];

/// The doctor looks for these only by themselves.
const ALONE: [&[Mistake]; 2] = [&[WrongViewport], &[StaleScene, StaleObjects, ForgottenParent]];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Landmarks,
    Rays,
    Picks,
}

impl Input {
    /// Mistakes that this input bears on, and that one program can have together.
    fn draw_mistakes(self, count: usize, random: &mut Rng) -> Vec<Mistake> {
        let alone = &ALONE[..if count > 1 { 0 } else { [2, 1, 2][self as usize] }];
        let rows = [&ROWS[..[6, 10, 14][self as usize]], alone].concat();
        loop {
            let mut mistakes: Vec<_> =
                random.choose_multiple(&rows, count).iter().map(|row| row[random.usize(..row.len())]).collect();
            let has = |mistake| mistakes.contains(&mistake);
            let needs_both_cameras = has(PerspectiveOnOrthographic) && (has(DegreesForRadians) || has(NoDivideByW));
            let is_in_a_function = has(NoDivideByW) || has(DeviceRange) || has(RayInViewSpace);
            if !(needs_both_cameras || self == Self::Landmarks && is_in_a_function) {
                mistakes.sort();
                return mistakes;
            }
        }
    }

    /// Whether each mistake changes some answer of the picker by 0.02 units, which is about two pixels. One that changes
    /// nothing, such as the depth of a far plane that is never used, leaves nothing to find.
    fn shows_each(self, world: &World, program: &Program) -> bool {
        let pixels = (0..400).map(|cell| (dvec2((cell % 20).into(), (cell / 20).into()) + 0.45) / 20.0);
        let pixels = pixels.map(|share| world.view.corner + share * world.view.size);
        let differs = |a: DVec3, b: DVec3| a.distance(b) > 0.02 || a.is_finite() != b.is_finite();
        program.mistakes.iter().all(|&mistake| {
            let mended = program.without(mistake);
            match self {
                Self::Landmarks => true,
                Self::Rays => pixels.clone().step_by(37).any(|pixel| {
                    let [(from, along), (other_from, other_along)] = [program.ray(pixel), mended.ray(pixel)];
                    differs(from, other_from) || differs(from + 8.0 * along, other_from + 8.0 * other_along)
                }),
                Self::Picks => {
                    let [pick, other] = [program, &mended].map(|program| program.picker(&world.cubes));
                    pixels.clone().any(|pixel| match (pick(pixel), other(pixel)) {
                        (Some(hit), Some(other)) => hit.id != other.id || differs(hit.point.to(), other.point.to()),
                        (hit, other) => hit != other,
                    })
                }
            }
        })
    }

    fn diagnose(self, world: &World, program: &Program, random: &mut Rng) -> Diagnosis {
        match self {
            Self::Landmarks => {
                let mut marks = landmarks(world, random, |pixel| program.pixel(pixel));
                for (mark, id) in marks.iter_mut().zip(0..) {
                    *mark = Landmark::new(program.misplacement(id).transform_point3(mark.point.to()), mark.pixel);
                }
                program.setup().check_landmarks(&marks)
            }
            Self::Rays => world.view.doctor().check_rays(|pointer| program.ray(pointer.physical.into())),
            Self::Picks => program.check_picks(world),
        }
    }
}

/// Twelve points, each with Gaussian noise of a pixel on both axes.
pub fn landmarks(world: &World, random: &mut Rng, report: impl Fn(DVec2) -> raypick::Pixel) -> Vec<Landmark> {
    let landmark = |_| {
        let point = world.view.point_in_view(random);
        let noise = DVec2::from_angle(std::f64::consts::TAU * random.f64()) * (-2.0 * (1.0 - random.f64()).ln()).sqrt();
        Landmark::new(point, report(world.view.pixel_of(point) + noise))
    };
    (0..12).map(landmark).collect()
}

/// Plants `count` mistakes in each of `trials` worlds, and returns the share in which they rank first, alone or tied.
fn share_ranked_first(input: Input, count: usize, trials: u64) -> f64 {
    let (mut first, mut leading, mut tied, mut redrawn, mut failures) = (0, 0, 0, 0, BTreeMap::new());
    let (mut by_rays, mut accused) = (0, 0);
    for seed in 0..trials {
        let random = &mut Rng::with_seed(seed + 10_000 * count as u64);
        let (mistakes, diagnosis) = loop {
            let mistakes = input.draw_mistakes(count, random);
            let world = World::random(random, &mistakes);
            let program = Program::new(world.view, &mistakes, random);
            if input.shows_each(&world, &program) {
                let diagnosis = input.diagnose(&world, &program, random);
                // Of a picker that hardly hits anything, the doctor names no cause and asks for the rays.
                if input == Input::Picks && diagnosis.too_little_evidence {
                    by_rays += 1;
                    break (mistakes, Input::Rays.diagnose(&world, &program, random));
                }
                break (mistakes, diagnosis);
            }
            redrawn += 1;
        };
        if diagnosis.causes.iter().any(|cause| cause.mistakes == mistakes) {
            first += 1;
            leading += usize::from(diagnosis.mistakes() == mistakes);
            tied += diagnosis.causes.len();
        } else {
            let is_planted = |cause: &Cause| cause.mistakes.iter().all(|mistake| mistakes.contains(mistake));
            accused += usize::from(!diagnosis.causes.is_empty() && !diagnosis.causes.iter().any(is_planted));
            *failures
                .entry(format!("{mistakes:?} as {:?} {:?}", diagnosis.outcome, diagnosis.mistakes()))
                .or_insert(0) += 1;
        }
    }
    let share = |count: usize| 100.0 * count as f64 / trials as f64;
    println!(
        "{input:?}, {count} planted: first {:.1}%, at the head of the list {:.1}%, mean tie {:.2}, wrongly accused {:.1}%, {redrawn} redrawn, {by_rays} by rays\n{failures:#?}",
        share(first),
        share(leading),
        tied as f64 / first as f64,
        share(accused),
    );
    share(first)
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn landmarks_find_a_single_mistake() {
    assert!(share_ranked_first(Input::Landmarks, 1, 1000) >= 95.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn landmarks_find_a_pair() {
    assert!(share_ranked_first(Input::Landmarks, 2, 1000) >= 85.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn rays_find_a_single_mistake() {
    assert!(share_ranked_first(Input::Rays, 1, 1000) >= 95.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn rays_find_a_pair() {
    assert!(share_ranked_first(Input::Rays, 2, 1000) >= 85.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn picks_find_a_single_mistake() {
    assert!(share_ranked_first(Input::Picks, 1, 1000) >= 95.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn picks_find_a_pair() {
    assert!(share_ranked_first(Input::Picks, 2, 1000) >= 85.0);
}

#[test]
#[ignore = "slow: a thousand scenes"]
fn a_correct_setup_is_never_accused() {
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        let world = World::random(random, &[]);
        let program = Program::new(world.view, &[], random);
        let diagnoses =
            [Input::Landmarks, Input::Rays, Input::Picks].map(|input| input.diagnose(&world, &program, random));
        for diagnosis in diagnoses.iter().chain([&program.setup().check_matrices()]) {
            assert_eq!(diagnosis.outcome, Outcome::Healthy, "seed {seed}: {diagnosis}");
        }
    }
}

#[test]
fn a_mistake_outside_the_table_is_unexplained() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let world = World::random(random, &[]);
        let (program, view) = (Program::new(world.view, &[], random), world.view);
        // A lens that bulges, or a picture that is sheared.
        let warp = |pixel: DVec2| {
            let centred = (pixel - view.corner) / view.size - 0.5;
            pixel
                + view.size
                    * if seed % 2 == 0 { centred * centred.length_squared() } else { DVec2::X * 0.2 * centred.y }
        };
        let marks = landmarks(&world, random, |pixel| program.pixel(warp(pixel)));
        let pick = program.picker(&world.cubes);
        let offset = within(random, 0.5);
        let moved = |hit: TheirHit| {
            TheirHit::new(hit.id, hit.point.to::<DVec3, _>() + offset * (hit.id % 3) as f64 + hit.point.x.sin())
        };
        for diagnosis in [
            view.doctor().check_landmarks(&marks),
            view.doctor().check_rays(|at| program.ray(warp(at.physical.into()))),
            view.doctor().check_picks(&world.scene(), |at| pick(warp(at.physical.into()))),
            view.doctor().check_picks(&world.scene(), |at| pick(at.physical.into()).map(moved)),
        ] {
            assert_eq!(diagnosis.outcome, Outcome::Unexplained, "seed {seed}: {diagnosis}");
        }
    }
}
