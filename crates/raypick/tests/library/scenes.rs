//! Editing a scene, and the options of a query.

use raypick::*;

use crate::support::*;

const ONE: Matrix4 = Matrix4::IDENTITY;

fn ids(hits: Vec<Hit>) -> Vec<u64> {
    hits.iter().map(|hit| hit.id).collect()
}

#[test]
fn a_dead_handle_names_nothing_even_when_its_slot_is_used_again() {
    let mut scene = Scene::new();
    let dead = scene.insert(wall(), ONE).unwrap();
    assert!(scene.remove(dead).is_some() && scene.is_empty());
    let live = scene.insert(wall(), ONE).unwrap();
    assert!(dead != live && scene.get(dead).is_none() && scene.remove(dead).is_none() && scene.bounds(dead).is_none());
    assert_eq!(scene.set_transform(dead, ONE), Err(Error::DeadHandle));
    assert_eq!(scene.modify(dead, |_| {}), Err(Error::DeadHandle));
    assert_eq!(scene.set_positions(dead, quad_corners(1.0, 0.0)), Err(Error::DeadHandle));
    assert_eq!(scene.pick(&camera(), CENTER).unwrap().object, live);
}

#[test]
fn a_handle_names_nothing_in_another_scene() {
    let mut scenes = [(); 20].map(|()| Scene::new());
    let handles = scenes.each_mut().map(|scene| scene.insert(wall(), ONE).unwrap());
    for (scene, own) in scenes.iter_mut().zip(0..) {
        let foreign = [&handles[..own], &handles[own + 1..]].concat();
        for &handle in &foreign {
            assert!(scene.get(handle).is_none() && scene.remove(handle).is_none());
            assert_eq!(scene.set_transform(handle, ONE), Err(Error::DeadHandle));
        }
        assert!(scene.query(Options::new().excluding(&foreign)).pick(&camera(), CENTER).is_some());
    }
    assert_eq!(scenes[7].empty_twin().insert(cube(1.0), ONE), Ok(handles[7]));
}

#[test]
fn new_positions_reach_every_sharer_and_no_snapshot() {
    let (mut scene, snapshot) = (Scene::new(), quad(1.0, -2.0));
    let first = scene.insert(snapshot.clone(), ONE).unwrap();
    scene.insert(snapshot.clone(), at(0.0, 0.0, -10.0)).unwrap();
    scene.insert(quad(1.0, -2.0), at(0.0, 0.0, -20.0)).unwrap();
    scene.set_positions(first, quad_corners(1.0, -3.0)).unwrap();
    assert_eq!(scene.pick_all(&camera(), CENTER).iter().map(|hit| hit.distance).collect::<Vec<_>>(), [3.0, 13.0, 22.0]);
    assert_eq!(snapshot.bounds().max.z, -2.0);
}

#[test]
fn new_positions_leave_no_stale_normal() {
    let mesh = quad(1.0, -2.0).with_normals([[0.0, 0.0, 1.0]; 4]).unwrap();
    let tilted = quad_corners(1.0, -2.0).map(|[x, y, z]| [x, y, z - x]);
    for geometry in [Geometry::from(mesh.clone()), Rig::new(mesh.clone()).into()] {
        let mut scene = Scene::new();
        let first = scene.insert(geometry.clone(), ONE).unwrap();
        scene.insert(geometry, at(0.0, 0.0, -10.0)).unwrap();
        let normals = |scene: &Scene| {
            Vec::from_iter(scene.pick_all(&camera(), CENTER).iter().map(|hit| hit.triangle().unwrap().smooth_normal))
        };
        assert_eq!(normals(&scene), [Some(Vec3::Z); 2]);
        scene.set_positions(first, tilted).unwrap();
        assert_eq!(normals(&scene), [None; 2]);
        scene.set_normals(first, [[3.0, 0.0, 4.0]; 4]).unwrap();
        assert_eq!(normals(&scene), [Some(Vec3::new(0.6, 0.0, 0.8)); 2]);
        assert!(scene.set_normals(first, [[0.0, 0.0, 1.0]; 3]).is_err());
    }
    assert_eq!(mesh.with_positions(tilted).unwrap().normals(), None);
}

#[test]
fn strips_and_fans_keep_their_facing_and_their_order() {
    let zigzag = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 0.0], [1.0, 2.0, 0.0]];
    let triangles =
        |mesh: Mesh| (0..mesh.triangle_count()).map(|n| mesh.triangle_vertices(n).unwrap()).collect::<Vec<_>>();
    assert_eq!(triangles(Mesh::strip(zigzag, Indices::None).unwrap()), [[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]);
    assert_eq!(
        triangles(Mesh::strip(zigzag, [0, 1, 2, u16::MAX, 2, 3, 4, 5]).unwrap()),
        [[0, 1, 2], [2, 3, 4], [3, 5, 4]]
    );
    assert_eq!(triangles(Mesh::fan(zigzag, [0u32, 1, 3, 2]).unwrap()), [[0, 1, 3], [0, 3, 2]]);
}

#[test]
fn a_hit_interpolates_what_the_mesh_carries() {
    let mesh = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], Indices::None).unwrap();
    let mesh = mesh.with_normals([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]).unwrap();
    let mesh = mesh.with_uvs([[0.0, 0.0], [2.0, 0.0], [0.0, 4.0]]).unwrap().with_face_ids([41]).unwrap();
    let scene = manual_scene(mesh, Matrix4::from_scale([-2.0, 1.0, 1.0]));
    let hit = *scene.cast(&ray([-1.0, 0.25, 1.0], -Vec3::Z)).unwrap().triangle().unwrap();
    assert_eq!((hit.barycentric, hit.uv, hit.face), ([0.25, 0.5, 0.25], Some([1.0, 1.0]), Some(41)));
    assert_near(hit.smooth_normal.unwrap(), Vec3::new(-1.0, 0.0, 2.0) / 5f64.sqrt(), 1e-15);
}

#[test]
fn options_narrow_every_kind_of_query() {
    let scene = scene_of([1, 2, 4].map(|layer| Object::new(quad(1.0, -2.0 * layer as f32)).with_layers(layer)));
    let first = [scene.pick(&camera(), CENTER).unwrap().object];
    let not_the_first = |hit: &Hit| hit.id != 0;
    let forward = ray(Vec3::ZERO, -Vec3::Z);
    for (options, expected) in [
        (Options::new(), vec![0, 1, 2]),
        (Options::new().with_layers(0b101), vec![0, 2]),
        (Options::new().with_layers(0b1000), vec![]),
        (Options::new().excluding(&first), vec![1, 2]),
        (Options::new().with_filter(&not_the_first), vec![1, 2]),
        (Options::new().with_range(3.0..=4.0), vec![1]),
    ] {
        let query = scene.query(options);
        assert_eq!(ids(query.pick_all(&camera(), CENTER)), expected);
        assert_eq!(query.pick(&camera(), CENTER).map(|hit| hit.id), expected.first().copied());
        assert_eq!(query.cast_batch_with(&[forward], |hit| hit.map(|hit| hit.id)), [expected.first().copied()]);
        assert_eq!(query.hits_anything(&forward), !expected.is_empty());
    }
}

#[test]
fn a_filter_may_ask_the_scene_and_lets_the_ray_go_on_within_an_object() {
    let scene = manual_scene(cube(2.0), at(0.0, 0.0, -5.0));
    let last_surface = |hit: &Hit| !scene.hits_anything(&ray(hit.point - Vec3::Z * 0.5, -Vec3::Z));
    assert_eq!(scene.query(Options::new().with_filter(&last_surface)).pick(&camera(), CENTER).unwrap().distance, 6.0);
}

#[test]
fn an_overlay_wins_from_behind_and_a_blocker_ends_the_list() {
    let blocker = Object::new(quad(1.0, -3.0)).with_presence(Presence::Blocker);
    let mut scene = scene_of([quad(1.0, -2.0).into(), blocker, wall().into(), Object::new(quad(1.0, -9.0)).on_top()]);
    assert_eq!(ids(scene.pick_all(&camera(), CENTER)), [3, 0]);
    let overlay = scene.pick(&camera(), CENTER).unwrap().object;
    scene.modify(overlay, |object| object.overlay = false).unwrap();
    assert_eq!(ids(scene.pick_all(&camera(), CENTER)), [0]);
}

#[test]
fn a_ray_that_grazes_a_silhouette_edge_enters_and_leaves() {
    let hits = scene_of([cube(2.0)]).cast_all(&ray([0.0, 0.0, 2.0], [1.0, 0.0, -1.0]));
    assert_eq!((hits.len(), hits[0].distance), (2, hits[1].distance));
    assert_ne!(hits[0].front_face, hits[1].front_face);
}

#[test]
fn an_observer_hears_of_the_work_and_changes_nothing() {
    #[derive(Default)]
    struct Counts(usize, usize);
    impl Observer for Counts {
        fn tested_box(&mut self, tested: TestedBox) {
            self.0 += usize::from(tested.object.is_some());
        }
        fn tested_primitives(&mut self, _: Handle, count: usize) {
            self.1 += count;
        }
    }
    let (positions, indices) = ball(30, &mut fastrand::Rng::with_seed(1));
    let scene = manual_scene(Mesh::new(positions, indices).unwrap(), at(0.1, 0.2, -4.0));
    let watch = || {
        let mut counts = Counts::default();
        assert_eq!(
            scene.query(Options::new()).pick_observed(&camera(), CENTER, &mut counts),
            scene.pick(&camera(), CENTER)
        );
        (counts.0, counts.1)
    };
    assert_eq!(watch(), (0, 4 * 30 * 29));
    scene.prepare();
    assert!(matches!(watch(), (1..200, 1..100)));
}

#[test]
fn geometry_that_changes_every_frame_never_starts_a_tree() {
    let (positions, indices) = ball(30, &mut fastrand::Rng::with_seed(1));
    let mut scene = Scene::new();
    scene.set_indexing(Indexing::Slices);
    let handle = scene.insert(Mesh::new(&positions, indices).unwrap(), at(0.0, 0.0, -4.0)).unwrap();
    for _ in 0..50 {
        scene.set_positions(handle, &positions).unwrap();
        assert_eq!([(); 3].map(|()| scene.pick(&camera(), CENTER).unwrap().distance), [3.0; 3]);
        assert!(matches!(&scene.get(handle).unwrap().geometry, Geometry::Mesh(mesh) if !mesh.is_indexed()));
    }
}
