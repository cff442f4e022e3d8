//! The orbiting camera.

use raypick::{Aabb, Vec3, Viewport};
use raypick_viewer::{Orbit, Projection, Up};

const BOUNDS: Aabb = Aabb { min: Vec3::new(5e6, -1.0, 3.0), max: Vec3::new(5e6 + 8.0, 1.0, 4.0) };

fn framed() -> impl Iterator<Item = Orbit> {
    let kinds =
        [Projection::Perspective, Projection::Orthographic].map(|projection| [Up::Y, Up::Z].map(|up| (projection, up)));
    kinds.into_iter().flatten().map(|(projection, up)| {
        let mut orbit = Orbit { projection, up, ..Orbit::default() };
        orbit.frame(BOUNDS, 0.5);
        orbit
    })
}

fn on_screen(orbit: &Orbit, point: Vec3) -> raypick::ScreenPoint {
    orbit.camera(Viewport::new(400, 800), BOUNDS).unwrap().project(point).unwrap()
}

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2]) {
    assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < 1e-3, "{found:?} is not {expected:?}");
}

#[test]
fn framing_shows_every_corner_and_fills_the_picture() {
    for orbit in framed() {
        let corners = BOUNDS.corners().map(|corner| on_screen(&orbit, corner));
        assert!(corners.iter().all(|corner| corner.in_view));
        assert!(corners.iter().any(|corner| (corner.physical[0] - 200.0).abs() > 140.0));
    }
}

#[test]
fn zooming_keeps_the_point_under_the_cursor() {
    for mut orbit in framed() {
        let before = on_screen(&orbit, BOUNDS.max).physical;
        orbit.focus(BOUNDS.max);
        let distance = orbit.distance;
        orbit.zoom(4.0, BOUNDS.max, BOUNDS);
        assert_near(on_screen(&orbit, BOUNDS.max).physical, before);
        assert_eq!(orbit.distance, distance / 4.0);
    }
}

#[test]
fn panning_carries_the_focused_point_with_the_pointer() {
    for mut orbit in framed() {
        let [x, y] = on_screen(&orbit, BOUNDS.min).physical;
        orbit.focus(BOUNDS.min);
        orbit.pan([0.1, -0.05]);
        assert_near(on_screen(&orbit, BOUNDS.min).physical, [x + 80.0, y - 40.0]);
    }
}

#[test]
fn no_turn_or_zoom_breaks_the_camera() {
    for mut orbit in framed() {
        for (factor, turn) in [(1e300, 1e4), (1e-300, -1e4)] {
            orbit.turn([turn; 2]);
            orbit.zoom(factor, orbit.target, BOUNDS);
            assert!(on_screen(&orbit, orbit.target).in_view);
        }
    }
}
