//! Moving a few vertices: on every index, beside clones, and while other threads ask.

use std::sync::mpsc;

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// Enough for a mesh to get cells before its tree.
const RINGS: u32 = 34;

fn mesh_in(scene: &Scene, handle: Handle) -> &Mesh {
    let Geometry::Mesh(mesh) = &scene.get(handle).unwrap().geometry else { panic!("not a mesh") };
    mesh
}

/// Moves some vertices a little, far, onto a neighbour so that triangles lose their area, or out of the finite.
fn random_edit(positions: &mut [[f32; 3]], home: &[[f32; 3]], random: &mut Rng) -> (Vec<u32>, Vec<[f32; 3]>) {
    let (kind, len) = (random.u8(..40), positions.len());
    let vertices: Vec<_> =
        (0..random.usize(..if kind == 0 { 400 } else { 24 })).map(|_| random.u32(..len as u32)).collect();
    let moved = vertices.iter().map(|&vertex| vertex as usize).map(|vertex| {
        positions[vertex] = match kind {
            1 if random.u8(..8) == 0 => [f32::NAN; 3],
            2..=5 => random_point(random, 2.0).to(),
            6..=11 => positions[(vertex + 1) % len],
            _ => (Vec3::of(home[vertex]) + random_point(random, 0.05)).to(),
        };
        positions[vertex]
    });
    let moved = moved.collect();
    (vertices, moved)
}

/// Holds a scene of one mesh to brute force over these arrays. Returns how many crossings it compared.
fn check(scene: &Scene, (positions, indices): (&[[f32; 3]], &[u32]), random: &mut Rng) -> usize {
    let fresh = Mesh::new(positions, indices).unwrap();
    assert_eq!(mesh_in(scene, scene.iter().next().unwrap().0).bounds(), fresh.bounds());
    let (fresh, from) = (manual_scene(fresh, Matrix4::IDENTITY), random_point(random, 3.0));
    let toward = ray(from, random_point(random, 0.8) - from);
    let (all, expected) =
        (scene.cast_all(&toward), crossings_by_brute_force(positions, indices, Matrix4::IDENTITY, &toward));
    assert_eq!(
        Vec::from_iter(all.iter().map(|hit| hit.primitive().unwrap())),
        Vec::from_iter(expected.iter().map(|it| it.1))
    );
    all.iter().zip(&expected).for_each(|(hit, expected)| assert_close(hit.distance, expected.0, 1e-8));
    assert_eq!(scene.cast(&toward), all.first().copied());

    let brush = Volume::sphere(random_point(random, 1.0), 0.7).unwrap();
    assert_eq!(scene.overlapping_vertices(&brush), fresh.overlapping_vertices(&brush));
    assert_eq!(scene.overlapping_primitives(&brush), fresh.overlapping_primitives(&brush));
    assert_eq!(scene.closest_point(from), fresh.closest_point(from));
    all.len()
}

#[test]
fn edits_clones_and_queries_on_several_threads_agree_with_brute_force() {
    for (seed, indexing) in (0..).zip([Indexing::Slices, Indexing::Background, Indexing::Manual]) {
        let random = &mut Rng::with_seed(seed);
        let (home, indices) = &ball(RINGS, random);
        let (mut positions, mut scene) = (home.clone(), scene_of([Mesh::new(home, indices).unwrap()]));
        scene.set_indexing(indexing);
        let (handle, (sender, receiver)) = (scene.iter().next().unwrap().0, mpsc::channel::<(Mesh, Vec<[f32; 3]>)>());
        let (mut crossings, mut indexed) = (0, 0);
        std::thread::scope(|threads| {
            // Each clone is checked against the vertices of its moment, while the edits go on.
            threads.spawn(move || {
                let random = &mut Rng::with_seed(seed + 100);
                let compared = receiver.iter().map(|(mesh, then)| check(&scene_of([mesh]), (&then, indices), random));
                assert!(compared.sum::<usize>() > 10);
            });
            for round in 0..120 {
                let (vertices, moved) = random_edit(&mut positions, home, random);
                scene.set_positions_at(handle, vertices, moved).unwrap();
                indexed += usize::from(mesh_in(&scene, handle).is_indexed());
                if round % 5 == 0 {
                    sender.send((mesh_in(&scene, handle).clone(), positions.clone())).unwrap();
                } else if round % 16 == 1 && indexing == Indexing::Manual {
                    scene.prepare();
                }
                let (scene, positions, seeds) = (&scene, &positions, [random.u64(..), random.u64(..)]);
                std::thread::scope(|threads| {
                    let askers = seeds.map(|seed| {
                        threads.spawn(move || check(scene, (positions, indices), &mut Rng::with_seed(seed)))
                    });
                    crossings += askers.map(|asker| asker.join().unwrap()).iter().sum::<usize>();
                });
            }
            drop(sender);
        });
        // How soon the worker is done depends on the machine.
        assert!(crossings > 300 && (indexed > 40 || indexing == Indexing::Background), "{crossings}, {indexed}");
    }
}

#[test]
fn each_kind_of_index_follows_an_edit_and_is_kept() {
    let random = &mut Rng::with_seed(3);
    let (home, indices) = &ball(RINGS, random);
    for earn in [earn_next_index, earn_tree, Mesh::prepare] {
        let (mesh, mut positions) = (Mesh::new(home, indices).unwrap(), home.clone());
        earn(&mesh);
        let mut scene = manual_scene(mesh, Matrix4::IDENTITY);
        let handle = scene.iter().next().unwrap().0;
        for _ in 0..30 {
            let vertex = random.usize(..home.len());
            let to: [f32; 3] = (Vec3::of(home[vertex]) + random_point(random, 0.3)).to();
            positions[vertex] = to;
            scene.set_positions_from(handle, vertex, [to]).unwrap();
            assert!(mesh_in(&scene, handle).is_indexed());
            assert_close(scene.closest_point(to).unwrap().distance, 0.0, 1e-12);
            check(&scene, (&positions, indices), random);
        }
    }
}

#[test]
fn an_edit_every_frame_does_not_starve_the_builds() {
    let random = &mut Rng::with_seed(4);
    let (home, indices) = &ball(60, random);
    let (mut positions, mut scene) = (home.clone(), scene_of([Mesh::new(home, indices).unwrap()]));
    scene.set_indexing(Indexing::Slices);
    let (handle, mut sizes) = (scene.iter().next().unwrap().0, vec![0]);
    for _ in 0..5000 {
        let vertex = random.usize(..home.len());
        positions[vertex] = (Vec3::of(home[vertex]) * (0.8 + 0.4 * random.f64())).to();
        scene.set_positions_from(handle, vertex, [positions[vertex]]).unwrap();
        scene.cast(&ray(Vec3::ZERO, random_point(random, 1.0)));
        sizes.push(mesh_in(&scene, handle).index_memory());
    }
    sizes.dedup();
    assert_eq!(sizes.len(), 3, "nothing, cells and a tree: {sizes:?}");
    // A vertex whose edit the build had missed would lie outside its boxes.
    for &position in &positions {
        assert_close(scene.closest_point(position).unwrap().distance, 0.0, 1e-12);
    }
}

#[test]
fn an_edit_copies_nothing_once_no_clone_is_left_and_reaches_every_instance() {
    let (positions, indices) = ball(100, &mut Rng::with_seed(5));
    let mesh = Mesh::new(&positions, indices).unwrap().with_normals(&positions).unwrap();
    mesh.prepare();
    let mut scene = Scene::new();
    let [first, second] = [0.0, 10.0].map(|x| scene.insert(mesh.clone(), at(x, 0.0, 0.0)).unwrap());
    scene.set_positions_at(first, [7], [[0.0f32, 0.0, 1.5]]).unwrap();
    assert_eq!(mesh.positions().offsets(), positions, "the caller's clone is a snapshot");

    let counts = allocation_counter::measure(|| scene.set_positions_at(first, [7], [[0.0f32, 0.0, 2.0]]).unwrap());
    assert!(counts.bytes_total < 12 * positions.len() as u64 / 10, "{counts:?}");
    let tip = scene.closest_point([10.0, 0.0, 5.0]).unwrap();
    assert_eq!((tip.object, tip.distance), (second, 3.0));
}

#[test]
fn only_the_moved_vertices_lose_their_normals() {
    let mut scene = scene_of([quad(1.0, 0.0).with_normals([[0.0, 0.6, 0.8]; 4]).unwrap()]);
    let handle = scene.iter().next().unwrap().0;
    let normals = |scene: &Scene| {
        [0, 1].map(|triangle| {
            let [a, b, c] = mesh_in(scene, handle).triangle(triangle).unwrap();
            let hit = scene.cast(&ray((a + b + c) / 3.0 + Vec3::Z * 5.0, -Vec3::Z)).unwrap();
            hit.triangle().unwrap().smooth_normal.map(|normal| (normal * 5.0).to_array().map(f64::round))
        })
    };
    // Vertex 1 is in the first triangle alone.
    scene.set_positions_at(handle, [1], [[1.0, -1.0, 0.5]]).unwrap();
    assert_eq!(normals(&scene), [None, Some([0.0, 3.0, 4.0])]);
    scene.set_normals_at(handle, [1], [[0.0, 0.6, 0.8]]).unwrap();
    assert_eq!(normals(&scene), [Some([0.0, 3.0, 4.0]); 2]);
}

#[test]
fn new_normals_keep_the_index() {
    let (positions, indices) = ball(8, &mut Rng::with_seed(6));
    let mesh = Mesh::new(&positions, indices).unwrap();
    mesh.prepare();
    let mut scene = manual_scene(mesh.clone(), Matrix4::IDENTITY);
    let handle = scene.iter().next().unwrap().0;
    scene.set_normals(handle, &positions).unwrap();
    assert!(mesh_in(&scene, handle).is_indexed() && mesh.normals().is_none());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut scene = scene_of([quad(1.0, 0.0)]);
    let handle = scene.iter().next().unwrap().0;
    let refusals = [
        (scene.set_positions_at(handle, [0, 4], [[9.0; 3]; 2]), "index 4"),
        (scene.set_positions_at(handle, [0, 1], [[9.0; 3]]), "positions"),
        (scene.set_normals_at(handle, [0, 4], [[1.0; 3]; 2]), "index 4"),
        (scene.set_normals_at(handle, [0], [[1.0; 3]; 2]), "normals"),
    ];
    for (result, cause) in refusals {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?}");
    }
    let mesh = mesh_in(&scene, handle);
    assert_eq!((mesh.positions().offsets(), mesh.normals()), (&quad_corners(1.0, 0.0)[..], None));
}

#[test]
fn indexed_points_and_lines_follow_their_edits() {
    let random = &mut Rng::with_seed(7);
    let mut positions: Vec<[f32; 3]> = (0..10_000).map(|_| (random_point(random, 1.0) - Vec3::Z * 3.0).to()).collect();
    type Make = fn(&[[f32; 3]]) -> Geometry;
    let kinds: [Make; 2] = [|at| Points::new(at).unwrap().into(), |at| Lines::new(at, Indices::None).unwrap().into()];
    for (make, is_prepared) in kinds.into_iter().flat_map(|make| [(make, false), (make, true)]) {
        let mut scene = scene_of([make(&positions)]);
        scene.set_indexing(Indexing::Slices);
        is_prepared.then(|| scene.prepare());
        let handle = scene.iter().next().unwrap().0;
        for _ in 0..20 {
            let (vertex, to) = (random.usize(..positions.len()), random_point(random, 0.5) - Vec3::Z * 1.5);
            positions[vertex] = to.to();
            scene.set_positions_at(handle, [vertex as u32], [positions[vertex]]).unwrap();
            let (pixel, fresh) =
                (camera().project(to).unwrap().pixel(), manual_scene(make(&positions), Matrix4::IDENTITY));
            assert_eq!(scene.pick(&camera(), pixel).unwrap(), fresh.pick(&camera(), pixel).unwrap());
        }
        assert!(scene.index_memory() > 10_000);
    }
}

#[test]
fn the_cells_are_given_back_once_there_is_a_tree() {
    let (positions, indices) = ball(RINGS, &mut Rng::with_seed(8));
    let mesh = Mesh::new(positions, indices).unwrap();
    let held = allocation_counter::measure(|| earn_tree(&mesh)).bytes_current as usize;
    assert!(held.abs_diff(mesh.index_memory()) < mesh.triangle_count(), "{held} against {}", mesh.index_memory());
}

#[test]
fn several_objects_move_in_one_call_up_to_one_that_is_refused() {
    let mut scene = scene_of((0..40).map(|_| quad(0.4, 0.0)));
    let handles: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();
    let to = |x: usize, z: f64| Matrix4::from_translation([x as f64, 0.0, z]);
    let distances = |scene: &Scene| {
        let down = |x| scene.cast(&ray(Vec3::new(f64::from(x), 0.1, 0.0), -Vec3::Z)).unwrap();
        (0..40).map(down).map(|hit| (hit.object, hit.distance)).collect::<Vec<_>>()
    };
    let moves = |z| handles.iter().enumerate().map(|(x, &handle)| (handle, to(x, z))).collect::<Vec<_>>();
    scene.set_transforms(&moves(-2.0)).unwrap();
    assert_eq!(distances(&scene), handles.iter().map(|&handle| (handle, 2.0)).collect::<Vec<_>>());

    let mut second = moves(-5.0);
    second[25].1 = to(25, f64::NAN);
    let refusal = scene.set_transforms(&second).unwrap_err();
    assert!(refusal.to_string().starts_with("entry 25: the object's transform"), "{refusal}");
    let expected = handles.iter().enumerate().map(|(x, &handle)| (handle, if x < 25 { 5.0 } else { 2.0 }));
    assert_eq!(distances(&scene), expected.collect::<Vec<_>>());

    scene.remove(handles[3]);
    let cause = Box::new(raypick::Error::DeadHandle);
    assert_eq!(scene.set_transforms(&second), Err(raypick::Error::Entry { position: 3, cause }));
}

#[cfg(feature = "serde")]
#[test]
fn a_capture_keeps_which_normals_an_edit_has_dropped() {
    let mut scene = scene_of([quad(4.0, -4.0).with_normals(vec![[0.6, 0.0, 0.8]; 4]).unwrap()]);
    let handle = scene.iter().next().unwrap().0;
    // Only the first triangle, at the lower right, uses this vertex.
    scene.set_positions_at(handle, [1], [[5.0, -4.0, -4.0]]).unwrap();
    let smooth_normals = [[1.0, -1.0, -4.0], [-1.0, 1.0, -4.0]].map(|point| {
        let capture = scene.capture(&camera(), camera().project(point).unwrap().pixel()).unwrap();
        let replay = crate::captures::reopened(&capture).replay();
        replay.explanation.hit.unwrap().triangle().unwrap().smooth_normal
    });
    assert_eq!(smooth_normals[0], None);
    assert!(smooth_normals[1].unwrap().distance(Vec3::new(0.6, 0.0, 0.8)) < 1e-6);
}
