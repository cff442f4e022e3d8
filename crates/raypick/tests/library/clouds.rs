//! A cloud that looks solid is picked on its front.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

#[test]
fn by_default_the_nearest_point_that_is_drawn_over_the_pointer_wins() {
    let random = &mut Rng::with_seed(1);
    let center = Vec3::new(0.0, 0.0, -5.0);
    let shell: Vec<[f32; 3]> =
        (0..40_000).map(|_| (center + random_point(random, 1.0).normalized().unwrap()).to()).collect();
    let scene = scene_of([Points::new(&shell).unwrap()]);
    scene.prepare();
    for _ in 0..200 {
        let [x, y] = [400.0, 200.0].map(|middle| middle + 40.0 * (random.f64() - 0.5));
        let is_over = |&[px, py, pz]: &[f32; 3]| {
            let scale = -200.0 / f64::from(pz);
            (400.0 + f64::from(px) * scale - x).abs().max((200.0 - f64::from(py) * scale - y).abs()) <= 1.5
        };
        let front =
            (0..shell.len()).filter(|&index| is_over(&shell[index])).map(|index| shell[index][2]).reduce(f32::max);
        let hit = scene.pick(&camera(), pixel(x, y)).unwrap();
        assert_close(hit.point.z, front.unwrap().into(), 1e-5);
        assert!(hit.point.z > center.z);
    }
}

#[test]
fn by_default_the_nearer_of_two_crossing_lines_wins() {
    let ends = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, -9.0, -2.0], [0.0, 9.0, -2.0]];
    let scene = scene_of([Lines::new(ends, Indices::None).unwrap()]);
    assert_eq!(scene.pick(&camera(), pixel(400.4, 200.1)).unwrap().primitive(), Some(1));
}

#[test]
fn a_point_whose_middle_is_hidden_is_picked_where_its_rim_shows() {
    // The wall's edge is at pixel 400, and the point's middle two pixels behind it.
    let wall = Shape::quad([-1.0, 0.0, -2.0], Vec3::X, Vec3::Y);
    let point = Points::new([[-0.04, 0.0, -4.0]]).unwrap().with_size(9);
    let scene = scene_of::<Geometry>([wall.into(), point.into()]);
    let ids = [399, 401, 404].map(|x| scene.pick(&camera(), pixel(x, 200)).map(|hit| hit.id));
    assert_eq!(ids, [Some(0), Some(1), None]);
}
