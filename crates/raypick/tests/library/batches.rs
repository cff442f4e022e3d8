//! A batch gives the bits of its rays cast one at a time, in any scene and under any rule.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// Meshes, instances, shapes and rigs under every rule. Some coincide, some crowd far away, and some move after the build.
fn random_scene(count: usize, random: &mut Rng) -> (Scene, Vec<Handle>) {
    let (positions, indices) = ball(random.u32(4..12), random);
    let uvs: Vec<_> = positions.iter().map(|&[x, y, _]| [x, y]).collect();
    let mesh = Mesh::new(positions, indices).unwrap().with_uvs(uvs).unwrap();
    let (mut scene, mut place) = (new_scene(), Matrix4::IDENTITY);
    let handles = (0..count).map(|number| {
        let geometry: Geometry = match random.u8(..if count == 1 { 1 } else { 12 }) {
            7 => cube(1.0).into(),
            8 => Shape::sphere([0.0; 3], 0.7).into(),
            9 => Rig::new(mesh.clone()).into(),
            10 if number < 12 => Shape::Plane(Plane::new([0.0, -9.0, 0.0], Vec3::Y).unwrap()).into(),
            _ => mesh.clone().into(),
        };
        let mut object = Object::new(geometry);
        let cut = Plane::new(random_point(random, 1.0), random_point(random, 1.0)).unwrap();
        match random.u8(..16) {
            0 => object.sides = Sides::Back,
            1 => (object.sides, object.winding) = (Sides::Front, Winding::Clockwise),
            2 => object.presence = Presence::Blocker,
            3 if count > 1 => object.presence = Presence::Hidden,
            4 if number < 12 => object.overlay = true,
            5 => object = object.with_section(cut),
            6 => object = object.with_section(cut).with_caps(),
            7 if matches!(&object.geometry, Geometry::Mesh(mesh) if mesh.uvs().is_some()) => {
                object.cutout = Some(Cutout::below(0.5).with_mask(AlphaMask::new(2, 1, vec![0u8, 255]).unwrap()))
            }
            _ => {}
        }
        if random.u8(..6) > 0 {
            place = random_transform(random, (count as f64).cbrt());
        }
        scene.insert(object, if count > 100 && number % 4 == 3 { at(FAR, 0.0, 0.0) * place } else { place }).unwrap()
    });
    let handles: Vec<_> = handles.collect();
    scene.prepare();
    for &handle in handles.iter().skip(1).step_by(9) {
        if random.bool() {
            _ = scene.remove(handle)
        } else {
            scene.set_transform(handle, random_transform(random, 3.0)).unwrap()
        }
    }
    (scene, handles)
}

const FAR: f64 = 3e7;

#[test]
fn batches_equal_single_rays() {
    let mut hits = 0;
    for (seed, count) in (0..36).zip([1, 1, 1, 5, 40, 300].into_iter().cycle()) {
        let random = &mut Rng::with_seed(seed);
        let (scene, handles) = random_scene(count, random);
        // Scattered rays, and then rows of neighbours as a camera gives them.
        let mut rays: Vec<_> = (0..300)
            .map(|number| {
                let (from, home) =
                    (random_point(random, 8.0), Vec3::X * if count > 100 && number % 3 == 0 { FAR } else { 0.0 });
                ray(home + from, random_point(random, 2.0) - from)
            })
            .collect();
        for _ in 0..8 {
            let (from, step, is_parallel) = (random_point(random, 4.0), random_point(random, 0.003), random.bool());
            let toward = if random.u8(..4) == 0 { -Vec3::Z } else { random_point(random, 1.0) - from };
            let offsets = (0..70).map(|number| step * f64::from(number));
            rays.extend(offsets.map(|by| if is_parallel { ray(from + by, toward) } else { ray(from, toward + by) }));
        }
        let upward = |hit: &Hit| hit.normal.y > -0.3;
        let plain = Options::new();
        for options in
            [plain, plain.with_range(2.0..=9.0), plain.with_filter(&upward), plain.excluding(&handles[..count / 3])]
        {
            let query = scene.query(options);
            let (nearest, any, all) =
                (query.cast_batch(&rays), query.hits_anything_batch(&rays), query.cast_all_batch(&rays));
            assert_eq!([nearest.len(), any.len(), all.len()], [rays.len(); 3]);
            for (place, ray) in rays.iter().enumerate() {
                assert_eq!(
                    (nearest[place], any[place]),
                    (query.cast(ray), query.hits_anything(ray)),
                    "seed {seed}, {ray:?}"
                );
                assert_eq!(all[place], query.cast_all(ray), "seed {seed}, {ray:?}");
            }
            hits += nearest.iter().flatten().count();
        }
    }
    assert!(hits > 30_000, "{hits} hits");
}

#[test]
fn neighbouring_rays_do_not_slip_through_the_edges_and_vertices_that_they_aim_at() {
    let random = &mut Rng::with_seed(1);
    for distance in [0.0, 5.0, 1e5] {
        let (positions, indices) = ball(12, random);
        let moved: Vec<[f32; 3]> = positions.iter().map(|&at| (Vec3::of(at) + Vec3::splat(distance)).to()).collect();
        let scene = scene_of([Mesh::new(&moved, &indices).unwrap()]);
        scene.prepare();
        let along = |ends: &[u32]| {
            let (from, [a, b]) = (Vec3::splat(distance), [0, 1].map(|end| Vec3::of(moved[ends[end] as usize])));
            (0..16).map(move |step| ray(from, a.lerp(b, f64::from(step) / 256.0) - from))
        };
        let rays: Vec<_> = indices.chunks(3).flat_map(along).collect();
        for (hit, ray) in scene.cast_batch(&rays).into_iter().zip(&rays) {
            assert_eq!(hit.unwrap(), scene.cast(ray).unwrap());
        }
    }
}

#[test]
fn a_ray_through_a_deep_stack_of_sheets_finds_them_all() {
    // Each is half as far as the last, which makes the tree as deep as it can be.
    let heights =
        || (0..120).flat_map(|level| (0..12).map(move |copy| 0.5f32.powi(level) * (1.0 + copy as f32 / 16.0)));
    let corners = heights().flat_map(|z| [[-z, -z, z], [z, -z, z], [0.0, z, z]]);
    let scene = scene_of([Mesh::new(corners.collect::<Vec<_>>(), Indices::None).unwrap()]);
    scene.prepare();
    let all = scene.cast_all_batch(&[ray(Vec3::ZERO, Vec3::Z); 70]);
    assert!(all.iter().all(|hits| hits.len() == heights().count()));
    assert!(scene.cast_all_batch(&[]).is_empty());
}
