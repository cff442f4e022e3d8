//! One number that stands for every bit of some thousands of answers. It is the same on every instruction set.
//!
//! This file needs only `raypick`, no threads, and none of the platform's own maths, so any target can include it.

use raypick::*;

/// The digest of the answers of a scene that is scanned, that earns its trees in slices, and that is prepared.
pub fn digests() -> [u64; 3] {
    let [scanned, earning, prepared] = [Indexing::Manual, Indexing::Slices, Indexing::Manual].map(scene);
    prepared.prepare();
    [scanned, earning, prepared].map(|scene| digest(&scene))
}

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    /// From -1 to 1.
    fn number(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }

    fn point(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }
}

/// A rough sheet of 2 · 24² triangles.
fn terrain(random: &mut Random) -> Mesh {
    let point =
        |vertex: u32| [f64::from(vertex % 25) / 12.0 - 1.0, f64::from(vertex / 25) / 12.0 - 1.0, 0.1 * random.number()];
    let positions: Vec<[f32; 3]> = (0..25 * 25).map(point).map(|point| Vec3::of(point).to()).collect();
    let cells = (0..24 * 25).filter(|first| first % 25 < 24);
    let indices: Vec<u32> = cells.flat_map(|first| [0, 1, 26, 0, 26, 25].map(|step| first + step)).collect();
    Mesh::new(&positions, indices).unwrap().with_normals(positions).unwrap()
}

/// The terrain, bent by three joints and a morph target.
fn posed_terrain(random: &mut Random) -> PosedMesh {
    let weights = (0..25 * 25u16).map(|vertex| [(0u16, f32::from(vertex % 25)), (1, f32::from(vertex / 25)), (2, 5.0)]);
    let offsets: Vec<[f32; 3]> = (0..25 * 25).map(|_| (random.point() * 0.05).to()).collect();
    let rig = Rig::new(terrain(random)).with_skin(Skin::from_vertices(weights).unwrap()).unwrap();
    let joints = [(); 3].map(|()| Matrix4::from_rotation(random.point(), Angle::degrees(40.0)));
    let pose = Pose::new(joints).unwrap().with_morph_weights([0.7]).unwrap();
    rig.with_morph_targets([MorphTarget::new(offsets)]).unwrap().posed(pose).unwrap()
}

/// The terrain with no transform, and a cloud of turned and stretched geometry of every kind above it.
fn scene(indexing: Indexing) -> Scene {
    let (random, mut scene) = (&mut Random(1), Scene::new());
    scene.set_indexing(indexing);
    let (ground, dust) = (terrain(random), Vec::from_iter((0..200).map(|_| random.point().to::<[f32; 3], _>())));
    let kinds: [Geometry; 8] = [
        ground.into(),
        Shape::sphere([0.0; 3], 0.5).into(),
        Shape::capsule(-Vec3::X, Vec3::X, 0.2).into(),
        Shape::cone(-Vec3::X, Vec3::X, 0.7).into(),
        posed_terrain(random).into(),
        Lines::new(&dust, Vec::from_iter(0..200u32)).unwrap().into(),
        Points::new(&dust).unwrap().into(),
        Sprites::new(&dust[..20], SpriteSize::pixels(2, 1)).unwrap().into(),
    ];
    scene.insert(kinds[0].clone(), Matrix4::IDENTITY).unwrap();
    for id in 1..120 {
        let turn = Matrix4::from_rotation(random.point(), Angle::degrees(180.0 * random.number()));
        let place =
            Matrix4::from_translation(random.point() + Vec3::Z) * turn * Matrix4::from_scale(random.point() * 0.2);
        scene.insert(Object::new(kinds[id % kinds.len()].clone()).with_id(id as u64), place).unwrap();
    }
    scene
}

fn digest(scene: &Scene) -> u64 {
    let (lens, viewport) = (Lens::perspective(Angle::degrees(40.0)), Viewport::new(50, 40));
    let camera = Camera::look_at([0.5, -1.5, 4.0], Vec3::Z, Vec3::Y, lens, viewport).unwrap();
    let words =
        [picks_and_casts(scene, &camera), selections(scene, &camera), snaps(scene, &camera), in_world_space(scene)];
    assert!(words.iter().all(|words| words.len() > 500), "too few answers: {:?}", words.each_ref().map(Vec::len));
    // The rotation brings a change in a high bit, such as a sign, down to where the next product spreads it.
    let mix = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29);
    words.iter().flatten().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Picks, an image, and all the hits of rays that are aimed at the terrain's vertices and edges.
fn picks_and_casts(scene: &Scene, camera: &Camera) -> Vec<u64> {
    let query = scene.query(Options::new().with_radius(0.5));
    let pixels = (0..2000).map(|pixel| Pixel::physical(f64::from(pixel % 50) + 0.5, f64::from(pixel / 50) + 0.5));
    let mut hits: Vec<_> = pixels.filter_map(|pixel| query.pick(camera, pixel)).collect();
    hits.extend(scene.image_of(camera, [15, 12], [20, 16]).unwrap().map_hits(|hit| hit).into_iter().flatten());

    let (ground, random) = (terrain(&mut Random(1)), &mut Random(2));
    for triangle in 0..ground.triangle_count() {
        let [a, b, _] = ground.triangle(triangle).unwrap();
        let (origin, target) = (random.point() + Vec3::Z * 3.0, a.lerp(b, (triangle % 3) as f64 / 4.0));
        hits.extend(scene.cast_all(&Ray::new(origin, target - origin).unwrap()));
    }
    assert!(hits.len() > 2000, "only {} hits", hits.len());
    hits.iter().flat_map(bits).collect()
}

/// What each kind of region selects: what it touches, what it contains, and what is visible in it.
fn selections(scene: &Scene, camera: &Camera) -> Vec<u64> {
    let corners = [[12.5, 8.0], [36.0, 27.25], [9.0, 31.0], [30.0, 11.0]].map(|[x, y]| Pixel::physical(x, y));
    let regions = [Region::rectangle(corners[0], corners[1]), Region::circle(corners[3], 5.5), Region::lasso(corners)];
    let [rectangle, circle, lasso] = regions.map(Result::unwrap);
    let through = [rectangle, lasso.with_coverage(Coverage::Contained)].map(|region| region.with_depth(Depth::Through));
    let mut words = Vec::new();
    for region in through.iter().chain([&circle]) {
        words.extend(scene.select_ids(camera, region));
        words.extend(numbers(scene.select_primitives(camera, region)));
        words.extend(numbers(scene.select_vertices(camera, region)));
    }
    words
}

fn snaps(scene: &Scene, camera: &Camera) -> Vec<u64> {
    let (random, snapping) = (&mut Random(3), Snapping::new().with_radius(1.0));
    let pixels = (0..120).map(|_| Pixel::physical(25.0 + 18.0 * random.number(), 20.0 + 18.0 * random.number()));
    let words = pixels.filter_map(|pixel| scene.snap(camera, pixel, snapping)).flat_map(|snap| {
        let numbers = snap.point.to_array().into_iter().chain([snap.pixels]).map(f64::to_bits);
        numbers.chain([snap.id, snap.kind as u64, snap.primitive.map_or(u64::MAX, u64::from)])
    });
    words.collect()
}

/// Closest points, signed distances, sweeps and overlaps.
fn in_world_space(scene: &Scene) -> Vec<u64> {
    let (random, mut words) = (&mut Random(4), Vec::new());
    for _ in 0..100 {
        let (point, size) = (random.point() + Vec3::Z, 0.1 + 0.09 * random.number());
        let (ray, turn) =
            (Ray::new(point, random.point()).unwrap(), Matrix4::from_rotation(point, Angle::degrees(50.0)));
        let sweeps = [scene.cast_sphere(&ray, size), scene.cast_box(&ray, [size, 0.05, 0.1], turn)].map(Result::unwrap);
        words.extend(sweeps.iter().chain([&scene.closest_point(point)]).flatten().flat_map(bits));
        words.extend(scene.signed_distance(point).map(f64::to_bits));
        let cuboid = Volume::cuboid([size, 0.3, 0.2], Matrix4::from_translation(point) * turn);
        for volume in [Volume::sphere(point, 2.0 * size), cuboid].map(Result::unwrap) {
            words.extend(scene.overlapping(&volume).into_iter().map(|handle| scene.get(handle).unwrap().id));
            words.extend(numbers(scene.overlapping_primitives(&volume)));
            words.extend(numbers(scene.overlapping_vertices(&volume)));
        }
    }
    words
}

fn numbers(selected: Vec<Selected>) -> impl Iterator<Item = u64> {
    selected.into_iter().flat_map(|it| it.indices.into_iter().map(u64::from).chain([it.id]))
}

fn bits(hit: &Hit) -> Vec<u64> {
    let mut vectors = vec![hit.point, hit.normal];
    vectors.extend(
        hit.triangle().into_iter().flat_map(|on| [on.barycentric.into(), on.smooth_normal.unwrap_or_default()]),
    );
    let numbers =
        vectors.iter().flat_map(|vector| vector.to_array()).chain([hit.distance, hit.pixels]).map(f64::to_bits);
    numbers.chain([hit.id, hit.front_face.into(), hit.primitive().map_or(u64::MAX, u64::from)]).collect()
}
