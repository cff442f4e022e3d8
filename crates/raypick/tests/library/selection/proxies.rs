//! Pick-only proxies are selected wherever nothing that is drawn is in front of them.

use raypick::{Object, Presence, SpriteSize, Sprites};

use super::{ids, rectangle};
use crate::support::{quad, scene_of, wall};

fn visible(objects: impl IntoIterator<Item = Object>) -> Vec<u64> {
    let [visible, _] = ids(&scene_of(objects), &rectangle([410, 190, 412, 192]));
    visible
}

fn proxy(object: impl Into<Object>) -> Object {
    object.into().with_presence(Presence::PickOnly)
}

fn sprite(z: f32) -> Object {
    Sprites::new([[0.0, 0.0, z]], SpriteSize::Pixels([60.0; 2])).unwrap().into()
}

#[test]
fn any_number_of_them_may_be_stacked() {
    let stack = (0..10_000).map(|step| proxy(quad(1.0, -1.0 - step as f32 / 5000.0)));
    let objects = stack.chain([wall().into(), proxy(quad(1.0, -5.0))]);
    assert_eq!(visible(objects), Vec::from_iter(0..=10_000));
}

#[test]
fn one_in_a_drawn_surface_is_selected_if_it_wins_the_tie() {
    let in_front = || proxy(quad(1.0, -1.0));
    assert_eq!(visible([in_front(), proxy(wall()), wall().into()]), [0, 1, 2]);
    assert_eq!(visible([in_front(), wall().into(), proxy(wall())]), [0, 1]);
    assert_eq!(visible([in_front(), wall().into(), proxy(wall()).with_priority(1)]), [0, 1, 2]);
}

#[test]
fn sprites_and_overlays_take_their_places_among_them() {
    let square = |z| proxy(quad(1.0, z));
    assert_eq!(
        visible([square(-1.0), proxy(sprite(-2.0)), sprite(-3.0), square(-3.5), proxy(sprite(-3.7))]),
        [0, 1, 2]
    );
    assert_eq!(visible([square(-1.0), proxy(sprite(-2.0)), wall().into(), proxy(sprite(-5.0))]), [0, 1, 2]);
    assert_eq!(visible([square(-9.0).on_top(), square(-2.0), wall().into(), square(-5.0)]), [0, 1, 2]);
    assert_eq!(visible([square(-2.0).on_top(), square(-1.0), Object::new(wall()).on_top()]), [0, 2]);
}
