//! Whatever has been built so far, a scene gives the same bits, and they are the right ones.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// What the scenes hold, kept apart from them.
#[derive(Default)]
struct Truth {
    meshes: Vec<(Vec<[f32; 3]>, Vec<u32>)>,
    /// The handle, mesh and transform of each object.
    objects: Vec<(Handle, usize, Matrix4)>,
}

impl Truth {
    /// Every crossing: distance, object, triangle, normal.
    fn brute_force(&self, ray: &Ray) -> Vec<(f64, Handle, u32, Vec3)> {
        let mut crossings = Vec::new();
        for &(handle, mesh, matrix) in &self.objects {
            let (positions, indices) = &self.meshes[mesh];
            let found = crossings_by_brute_force(positions, indices, matrix, ray);
            crossings.extend(found.into_iter().map(|(distance, index, normal)| (distance, handle, index, normal)));
        }
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        crossings
    }
}

/// A soup of triangles of many sizes, or a closed ball.
fn random_mesh(random: &mut Rng) -> (Vec<[f32; 3]>, Vec<u32>) {
    if random.bool() {
        return ball(random.u32(2..9), random);
    }
    let corners = (0..random.usize(1..200)).flat_map(|_| {
        let (center, size) = (random_point(random, 1.0), random.f64().powi(2));
        [(); 3].map(|()| (center + random_point(random, size)).to::<[f32; 3], _>())
    });
    let positions: Vec<_> = corners.collect();
    let indices = (0..positions.len() as u32).collect();
    (positions, indices)
}

/// Makes one random edit to the truth and to each scene. Their handles agree, since they see the same calls.
fn edit(truth: &mut Truth, scenes: &mut [Scene], random: &mut Rng) {
    let matrix = random_transform(random, 5.0);
    let chosen = (!truth.objects.is_empty()).then(|| random.usize(..truth.objects.len()));
    match (random.u8(..10), chosen) {
        (0, Some(chosen)) => {
            let (handle, ..) = truth.objects.swap_remove(chosen);
            scenes.iter_mut().for_each(|scene| _ = scene.remove(handle).unwrap());
        }
        (1..=4, Some(chosen)) => {
            truth.objects[chosen].2 = matrix;
            scenes.iter_mut().for_each(|scene| scene.set_transform(truth.objects[chosen].0, matrix).unwrap());
        }
        (5, Some(chosen)) => {
            let (handle, mesh, _) = truth.objects[chosen];
            let positions = &mut truth.meshes[mesh].0;
            let first = if random.bool() { 0 } else { random.usize(..positions.len()) };
            positions[first..].iter_mut().for_each(|at| *at = (Vec3::of(*at) + random_point(random, 0.2)).to());
            for scene in scenes {
                match first {
                    0 => scene.set_positions(handle, &*positions).unwrap(),
                    _ => scene.set_positions_from(handle, first, &positions[first..]).unwrap(),
                }
            }
        }
        (6 | 7, Some(chosen)) => {
            let (sharer, mesh, _) = truth.objects[chosen];
            let insert = |scene: &mut Scene| scene.insert(scene.get(sharer).unwrap().clone(), matrix).unwrap();
            truth.objects.push((scenes.iter_mut().map(insert).collect::<Vec<_>>()[0], mesh, matrix));
        }
        _ => {
            let (positions, indices) = random_mesh(random);
            let insert = |scene: &mut Scene| scene.insert(Mesh::new(&positions, &indices).unwrap(), matrix).unwrap();
            truth.objects.push((scenes.iter_mut().map(insert).collect::<Vec<_>>()[0], truth.meshes.len(), matrix));
            truth.meshes.push((positions, indices));
        }
    }
}

fn with_indexing(indexing: Indexing) -> Scene {
    let mut scene = new_scene();
    scene.set_indexing(indexing);
    scene
}

#[test]
fn scan_tree_and_prepared_tree_agree_with_brute_force_under_edits() {
    let (mut hits, mut indexed) = (0, 0);
    for seed in 0..4 {
        let (random, mut truth) = (&mut Rng::with_seed(seed), Truth::default());
        let mut scenes =
            [Indexing::Manual, Indexing::Slices, Indexing::Background, Indexing::Manual].map(with_indexing);
        for _ in 0..30 {
            (0..random.usize(1..40)).for_each(|_| edit(&mut truth, &mut scenes, random));
            scenes[3].prepare();
            for round in 0..60 {
                let from = random_point(random, 9.0);
                let toward = ray(from, random_point(random, 4.0) - from);
                let (nearest, all) = (scenes[0].cast(&toward), scenes[0].cast_all(&toward));
                assert_eq!(all.first(), nearest.as_ref());
                for scene in &scenes {
                    assert_eq!((scene.cast(&toward), scene.hits_anything(&toward)), (nearest, nearest.is_some()));
                    assert_eq!(scene.cast_all(&toward), all);
                }
                if round % 6 == 0 {
                    let expected = truth.brute_force(&toward);
                    assert_eq!(all.len(), expected.len());
                    for (hit, (distance, handle, triangle, normal)) in all.iter().zip(expected) {
                        assert_eq!((hit.object, hit.primitive()), (handle, Some(triangle)));
                        assert_eq!(hit.front_face, normal.dot(toward.direction()) < 0.0);
                        assert_close(hit.distance, distance, 1e-8);
                        assert_near(hit.normal, normal, 1e-8);
                        hits += 1;
                    }
                }
            }
        }
        let has_tree =
            |(_, object): &(_, &Object)| matches!(&object.geometry, Geometry::Mesh(mesh) if mesh.index_memory() > 0);
        assert_eq!(scenes[0].iter().filter(has_tree).count(), 0);
        indexed += scenes[1].iter().filter(has_tree).count();
    }
    assert!(hits > 2000 && indexed > 100, "{hits} hits, {indexed} indexed objects");
}

#[test]
fn rays_aimed_at_vertices_and_along_axes_get_the_same_bits_on_every_path() {
    let random = &mut Rng::with_seed(5);
    let (positions, indices) = ball(20, random);
    for matrix in [Matrix4::IDENTITY, random_transform(random, 3.0)] {
        let scenes = on_every_path(|| Mesh::new(&positions, &indices).unwrap()).map(|mesh| manual_scene(mesh, matrix));
        for &position in &positions {
            let target = matrix.transform_point(position);
            for direction in [Vec3::X, -Vec3::Y, Vec3::Z, random_point(random, 1.0)] {
                let toward = ray(target - direction * 10f64.powi(random.i32(0..7)), direction);
                let expected = scenes[0].cast_all(&toward);
                for scene in &scenes {
                    assert_eq!(
                        (scene.cast(&toward), scene.cast_all(&toward)),
                        (expected.first().copied(), expected.clone())
                    );
                }
                let borrowed = BorrowedMesh::new(&positions).with_indices(&indices).cast(&toward, matrix).unwrap();
                assert_eq!(
                    borrowed.map(|hit| (hit.distance, hit.detail)),
                    expected.first().map(|hit| (hit.distance, hit.detail))
                );
            }
        }
    }
}

#[test]
fn threads_get_the_same_bits_while_trees_are_being_built() {
    let random = &mut Rng::with_seed(6);
    let (positions, indices) = ball(80, random);
    let matrices: Vec<_> = (0..2000).map(|_| random_transform(random, 60.0)).collect();
    let rays: Vec<_> = (0..100).map(|_| ray(random_point(random, 0.3), random_point(random, 1.0))).collect();
    let build = |indexing| {
        let (mut scene, mesh) = (with_indexing(indexing), Mesh::new(&positions, &indices).unwrap());
        scene.insert(mesh.clone(), Matrix4::IDENTITY).unwrap();
        matrices.iter().for_each(|&matrix| _ = scene.insert(cube(1.0), matrix).unwrap());
        (scene, mesh)
    };
    let (scanned, _) = build(Indexing::Manual);
    let expected: Vec<_> = rays.iter().map(|ray| scanned.cast_all(ray)).collect();

    for indexing in [Indexing::Background, Indexing::Slices] {
        let (scene, mesh) = build(indexing);
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| {
                    // The last round runs wholly on the finished tree.
                    for round in 0.. {
                        let indexed = mesh.is_indexed();
                        rays.iter().zip(&expected).for_each(|(ray, hits)| assert_eq!(&scene.cast_all(ray), hits));
                        assert!(round < 10_000, "no tree was built");
                        if indexed {
                            break;
                        }
                    }
                });
            }
        });
    }
}

#[test]
fn a_batch_keeps_its_order_and_prepares_what_it_reaches() {
    let random = &mut Rng::with_seed(7);
    let (positions, indices) = ball(20, random);
    let [reached, elsewhere, scanned] = [(); 3].map(|()| Mesh::new(&positions, &indices).unwrap());
    let mut scene = scene_of([reached.clone()]);
    scene.insert(elsewhere.clone(), at(0.0, 0.0, 1000.0)).unwrap();
    let rays: Vec<_> = (0..3000).map(|_| ray(random_point(random, 1.5) + Vec3::Z * 5.0, -Vec3::Z)).collect();

    let one_by_one = manual_scene(scanned, Matrix4::IDENTITY);
    assert_eq!(scene.cast_batch(&rays), rays.iter().map(|ray| one_by_one.cast(ray)).collect::<Vec<_>>());
    assert!(reached.is_indexed() && !elsewhere.is_indexed());
}

#[test]
fn neighbouring_rays_in_a_batch_get_the_same_bits_as_alone() {
    let random = &mut Rng::with_seed(11);
    let (positions, indices) = ball(20, random);
    let mesh = || Mesh::new(&positions, &indices).unwrap();
    for round in 0..12 {
        let matrix = if round % 2 == 0 { Matrix4::IDENTITY } else { random_transform(random, 5.0) };
        let object = |mesh| Object::new(mesh).with_sides([Sides::Both, Sides::Front, Sides::Back][round % 3]);
        let (scanned, batched) = (manual_scene(object(mesh()), matrix), manual_scene(object(mesh()), matrix));
        batched.prepare();
        // Sheets and fans that end in a ray through a vertex. Some rays stop short of it, and some start past it.
        let mut rays = Vec::new();
        for bundle in 0..60 {
            let vertex = matrix.transform_point(positions[random.usize(..positions.len())]);
            let away = if bundle % 5 == 0 { Vec3::Z } else { random_point(random, 1.0) } * [3.0, 1e5][round / 6];
            let step = random_point(random, [0.0, 1e-7, 0.003, 0.03][bundle / 2 % 4]);
            for aside in (0..16).map(|place| step * f64::from(15 - place)) {
                let whole = [ray(vertex + away + aside, -away), ray(vertex + away, aside - away)][bundle % 2];
                let ranges = [0.0..=f64::INFINITY, 0.0..=away.length() - 0.1, away.length() + 0.1..=f64::INFINITY];
                rays.push(whole.with_range(ranges[random.usize(..6).saturating_sub(3)].clone()).unwrap());
            }
        }
        rays.pop();
        let alone: Vec<_> = rays.iter().map(|ray| scanned.cast(ray)).collect();
        assert!(alone.iter().flatten().count() > 400 && alone.contains(&None));
        assert!(batched.cast_batch(&rays) == alone, "round {round}");
    }
}
