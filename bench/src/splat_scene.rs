//! Splats like those of a real capture: a garden, with a table in it and a far background around it.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use raypick::{Matrix4, Scene, Splats};

#[derive(Default)]
pub struct Garden {
    pub centers: Arc<Vec<[f32; 3]>>,
    pub scales: Arc<Vec<[f32; 3]>>,
    pub rotations: Arc<Vec<[f32; 4]>>,
    pub opacities: Arc<Vec<f32>>,
}

struct Random(fastrand::Rng);

impl Random {
    fn normal(&mut self) -> f32 {
        (-2.0 * (1.0 - self.0.f32()).ln()).sqrt() * (TAU * self.0.f32()).cos()
    }

    fn vector(&mut self) -> Vec3 {
        vec3(self.normal(), self.normal(), self.normal())
    }

    /// A point on the ground, between two distances from the middle. They crowd toward it, as the photographs did.
    fn on_ground(&mut self, near: f32, far: f32) -> Vec3 {
        let (radius, (sin, cos)) = (near + (far - near) * self.0.f32().powi(2), (TAU * self.0.f32()).sin_cos());
        vec3(radius * cos, 0.0, radius * sin)
    }
}

impl Garden {
    /// They come in no order. Sizes are log-normal: within one surface, the largest are a hundred times the usual.
    pub fn new(count: usize) -> Self {
        let (mut random, mut garden) = (Random(fastrand::Rng::with_seed(1)), Self::default());
        let bushes = [(); 24].map(|()| (random.on_ground(5.0, 9.0), 0.6 + random.0.f32()));
        // Fewer splats must each be larger to cover as much.
        let coarseness = (3e6 / count as f32).sqrt();
        for _ in 0..count {
            let (outward, kind) = (random.vector().normalize(), random.0.f32());
            // Where it is, which way it faces, its usual size, and how opaque it can be.
            let (center, normal, size, opacity) = if kind < 0.40 {
                let center = random.on_ground(0.0, 12.0);
                (center, Vec3::Y, 0.002 + 0.0016 * center.length(), 1.0)
            } else if kind < 0.60 {
                (vec3(0.0, 0.8, 0.0) + outward * vec3(0.9, 0.25, 0.9), outward * vec3(0.3, 1.0, 0.3), 0.002, 1.0)
            } else if kind < 0.92 {
                let (foot, radius) = bushes[random.0.usize(..bushes.len())];
                (foot + (Vec3::Y * 0.7 + outward * (1.0 - 0.3 * random.0.f32())) * radius, random.vector(), 0.008, 1.0)
            } else if kind < 0.97 {
                (outward * (40.0 + 40.0 * random.0.f32()), outward, 0.5, 1.0)
            } else {
                (random.on_ground(0.0, 10.0) + Vec3::Y * 4.0 * random.0.f32(), outward, 0.01, 0.06)
            };
            let size = size * coarseness * random.normal().min(4.5).exp();
            let scales = vec3(1.0, (-1.5 * random.0.f32()).exp(), (-1.5 - 3.0 * random.0.f32()).exp()) * size;
            let tilt = Quat::from_rotation_arc(Vec3::Z, (normal.normalize() + 0.15 * random.vector()).normalize());
            Arc::make_mut(&mut garden.centers).push((center + 0.3 * size * random.vector()).into());
            Arc::make_mut(&mut garden.scales).push(scales.into());
            Arc::make_mut(&mut garden.rotations).push((tilt * Quat::from_rotation_z(TAU * random.0.f32())).into());
            Arc::make_mut(&mut garden.opacities).push(opacity / (1.0 + (1.0 + 2.5 * random.normal()).exp()));
        }
        garden
    }

    /// With no index yet.
    pub fn scene(&self) -> Scene {
        let splats =
            Splats::new(self.centers.clone(), self.scales.clone(), self.rotations.clone(), self.opacities.clone());
        let mut scene = Scene::new();
        scene.insert(splats.unwrap(), Matrix4::IDENTITY).unwrap();
        scene
    }
}
