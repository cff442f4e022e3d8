//! What raypick and its peers have in common.

use std::hint::black_box;

use raypick::{Matrix4, Mesh, Scene};

use crate::meshes::Arrays;
use crate::race::{Lap, time};
use crate::rays::Shot;

/// Something that rays can be cast at.
pub trait Caster {
    /// The distance of the nearest hit.
    fn cast(&self, shot: Shot) -> Option<f64>;

    /// Times rays, one at a time.
    fn lap(&self, shots: &[Shot]) -> Lap {
        Lap::of(|| shots.iter().map(|&shot| self.cast(shot)).collect())
    }
}

impl Caster for Scene {
    #[inline]
    fn cast(&self, shot: Shot) -> Option<f64> {
        // All of the hit is worked out, though only its distance is compared.
        black_box(&self.cast(&shot.to_ray())).as_ref().map(|hit| hit.distance)
    }
}

/// Times the making of a caster and its first ray.
pub fn first_lap<C: Caster>(make: impl FnOnce() -> C, shot: Shot) -> Lap {
    let (seconds, (answer, _caster)) = time(|| {
        let caster = make();
        (caster.cast(shot), caster)
    });
    Lap { seconds, answers: vec![answer] }
}

pub fn mesh_of(arrays: &Arrays) -> Mesh {
    Mesh::new(arrays.positions.clone(), arrays.indices.clone()).unwrap()
}

/// A scene of one mesh, with nothing built.
pub fn scene_of(arrays: &Arrays) -> Scene {
    let mut scene = Scene::new();
    scene.insert(mesh_of(arrays), Matrix4::IDENTITY).unwrap();
    scene
}

pub fn prepared_scene_of(arrays: &Arrays) -> Scene {
    let scene = scene_of(arrays);
    scene.prepare();
    scene
}
