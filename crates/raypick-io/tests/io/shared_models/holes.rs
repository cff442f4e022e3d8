//! The holes of a machined part. Their centres and radii are the means over each rim's vertices, in inches.

use raypick::{Angle, Camera, Lens, SnapKind, Snapping, Vec3, Viewport};

#[test]
#[ignore = "needs ../shared"]
fn the_holes_of_a_part_are_measured_from_their_centres_and_their_rims() {
    let part = super::open("stl/featuretype.STL");
    let (lens, centers) = (Lens::perspective(Angle::degrees(40)), Snapping::new().with_kinds(&[SnapKind::Center]));
    let mut holes = vec![(Vec3::new(-0.5595, -1.25, 0.5), -Vec3::Y, 0.19472)];
    for (x, y) in [-2.247, -1.122, 0.003, 1.128].into_iter().flat_map(|x| [(x, -1.0), (x, 1.0)]) {
        holes.extend([(Vec3::new(x, y, 1.0), Vec3::Z, 0.21875), (Vec3::new(x, y, 0.0), -Vec3::Z, 0.133)]);
    }
    for (center, axis, radius) in holes {
        let (eye, up) = (center + axis * 6.0 + Vec3::new(1.0, 0.5, 0.5), Vec3::X);
        let camera = Camera::look_at(eye, center, up, lens, Viewport::new(1280, 720)).unwrap();
        for near in [center, center + Vec3::X * radius, center - Vec3::X * radius] {
            let snap = part.placed.scene.snap(&camera, camera.project(near).unwrap().pixel(), centers);
            let circle = snap.and_then(|snap| snap.circle).unwrap_or_else(|| panic!("no circle at {near}"));
            let errors = [circle.center.distance(center), circle.axis.distance(axis), (circle.radius - radius).abs()];
            assert!(circle.is_whole() && errors.iter().all(|&error| error < 2e-5), "{circle:?} at {near}");
        }
    }
}
