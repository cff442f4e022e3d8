//! Scenes, meshes and assertions that the tests share.

use std::sync::LazyLock;

use fastrand::Rng;
use raypick::{Angle, Camera, Lens, Matrix4, Mesh, Object, Pixel, Ray, Scene, Vec3, Viewport};

/// The middle of [`camera`]'s picture.
pub const CENTER: Pixel = Pixel::Physical([400.0, 200.0]);

pub fn lens() -> Lens {
    Lens::perspective(Angle::degrees(90.0)).with_near(0.1).with_far(100.0)
}

/// At the origin, 800 by 400: pixel (x, y) looks along ((x - 400) / 200, (200 - y) / 200, -1).
pub fn camera() -> Camera {
    Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400)).unwrap()
}

pub fn pixel(x: impl Into<f64>, y: impl Into<f64>) -> Pixel {
    Pixel::physical(x, y)
}

pub fn ray(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Ray {
    Ray::new(origin.into(), direction.into()).unwrap()
}

pub fn at(x: f64, y: f64, z: f64) -> Matrix4 {
    Matrix4::from_translation([x, y, z])
}

pub fn quad_corners(half: f32, z: f32) -> [[f32; 3]; 4] {
    [[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]]
}

/// A square around the z axis that faces +z.
pub fn quad(half: f32, z: f32) -> Mesh {
    Mesh::new(quad_corners(half, z), [0, 1, 2, 0, 2, 3]).unwrap()
}

/// A large square at z = -4 that faces [`camera`].
pub fn wall() -> Mesh {
    quad(50.0, -4.0)
}

/// Twelve triangles around the origin, facing outward.
pub fn cube(side: f32) -> Mesh {
    let corners: Vec<_> =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -side } else { side } / 2.0)).collect();
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::new(corners, faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect::<Vec<u32>>()).unwrap()
}

/// A closed, bumpy ball with radii from 0.9 to 1.1, facing outward; every point of it can be seen from near its middle.
/// It has `4 · rings · (rings - 1)` triangles.
pub fn ball(rings: u32, random: &mut Rng) -> (Vec<[f32; 3]>, Vec<u32>) {
    let around = 2 * rings;
    let mut positions = vec![[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
    for (ring, step) in (1..rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let [tilt, turn] = [ring, step].map(|count| std::f64::consts::PI * f64::from(count) / f64::from(rings));
        let direction =
            Vec3::new(libm::sin(tilt) * libm::cos(turn), libm::sin(tilt) * libm::sin(turn), libm::cos(tilt));
        positions.push((direction * (1.0 + (random.f64() - 0.5) * libm::sin(tilt) / f64::from(rings.max(5)))).to());
    }
    let vertex = |ring: u32, step: u32| match ring {
        0 => 0,
        _ if ring == rings => 1,
        _ => 2 + (ring - 1) * around + step % around,
    };
    let cells = (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step)));
    let triangles = cells.flat_map(|(ring, step)| {
        let [a, b, c, d] =
            [vertex(ring, step), vertex(ring + 1, step), vertex(ring + 1, step + 1), vertex(ring, step + 1)];
        [[a, b, c], [a, c, d]]
    });
    (positions, triangles.filter(|[a, b, c]| b != c && a != c).flatten().collect())
}

/// An empty scene. All are twins, so that their hits can be compared.
pub fn new_scene() -> Scene {
    static FIRST: LazyLock<Scene> = LazyLock::new(Scene::new);
    FIRST.empty_twin()
}

/// A scene of these objects, untransformed, with ids 0, 1, 2 and so on.
pub fn scene_of<O: Into<Object>>(objects: impl IntoIterator<Item = O>) -> Scene {
    let mut scene = new_scene();
    for (object, id) in objects.into_iter().zip(0..) {
        scene.insert(object.into().with_id(id), Matrix4::IDENTITY).unwrap();
    }
    scene
}

/// A point in the cube from `-half` to `half`.
pub fn random_point(random: &mut Rng, half: f64) -> Vec3 {
    Vec3::new(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5) * (2.0 * half)
}

/// A move within `half`, a turn, and a scale from 0.3 to 1.3 on each axis that sometimes mirrors.
pub fn random_transform(random: &mut Rng, half: f64) -> Matrix4 {
    let scale = [(); 3].map(|()| (0.3 + random.f64()) * if random.u8(..8) == 0 { -1.0 } else { 1.0 });
    let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(360.0 * random.f64()));
    Matrix4::from_translation(random_point(random, half)) * turn * Matrix4::from_scale(scale)
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "found {found:?}, expected {expected:?}");
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found:?}, expected {expected:?}");
}

/// Casts at a mesh until its index changes, which is built in slices.
pub fn earn_next_index(mesh: &Mesh) {
    let (mut scene, before, random) = (scene_of([mesh.clone()]), mesh.index_memory(), &mut Rng::with_seed(0));
    scene.set_indexing(raypick::Indexing::Slices);
    let has_changed = |_| {
        scene.cast(&ray(mesh.bounds().center(), random_point(random, 1.0)));
        mesh.index_memory() != before || before == 0 && mesh.is_indexed()
    };
    assert!((0..100_000).any(has_changed), "no index was built");
}

/// The same until it has its compact tree. A large mesh gets its cells first.
pub fn earn_tree(mesh: &Mesh) {
    (0..1 + usize::from(mesh.triangle_count() >= 4096)).for_each(|_| earn_next_index(mesh));
}

/// The same mesh three times: never indexed if its scene's indexing is manual, with the compact tree, and prepared.
pub fn on_every_path(make: impl Fn() -> Mesh) -> [Mesh; 3] {
    let meshes = [make(), make(), make()];
    earn_tree(&meshes[1]);
    meshes[2].prepare();
    meshes
}

/// A scene of one object, which builds no index by itself.
pub fn manual_scene(object: impl Into<Object>, world_from_local: Matrix4) -> Scene {
    let mut scene = new_scene();
    scene.set_indexing(raypick::Indexing::Manual);
    scene.insert(object, world_from_local).unwrap();
    scene
}

/// Every crossing of a mesh by Möller and Trumbore's test in world space, nearest first: distance, triangle, normal.
pub fn crossings_by_brute_force(
    positions: &[[f32; 3]],
    indices: &[u32],
    matrix: Matrix4,
    ray: &Ray,
) -> Vec<(f64, u32, Vec3)> {
    let mut crossings = Vec::new();
    let world: Vec<Vec3> = positions.iter().map(|&position| matrix.transform_point(position)).collect();
    let mirror = matrix.to::<glam::DMat4, _>().determinant().signum();
    for (triangle, index) in indices.as_chunks::<3>().0.iter().zip(0..) {
        let [a, b, c] = triangle.map(|vertex| world[vertex as usize]);
        let (p, q) = (ray.direction().cross(c - a), (ray.origin() - a).cross(b - a));
        let [u, v, t] = [p.dot(ray.origin() - a), q.dot(ray.direction()), q.dot(c - a)].map(|x| x / p.dot(b - a));
        if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0 {
            crossings.push((t, index, (b - a).cross(c - a).normalized().unwrap() * mirror));
        }
    }
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    crossings
}
