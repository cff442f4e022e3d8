//! What a set-up's matrices say of the camera, for the user to hold against what was meant.

use glam::DVec4;

use super::transform::{self, degrees_between};
use super::{Measured, gap, number, numbers};
use crate::camera::{Camera, Pixel};
use crate::doctor::rig::Rig;
use crate::math::{Matrix4, Vec3};

pub(in crate::doctor) fn of_camera(rig: &Rig, camera: Option<&Camera>) -> Measured {
    let mut findings = camera.and_then(|camera| pose_and_lens(rig, camera)).unwrap_or_default();
    let (view, oddities) = (rig.view_from_world(), oddities(rig));
    if oddities.is_empty() && camera.is_none() {
        findings.push(last_rows(rig));
    } else if oddities.is_empty() && (view.is_mirrored() || !is_near_one(transform::uniform_scale(view))) {
        findings.push(not_rigid(view));
    }
    findings.extend(oddities);
    Measured { findings, ..Measured::default() }
}

/// What no usual camera's matrices have. An even scale or a mirror in the view is not among these.
pub(in crate::doctor) fn oddities(rig: &Rig) -> Vec<String> {
    let (view, projection, mut found) = (rig.view_from_world(), rig.projection, Vec::new());
    if !rig.view.row(3).abs_diff_eq(DVec4::W, 1e-3) {
        found.push(last_rows(rig));
    } else if transform::uniform_scale(view).is_none() {
        found.push(not_rigid(view));
    }
    // With no view of its own, the projection may have the view folded into it.
    if view == Matrix4::IDENTITY {
        return found;
    }
    let [x, y, _, w] = [0, 1, 2, 3].map(|row| projection.row(row));
    if w.abs().abs_diff_eq(DVec4::new(0.0, 0.0, 1.0, 1.0), 1e-6) {
        found.push(format!(
            "The projection's last row is {}, where a perspective ends in 0. An identity's last entry left in it puts the eye a unit from the view's.",
            numbers(w.to_array())
        ));
    }
    // An oblique or off-centre projection changes other entries, and a turn of the picture keeps these rows square.
    if w.x == 0.0 && w.y == 0.0 && (x.y == 0.0) != (y.x == 0.0) {
        found.push(format!(
            "The projection shears the picture: its first rows are {} and {}.",
            numbers(x.to_array()),
            numbers(y.to_array())
        ));
    }
    let degrees = (2.0 * libm::atan(1.0 / rig.zoom())).to_degrees().to_degrees();
    if w.w == 0.0 && (20.0..=150.0).contains(&degrees) && (degrees - degrees.round()).abs() < 1e-3 {
        found.push(format!("The projection's field of view is {degrees:.0}° converted to radians twice."));
    }
    found
}

fn is_near_one(scale: Option<f64>) -> bool {
    scale.is_some_and(|scale| (scale - 1.0).abs() <= 1e-3)
}

fn last_rows(rig: &Rig) -> String {
    let [view, projection] = [rig.view, rig.projection].map(|matrix| numbers(matrix.row(3).to_array()));
    format!("The view's last row is {view}, and the projection's {projection}.")
}

/// The rows of a view are the camera's axes, which should be of unit length and square to each other.
fn not_rigid(view: Matrix4) -> String {
    if transform::uniform_scale(view).is_some() {
        return format!("The view matrix is not rigid: it is {}.", transform::words(view));
    }
    let axes @ [right, up, back] = transform::axes(view.transposed());
    format!(
        "The view matrix is not rigid: its right, up and back axes are {} long, and meet at {} degrees.",
        numbers(axes.map(Vec3::length)),
        numbers([(right, up), (up, back), (back, right)].map(|(a, b)| degrees_between(a, b)))
    )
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
