//! Undoing a removal.

use std::collections::BTreeSet;

use fastrand::Rng;
use raypick::*;

use crate::support::*;

#[test]
fn a_restored_object_has_its_handle_transform_and_place_in_ties() {
    let (mut scene, moved) = (Scene::new(), at(0.0, 0.0, -1.0));
    let [first, second] = [(); 2].map(|()| scene.insert(wall(), moved).unwrap());
    for _undo_and_redo in 0..3 {
        scene.shelve(first).unwrap();
        assert_eq!((scene.len(), scene.transform(first)), (1, None));
        assert_eq!(scene.set_transform(first, moved), Err(Error::DeadHandle));
        assert_eq!(scene.pick(&camera(), CENTER).unwrap().object, second);
        let other = scene.insert(wall(), moved).unwrap();
        scene.remove(other).unwrap();

        scene.restore(first).unwrap();
        let hit = scene.pick(&camera(), CENTER).unwrap();
        assert_eq!((hit.object, hit.distance, scene.transform(first)), (first, 5.0, Some(moved)));
    }
}

#[test]
fn only_what_is_shelved_can_be_restored() {
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let [own, foreign] = [&mut scene, &mut other].map(|scene| scene.insert(wall(), Matrix4::IDENTITY).unwrap());
    assert!(scene.restore(own).unwrap_err().to_string().starts_with("the handle's object is not shelved"));
    scene.shelve(own).unwrap();
    assert_eq!([own, foreign].map(|it| scene.shelve(it)), [Err(Error::DeadHandle), Err(Error::DeadHandle)]);
    assert!(scene.restore(foreign).is_err() && scene.remove(foreign).is_none());

    // Removing it from the shelf frees its slot, which a handle prints before the `v`.
    assert!(scene.remove(own).is_some() && scene.restore(own).is_err());
    let heir = scene.insert(wall(), Matrix4::IDENTITY).unwrap();
    assert!(heir != own && format!("{heir:?}").starts_with("Handle(0v"));
    scene.shelve(heir).unwrap();
    assert!(scene.restore(own).is_err() && scene.remove(own).is_none());
}

#[test]
fn a_shelved_instance_follows_the_mesh_that_it_shares() {
    let (mut scene, mesh) = (Scene::new(), quad(1.0, -4.0));
    let [shelved, kept] = [0.0, 9.0].map(|x| scene.insert(mesh.clone(), at(x, 0.0, 0.0)).unwrap());
    scene.shelve(shelved).unwrap();
    scene.set_positions(kept, quad_corners(1.0, -6.0)).unwrap();
    assert_eq!(scene.pick(&camera(), CENTER), None);
    scene.restore(shelved).unwrap();
    assert_eq!(scene.pick(&camera(), CENTER).unwrap().distance, 6.0);
    scene.set_positions(kept, quad_corners(1.0, -7.0)).unwrap();
    assert_eq!(scene.pick(&camera(), CENTER).unwrap().distance, 7.0);
}

#[test]
fn no_handle_ever_names_another_object() {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Live,
        Shelved,
        Gone,
    }
    let (mut scene, mut known, random) = (Scene::new(), Vec::<(Handle, State)>::new(), &mut Rng::with_seed(5));
    for _ in 0..300 {
        let object = Object::new(wall()).with_id(known.len() as u64);
        known.push((scene.insert(object, Matrix4::IDENTITY).unwrap(), State::Live));
        for _ in 0..8 {
            let number = random.usize(..known.len());
            let (handle, state) = &mut known[number];
            let (done, expected, next) = match random.u8(..5) {
                0 => (scene.remove(*handle).is_some(), *state != State::Gone, State::Gone),
                1 | 2 => (scene.shelve(*handle).is_ok(), *state == State::Live, State::Shelved),
                _ => (scene.restore(*handle).is_ok(), *state == State::Shelved, State::Live),
            };
            assert_eq!(done, expected);
            *state = if done { next } else { *state };
        }
        for (&(handle, state), id) in known.iter().zip(0..) {
            assert_eq!(scene.get(handle).map(|object| object.id), (state == State::Live).then_some(id));
        }
        // All are in one place, so they are listed in the order of ties.
        let live = known.iter().filter(|(_, state)| *state == State::Live).map(|&(handle, _)| handle);
        assert!(scene.pick_all(&camera(), pixel(410, 220)).iter().map(|hit| hit.object).eq(live));
    }
    assert_eq!(known.iter().map(|&(handle, _)| handle).collect::<BTreeSet<_>>().len(), known.len());
}
