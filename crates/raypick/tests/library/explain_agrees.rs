//! `explain` against `pick`, on random scenes of every kind of geometry, under random options.

use std::collections::BTreeMap;

use fastrand::Rng;
use raypick::detective::{Parts, Question, Verdict};
use raypick::*;

use crate::support::*;

/// A ring that is known only by its answers to rays.
#[derive(Debug)]
pub struct Washer;

impl CustomShape for Washer {
    fn bounds(&self) -> Aabb {
        Aabb::new([-1.5, -1.5, 0.0], [1.5, 1.5, 0.0])
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        let distance = -ray.origin().z / ray.direction().z;
        if (0.5..=1.5).contains(&ray.at(distance).length()) {
            crossing(distance, Vec3::Z);
        }
    }
}

fn random_geometry(random: &mut Rng) -> Object {
    let points: Vec<_> = (0..40).map(|_| random_point(random, 1.0)).collect();
    let (positions, indices) = ball(4, random);
    let uvs: Vec<_> = positions.iter().map(|&[x, y, _]| [x, y]).collect();
    let mesh = Mesh::new(positions, indices).unwrap();
    match random.u8(..14) {
        0 => cube(1.5).into(),
        1 => quad(1.5, 0.0).into(),
        2 => mesh.into(),
        3 => {
            let holes = Cutout::below(0.5).with_mask(AlphaMask::new(2, 2, [0, 255, 255, 0]).unwrap());
            Object::new(mesh.with_uvs(uvs).unwrap()).with_cutout(holes)
        }
        4 => {
            let joints: Vec<u16> = (0..uvs.len()).map(|_| random.u16(..2)).collect();
            let rig = Rig::new(mesh).with_skin(Skin::new(1, &joints, &vec![1.0; joints.len()]).unwrap()).unwrap();
            rig.posed(Pose::new([at(0.5, 0.0, 0.0), random_transform(random, 0.5)]).unwrap()).unwrap().into()
        }
        5 => Lines::strip(points, Indices::None).unwrap().with_width(random.u8(..4)).into(),
        6 => Points::new(points).unwrap().with_size(random.u8(..9)).into(),
        7 => Sprites::new(&points[..4], SpriteSize::Pixels([40.0, 30.0])).unwrap().into(),
        8 => Sprites::new(&points[..4], SpriteSize::World([0.8, 0.6])).unwrap().into(),
        9 => Shape::sphere(points[0], 1.0).into(),
        10 => Shape::capsule(points[0], points[1], 0.5).into(),
        11 => Shape::cuboid(points[0], points[1] * 2.0).into(),
        12 => Shape::custom(Washer).into(),
        _ => Shape::Plane(Plane::new(points[0] * 3.0, points[1]).unwrap()).into(),
    }
}

/// A pick with everything chosen at random.
pub struct Trial {
    pub scene: Scene,
    pub camera: Camera,
    pub pointer: Pixel,
    handles: Vec<Handle>,
    options: Options<'static>,
    excluded: usize,
}

impl Trial {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (mut scene, mut handles) = (Scene::new(), Vec::new());
        scene.set_indexing(Indexing::Manual);
        let random_plane = |random: &mut Rng| Plane::new(random_point(random, 1.0), random_point(random, 1.0)).unwrap();
        while handles.len() < 8 {
            let (mut object, world_from_local) = (random_geometry(random), random_transform(random, 2.0));
            object.sides = [Sides::Both, Sides::Front, Sides::Front, Sides::Back][random.usize(..4)];
            let odd = [Presence::Hidden, Presence::PickOnly, Presence::Blocker];
            object.presence = odd.get(random.usize(..24)).copied().unwrap_or_default();
            (object.layers, object.overlay, object.capped) = (random.u64(1..8), random.u8(..20) == 0, random.bool());
            object.sections.extend((random.u8(..8) == 0).then(|| random_plane(random)));
            // A twin makes a tie.
            for _ in 0..if random.u8(..6) == 0 { 2 } else { 1 } {
                let object = object.clone().with_id(handles.len() as u64).with_priority(random.i32(0..2));
                handles.push(scene.insert(object, world_from_local).unwrap());
            }
        }
        scene.set_sections((random.u8(..8) == 0).then(|| random_plane(random)));
        if random.bool() {
            scene.prepare();
        }
        let lens = if random.u8(..4) == 0 { Lens::orthographic(5.0) } else { Lens::perspective(Angle::degrees(60.0)) };
        let lens = lens.with_near(2.0 * random.f64()).with_far(4.0 + 8.0 * random.f64());
        let viewport = Viewport::new(400, 300).at(pixel(20, 10)).with_scale(random.u8(1..3));
        let camera = Camera::look_at(random_point(random, 5.0), Vec3::ZERO, Vec3::Y, lens, viewport).unwrap();
        let mut options = Options::new().with_layers(if random.u8(..4) == 0 { 3 } else { 7 });
        options.faces = if random.u8(..4) == 0 { Faces::Both } else { Faces::Drawn };
        options.surface_radius = if random.u8(..3) == 0 { 20.0 } else { 0.0 };
        options.range = if random.u8(..6) == 0 { [2.0, 6.0] } else { options.range };
        options.filter = (random.u8(..4) == 0).then_some(&|hit: &Hit| (hit.point.x * 3.0).rem_euclid(2.0) < 1.0);
        let pointer = pixel(110.0 + 320.0 * random.f64() * random.f64(), 80.0 + 160.0 * random.f64());
        Self { scene, camera, pointer, handles, options, excluded: random.usize(..2) }
    }

    pub fn query(&self) -> Query<'_> {
        self.scene.query(self.options.excluding(&self.handles[..self.excluded]))
    }
}

#[test]
fn explain_and_pick_never_disagree() {
    let mut seen = BTreeMap::new();
    // A random pointer is hardly ever outside the viewport.
    let outside = (0..2).map(|seed| (seed, Trial { pointer: pixel(425, 160), ..Trial::new(seed) }));
    for (seed, trial) in outside.chain((0..1000).map(|seed| (seed, Trial::new(seed)))) {
        let (query, camera, pointer) = (trial.query(), &trial.camera, trial.pointer);
        let hit = query.pick(camera, pointer);
        let nearby = query.explain(camera, pointer);
        let all = query.explain(camera, trial.handles.iter().fold(Question::at(pointer), |asked, &it| asked.about(it)));
        assert_eq!((nearby.hit, all.hit, all.findings.len()), (hit, hit, trial.handles.len()), "seed {seed}");
        assert!(nearby.findings.iter().all(|finding| all.findings.contains(finding)), "seed {seed}");
        assert!(hit.is_none() || nearby.findings[0].hit == hit, "seed {seed}");
        let ends = nearby.draw(Parts::default()).segments.into_iter().flat_map(|segment| segment.ends);
        assert!(ends.into_iter().all(Vec3::is_finite), "seed {seed}");

        for finding in &all.findings {
            let (handle, verdict) = (finding.subject.handle.unwrap(), &finding.verdict);
            assert_eq!(*verdict == Verdict::Picked, hit.is_some_and(|hit| hit.object == handle), "seed {seed}");
            // An object has lost to another exactly if it is picked once all others are gone.
            let others = trial.handles.iter().filter(|other| **other != handle).chain(query.options().exclude);
            let others: Vec<_> = others.copied().collect();
            let alone = trial.scene.query(query.options().excluding(&others)).pick(camera, pointer);
            let counts = *verdict == Verdict::Picked || verdict.rival().is_some_and(|it| it.handle != Some(handle));
            assert_eq!(counts, alone.is_some(), "seed {seed}: {finding}\n{all}");
            *seen.entry(verdict.name()).or_insert(0) += 1;
        }
    }
    // All but `blocked_by_ui` and `no_geometry`.
    assert!(seen.len() == 13 && seen.values().all(|&count| count >= 5), "{seen:?}");
}

#[test]
fn a_miss_is_as_wide_as_the_nearest_pixel_that_picks() {
    let mut misses = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let (positions, indices) = ball(5, random);
        let mut scene = Scene::new();
        scene
            .insert(Mesh::new(positions, indices).unwrap(), at(0.0, 0.0, -6.0) * random_transform(random, 2.0))
            .unwrap();
        let Verdict::Missed(miss) = scene.explain(&camera(), CENTER).findings[0].verdict else { continue };
        let ring_hits = |radius: f64| {
            let turns = (0..2000).map(|step| Angle::degrees(0.18 * f64::from(step)).sin_cos());
            turns
                .map(|(y, x)| pixel(400.0 + radius * x, 200.0 + radius * y))
                .any(|at| scene.pick(&camera(), at).is_some())
        };
        assert!(ring_hits(miss.pixels + 0.5) && !ring_hits(miss.pixels * 0.999), "seed {seed}");
        misses += 1;
    }
    assert!(misses > 20);
}
