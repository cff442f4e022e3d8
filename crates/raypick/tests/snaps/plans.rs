//! Sections that are seen square on.

use crate::support::*;
use crate::*;

#[test]
fn a_wall_that_is_edge_on_snaps_where_it_is_cut_and_not_at_the_floor_below() {
    let floor = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
    let corners = [&floor[..], &[[2.0, 0.0, 3.0], [2.0, 2.0, 3.0]]].concat();
    let mut scene = scene_of([Object::new(Mesh::new(corners, [0, 1, 2, 0, 2, 3, 1, 4, 5, 1, 5, 2]).unwrap())]);
    scene.set_sections([Plane::new(Vec3::Z, -Vec3::Z).unwrap()]);
    let snap = |x, y| scene.snap(&from_above(), pixel(x, y), Snapping::new()).unwrap().point;
    assert_near(snap(603, 250), Vec3::new(2.0, 0.5, 1.0), 1e-9);
    assert_near(snap(603, 302), Vec3::new(2.0, 0.0, 1.0), 1e-9);
}
