//! Snapping to the centres of circles and to crossings.

#[expect(dead_code, reason = "it also serves the `library` tests")]
#[path = "../library/support.rs"]
mod support;

mod crossings;
mod holes;
mod plans;
mod polylines;

use raypick::*;

/// It looks down -z from z = 10, at a hundred pixels to the unit.
fn from_above() -> Camera {
    Camera::look_at(Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y, Lens::orthographic(6), Viewport::new(800, 600)).unwrap()
}

/// In perspective, from 45° above the plane z = 0.
fn from_aside() -> Camera {
    let lens = Lens::perspective(Angle::degrees(40));
    Camera::look_at([3.0, -4.0, 5.0], Vec3::ZERO, Vec3::Z, lens, Viewport::new(800, 600)).unwrap()
}

/// The snap with the pointer √5 pixels from where a point appears.
fn snap_near(scene: &Scene, camera: &Camera, point: impl Into<Vec3>, kinds: &[SnapKind]) -> Option<Snap> {
    let [x, y] = camera.project(point.into()).unwrap().physical;
    scene.snap(camera, Pixel::physical(x + 2.0, y + 1.0), Snapping::new().with_kinds(kinds))
}

fn circle_near(scene: &Scene, camera: &Camera, point: impl Into<Vec3>) -> Option<Circle> {
    let snap = snap_near(scene, camera, point, &[SnapKind::Center])?;
    assert_eq!((snap.kind, snap.point, snap.edge), (SnapKind::Center, snap.circle.unwrap().center, None));
    snap.circle
}

#[track_caller]
fn assert_circle(found: Option<Circle>, center: impl Into<Vec3>, radius: f64, degrees: f64) {
    let found = found.expect("no circle");
    support::assert_near(found.center, center, 1e-4);
    support::assert_close(found.radius, radius, 1e-4);
    support::assert_close(found.sweep.to_degrees(), degrees, 0.01);
}

/// A point of a circle around the origin, in the plane z = 0.
fn polar(radius: f64, degrees: f64) -> Vec3 {
    let (sin, cos) = Angle::degrees(degrees).sin_cos();
    Vec3::new(cos, sin, 0.0) * radius
}

/// Both ends of each chord of an arc around the origin.
fn arc(radius: f64, [from, to]: [f64; 2], chords: u32) -> Vec<Vec3> {
    (0..=chords).map(|step| polar(radius, from + (to - from) * f64::from(step) / f64::from(chords))).collect()
}

fn polyline(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Object {
    Lines::strip(points.into_iter().map(|point| point.into().to()).collect::<Vec<[f32; 3]>>(), Indices::None)
        .unwrap()
        .into()
}
