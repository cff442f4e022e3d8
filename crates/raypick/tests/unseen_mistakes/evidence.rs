//! Shows the doctor what the engine's author would show it.

use glam::{DMat4, DVec2, DVec3, DVec4, dvec2, dvec3};
use raypick::doctor::{Doctor, Landmark, Outcome, Sighting, TheirHit, check_mesh};
use raypick::{ClipSpace, Matrix4, Mesh, Object, Pixel, Presence, Scene, Viewport};

use crate::mistakes::Evidence;
use crate::mistakes::Slip::{self, *};
use crate::picker::Picker;
use crate::second_set::Blunder::*;
use crate::world::*;

/// A seeded number in -1..1.
fn noise(seed: &mut u64) -> f64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

fn matrix(matrix: DMat4) -> Matrix4 {
    Matrix4::from_columns(matrix.to_cols_array_2d())
}

fn pixel(at: DVec2) -> Pixel {
    Pixel::physical(at.x, at.y)
}

fn mesh(triangles: &Triangles) -> Mesh {
    let corners: Vec<[f32; 3]> = triangles.iter().flatten().map(|corner| corner.as_vec3().to_array()).collect();
    let indices: Vec<u32> = (0..corners.len() as u32).collect();
    Mesh::new(corners, indices).unwrap()
}

fn scene(slip: Option<Slip>) -> Scene {
    let (nodes, mut scene) = (nodes(), Scene::new());
    for (index, node) in nodes.iter().enumerate() {
        let mut object = Object::new(mesh(&node.triangles)).with_id(node.id);
        if node.hidden {
            object.presence = Presence::Hidden;
        }
        let world = if slip == Some(ParentIgnoredInScene) { node.local } else { world_of(&nodes, index) };
        scene.insert(object, matrix(world)).unwrap();
    }
    scene
}

fn doctor(slip: Option<Slip>) -> Doctor {
    let aspect = SIZE.x / SIZE.y;
    let horizontal = 2.0 * ((FOV.to_radians() / 2.0).tan() * aspect).atan().to_degrees();
    let projection = match slip {
        Some(IntegerAspect) => perspective(FOV, aspect.floor(), NEAR),
        Some(NearZero) => perspective(FOV, aspect, 0.0),
        Some(HorizontalFov) => perspective(horizontal, aspect, NEAR),
        Some(Second(LastEntryOne)) => DMat4 { w_axis: projection().w_axis + DVec4::W, ..projection() },
        Some(Second(WholeAngle)) => perspective(FOV * 2.0, aspect, NEAR),
        _ => projection(),
    };
    let view = match slip {
        Some(LeftHandedView) => view_along(TARGET - EYE),
        Some(Second(LookAtNotNormalised)) => {
            let length = DVec3::Y.cross((EYE - TARGET).normalize()).length();
            DMat4::from_scale(dvec3(length, length, 1.0)) * view()
        }
        Some(Second(EyeNotRotated)) => DMat4 { w_axis: (-EYE).extend(1.0), ..view() },
        _ => view(),
    };
    let corner = match slip {
        Some(NoCorner) => DVec2::ZERO,
        Some(CornerFromBottom) => dvec2(CORNER.x, WINDOW.y - CORNER.y - SIZE.y),
        Some(Second(LogicalCorner)) => CORNER / SCALE,
        _ => CORNER,
    };
    let size = if slip == Some(Second(SizeSwapped)) { dvec2(SIZE.y, SIZE.x) } else { SIZE };
    let viewport = Viewport::new(size.x as u32, size.y as u32).with_scale(SCALE).at(pixel(corner));
    Doctor::new(matrix(view), matrix(projection), ClipSpace::OPENGL, viewport)
}

/// A click near the middle of each object that is seen there.
fn sightings() -> Vec<Sighting> {
    let (nodes, picker, mut seed) = (nodes(), Picker::new(None), 1);
    let mut sightings = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let at = drawn_at(world_of(&nodes, index).w_axis.truncate()) + dvec2(noise(&mut seed), noise(&mut seed)) * 6.0;
        if picker.pick(at).is_some_and(|hit| hit.id == node.id) {
            sightings.push(Sighting { id: node.id, pixel: pixel(at) });
        }
    }
    sightings
}

/// Twelve points, each clicked to within a pixel.
fn landmarks(slip: Option<Slip>) -> Vec<Landmark> {
    let mut seed = 2;
    let mut next = || noise(&mut seed);
    let scale = match slip {
        Some(LogicalPixels) => DVec2::splat(SCALE),
        Some(Second(ScaleOnXOnly)) => dvec2(1.0, SCALE),
        _ => DVec2::ONE,
    };
    (0..12)
        .map(|_| {
            let point = TARGET + dvec3(next() * 4.5, next() * 2.0, next() * 3.0);
            Landmark::new(point.to_array(), pixel((drawn_at(point) + dvec2(next(), next())) / scale))
        })
        .collect()
}

fn imported(slip: Option<Slip>) -> Triangles {
    let ribbon = |i: u32| dvec3(f64::from(i / 2), f64::from(1 - i % 2), 0.0);
    match slip {
        Some(StripNotAlternated) => (0..10).map(|i| [i, i + 1, i + 2].map(ribbon)).collect(),
        Some(MirroredOnImport) => gem().iter().map(|t| t.map(|corner: DVec3| corner * dvec3(1.0, 1.0, -1.0))).collect(),
        Some(Second(QuadSplitAsStrip)) => {
            cube().chunks(2).flat_map(|quad| [quad[0], [quad[0][1], quad[0][2], quad[1][2]]]).collect()
        }
        _ => gem(),
    }
}

/// The doctor's answer.
pub struct Answer {
    pub healthy: bool,
    /// The names of the mistakes in each cause, joined by "+".
    pub causes: Vec<String>,
    pub words: String,
}

pub fn diagnose(evidence: Evidence, slip: Option<Slip>) -> Answer {
    let (doctor, picker) = (doctor(slip), Picker::new(slip));
    let diagnosis = match evidence {
        Evidence::Matrices => doctor.check_matrices(),
        Evidence::Sightings => doctor.check_sightings(&scene(slip), &sightings()),
        Evidence::Landmarks => doctor.check_landmarks(&landmarks(slip)),
        Evidence::Rays => doctor.check_rays(|pointer| {
            let (origin, direction) = picker.ray(pointer.physical.into());
            (origin.to_array(), direction.to_array())
        }),
        Evidence::Picks => doctor.check_picks(&scene(slip), |pointer| {
            let hit = picker.pick(pointer.physical.into())?;
            Some(TheirHit::new(hit.id, hit.point.to_array()).with_normal(hit.normal.to_array()))
        }),
        Evidence::PicksWithDistance => doctor.check_picks(&scene(slip), |pointer| {
            let hit = picker.pick(pointer.physical.into())?;
            Some(
                TheirHit::new(hit.id, hit.point.to_array())
                    .with_normal(hit.normal.to_array())
                    .with_distance(hit.distance),
            )
        }),
        Evidence::Mesh => {
            let report = check_mesh(&mesh(&imported(slip)));
            return Answer { healthy: report.is_healthy(), causes: Vec::new(), words: report.to_string() };
        }
    };
    let causes = diagnosis
        .causes
        .iter()
        .map(|cause| cause.mistakes.iter().map(|m| format!("{m:?}")).collect::<Vec<_>>().join("+"));
    Answer { healthy: diagnosis.outcome == Outcome::Healthy, causes: causes.collect(), words: diagnosis.to_string() }
}
