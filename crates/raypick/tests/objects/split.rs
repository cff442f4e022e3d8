//! Every query answers for an object with parts as it does for the same triangles in one object a material.

use std::collections::BTreeSet;

use fastrand::Rng;
use raypick::detective::Question;
use raypick::*;

use crate::support::*;

const SEEDS: std::ops::Range<u64> = 0..24;
const SIZE: [u32; 2] = [96, 64];

/// Bumpy balls of several materials, twice.
pub struct Pair {
    /// The ids count the balls.
    pub whole: Scene,
    /// The ids count `pieces`, and each ball is a group.
    split: Scene,
    /// For each piece: its ball, its first triangle and its part.
    pieces: Vec<(u64, u32, Option<u16>)>,
    pub camera: Camera,
    pub random: Rng,
}

fn random_material(random: &mut Rng, has_cutouts: bool) -> (Sides, Option<Cutout>) {
    let mask = AlphaMask::new(4, 4, (0..16).map(|_| random.u8(..)).collect::<Vec<_>>()).unwrap();
    let cutout = (has_cutouts && random.bool()).then(|| Cutout::below(0.3 + 0.4 * random.f64()).with_mask(mask));
    (random.choice([Sides::Both, Sides::Front, Sides::Back]).unwrap(), cutout)
}

impl Pair {
    pub fn new(seed: u64) -> Self {
        let lens = if seed % 5 == 4 { Lens::orthographic(4.0) } else { Lens::perspective(Angle::degrees(45.0)) };
        let camera = Camera::look_at([0.3, 0.4, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(SIZE[0], SIZE[1]));
        let (whole, split, random) = (Scene::new(), Scene::new(), Rng::with_seed(seed));
        let mut pair = Self { whole, split, pieces: Vec::new(), camera: camera.unwrap(), random };
        (0..1 + seed % 3).for_each(|id| pair.add_ball(id, seed));
        for scene in [&mut pair.whole, &mut pair.split] {
            scene.set_indexing(Indexing::Manual);
            if seed % 4 < 2 {
                scene.prepare();
            }
        }
        pair
    }

    fn add_ball(&mut self, id: u64, seed: u64) {
        let random = &mut self.random;
        let (positions, indices) = ball(random.choice([4, 9, 20]).unwrap(), random);
        let (is_rig, place) = (random.u8(..3) == 0, random_transform(random, 0.8));
        let winding =
            random.choice([Winding::CounterClockwise, Winding::CounterClockwise, Winding::Clockwise]).unwrap();
        let object = |indices: &[u32], (sides, cutout): (Sides, Option<Cutout>)| {
            let uvs: Vec<_> = positions.iter().map(|&[x, y, z]| [x + z, y - z]).collect();
            let mesh = Mesh::new(&positions, indices.to_vec()).unwrap().with_uvs(uvs).unwrap();
            let bulge = MorphTarget::new(positions.iter().map(|&[x, y, _]| [0.3 * y, 0.0, x * x]).collect::<Vec<_>>());
            let pose = Pose::default().with_morph_weights([0.4]).unwrap();
            let posed = Rig::new(mesh.clone()).with_morph_targets([bulge]).unwrap().posed(pose).unwrap();
            let mut object = if is_rig { Object::new(posed) } else { Object::new(mesh) };
            (object.sides, object.cutout, object.winding) = (sides, cutout, winding);
            object
        };
        let (count, has_cutouts) = (indices.len() as u32 / 3, seed % 2 == 1);
        let ends = BTreeSet::from_iter((0..5).map(|_| random.u32(..count)).chain([0, count]));
        let [own, usual] = [(); 2].map(|()| random_material(random, has_cutouts));
        let (mut parts, mut leader, all_agree) = (Vec::new(), None, seed.is_multiple_of(7));
        // One range may be left to the object's own material.
        let gap = random.choice(ends.iter().copied()).unwrap();
        for (&start, &end) in ends.iter().zip(ends.iter().skip(1)) {
            let is_part = all_agree || start != gap;
            let material = if all_agree { usual.clone() } else { random_material(random, has_cutouts) };
            let triangles = &indices[3 * start as usize..3 * end as usize];
            let mut piece = object(triangles, if is_part { material.clone() } else { own.clone() });
            (piece.id, piece.group) = (self.pieces.len() as u64, leader);
            leader = leader.or(Some(self.split.insert(piece, place).unwrap()));
            self.pieces.push((id, start, is_part.then_some(parts.len() as u16)));
            let mut part = ObjectPart::new(start..end);
            (part.sides, part.cutout) = material;
            parts.extend(is_part.then_some(part));
        }
        self.whole.insert(object(&indices, own).with_id(id).with_parts(parts), place).unwrap();
    }

    pub fn pixel(&mut self) -> Pixel {
        pixel(20.0 + 56.0 * self.random.f64(), 8.0 + 48.0 * self.random.f64())
    }

    /// A hit on the split scene, in the terms of [`place`].
    fn joined(&self, hit: Hit) -> Place {
        let (id, first, part) = self.pieces[hit.id as usize];
        (id, hit.primitive().map(|index| first + index), part, hit.front_face)
    }

    /// The numbers in a selection of each scene, by ball. The pieces keep the vertices' numbers, but not the triangles'.
    fn numbers(&self, are_triangles: bool, select: impl Fn(&Scene) -> Vec<Selected>) -> [BTreeSet<(u64, u32)>; 2] {
        let each = |id: u64, first: u32, it: Selected| it.indices.into_iter().map(move |index| (id, first + index));
        let joined = |it: Selected| {
            let (id, first, _) = self.pieces[it.id as usize];
            each(id, if are_triangles { first } else { 0 }, it)
        };
        let whole = select(&self.whole).into_iter().flat_map(|it| each(it.id, 0, it));
        [whole.collect(), select(&self.split).into_iter().flat_map(joined).collect()]
    }
}

type Select = fn(&Scene, &Camera, &Region) -> Vec<Selected>;

/// The ball, the triangle, the part and the side.
type Place = (u64, Option<u32>, Option<u16>, bool);

fn place(hit: Hit) -> Place {
    (hit.id, hit.primitive(), hit.part, hit.front_face)
}

#[test]
fn rays_and_batches_agree() {
    let mut named = 0;
    for seed in SEEDS {
        let mut pair = Pair::new(seed);
        // The first are close together, so that they go in packets.
        let row = (0..32).map(|step| pixel(40.1 + 0.3 * f64::from(step), 30.3));
        let pixels: Vec<_> = row.chain((0..100).map(|_| pair.pixel())).collect();
        let rays: Vec<_> = pixels.iter().map(|&pixel| pair.camera.ray(pixel).unwrap()).collect();
        let (whole, split) = (&pair.whole, &pair.split);
        let batches = (whole.cast_batch(&rays), whole.cast_all_batch(&rays), whole.hits_anything_batch(&rays));
        for (number, ray) in rays.iter().enumerate() {
            let expected: Vec<_> = split.cast_all(ray).into_iter().map(|hit| pair.joined(hit)).collect();
            for all in [&whole.cast_all(ray), &batches.1[number]] {
                assert_eq!(all.iter().copied().map(place).collect::<Vec<_>>(), expected, "seed {seed}");
            }
            for nearest in [whole.cast(ray), batches.0[number]] {
                assert_eq!(nearest.map(place), expected.first().copied(), "seed {seed}");
            }
            assert_eq!([whole.hits_anything(ray), batches.2[number]], [!expected.is_empty(); 2], "seed {seed}");
            named += expected.iter().filter(|place| place.2.is_some()).count();
        }
    }
    assert!(named > 1000, "{named}");
}

#[test]
fn images_agree() {
    let mut covered = 0;
    for seed in SEEDS {
        let pair = Pair::new(seed);
        let found = pair.whole.image(&pair.camera).unwrap().map_hits(|hit| hit.map(place));
        let expected = pair.split.image(&pair.camera).unwrap().map_hits(|hit| hit.map(|hit| pair.joined(hit)));
        assert_eq!(found.iter().zip(&expected).find(|(found, expected)| found != expected), None, "seed {seed}");
        covered += found.iter().flatten().count();
    }
    assert!(covered > 10_000, "{covered}");
}

#[test]
fn selections_agree() {
    let (mut seen, mut differing) = (0, 0);
    for (seed, coverage) in SEEDS.flat_map(|seed| [(seed, Coverage::Touching), (seed, Coverage::Contained)]) {
        let mut pair = Pair::new(seed);
        let visible = Region::circle(pair.pixel(), 2.0 + 30.0 * pair.random.f64()).unwrap().with_coverage(coverage);
        let (regions, camera) = ([&visible, &visible.clone().with_depth(Depth::Through)], &pair.camera);
        for region in regions {
            let ids = pair.split.select_ids(camera, region).into_iter().map(|id| pair.pieces[id as usize].0);
            assert_eq!(pair.whole.select_ids(camera, region), ids.collect::<Vec<_>>(), "seed {seed}");
        }
        for (are_triangles, select) in [(true, Scene::select_primitives as Select), (false, Scene::select_vertices)] {
            let [[found, expected], [through, expected_through]] =
                regions.map(|region| pair.numbers(are_triangles, |scene| select(scene, camera, region)));
            assert!(through == expected_through && found.is_subset(&through), "seed {seed}");
            (seen, differing) = (seen + found.len(), differing + found.symmetric_difference(&expected).count());
        }
    }
    // Within a pixel of an outline, what is seen depends on the neighbours in the same object, and a piece has fewer.
    assert!(seen > 5000 && differing * 100 < seen, "{differing} of {seen}");
}

#[test]
fn radius_picks_and_snaps_agree() {
    let (mut beside, mut snapped) = (0, 0);
    for seed in SEEDS {
        let mut pair = Pair::new(seed);
        for _ in 0..20 {
            let (pixel, scenes) = (pair.pixel(), [&pair.whole, &pair.split]);
            let [found, expected] =
                scenes.map(|it| it.query(Options::new().with_surface_radius(6)).pick(&pair.camera, pixel));
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
            if let Some((found, expected)) = found.zip(expected) {
                assert!(found.point.distance(expected.point) < 1e-6, "seed {seed}: {found:?} {expected:?}");
                beside += usize::from(found.pixels > 0.0);
            }
            for kind in [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Edge, SnapKind::Face] {
                let snapping = Snapping::new().with_radius(4).with_kinds(&[kind]);
                let [found, expected] = scenes.map(|scene| scene.snap(&pair.camera, pixel, snapping));
                assert_eq!(found.is_some(), expected.is_some(), "seed {seed}: {found:?} {expected:?}");
                if let Some((found, expected)) = found.zip(expected) {
                    assert!(found.point.distance(expected.point) < 1e-6, "seed {seed}: {found:?} {expected:?}");
                    snapped += 1;
                }
            }
        }
    }
    assert!(beside > 50 && snapped > 500, "{beside} {snapped}");
}

#[test]
fn sweeps_and_closest_points_agree() {
    let mut stopped = 0;
    for seed in SEEDS {
        let mut pair = Pair::new(seed);
        for _ in 0..20 {
            let (pixel, point) = (pair.pixel(), random_point(&mut pair.random, 2.0));
            let ray = &pair.camera.ray(pixel).unwrap();
            let [found, expected] = [&pair.whole, &pair.split].map(|scene| {
                let swept = [scene.cast_sphere(ray, 0.1), scene.cast_box(ray, [0.1; 3], Matrix4::IDENTITY)];
                swept.map(Result::unwrap).into_iter().chain([scene.closest_point(point)])
            });
            for (found, expected) in found.zip(expected) {
                assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
                let Some((found, expected)) = found.zip(expected) else { continue };
                assert_close(found.distance, expected.distance, 1e-6);
                // On a shared edge, either triangle may be named.
                let (_, triangle, part, ..) = pair.joined(expected);
                assert!(found.primitive() != triangle || found.part == part, "seed {seed}");
                stopped += usize::from(found.part.is_some());
            }
        }
    }
    assert!(stopped > 500, "{stopped}");
}

#[test]
fn explanations_agree() {
    let mut verdicts = BTreeSet::new();
    for seed in SEEDS {
        let mut pair = Pair::new(seed);
        for _ in 0..8 {
            let question = Question::at(pair.pixel());
            let [found, expected] = [&pair.whole, &pair.split].map(|it| it.explain(&pair.camera, question.clone()));
            assert_eq!(found.hit.map(place), expected.hit.map(|hit| pair.joined(hit)), "seed {seed}");
            assert_eq!(found.collisions.len(), expected.collisions.len(), "seed {seed}");
            for (found, expected) in found.collisions.iter().zip(&expected.collisions) {
                assert_eq!(place(found.hit), pair.joined(expected.hit), "seed {seed}");
                assert_eq!(found.verdict.name(), expected.verdict.name(), "seed {seed}");
                assert!(found.verdict.rival().is_some() || found.verdict == expected.verdict, "seed {seed}");
                verdicts.insert(found.verdict.name());
            }
        }
    }
    assert_eq!(verdicts, BTreeSet::from(["back_face", "cut_out", "occluded", "picked"]));
}
