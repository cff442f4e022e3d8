//! Several objects as one target.

use fastrand::Rng;
use raypick::detective::{Filter, Question, Verdict};
use raypick::*;

use crate::support::*;

/// Squares of 50 pixels, whose middles are at x = 250, 350, 450 and 550 on screen. Their ids are 0 to 3.
fn row() -> (Scene, [Handle; 4]) {
    let mut scene = Scene::new();
    let handles = [0, 1, 2, 3]
        .map(|id| scene.insert(Object::new(quad(0.5, -4.0)).with_id(id), at(2.0 * id as f64 - 3.0, 0.0, 0.0)).unwrap());
    (scene, handles)
}

fn join(scene: &mut Scene, member: Handle, leader: Handle) -> Result<()> {
    scene.modify(member, |object| object.group = Some(leader))
}

fn band(left: i32, right: i32) -> Region {
    Region::rectangle(pixel(left, 100), pixel(right, 300)).unwrap()
}

#[test]
fn excluding_any_member_excludes_the_group_and_hits_name_the_member() {
    let (mut scene, [a, b, c, d]) = row();
    join(&mut scene, a, b).unwrap();
    join(&mut scene, c, b).unwrap();
    let picks = |query: Query| [250, 350, 450, 550].map(|x| query.pick(&camera(), pixel(x, 200)).map(|it| it.object));
    assert_eq!(picks((&scene).into()), [a, b, c, d].map(Some));
    for member in [[a], [b], [c]] {
        let query = scene.query(Options::new().excluding(&member));
        assert_eq!(picks(query), [None, None, None, Some(d)]);
        assert_eq!(query.select(&camera(), &band(0, 800)), [d]);
        assert_eq!(query.closest_point([-3.0, 0.0, -4.0]).unwrap().object, d);
        let image = query.image_of(&camera(), [0, 200], [800, 1]).unwrap();
        assert_eq!([250, 350, 450, 550].map(|x| image.get([x, 0]).is_some()), [false, false, false, true]);
        let why = query.explain(&camera(), Question::at(pixel(250, 200)).about(a));
        assert_eq!(why.findings[0].verdict, Verdict::Filtered { by: Filter::Exclusion });
    }
    assert_eq!(picks(scene.query(Options::new().excluding(&[d]))), [Some(a), Some(b), Some(c), None]);
}

#[test]
fn a_selection_gives_the_leader_once_and_encloses_only_a_whole_group() {
    let (mut scene, [a, b, c, d]) = row();
    join(&mut scene, a, c).unwrap();
    for depth in [Depth::Visible, Depth::Through] {
        let select = |scene: &Scene, region: Region| {
            let region = region.with_depth(depth);
            (scene.select(&camera(), &region), scene.select_ids(&camera(), &region))
        };
        let enclosing = |left, right| band(left, right).with_coverage(Coverage::Contained);
        assert_eq!(select(&scene, band(0, 800)), (vec![b, c, d], vec![1, 2, 3]));
        assert_eq!(select(&scene, band(200, 300)), (vec![c], vec![2]));
        assert_eq!(select(&scene, enclosing(200, 400)), (vec![b], vec![1]));
        assert_eq!(select(&scene, enclosing(250, 500)), (vec![b], vec![1]));
        assert_eq!(select(&scene, enclosing(200, 500)), (vec![b, c], vec![1, 2]));

        // A member that takes no part need not be enclosed, even if it leads.
        scene.modify(c, |object| object.presence = Presence::Hidden).unwrap();
        assert_eq!(select(&scene, enclosing(200, 300)), (vec![c], vec![2]));
        scene.modify(c, |object| object.presence = Presence::Visible).unwrap();
    }
    assert_eq!(scene.select_primitives(&camera(), &band(200, 300))[0].object, a);
}

#[test]
fn a_chain_leads_to_its_end_and_a_ring_is_refused() {
    let (mut scene, [a, b, c, d]) = row();
    join(&mut scene, a, b).unwrap();
    join(&mut scene, b, c).unwrap();
    assert_eq!([a, b, c, d].map(|it| scene.leader(it)), [c, c, c, d]);
    assert_eq!((scene.members(a), scene.members(d)), (vec![c, a, b], vec![d]));

    let message = join(&mut scene, c, a).unwrap_err().to_string();
    assert!(message.starts_with("the object's group names one of its own members"), "{message}");
    assert_eq!(scene.get(c).unwrap().group, None);
    join(&mut scene, c, c).unwrap();
    assert_eq!((scene.leader(a), scene.members(c)), (c, vec![c, a, b]));

    // A twin knows handles before it gives them, so an insertion could close a ring too.
    let (mut twin, square) = (scene.empty_twin(), Object::new(wall()));
    twin.insert(square.clone().with_group(b), Matrix4::IDENTITY).unwrap();
    assert!(twin.insert(square.clone().with_group(a), Matrix4::IDENTITY).is_err());
    assert_eq!((twin.insert(square, Matrix4::IDENTITY), twin.leader(a)), (Ok(b), b));
}

#[test]
fn members_stand_alone_while_their_leader_is_gone() {
    let (mut scene, [a, b, c, _]) = row();
    join(&mut scene, a, b).unwrap();
    join(&mut scene, c, b).unwrap();
    scene.shelve(b).unwrap();
    assert_eq!([a, b, c].map(|it| (scene.leader(it), scene.members(it))), [(a, vec![a]), (b, vec![]), (c, vec![c])]);
    assert_eq!(scene.query(Options::new().excluding(&[a, b])).select(&camera(), &band(0, 500)), [c]);
    scene.restore(b).unwrap();
    assert_eq!(scene.members(c), [b, a, c]);

    scene.remove(b).unwrap();
    let heir = scene.insert(wall(), Matrix4::IDENTITY).unwrap();
    assert_eq!((scene.leader(a), scene.members(heir)), (a, vec![heir]));
}

#[test]
fn a_restored_object_that_would_close_a_ring_leads() {
    let (mut scene, [a, b, c, _]) = row();
    join(&mut scene, c, b).unwrap();
    join(&mut scene, b, a).unwrap();
    scene.shelve(b).unwrap();
    join(&mut scene, a, c).unwrap();
    scene.restore(b).unwrap();
    assert_eq!((scene.members(a), scene.get(b).unwrap().group), (vec![b, a, c], None));
}

#[test]
fn a_handle_of_another_scene_leads_nothing() {
    let ((mut scene, [a, b, ..]), (_, [_, foreign, ..])) = (row(), row());
    join(&mut scene, a, foreign).unwrap();
    assert_eq!([a, foreign].map(|it| scene.leader(it)), [a, foreign]);
    assert_eq!((scene.members(foreign), scene.members(b)), (vec![], vec![b]));
    assert_eq!(scene.query(Options::new().excluding(&[foreign])).select(&camera(), &band(0, 400)), [a, b]);
}

#[test]
fn a_group_has_one_turn_in_a_cycle() {
    let mut scene = Scene::new();
    let front = scene.insert(quad(1.0, -2.0), Matrix4::IDENTITY).unwrap();
    scene.insert(Object::new(quad(1.0, -3.0)).with_group(front), Matrix4::IDENTITY).unwrap();
    let (back, mut cycle) = (scene.insert(wall(), Matrix4::IDENTITY).unwrap(), Cycle::new());
    assert_eq!([(); 3].map(|()| cycle.click(&scene, &camera(), CENTER).unwrap().object), [front, back, front]);
}

#[test]
fn members_are_those_that_a_scan_finds_after_any_edits() {
    let (mut scene, mut handles, random) = (Scene::new(), Vec::new(), &mut Rng::with_seed(17));
    let (mesh, mut largest) = (wall(), 0);
    for _ in 0..600 {
        handles.extend((scene.len() < 12).then(|| scene.insert(mesh.clone(), Matrix4::IDENTITY).unwrap()));
        let [one, other] = [(); 2].map(|()| handles[random.usize(handles.len().saturating_sub(20)..handles.len())]);
        match random.u8(..12) {
            0 => _ = scene.remove(one),
            1 => _ = scene.shelve(one),
            2 | 3 => _ = scene.restore(one),
            4 => _ = scene.modify(one, |object| object.group = None),
            _ => _ = join(&mut scene, one, other),
        }
        let followed = |it: Handle| scene.get(it)?.group.filter(|&next| scene.get(next).is_some());
        let end = |start: Handle| (0..scene.len()).fold(start, |it, _| followed(it).unwrap_or(it));
        for &handle in handles.iter().filter(|&&it| scene.get(it).is_some()) {
            let rest = handles.iter().copied().filter(|&it| it != end(handle) && end(it) == end(handle));
            assert_eq!(scene.members(handle), [end(handle)].into_iter().chain(rest).collect::<Vec<_>>());
            largest = largest.max(scene.members(handle).len());
        }
    }
    assert!(largest > 5, "{largest}");
}
