//! What is drawn under the pointer, blockers included.

use raypick::*;

use crate::support::*;

#[test]
fn a_blocker_is_found_and_what_is_not_drawn_is_passed_through() {
    let presences = [Presence::Hidden, Presence::PickOnly, Presence::Blocker, Presence::Visible];
    let layer = |(presence, z)| Object::new(quad(2.0, z)).with_presence(presence);
    let scene = scene_of(presences.into_iter().zip([-1.0, -2.0, -4.0, -6.0]).map(layer));
    let (pointer, rock) = (pixel(450, 175), scene.iter().find(|(_, object)| object.id == 2).unwrap().0);
    let hit = scene.pick_drawn(&camera(), pointer).unwrap();
    assert_eq!((scene.pick(&camera(), pointer).unwrap().id, hit.object), (1, rock));
    assert_near(hit.point, [1.0, 0.5, -4.0], 1e-12);
    assert_eq!(scene.cast_drawn(&camera().ray(pointer).unwrap()), Some(hit));

    let rock = [rock];
    for options in [Options::new().excluding(&rock), Options::new().with_range(5..=9)] {
        assert_eq!(scene.query(options).pick_drawn(&camera(), pointer).unwrap().id, 3);
        assert_eq!(scene.query(options).cast_drawn(&ray(Vec3::ZERO, -Vec3::Z)).unwrap().distance, 6.0);
    }
    assert_eq!([pixel(700, 200), pixel(-1, 200)].map(|pointer| scene.pick_drawn(&camera(), pointer)), [None; 2]);
}

#[test]
fn points_are_found_within_the_radius_and_blocking_ones_where_they_are_drawn() {
    let point = Object::new(Points::new([[0.0, 0.0, -3.0]]).unwrap());
    let ids = |presence| {
        let scene = scene_of([Object::new(wall()), point.clone().with_presence(presence)]);
        [401, 404].map(|x| scene.pick_drawn(&camera(), pixel(x, 200)).unwrap().id)
    };
    assert_eq!([Presence::Visible, Presence::Blocker, Presence::PickOnly].map(ids), [[1, 1], [1, 0], [0, 0]]);
}
