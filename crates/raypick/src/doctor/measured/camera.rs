//! What a set-up's matrices say of the camera, for the user to hold against what was meant.

use super::transform::{self, degrees_between};
use super::{Measured, gap, number, numbers};
use crate::camera::{Camera, Pixel};
use crate::doctor::rig::Rig;
use crate::math::Vec3;

pub(in crate::doctor) fn of_camera(rig: &Rig, camera: Option<&Camera>) -> Measured {
    let mut findings = camera.and_then(|camera| pose_and_lens(rig, camera)).unwrap_or_default();
    let view = rig.view_from_world();
    let last_rows = [rig.view, rig.projection].map(|matrix| numbers(matrix.row(3).to_array()));
    if last_rows[0] != "(0, 0, 0, 1)" || camera.is_none() {
        findings.push(format!("The view's last row is {}, and the projection's {}.", last_rows[0], last_rows[1]));
    } else if view.is_mirrored() || transform::uniform_scale(view).is_none_or(|scale| (scale - 1.0).abs() > 1e-3) {
        findings.push(format!("The view matrix is not rigid: it is {}.", transform::words(view)));
    }
    Measured { findings, ..Measured::default() }
}

fn pose_and_lens(rig: &Rig, camera: &Camera) -> Option<Vec<String>> {
    let ([x, y], [width, height]) = (rig.centre(), rig.size);
    let ray = |right: f64, down: f64| camera.ray(Pixel::Physical([x + right * width, y + down * height])).ok();
    let opening = |right: f64, down: f64| {
        let (from, to) = (ray(-right, -down)?, ray(right, down)?);
        Some(match camera.is_orthographic() {
            true => format!("{} units", number(from.origin.distance(to.origin))),
            false => format!("{}°", number(degrees_between(from.direction, to.direction))),
        })
    };
    let ([eye, forward, up, right], middle) =
        ([camera.position(), camera.forward(), camera.up(), camera.right()], ray(0.0, 0.0)?);
    let mut findings = vec![
        format!(
            "The camera is at {} and looks along {}, with {} up the screen.",
            numbers(eye),
            numbers(forward),
            numbers(up)
        ),
        format!(
            "It sees {} across and {} down, from {} to {} units away, in {} by {} px at {}.",
            opening(0.5, 0.0)?,
            opening(0.0, 0.5)?,
            number(middle.start),
            number(middle.end),
            number(width),
            number(height),
            numbers(rig.corner)
        ),
    ];
    if up.dot(Vec3::Y) < -0.5 {
        findings.push("The world's y points down the screen.".into());
    }
    if right.cross(up).dot(forward) > 0.0 {
        findings.push(
            "The picture is left-handed: a right-handed world is drawn mirrored, as with a wrong sign for y.".into(),
        );
    }
    if let Some(axis) = rig.pixel_of(eye + forward).filter(|&axis| gap(axis, [x, y]) > 0.05) {
        findings.push(format!("The projection is off centre by {} px.", numbers([axis[0] - x, axis[1] - y])));
    }
    Some(findings)
}
