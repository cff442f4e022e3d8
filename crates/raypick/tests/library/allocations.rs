//! An indexed pick allocates nothing.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// Picks all over the picture, and checks that many picks hit and that none allocates.
#[track_caller]
fn assert_picks_do_not_allocate(scene: &Scene) {
    let (camera, mut hits) = (camera(), 0);
    let counts = allocation_counter::measure(|| {
        for pixel in (0..800).map(|step| pixel(300 + step % 40 * 5, 100 + step / 40 * 10)) {
            hits += usize::from(scene.pick(&camera, pixel).is_some());
            scene.hits_anything(&camera.ray(pixel).unwrap());
        }
    });
    assert!(hits > 100, "only {hits} picks hit");
    assert_eq!(counts.count_total, 0);
}

#[test]
fn a_pick_on_a_compact_or_prepared_mesh_allocates_nothing() {
    let (positions, indices) = ball(20, &mut Rng::with_seed(1));
    let make = || Mesh::new(&positions, &indices).unwrap().with_normals(positions.clone()).unwrap();
    let [scanned, indexed @ ..] = on_every_path(make).map(|mesh| manual_scene(mesh, at(0.0, 0.0, -3.0)));
    indexed.iter().for_each(assert_picks_do_not_allocate);

    let scan = allocation_counter::measure(|| _ = scanned.pick(&camera(), CENTER));
    assert!(scan.count_total > 0, "the counter sees a scan's scratch space");
}

#[test]
fn a_pick_on_a_prepared_rig_allocates_nothing() {
    let (positions, indices) = ball(20, &mut Rng::with_seed(3));
    let influences = positions.iter().map(|&[_, _, z]| [(0u16, 0.5 - 0.4 * z), (1, 0.5 + 0.4 * z)]);
    let rig = Rig::new(Mesh::new(&positions, indices).unwrap()).with_skin(Skin::from_vertices(influences).unwrap());
    let rig = rig.unwrap();
    rig.prepare();
    let posed = rig.posed(Pose::new([Matrix4::IDENTITY, at(0.3, 0.0, 0.0)]).unwrap()).unwrap();
    assert_picks_do_not_allocate(&manual_scene(posed, at(0.0, 0.0, -3.0)));
}

#[test]
fn a_pick_on_indexed_lines_and_points_allocates_nothing() {
    let (positions, indices) = ball(20, &mut Rng::with_seed(4));
    let kinds: [Geometry; 2] =
        [Lines::new(&positions, indices).unwrap().into(), Points::new(&positions).unwrap().into()];
    for scene in kinds.map(|kind| manual_scene(kind, at(0.0, 0.0, -3.0))) {
        scene.prepare();
        assert_picks_do_not_allocate(&scene);
    }
}

#[test]
fn a_pick_among_many_objects_allocates_nothing_even_just_after_a_move() {
    let random = &mut Rng::with_seed(2);
    let (positions, indices) = ball(8, random);
    let kinds: [Geometry; 3] =
        [Mesh::new(positions, indices).unwrap().into(), cube(1.0).into(), Shape::sphere([0.0; 3], 0.5).into()];
    let mut place = || at(0.0, 0.0, -30.0) * random_transform(random, 15.0);
    let mut scene = Scene::new();
    let handles: Vec<_> = (0..900).map(|count| scene.insert(kinds[count % 3].clone(), place()).unwrap()).collect();
    scene.prepare();
    assert_picks_do_not_allocate(&scene);

    handles[..10].iter().for_each(|&handle| scene.set_transform(handle, place()).unwrap());
    assert_picks_do_not_allocate(&scene);
}
