//! Every query answers for a heightfield as it does for the same surface as a mesh, under every rule.

use fastrand::Rng;
use raypick::detective::Parts;
use raypick::draw::Drawing;
use raypick::*;

use crate::land::{Land, all_bare, bare};
use crate::support::*;

const SIZE: [u32; 2] = [96, 64];

/// The heightfield's scene and the mesh's, under the same rules.
pub struct Trial {
    pub scenes: [Scene; 2],
    pub camera: Camera,
    land: Land,
    world_from_local: Matrix4,
    random: Rng,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let size = [[2, 2], [3, 70], [17, 17], [33, 18], [41, 38], [70, 36], [9, 5]][seed as usize % 7];
        let land = if seed.is_multiple_of(3) { Land::whole(size, &mut random) } else { Land::holed(size, &mut random) };
        let world_from_local =
            if seed.is_multiple_of(4) { Matrix4::IDENTITY } else { random_transform(&mut random, 50.0) };
        let target = world_from_local.transform_point(land.point_near(&mut random));
        let eye = target + random_point(&mut random, 1.0).normalized().unwrap() * 9.0;
        let camera = Camera::look_at(eye, target, Vec3::Y, lens(), Viewport::new(SIZE[0], SIZE[1])).unwrap();

        let sides = [Sides::Both, Sides::Both, Sides::Front, Sides::Back][random.usize(..4)];
        let winding = if random.u8(..4) == 0 { Winding::Clockwise } else { Winding::CounterClockwise };
        let section = (seed % 5 == 1).then(|| Plane::new(target, random_point(&mut random, 1.0)).unwrap());
        let mask = AlphaMask::new(7, 5, Vec::from_iter((0..35).map(|_| random.u8(..)))).unwrap();
        let cutout = (seed % 5 == 2).then(|| Cutout::below(0.413).with_mask(mask));
        let scenes = [Object::new(land.field()), Object::new(land.mesh())].map(|mut object| {
            (object.sides, object.winding, object.cutout) = (sides, winding, cutout.clone());
            let mut scene = manual_scene(object, world_from_local);
            scene.set_sections(section);
            if seed % 2 == 1 {
                scene.insert(Object::new(Shape::sphere(target, 0.7)).with_id(1), Matrix4::IDENTITY).unwrap();
            }
            scene
        });
        Self { scenes, camera, land, world_from_local, random }
    }

    fn point(&mut self) -> Vec3 {
        self.world_from_local.transform_point(self.land.point_near(&mut self.random))
    }

    fn ray(&mut self) -> Ray {
        let (from, to) = (self.point() + random_point(&mut self.random, 6.0), self.point());
        ray(from, to - from)
    }

    pub fn pixel(&mut self) -> Pixel {
        pixel(self.random.f64() * f64::from(SIZE[0]), self.random.f64() * f64::from(SIZE[1]))
    }

    /// The answer that both give.
    #[track_caller]
    fn same<T: PartialEq + std::fmt::Debug>(&self, ask: impl Fn(&Scene) -> T) -> T {
        let [field, mesh] = self.scenes.each_ref().map(ask);
        assert_eq!(field, mesh, "on {:?} heights", self.land.size);
        field
    }
}

/// Runs a check on many trials. It says how many of its answers found something, and they must come to `least`.
#[track_caller]
fn on_trials(least: usize, check: impl Fn(&mut Trial) -> usize) {
    let found: usize = (0..60).map(|seed| check(&mut Trial::new(seed))).sum();
    assert!(found >= least, "only {found} answers found something");
}

#[test]
fn rays_and_batches() {
    on_trials(2000, |trial| {
        let rays: Vec<_> = (0..200).map(|_| trial.ray()).collect();
        let nearest = trial.same(|scene| Vec::from_iter(rays.iter().map(|ray| scene.cast(ray).map(bare))));
        trial.same(|scene| {
            Vec::from_iter(rays.iter().map(|ray| (all_bare(scene.cast_all(ray)), scene.hits_anything(ray))))
        });
        trial.same(|scene| all_bare(scene.cast_batch(&rays).into_iter().flatten()));
        trial.same(|scene| (all_bare(scene.cast_all_batch(&rays).concat()), scene.hits_anything_batch(&rays)));
        nearest.iter().flatten().count()
    });
}

#[test]
fn hits_have_the_uvs_of_the_mesh_and_the_cell_of_their_triangle() {
    on_trials(500, |trial| {
        let (rays, columns) = (Vec::from_iter((0..50).map(|_| trial.ray())), trial.land.size[0] - 1);
        let [field, mesh] = trial.scenes.each_ref().map(|scene| {
            Vec::from_iter(rays.iter().flat_map(|ray| scene.cast_all(ray)).filter_map(|hit| hit.triangle().copied()))
        });
        for (on_field, on_mesh) in field.iter().zip(&mesh) {
            assert_eq!(
                (on_field.cell, on_mesh.cell),
                (Some([on_mesh.index / 2 % columns, on_mesh.index / 2 / columns]), None)
            );
            (0..2).for_each(|i| assert_close(on_field.uv.unwrap()[i], on_mesh.uv.unwrap()[i], 1e-7));
        }
        field.len()
    });
}

#[test]
fn images() {
    on_trials(20_000, |trial| {
        let pixels = || (0..SIZE[1]).flat_map(|row| (0..SIZE[0]).map(move |column| [column, row]));
        let hits = trial.same(|scene| {
            let image = scene.image(&trial.camera).unwrap();
            Vec::from_iter(pixels().map(|pixel| image.hit(pixel).map(bare)))
        });
        hits.iter().flatten().count()
    });
}

#[test]
fn picks_within_a_radius() {
    on_trials(150, |trial| {
        let (pixels, options) = (Vec::from_iter((0..40).map(|_| trial.pixel())), Options::new().with_surface_radius(9));
        let pick = |scene: &Scene, pixel| scene.query(options).pick(&trial.camera, pixel);
        trial.same(|scene| Vec::from_iter(pixels.iter().map(|&pixel| pick(scene, pixel).map(bare))));
        pixels.iter().filter_map(|&pixel| pick(&trial.scenes[0], pixel)).filter(|hit| hit.pixels > 0.0).count()
    });
}

#[test]
fn selections() {
    on_trials(5000, |trial| {
        let [a, b, c] = [(); 3].map(|()| trial.pixel());
        let (camera, mut found) = (&trial.camera, 0);
        for region in [Region::rectangle(a, b), Region::circle(c, 20), Region::lasso([a, b, c])].map(Result::unwrap) {
            for (depth, coverage) in [
                (Depth::Visible, Coverage::Touching),
                (Depth::Through, Coverage::Touching),
                (Depth::Through, Coverage::Contained),
            ] {
                let region = &region.clone().with_depth(depth).with_coverage(coverage);
                trial.same(|scene| (scene.select(camera, region), scene.select_vertices(camera, region)));
                let selected = trial.same(|scene| scene.select_primitives(camera, region));
                found += selected.iter().map(|it| it.indices.len()).sum::<usize>();
            }
        }
        found
    });
}

#[test]
fn snaps() {
    on_trials(400, |trial| {
        let snaps =
            [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Edge, SnapKind::Face].repeat(9).into_iter().map(|kind| {
                let pixel = trial.pixel();
                trial.same(|scene| scene.snap(&trial.camera, pixel, Snapping::new().with_kinds(&[kind])))
            });
        snaps.flatten().count()
    });
}

#[test]
fn closest_points_overlaps_and_sweeps() {
    on_trials(1000, |trial| {
        let mut found = 0;
        for _ in 0..12 {
            let (point, path, turn) = (trial.point(), trial.ray(), random_transform(&mut trial.random, 0.0));
            trial.same(|scene| (scene.closest_point(point).map(bare), scene.contains(point)));
            let cuboid = Volume::cuboid([4.0, 2.0, 3.0], Matrix4::from_translation(point) * turn);
            for volume in [Volume::sphere(point, 5.0), cuboid].map(Result::unwrap) {
                trial.same(|scene| (scene.overlapping(&volume), scene.overlapping_vertices(&volume)));
                found += trial.same(|scene| scene.overlapping_primitives(&volume)).len();
            }
            trial.same(|scene| scene.cast_sphere(&path, 0.4).unwrap().map(bare));
            found += trial.same(|scene| scene.cast_box(&path, [0.2, 0.5, 0.3], turn).unwrap().map(bare)).iter().count();
        }
        found
    });
}

#[test]
fn searches() {
    on_trials(1000, |trial| {
        let middle = trial.point();
        let pieces = trial.same(|scene| {
            let mut pieces = Vec::new();
            let visit = |piece: &Piece| {
                let is_across = [-1.0, 1.0].map(|side| piece.corners.iter().any(|at| side * (at.x - middle.x) > 0.0));
                pieces
                    .extend(piece.primitive.filter(|_| is_across == [true; 2]).map(|it| (it, piece.corners.to_vec())));
                f64::INFINITY
            };
            scene.search(|bounds| (bounds.min.x <= middle.x && middle.x <= bounds.max.x).then_some(0.0), visit);
            pieces.sort_by_key(|(number, _)| *number);
            pieces
        });
        pieces.len()
    });
}

#[test]
fn explanations_and_their_drawings() {
    // A mesh and a heightfield give their triangles in different orders.
    let sorted = |drawing: Drawing| {
        let mut segments: Vec<_> = drawing.segments.iter().map(|it| format!("{it:?}")).collect();
        segments.sort();
        segments
    };
    let without_cell = |sentence: String| match sentence.split_once(" of cell (") {
        Some((start, rest)) => start.to_owned() + rest.split_once(')').unwrap().1,
        None => sentence,
    };
    on_trials(60, |trial| {
        let pixel = trial.pixel();
        let (sentences, _) = trial.same(|scene| {
            let explanation = scene.explain(&trial.camera, pixel);
            let drawing = explanation.draw(Parts::ALL.without(detective::Part::Boxes));
            (Vec::from_iter(explanation.findings.iter().map(|it| without_cell(it.to_string()))), sorted(drawing))
        });
        sentences.len()
    });
}

#[test]
fn to_mesh_gives_that_mesh() {
    for seed in 0..8 {
        let land = Land::holed([21, 14], &mut Rng::with_seed(seed));
        let (field, made, expected) = (land.field(), land.field().to_mesh().unwrap(), land.mesh());
        assert_eq!((made.triangle_count(), made.uvs()), (expected.triangle_count(), expected.uvs()));
        for triangle in 0..expected.triangle_count() {
            let is_there = |[a, b, c]: &[Vec3; 3]| a != b && (*a + *b + *c).is_finite();
            let corners = expected.triangle(triangle).filter(is_there);
            assert_eq!((made.triangle(triangle).filter(is_there), field.triangle(triangle as u32)), (corners, corners));
        }
    }
}
