//! Mistakes that the doctor does not know. It must name no cause, and its description must point to the fault.

use fastrand::Rng;
use glam_old::{DMat4, DVec2, DVec3, dvec2, dvec3};
use raypick::doctor::{Diagnosis, Landmark, Outcome, TheirHit};
use raypick::{Hit, Object, Pixel, Ray, Scene, Shape};

use super::accuracy::landmarks;
use super::planted::Program;
use super::world::World;

/// A perspective camera among cubes, and a program that picks them rightly.
struct Bench {
    world: World,
    scene: Scene,
    program: Program,
}

impl Bench {
    fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut world = World::random(random, &[]);
        world.view.orthographic = false;
        world.cubes.iter_mut().for_each(|cube| cube.w_axis = world.view.point_in_view(random).extend(1.0));
        Self { scene: world.scene(), program: Program::new(world.view, &[], random), world }
    }

    fn eye(&self) -> DVec3 {
        self.world.view.world_from_view.w_axis.truncate()
    }

    fn rays(&self, ray_at: impl Fn(DVec2) -> (DVec3, DVec3)) -> Diagnosis {
        self.world.view.doctor().check_rays(|at| ray_at(at.physical.into()))
    }

    /// Changes the pixel, which is given as a share of the picture.
    fn shares(&self, change: impl Fn(DVec2) -> DVec2) -> Diagnosis {
        let view = &self.world.view;
        self.rays(|pixel| self.program.ray(view.corner + view.size * change((pixel - view.corner) / view.size)))
    }

    fn picks(&self, pick: impl Fn(Ray) -> Option<TheirHit>) -> Diagnosis {
        self.world
            .view
            .doctor()
            .check_picks(&self.scene, |at| pick(Ray::new(self.eye(), self.program.ray(at.physical.into()).1).unwrap()))
    }

    /// Changes what is reported of the right hit, given the object's model matrix.
    fn fields(&self, report: impl Fn(Hit, DMat4) -> TheirHit) -> Diagnosis {
        self.picks(|ray| self.scene.cast(&ray).map(|hit| report(hit, self.world.cubes[hit.id as usize])))
    }

    fn keeping(&self, counts: impl Fn(&Hit) -> bool) -> Diagnosis {
        self.picks(|ray| self.scene.cast_all(&ray).into_iter().find(|hit| hit.front_face && counts(hit)).map(plain))
    }

    fn in_scene(&self, theirs: Scene) -> Diagnosis {
        self.picks(|ray| theirs.cast(&ray).map(plain))
    }

    fn placing(&self, place: impl Fn(DMat4) -> DMat4) -> Diagnosis {
        self.in_scene(
            World { view: self.world.view, cubes: self.world.cubes.iter().copied().map(place).collect() }.scene(),
        )
    }

    fn proxies(&self, shape: impl Fn(raypick::Aabb) -> Shape) -> Diagnosis {
        let mut theirs = Scene::new();
        for (handle, object) in self.scene.iter() {
            theirs
                .insert(Object::new(shape(self.scene.bounds(handle).unwrap())).with_id(object.id), DMat4::IDENTITY)
                .unwrap();
        }
        self.in_scene(theirs)
    }

    fn landmarks(&self, change: impl Fn(DVec2) -> DVec2) -> Diagnosis {
        let view = &self.world.view;
        let report = |pixel: DVec2| {
            Pixel::Physical((view.corner + view.size * change((pixel - view.corner) / view.size)).into())
        };
        let marks: Vec<Landmark> = landmarks(&self.world, &mut Rng::with_seed(1), report);
        view.doctor().check_landmarks(&marks)
    }
}

fn plain(hit: Hit) -> TheirHit {
    TheirHit::new(hit.id, hit.point)
}

fn bulge(share: DVec2) -> DVec2 {
    share + (share - 0.5) * (share - 0.5).length_squared()
}

fn local_normal(hit: Hit, model: DMat4) -> DVec3 {
    model.transpose().transform_vector3(hit.normal.to())
}

type Case = (&'static str, fn(&Bench) -> Diagnosis);

/// Each with the words that point to it.
const CASES: [Case; 35] = [
    ("x and y swapped", |b| b.shares(|share| dvec2(share.y, share.x))),
    ("sheared", |b| b.shares(|share| share + DVec2::X * 0.1 * share.y)),
    ("bent about the centre", |b| b.shares(bulge)),
    ("wrong where the pixel's x is", |b| b.shares(|share| share.min(dvec2(0.7, 1.0)))),
    ("x stuck at", |b| b.shares(|share| dvec2(0.0, share.y))),
    ("steps of about 8.0 px", |b| b.rays(|pixel| b.program.ray((pixel / 8.0).floor() * 8.0))),
    ("depends on an earlier call", |b| {
        let last = std::cell::Cell::new(DVec2::ZERO);
        b.rays(|pixel| b.program.ray(last.replace(pixel)))
    }),
    ("all the camera's forward axis", |b| b.rays(|_| (b.eye(), -b.world.view.world_from_view.z_axis.truncate()))),
    ("but 2 units along them", |b| b.rays(|pixel| (b.eye() + b.program.ray(pixel).1 * 2.0, b.program.ray(pixel).1))),
    ("are unusable", |b| b.rays(|_| (b.eye(), DVec3::ZERO))),
    ("x and y swapped", |b| b.landmarks(|share| dvec2(share.y, share.x))),
    ("bent about the centre", |b| b.landmarks(bulge)),
    ("Each is off by 1", |b| b.fields(|hit, _| TheirHit::new(hit.id + 1, hit.point))),
    ("points are in view space", |b| {
        b.fields(|hit, _| {
            TheirHit::new(hit.id, b.world.view.world_from_view.inverse().transform_point3(hit.point.to()))
        })
    }),
    ("relative to the camera's position", |b| {
        b.fields(|hit, _| TheirHit::new(hit.id, hit.point.to::<DVec3, _>() - b.eye()))
    }),
    ("the object's own origin", |b| b.fields(|hit, model| TheirHit::new(hit.id, model.w_axis.truncate()))),
    ("by 0.1 along the normal", |b| b.fields(|hit, _| TheirHit::new(hit.id, hit.point + hit.normal * 0.1))),
    ("a scaling by 100", |b| b.fields(|hit, _| TheirHit::new(hit.id, hit.point * 100.0))),
    ("to (x, -z, y)", |b| b.fields(|Hit { id, point, .. }, _| TheirHit::new(id, dvec3(point.x, -point.z, point.y)))),
    ("packed into 0..1", |b| b.fields(|hit, _| plain(hit).with_normal(hit.normal * 0.5 + [0.5; 3].into()))),
    ("they are in the object's own space", |b| b.fields(|hit, model| plain(hit).with_normal(local_normal(hit, model)))),
    ("transformed as points", |b| {
        b.fields(|hit, model| plain(hit).with_normal(model.transform_point3(local_normal(hit, model).normalize())))
    }),
    ("raypick's squared", |b| b.fields(|hit, _| plain(hit).with_distance(hit.distance * hit.distance))),
    ("in the object's own units", |b| {
        let in_local = |model: DMat4, point: DVec3| model.inverse().transform_vector3(point - b.eye()).length();
        b.fields(|hit, model| plain(hit).with_distance(in_local(model, hit.point.to())))
    }),
    ("wrong where the distance is", |b| b.keeping(|hit| hit.distance < 7.0)),
    ("on triangles of odd number", |b| b.keeping(|hit| hit.primitive().unwrap() % 2 == 0)),
    ("wrong where the triangle's number is", |b| b.keeping(|hit| hit.primitive().unwrap() < 6)),
    ("boxes along the world's axes", |b| b.proxies(|bounds| Shape::cuboid(bounds.min, bounds.max))),
    ("spheres around the objects", |b| {
        b.proxies(|bounds| Shape::sphere(bounds.center(), 0.4 * bounds.size().length()))
    }),
    ("as with another pivot", |b| b.placing(|model| model * DMat4::from_translation(DVec3::Y * 0.3))),
    ("behind the nearest hit", |b| {
        b.picks(|ray| {
            b.scene.cast_all(&ray).into_iter().find(|hit| hit.front_face == (hit.primitive() < Some(6))).map(plain)
        })
    }),
    ("between the ray and the normal", |b| {
        b.picks(|ray| b.scene.cast(&ray).filter(|hit| hit.normal.dot(ray.direction()) < -0.6).map(plain))
    }),
    ("at 1.2 times the size", |b| b.placing(|model| model * DMat4::from_scale(DVec3::splat(1.2)))),
    ("without the rotation", |b| {
        b.placing(|model| {
            DMat4::from_translation(model.w_axis.truncate())
                * DMat4::from_scale(model.to_scale_rotation_translation().0)
        })
    }),
    ("without the scale", |b| {
        b.placing(|model| {
            let (_, turn, place) = model.to_scale_rotation_translation();
            DMat4::from_rotation_translation(turn, place)
        })
    }),
];

/// The cases that get a cause, or not the words that point to them, in the scenes of these seeds. One in every `stride`
/// is tried.
fn failures(seeds: std::ops::Range<u64>, stride: usize) -> Vec<String> {
    let mut failures = Vec::new();
    for (seed, bench) in seeds.map(|seed| (seed, Bench::new(seed))) {
        for (words, diagnose) in CASES.into_iter().step_by(stride) {
            let diagnosis = diagnose(&bench);
            if diagnosis.outcome != Outcome::Unexplained || !diagnosis.to_string().contains(words) {
                failures.push(format!("seed {seed}, \"{words}\": {diagnosis}"));
            }
        }
    }
    failures
}

#[test]
fn a_few_are_described_and_not_blamed_on_a_known_cause() {
    let failures = failures(0..1, 4);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[ignore = "slow: ten scenes"]
fn all_are_described_and_not_blamed_on_a_known_cause() {
    let failures = failures(1..11, 1);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
