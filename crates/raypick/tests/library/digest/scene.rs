//! One number that stands for every bit of some thousands of hits. It is the same on every instruction set.
//!
//! This file needs only `raypick`, no threads, and none of the platform's own maths, so any target can include it.

use raypick::*;

/// The digest of the hits on a scene that is scanned, that earns its trees in slices, and that is prepared.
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

/// The terrain with no transform, and a cloud of turned and stretched meshes and shapes above it.
fn scene(indexing: Indexing) -> Scene {
    let (random, mut scene) = (&mut Random(1), Scene::new());
    scene.set_indexing(indexing);
    let kinds: [Geometry; 3] =
        [terrain(random).into(), Shape::sphere([0.0; 3], 0.5).into(), Shape::capsule(-Vec3::X, Vec3::X, 0.2).into()];
    scene.insert(kinds[0].clone(), Matrix4::IDENTITY).unwrap();
    for id in 1..120 {
        let turn = Matrix4::from_rotation(random.point(), Angle::degrees(180.0 * random.number()));
        let place =
            Matrix4::from_translation(random.point() + Vec3::Z) * turn * Matrix4::from_scale(random.point() * 0.2);
        scene.insert(Object::new(kinds[id % 3].clone()).with_id(id as u64), place).unwrap();
    }
    scene
}

/// Hashes picks, and all the hits of rays that are aimed at the terrain's vertices and edges.
fn digest(scene: &Scene) -> u64 {
    let (lens, viewport) = (Lens::perspective(Angle::degrees(40.0)), Viewport::new(50, 40));
    let camera = Camera::look_at([0.5, -1.5, 4.0], Vec3::Z, Vec3::Y, lens, viewport).unwrap();
    let pixels = (0..2000).map(|pixel| Pixel::physical(f64::from(pixel % 50) + 0.5, f64::from(pixel / 50) + 0.5));
    let mut hits: Vec<_> = pixels.filter_map(|pixel| scene.pick(&camera, pixel)).collect();

    let (ground, random) = (terrain(&mut Random(1)), &mut Random(2));
    for triangle in 0..ground.triangle_count() {
        let [a, b, _] = ground.triangle(triangle).unwrap();
        let (origin, target) = (random.point() + Vec3::Z * 3.0, a.lerp(b, (triangle % 3) as f64 / 4.0));
        hits.extend(scene.cast_all(&Ray::new(origin, target - origin).unwrap()));
    }
    assert!(hits.len() > 2000, "only {} hits", hits.len());
    // The rotation brings a change in a high bit, such as a sign, down to where the next product spreads it.
    hits.iter()
        .flat_map(bits)
        .fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29))
}

fn bits(hit: &Hit) -> Vec<u64> {
    let mut vectors = vec![hit.point, hit.normal];
    vectors.extend(
        hit.triangle().into_iter().flat_map(|on| [on.barycentric.into(), on.smooth_normal.unwrap_or_default()]),
    );
    let numbers = vectors.iter().flat_map(|vector| vector.to_array()).chain([hit.distance]).map(f64::to_bits);
    numbers.chain([hit.id, hit.front_face.into(), hit.primitive().map_or(u64::MAX, u64::from)]).collect()
}
