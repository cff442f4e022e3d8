//! Skinning only what a pick can reach finds the same hits as skinning every vertex first.

use fastrand::Rng;
use raypick::*;

use crate::character::{Character, slight_move};
use crate::support::*;

/// A scene that builds nothing by itself.
fn manual_scene(geometry: impl Into<Geometry>) -> Scene {
    let mut scene = scene_of([geometry.into()]);
    scene.set_indexing(Indexing::Manual);
    scene
}

fn indexed(rig: Rig) -> Rig {
    rig.prepare();
    assert!(rig.index_memory() > 0);
    rig
}

#[test]
fn hits_match_those_on_independently_skinned_vertices() {
    let (random, mut compared) = (&mut Rng::with_seed(3), 0);
    for _ in 0..60 {
        let character = Character::random(random, 14);
        let rig = indexed(character.rig());
        for _ in 0..4 {
            let pose = character.random_pose(random);
            let (vertices, posed) = (character.skin(&pose), rig.posed(pose).unwrap());
            let bounds = posed.bounds();
            for (vertex, &expected) in vertices.iter().enumerate() {
                assert_near(posed.position(vertex).unwrap(), expected, 1e-5);
                assert_eq!(bounds.union(Aabb::around([expected])), bounds);
            }
            let (lazy, eager) =
                (manual_scene(posed), BorrowedMesh::new(&vertices[..]).with_indices(&character.indices));
            for _ in 0..25 {
                let origin = random_point(random, 6.0);
                let ray = ray(origin, vertices[random.usize(..vertices.len())] + random_point(random, 0.1) - origin);
                let (found, expected) = (lazy.cast(&ray), eager.cast(&ray, Matrix4::IDENTITY).unwrap());
                assert_eq!(found.is_some(), expected.is_some());
                if let Some((found, expected)) = found.zip(expected) {
                    let slant = expected.normal.dot(ray.direction()).abs();
                    assert_close(found.distance, expected.distance, 1e-5 / slant);
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 4000, "{compared}");
}

#[test]
fn every_route_gives_the_same_bits() {
    let (random, mut compared) = (&mut Rng::with_seed(4), 0);
    for _ in 0..80 {
        let character = Character::random(random, 10);
        let scale = random.choice([1e-9, 1.0, 1e9]).unwrap();
        let place = random_point(random, random.clone().choice([0.0, 30.0, 1e7]).unwrap() * scale);
        let outer = Matrix4::from_translation(place) * Matrix4::from_scale([scale; 3]);
        let pose = character.random_pose(random);
        let pose =
            Pose::new(pose.joints().map(|joint| outer * joint)).unwrap().with_morph_weights(pose.morph_weights());
        let pose = pose.unwrap();

        let [scanned, baked] = [(); 2].map(|()| character.rig().posed(pose.clone()).unwrap());
        baked.prepare();
        let mesh = scanned.to_mesh();
        let clustered = manual_scene(indexed(character.rig()).posed(pose).unwrap());
        let others = [manual_scene(scanned), manual_scene(baked), manual_scene(mesh.clone())];
        // A vertex is where a box that is too small shows first.
        for vertex in 0..mesh.positions().len() {
            let origin = place + random_point(random, 9.0 * scale);
            let ray = ray(origin, mesh.positions().get(vertex).unwrap() - origin);
            let expected = clustered.cast_all(&ray);
            compared += expected.len();
            assert_eq!(clustered.cast(&ray), expected.first().copied());
            others.iter().for_each(|scene| assert_eq!(scene.cast_all(&ray), expected));
        }
    }
    assert!(compared > 20_000, "{compared}");
}

#[test]
fn no_ray_leaks_where_copies_of_a_vertex_list_their_joints_in_other_orders() {
    let random = &mut Rng::with_seed(5);
    for _ in 0..10 {
        let whole = Character::random(random, 12);
        let corners = || whole.indices.iter().map(|&vertex| vertex as usize);
        let mut weights: Vec<_> = corners().map(|vertex| whole.weights[vertex].clone()).collect();
        weights.iter_mut().for_each(|weights| random.shuffle(weights));
        let mesh = Mesh::new(Vec::from_iter(corners().map(|vertex| whole.positions[vertex])), Indices::None).unwrap();
        let rig = indexed(Rig::new(mesh).with_skin(Skin::from_vertices(weights).unwrap()).unwrap());
        let posed = rig.posed(Pose::new((0..whole.joints).map(|_| slight_move(random))).unwrap()).unwrap();
        let scene = manual_scene(posed.clone());
        for triangle in 0..rig.mesh().triangle_count() {
            let ([a, b, _], inside) = (posed.triangle(triangle).unwrap(), random_point(random, 0.2));
            for aim in [a, a.lerp(b, random.f64())] {
                assert!(scene.cast(&ray(inside, aim - inside)).is_some());
            }
        }
    }
}

#[test]
fn broken_vertices_and_absurd_poses_harm_nothing_else() {
    let random = &mut Rng::with_seed(6);
    let mut character = Character::random(random, 10);
    character.targets = vec![vec![[0.1; 3]; character.positions.len()]];
    (character.positions[5][0], character.positions[50][1]) = (f32::NAN, f32::INFINITY);
    (character.targets[0][90][2], character.targets[0][120][0]) = (f32::NAN, f32::NEG_INFINITY);
    character.weights[20] = vec![(character.joints as u16, 1.0)];
    let rigs = [character.rig(), indexed(character.rig())];
    for (weight, last_joint) in [(0.0, 1.0), (1.0, 1e12), (-1.0, 1e30), (0.5, 1e300)] {
        let joints = (0..character.joints).map(|_| slight_move(random)).chain([Matrix4::from_scale([last_joint; 3])]);
        let pose = Pose::new(joints).unwrap().with_morph_weights([weight]).unwrap();
        let [scanned, clustered] = rigs.each_ref().map(|rig| manual_scene(rig.posed(pose.clone()).unwrap()));
        let rays: Vec<_> = (0..200).map(|_| ray(Vec3::ZERO, random_point(random, 1.0))).collect();
        assert!(rays.iter().all(|ray| scanned.cast(ray) == clustered.cast(ray)));
        assert!(rays.iter().filter(|ray| clustered.cast(ray).is_some()).count() > 160, "{last_joint}");
    }
}

#[test]
fn picks_earn_the_clusters_and_then_skin_few_triangles() {
    struct Count(usize);
    impl Observer for Count {
        fn tested_primitives(&mut self, _object: Handle, count: usize) {
            self.0 += count;
        }
    }
    let random = &mut Rng::with_seed(7);
    let (positions, indices) = ball(70, random);
    let bands = positions.iter().map(|&[_, _, z]| {
        let height = 4.0 * (z + 1.1);
        [(height as u16, 1.0 - height.fract()), (height as u16 + 1, height.fract())]
    });
    let skin = Skin::from_vertices(bands).unwrap();
    let rig = Rig::new(Mesh::new(positions, indices).unwrap()).with_skin(skin).unwrap();
    let mut scene = Scene::new();
    scene.set_indexing(Indexing::Slices);
    let object = scene.insert(rig.clone(), Matrix4::IDENTITY).unwrap();
    let mut tested_in_a_frame = || {
        scene.set_pose(object, Pose::new([(); 11].map(|()| slight_move(random))).unwrap()).unwrap();
        let mut count = Count(0);
        scene.query(Options::new()).cast_observed(&ray([5.0, 0.1, 0.2], -Vec3::X), &mut count).unwrap();
        count.0
    };
    assert_eq!((tested_in_a_frame(), rig.index_memory()), (rig.mesh().triangle_count(), 0));
    assert!((0..100).any(|_| tested_in_a_frame() > 0 && rig.is_indexed()));
    assert!((0..20).all(|_| tested_in_a_frame() < rig.mesh().triangle_count() / 100));
}

#[test]
fn batches_and_the_radius_see_the_pose() {
    let (random, mut near_misses) = (&mut Rng::with_seed(8), 0);
    for _ in 0..10 {
        let character = Character::random(random, 10);
        let posed = indexed(character.rig()).posed(character.random_pose(random)).unwrap();
        let [lazy, eager] = [Geometry::from(posed.clone()), posed.to_mesh().into()].map(|geometry| {
            let mut scene = new_scene();
            scene.insert(geometry, at(0.0, 0.0, -9.0)).unwrap();
            scene
        });
        for _ in 0..30 {
            let pointer = pixel(random.i32(350..450), random.i32(150..250));
            let pick = |scene: &Scene| scene.query(Options::new().with_surface_radius(20.0)).pick(&camera(), pointer);
            assert_eq!(pick(&lazy), pick(&eager));
            near_misses += usize::from(pick(&lazy).is_some_and(|hit| hit.pixels > 0.0));
        }
        let rays: Vec<_> = (0..100).map(|_| ray(Vec3::ZERO, random_point(random, 1.0) - Vec3::Z * 9.0)).collect();
        let batch = |scene: &Scene| scene.query(Options::new()).cast_batch(&rays);
        assert_eq!(batch(&lazy), batch(&eager));
    }
    assert!(near_misses > 50, "{near_misses}");
}
