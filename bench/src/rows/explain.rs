//! One explanation, against a thousand picks at the same pointer.

use std::hint::black_box;

use raypick::{Pixel, Plane, Scene};

use super::moving::Crowd;
use crate::race::{ROUNDS, Race, answering};
use crate::rays::FullHd;
use crate::report::Case;

pub fn against_picks() -> Vec<Case> {
    let (crowd, solids) = (Crowd::new(10_000, 500), Crowd::new(200, 20_000));
    let (mut capped, handles) = solids.scene();
    for (handle, place) in handles.into_iter().zip(&solids.transforms) {
        let section = Plane::new(place.w_axis.truncate(), [-0.3, -0.2, -1.0]).unwrap();
        capped.modify(handle, |object| *object = object.clone().with_section(section).with_caps()).unwrap();
    }
    vec![race("among 10,000 objects", &crowd.scene().0, &crowd), race("among 200 capped objects", &capped, &solids)]
}

/// The pointers are all on an object.
fn race(name: &str, scene: &Scene, crowd: &Crowd) -> Case {
    let (camera, mut random) = (&FullHd::of(crowd.bounds).camera, fastrand::Rng::with_seed(13));
    scene.prepare();
    let anywhere = std::iter::repeat_with(|| Pixel::physical(1920.0 * random.f64(), 1080.0 * random.f64()));
    let pointers: Vec<_> = anywhere.filter(|&pixel| scene.pick(camera, pixel).is_some()).take(ROUNDS * 20).collect();
    let picks = |&pixel: &Pixel| {
        (0..1000).map(|_| black_box(scene.pick(camera, black_box(pixel)))).last()?.map(|hit| hit.distance)
    };
    Race::new(answering(&pointers, |&pixel| scene.explain(camera, pixel).hit.map(|hit| hit.distance)))
        .against("1,000 picks", answering(&pointers, picks))
        .run(name, ROUNDS)
        .per(pointers.len() / ROUNDS)
}
