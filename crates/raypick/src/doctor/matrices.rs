//! What a set-up gives away with no other evidence.

use glam::{DMat4, DVec4};

use super::evidence::{f32_spacing, footprint, near};
use super::look_alikes::combinations;
use super::measured::{oddities, of_camera};
use super::rig::Rig;
use super::{Cause, Diagnosis, Doctor, Mistake, Outcome};
use crate::camera::{Camera, Pixel};

type Finding = (Mistake, String);

pub(super) fn check(doctor: &Doctor) -> Diagnosis {
    let rig = doctor.rig(1.0);
    let findings: Vec<_> = match (layout(&rig), doctor.camera()) {
        (Some(finding), _) => vec![finding],
        (None, Err(error)) => {
            return Diagnosis { measured: of_camera(&rig, None), ..Diagnosis::unexplained(error.to_string()) };
        }
        // These distort the picture, and so would pass for a wrong aspect or field of view.
        (None, Ok(camera)) if !oddities(&rig).is_empty() => {
            let symptom = "the matrices are not those of a usual camera".into();
            return Diagnosis { measured: of_camera(&rig, Some(&camera)), ..Diagnosis::unexplained(symptom) };
        }
        (None, Ok(camera)) => {
            let degrees = rig.degrees_taken_for_radians().map(|n| (Mistake::DegreesForRadians, format!("{n} radians")));
            [aspect(&camera), degrees, depth(&rig, &camera), precision(&rig, &camera)].into_iter().flatten().collect()
        }
    };
    let measured = of_camera(&rig, doctor.camera().ok().as_ref());
    if findings.is_empty() {
        let symptom = "the matrices are well formed and suit the viewport".into();
        return Diagnosis { measured, ..Diagnosis::new(Outcome::Healthy, symptom, Vec::new()) };
    }
    // Where two values disagree, the matrices cannot say which of them is the wrong one.
    let readings = findings.into_iter().map(|(mistake, detail)| {
        let others: &[_] =
            if mistake == Mistake::StaleAspect { &[Mistake::Letterbox, Mistake::WrongViewport] } else { &[] };
        [mistake].iter().chain(others).map(|&mistake| (mistake, detail.clone())).collect()
    });
    let causes = combinations(readings).into_iter().map(|found| Cause::new(found, 0.0)).collect();
    Diagnosis { measured, ..Diagnosis::new(Outcome::Explained, "the matrices show it by themselves".into(), causes) }
}

/// A view ends in the row (0, 0, 0, 1). So does an orthographic projection, and a perspective one in (0, 0, ±1, 0).
fn layout(Rig { view, projection, .. }: &Rig) -> Option<Finding> {
    let is_affine = |matrix: &DMat4| matrix.row(3).abs_diff_eq(DVec4::W, 1e-5);
    let is_perspective = |matrix: &DMat4| matrix.row(3).abs().abs_diff_eq(DVec4::Z, 1e-6);
    let is_projection = |matrix: &DMat4| is_affine(matrix) || is_perspective(matrix);
    if is_perspective(view) && is_affine(projection) {
        return Some((Mistake::WrongOrder, "the view matrix is a perspective projection".into()));
    }
    let last = projection.row(3);
    let detail = match (
        !is_affine(view) && is_affine(&view.transpose()),
        !is_projection(projection) && is_projection(&projection.transpose()),
    ) {
        (true, true) => "both the view and the projection".into(),
        (true, false) => "the view".into(),
        (false, true) => "the projection".into(),
        // The product of a projection and a view has a unit vector here, and one-point perspective ends in 1.
        _ if last.x == 0.0
            && last.y == 0.0
            && last.z != 0.0
            && ![0.0, 1.0].contains(&last.w)
            && (last.z.abs() - 1.0).abs() > 1e-4 =>
        {
            format!(
                "the projection ends in the row {last:.3}, as when a matrix that remaps depth is written transposed"
            )
        }
        _ => return None,
    };
    Some((Mistake::Transposed, detail))
}

/// The pixels of the rendered picture should be square.
fn aspect(camera: &Camera) -> Option<Finding> {
    let viewport = camera.viewport();
    let ([x, y], [width, height]) = (viewport.physical(viewport.center()), viewport.size());
    let rays = [[x, y], [x + width, y], [x, y + height]].map(|pixel| camera.ray(Pixel::Physical(pixel)).ok());
    // Measured on a plane of constant w, so that an off-axis picture is not taken for a stretched one.
    let ahead = camera.rows.w.gradient.normalized();
    let [middle, right, below] =
        [rays[0]?, rays[1]?, rays[2]?].map(|ray| ray.at(ahead.map_or(0.0, |it| 1.0 / it.dot(ray.direction))));
    let (drawn, wanted) = (middle.distance(right) / middle.distance(below), viewport.aspect());
    let tolerance = 0.005 + 1.0 / f64::from(viewport.resolution()[0].min(viewport.resolution()[1]));
    let detail = format!("the projection's is {drawn:.3} and the viewport's {wanted:.3}");
    ((drawn / wanted - 1.0).abs() > tolerance).then_some((Mistake::StaleAspect, detail))
}

/// In perspective, the near plane is in front of the eye and the far plane beyond it.
fn depth(rig: &Rig, camera: &Camera) -> Option<Finding> {
    let viewport = camera.viewport();
    let line = rig.unprojector().line(viewport.physical(viewport.center()));
    let runs_forward = line.is_some_and(|line| line.direction.dot(camera.forward()) > 0.0 && line.eye < 0.0);
    let detail = "the clip space does not put the far plane beyond the near one";
    (!camera.is_orthographic() && !runs_forward).then(|| (Mistake::WrongDepthConvention, detail.into()))
}

fn precision(rig: &Rig, camera: &Camera) -> Option<Finding> {
    let entries = [rig.view.to_cols_array(), rig.projection.to_cols_array()];
    let in_f32 = entries.as_flattened().iter().all(|&entry| f64::from(entry as f32) == entry);
    // With no scene to go by, what is picked is taken to be a hundred times as far as the near plane.
    let pixels = f32_spacing(camera) / footprint(camera, 100.0 * near(camera));
    (in_f32 && pixels > 1.0).then(|| (Mistake::F32FarFromOrigin, format!("its steps there are about {pixels:.0} px")))
}
