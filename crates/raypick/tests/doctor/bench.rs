//! Ways to put a mistake into a right picker.

use fastrand::Rng;
use glam_old::{DMat4, DVec2, DVec3};
use raypick::doctor::{Diagnosis, Landmark, TheirHit};
use raypick::{Hit, Object, Pixel, Ray, Scene, Shape};

use super::accuracy::landmarks;
use super::planted::Program;
use super::world::World;

/// A perspective camera among cubes, and a program that picks them rightly.
pub struct Bench {
    pub world: World,
    pub scene: Scene,
    pub program: Program,
}

impl Bench {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut world = World::random(random, &[]);
        world.view.orthographic = false;
        world.cubes.iter_mut().for_each(|cube| cube.w_axis = world.view.point_in_view(random).extend(1.0));
        Self { scene: world.scene(), program: Program::new(world.view, &[], random), world }
    }

    pub fn eye(&self) -> DVec3 {
        self.world.view.world_from_view.w_axis.truncate()
    }

    pub fn rays(&self, ray_at: impl Fn(DVec2) -> (DVec3, DVec3)) -> Diagnosis {
        self.world.view.doctor().check_rays(|at| ray_at(at.physical.into()))
    }

    /// Changes the pixel, which is given as a share of the picture.
    pub fn shares(&self, change: impl Fn(DVec2) -> DVec2) -> Diagnosis {
        let view = &self.world.view;
        self.rays(|pixel| self.program.ray(view.corner + view.size * change((pixel - view.corner) / view.size)))
    }

    pub fn picks(&self, pick: impl Fn(Ray) -> Option<TheirHit>) -> Diagnosis {
        self.world
            .view
            .doctor()
            .check_picks(&self.scene, |at| pick(Ray::new(self.eye(), self.program.ray(at.physical.into()).1).unwrap()))
    }

    /// Changes what is reported of the right hit, given the object's model matrix.
    pub fn fields(&self, report: impl Fn(Hit, DMat4) -> TheirHit) -> Diagnosis {
        self.picks(|ray| self.scene.cast(&ray).map(|hit| report(hit, self.world.cubes[hit.id as usize])))
    }

    pub fn keeping(&self, counts: impl Fn(&Hit) -> bool) -> Diagnosis {
        self.picks(|ray| self.scene.cast_all(&ray).into_iter().find(|hit| hit.front_face && counts(hit)).map(plain))
    }

    pub fn in_scene(&self, theirs: Scene) -> Diagnosis {
        self.picks(|ray| theirs.cast(&ray).map(plain))
    }

    pub fn placing(&self, place: impl Fn(DMat4) -> DMat4) -> Diagnosis {
        self.in_scene(
            World { view: self.world.view, cubes: self.world.cubes.iter().copied().map(place).collect() }.scene(),
        )
    }

    pub fn proxies(&self, shape: impl Fn(raypick::Aabb) -> Shape) -> Diagnosis {
        let mut theirs = Scene::new();
        for (handle, object) in self.scene.iter() {
            theirs
                .insert(Object::new(shape(self.scene.bounds(handle).unwrap())).with_id(object.id), DMat4::IDENTITY)
                .unwrap();
        }
        self.in_scene(theirs)
    }

    pub fn landmarks(&self, change: impl Fn(DVec2) -> DVec2) -> Diagnosis {
        let view = &self.world.view;
        let report = |pixel: DVec2| {
            Pixel::Physical((view.corner + view.size * change((pixel - view.corner) / view.size)).into())
        };
        let marks: Vec<Landmark> = landmarks(&self.world, &mut Rng::with_seed(1), report);
        view.doctor().check_landmarks(&marks)
    }
}

pub fn plain(hit: Hit) -> TheirHit {
    TheirHit::new(hit.id, hit.point)
}
