//! Picks within a radius, held to projecting every primitive and casting at every triangle.

use fastrand::Rng;
use raypick::{Angle, Camera, ClipSpace, Indexing, Indices, Lens, Lines, Matrix4, Mesh, Object, Options, Pixel, Plane};
use raypick::{Points, Scene, Vec3, Viewport};

use crate::support::*;

/// Candidates whose gaps differ by less may win either way: a tie is no wider than twice 1/256 of a pixel.
const TIE: f64 = 1.0 / 128.0;

const SIZE: [f64; 2] = [240.0, 160.0];

/// A camera, and the same as a bare matrix with depths from 0 to 1 and y up.
struct View {
    camera: Camera,
    clip_from_world: [[f64; 4]; 4],
    display_scale: f64,
    section: Option<Plane>,
}

/// Corners in world space.
struct Primitive {
    id: u64,
    index: u32,
    corners: Vec<Vec3>,
    half_size: f64,
}

impl View {
    fn random(random: &mut Rng, scale: f64) -> Self {
        let lens = match random.u8(..3) {
            0 => Lens::orthographic((2.0 + 6.0 * random.f64()) * scale),
            _ => Lens::perspective(Angle::degrees(20.0 + 100.0 * random.f64())),
        };
        let lens = lens.with_near((0.05 + random.f64()) * scale).with_far((4.0 + 6.0 * random.f64()) * scale);
        let view = Matrix4::look_at(random_point(random, 3.0 * scale), Vec3::ZERO, random_point(random, 1.0)).unwrap();
        let (space, display_scale) = (ClipSpace::all()[random.usize(..8)], [1.0, 1.5, 2.0][random.usize(..3)]);
        let viewport = Viewport::new(240, 160).with_scale(display_scale);
        let section = Plane::new(random_point(random, scale), random_point(random, 1.0)).unwrap();
        Self {
            camera: Camera::from_matrices(view, lens.matrix(1.5, space).unwrap(), space, viewport).unwrap(),
            clip_from_world: (lens.matrix(1.5, ClipSpace::WEBGPU).unwrap() * view).to_rows(),
            display_scale,
            section: (random.u8(..3) == 0).then_some(section),
        }
    }

    fn clip(&self, point: Vec3) -> [f64; 4] {
        self.clip_from_world.map(|[x, y, z, w]| x * point.x + y * point.y + z * point.z + w)
    }

    /// Logical x and y, and 1 / w.
    fn screen(&self, point: Vec3) -> Vec3 {
        let [x, y, _, w] = self.clip(point);
        let [width, height] = SIZE.map(|side| 0.5 * side / self.display_scale);
        Vec3::new((1.0 + x / w) * width, (1.0 - y / w) * height, 1.0 / w)
    }

    /// Sutherland and Hodgman's clipping, with the viewport wider by `margin`.
    fn clipped(&self, mut polygon: Vec<Vec3>, margin: f64) -> Vec<Vec3> {
        let [wide, high] = SIZE.map(|side| 1.0 + 2.0 * margin * self.display_scale / side);
        for side in 0..7 {
            let height = |point: Vec3| {
                let [x, y, z, w] = self.clip(point);
                let section = self.section.map_or(1.0, |plane| plane.signed_distance(point));
                [z, w - z, wide * w + x, wide * w - x, high * w + y, high * w - y, section][side]
            };
            let mut kept = Vec::new();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let (first, second) = (height(from), height(to));
                kept.extend((first >= 0.0).then_some(from));
                kept.extend((first * second < 0.0).then(|| from.lerp(to, first / (first - second))));
            }
            polygon = kept;
        }
        polygon
    }

    /// The gap to a primitive's outline, and the world point there.
    fn nearest(&self, primitive: &Primitive, [x, y]: [f64; 2]) -> Option<(f64, Vec3)> {
        let polygon = self.clipped(primitive.corners.clone(), primitive.half_size);
        let on_edges = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| {
            let (a, b) = (self.screen(from), self.screen(to));
            let (run, rise) = (b.x - a.x, b.y - a.y);
            let share = (((x - a.x) * run + (y - a.y) * rise) / (run * run + rise * rise).max(1e-30)).clamp(0.0, 1.0);
            let at = a.lerp(b, share);
            // A point is a square.
            let [across, down] = [at.x - x, at.y - y].map(|offset| (offset.abs() - primitive.half_size).max(0.0));
            let to_line = ((at.x - x).hypot(at.y - y) - primitive.half_size).max(0.0);
            (if primitive.corners.len() == 1 { across.hypot(down) } else { to_line }, from.lerp(to, share * b.z / at.z))
        });
        on_edges.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Whether a triangle is drawn at a point's pixel, with a depth that is less than `limit`.
    fn covers(&self, triangle: &[Vec3], pixel: Vec3, limit: f64) -> bool {
        let polygon = self.clipped(triangle.to_vec(), 100.0);
        let depth = |point| self.clip(point)[2] / self.clip(point)[3];
        polygon.windows(2).skip(1).any(|pair| {
            let corners = [polygon[0], pair[0], pair[1]];
            let [a, b, c] = corners.map(|corner| self.screen(corner) - pixel);
            let areas = Vec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
            let weights = areas / (areas.x + areas.y + areas.z);
            (0..3).all(|corner| weights[corner] >= 0.0) && weights.dot(corners.map(depth).into()) < limit
        })
    }
}

/// Two each of points, segments and triangles. The last are small, so that there are gaps between them.
fn random_scene(random: &mut Rng, scale: f64, primitives: &mut Vec<Primitive>) -> Scene {
    let mut scene = Scene::new();
    scene.set_indexing(Indexing::Manual);
    for id in 0..6 {
        let (corners, count) = (1 + id as usize % 3, [5, 150][random.usize(..2)]);
        let (size, extent) = ([0.0, 6.0 * random.f64()][random.usize(..2)], [0.3, 2.0][usize::from(count == 5)]);
        let mut positions: Vec<[f32; 3]> = Vec::new();
        for _ in 0..count {
            let center = random_point(random, 2.0);
            positions.extend((0..corners).map(|_| (center + random_point(random, extent)).to::<[f32; 3], _>()));
        }
        let mut indices: Vec<u32> = (0..positions.len() as u32).collect();
        let stored = if random.bool() { Indices::None } else { (indices.reverse(), Indices::from(&indices)).1 };
        let object: Object = match corners {
            1 => Points::indexed(&positions, stored).unwrap().with_size(size).into(),
            2 => Lines::new(&positions, stored).unwrap().with_width(size).into(),
            _ => Mesh::new(&positions, stored).unwrap().into(),
        };
        let world_from_local = Matrix4::from_scale([scale; 3]) * random_transform(random, 1.0);
        scene.insert(object.with_id(id), world_from_local).unwrap();
        primitives.extend(indices.chunks(corners).zip(0..).map(|(vertices, index)| Primitive {
            id,
            index,
            corners: vertices.iter().map(|&at| world_from_local.transform_point(positions[at as usize])).collect(),
            half_size: if corners == 3 { 0.0 } else { 0.5 * size },
        }));
    }
    scene
}

#[test]
fn picks_agree_with_projecting_every_primitive_with_or_without_indexes() {
    let random = &mut Rng::with_seed(5);
    // Lines or points, exact surfaces, near surfaces, misses, and lines or points that were hidden.
    let mut counts = [0; 5];
    for case in 0..60 {
        let (scale, mut primitives) = ([1e-5, 1.0, 1e6][case % 3], Vec::new());
        let (mut scene, view) = (random_scene(random, scale, &mut primitives), View::random(random, scale));
        scene.set_sections(view.section);
        let (triangles, marks): (Vec<_>, Vec<_>) = primitives.iter().partition(|at| at.corners.len() == 3);
        let options = Options::new().with_radius(8.0 * random.f64()).with_surface_radius(12.0 * random.f64());
        let pointers: Vec<_> = (0..20).map(|_| SIZE.map(|side| side * random.f64() / view.display_scale)).collect();
        let all_hits = || -> Vec<_> {
            pointers.iter().map(|&at| scene.query(options).pick_all(&view.camera, Pixel::Logical(at))).collect()
        };
        let scanned = all_hits();
        scene.prepare();
        assert_eq!(scanned, all_hits(), "case {case}");

        for (&[x, y], hits) in pointers.iter().zip(&scanned) {
            let is_covered = |pixel, limit| triangles.iter().any(|at| view.covers(&at.corners, pixel, limit));
            let within = |primitives: &[&Primitive], radius: f64| -> Vec<_> {
                let spots = primitives.iter().filter_map(|at| Some((at.id, at.index, view.nearest(at, [x, y])?)));
                spots.filter(|(.., (gap, _))| *gap <= radius).collect()
            };
            let (mut expected, mut kind) = (within(&marks, options.radius), 0);
            let in_reach = expected.len();
            expected.retain(|&(.., (gap, at))| {
                let depth = view.clip(at)[2] / view.clip(at)[3];
                !is_covered(view.screen(at), depth) || gap == 0.0 && !is_covered(Vec3::new(x, y, 0.0), depth)
            });
            counts[4] += in_reach - expected.len();
            assert_eq!(hits.iter().filter(|hit| hit.triangle().is_none()).count(), expected.len(), "case {case}");

            let hit = scene.query(options).pick(&view.camera, Pixel::logical(x, y));
            assert_eq!(hit.as_ref(), hits.first());
            if expected.is_empty() && is_covered(Vec3::new(x, y, 0.0), 1.0) {
                assert_eq!(hit, Some(scene.cast(&view.camera.ray(Pixel::logical(x, y)).unwrap()).unwrap()));
                counts[1] += 1;
                continue;
            } else if expected.is_empty() {
                (expected, kind) = (within(&triangles, options.surface_radius), 2);
            }
            let Some(least) = expected.iter().map(|(.., (gap, _))| *gap).reduce(f64::min) else {
                assert_eq!(hit, None, "case {case}");
                counts[3] += 1;
                continue;
            };
            let hit = hit.unwrap_or_else(|| panic!("case {case}: missed {expected:?}"));
            let winner = expected.iter().find(|&&(id, index, _)| (id, Some(index)) == (hit.id, hit.primitive()));
            let &(.., (gap, point)) = winner.unwrap_or_else(|| panic!("case {case}: {hit:?} is not in {expected:?}"));
            assert_close(gap, least, TIE);
            assert_near(hit.point, point, 1e-4 * scale);
            assert_close(hit.pixels, (view.screen(point).x - x).hypot(view.screen(point).y - y), TIE);
            let depth = |point: Vec3| view.camera.forward().dot(point);
            let mut as_near = expected.iter().filter(|(.., (other, _))| *other == least);
            assert!(as_near.all(|&(.., (_, other))| depth(other) >= depth(point) - 1e-4 * scale), "case {case}");
            counts[kind] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 50), "some outcome was seldom tried: {counts:?}");
}

#[test]
fn a_cloud_around_a_mesh_is_hidden_alike_before_and_after_the_mesh_has_its_index() {
    let random = &mut Rng::with_seed(6);
    let (positions, indices) = ball(40, random);
    let cloud = Points::new((0..20_000).map(|_| random_point(random, 1.0)).collect::<Vec<_>>()).unwrap();
    let mut scene = manual_scene(Mesh::new(positions, indices).unwrap(), at(0.0, 0.0, -3.0));
    scene.insert(cloud, at(0.0, 0.0, -3.0)).unwrap();
    let all_hits = || -> Vec<_> { (0..40).map(|x| scene.pick_all(&camera(), pixel(400 + 2 * x, 220))).collect() };
    let scanned = all_hits();
    scene.prepare();
    assert_eq!(scanned, all_hits());
    let points: Vec<_> = scanned.iter().flatten().filter(|hit| hit.triangle().is_none()).collect();
    assert!(points.len() > 100 && points.iter().all(|hit| hit.point.distance(-Vec3::Z * 3.0) > 0.9));
}
