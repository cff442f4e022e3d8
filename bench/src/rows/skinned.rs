//! A new pose for 100,000 triangles on 60 joints, and a pick. The peers have to skin every vertex, and refit.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A};
use raypick::{Handle, Matrix4, Pose, Rig, Scene, Skin};

use super::first_pick::shots_at;
use crate::caster::{Caster, first_lap, mesh_of};
use crate::meshes::Arrays;
use crate::peers::embree::{COMPACT, DYNAMIC, Device, Embree, Quality};
use crate::race::{Lap, Race};
use crate::rays::{Shot, random_direction};
use crate::report::Case;

const LIMBS: usize = 5;
const JOINTS_A_LIMB: usize = 12;
const RINGS: usize = 101;
const AROUND: usize = 100;

pub fn against_refits() -> Vec<Case> {
    let smooth = Starfish::new(0.5, 0.0);
    vec![
        smooth.race("smooth weights"),
        Starfish::new(2.0, 0.0).race("broad weights"),
        Starfish::new(2.0, 0.01).race("broad weights, 1% of vertices with a stray one"),
        smooth.first_pick(),
    ]
}

/// Five tubes that bend, with four joints a vertex.
struct Starfish {
    rest: Arrays,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
}

fn limb_turn(limb: usize) -> Quat {
    Quat::from_rotation_z(TAU * limb as f32 / LIMBS as f32)
}

impl Starfish {
    /// A joint's pull fades over `breadth` bones. A share `strays` of the vertices give 5% to any joint at all.
    fn new(breadth: f32, strays: f32) -> Self {
        let mut random = fastrand::Rng::with_seed(6);
        let (mut positions, mut indices, mut joints, mut weights) = (vec![], vec![], vec![], vec![]);
        for vertex in 0..LIMBS * RINGS * AROUND {
            let (limb, ring, step) = (vertex / (RINGS * AROUND), vertex / AROUND % RINGS, vertex % AROUND);
            let (along, (sin, cos)) = (ring as f32 / (RINGS - 1) as f32, (TAU * step as f32 / AROUND as f32).sin_cos());
            positions.push((limb_turn(limb) * Vec3::new(0.1 + along, 0.07 * cos, 0.07 * sin)).into());
            if ring + 1 < RINGS {
                let next = vertex - step + (step + 1) % AROUND;
                indices
                    .extend([vertex, next, next + AROUND, vertex, next + AROUND, vertex + AROUND].map(|at| at as u32));
            }

            let pull =
                |bone: usize| (-0.5 * ((along * JOINTS_A_LIMB as f32 - bone as f32 - 0.5) / breadth).powi(2)).exp();
            let mut pulls: Vec<_> = (0..JOINTS_A_LIMB).map(|bone| (limb * JOINTS_A_LIMB + bone, pull(bone))).collect();
            pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
            let total = |pulls: &[(usize, f32)]| pulls.iter().map(|pull| pull.1).sum::<f32>();
            if random.f32() < strays {
                pulls[3] = (random.usize(..LIMBS * JOINTS_A_LIMB), total(&pulls[..3]) * 0.05 / 0.95);
            }
            joints.push([0, 1, 2, 3].map(|place| pulls[place].0 as u16));
            weights.push([0, 1, 2, 3].map(|place| pulls[place].1 / total(&pulls[..4])));
        }
        Self { rest: Arrays::new("starfish", positions, indices), joints, weights }
    }

    /// Poses in which each joint turns by up to 23 degrees, each with a ray that hits it.
    fn frames(&self, count: usize) -> Vec<(Vec<Mat4>, Shot)> {
        let (mut random, mut posed) = (fastrand::Rng::with_seed(7), self.rest.map(|point| point));
        let frame = |frame: usize| {
            let mut pose: Vec<Mat4> = Vec::new();
            for (limb, bone) in (0..LIMBS * JOINTS_A_LIMB).map(|joint| (joint / JOINTS_A_LIMB, joint % JOINTS_A_LIMB)) {
                let pivot = limb_turn(limb) * Vec3::X * (0.1 + bone as f32 / JOINTS_A_LIMB as f32);
                let turn = Quat::from_axis_angle(random_direction(&mut random), 0.4 * random.f32());
                let parent = if bone == 0 { Mat4::IDENTITY } else { pose[pose.len() - 1] };
                pose.push(parent * Mat4::from_rotation_translation(turn, pivot - turn * pivot));
            }
            self.skin(&pose, Arc::get_mut(&mut posed.positions).unwrap());
            (pose, shots_at(&posed, frame + 1)[frame])
        };
        (0..count).map(frame).collect()
    }

    fn skin(&self, pose: &[Mat4], posed: &mut [[f32; 3]]) {
        let pose: Vec<_> = pose.iter().copied().map(Affine3A::from_mat4).collect();
        let vertices = self.rest.positions.iter().zip(&self.joints).zip(&self.weights);
        for (posed, ((&rest, joints), weights)) in posed.iter_mut().zip(vertices) {
            let pull = |place: usize| pose[usize::from(joints[place])].transform_point3a(rest.into()) * weights[place];
            *posed = (0..4).map(pull).sum::<Vec3A>().into();
        }
    }

    fn scene(&self, pose: &[Mat4]) -> (Scene, Handle) {
        let skin = Skin::new(4, self.joints.as_flattened(), self.weights.as_flattened()).unwrap();
        let (mut scene, rig) = (Scene::new(), Rig::new(mesh_of(&self.rest)).with_skin(skin).unwrap());
        let handle =
            scene.insert(rig.posed(Pose::new(pose.iter().copied()).unwrap()).unwrap(), Matrix4::IDENTITY).unwrap();
        (scene, handle)
    }

    fn race(&self, name: &str) -> Case {
        let (frames, device) = (&self.frames(101), &Device::new());
        let (mut scene, handle) = self.scene(&frames[0].0);
        scene.prepare();
        let ours = |round: usize| {
            let (pose, shot) = &frames[round];
            Lap::of(|| {
                scene.set_pose(handle, Pose::new(pose.iter().copied()).unwrap()).unwrap();
                vec![Caster::cast(&scene, *shot)]
            })
        };
        let embree = |flags| {
            let mut embree = Embree::new(device, &self.rest.map(|point| point), Quality::Refit, flags);
            move |round: usize| {
                Lap::of(|| {
                    embree.edit_positions(|positions| self.skin(&frames[round].0, positions));
                    vec![embree.cast(frames[round].1)]
                })
            }
        };
        Race::new(ours)
            .against("skinning and Embree REFIT", embree(DYNAMIC))
            .against("skinning and Embree REFIT COMPACT", embree(DYNAMIC | COMPACT))
            .run(name, frames.len())
    }

    fn first_pick(&self) -> Case {
        let (frames, device) = (self.frames(9), Device::new());
        let build = |pose: &[Mat4]| {
            let mut posed = self.rest.map(|point| point);
            self.skin(pose, Arc::get_mut(&mut posed.positions).unwrap());
            Embree::new(&device, &posed, Quality::Low, DYNAMIC | COMPACT)
        };
        Race::new(|round| first_lap(|| self.scene(&frames[round].0).0, frames[round].1))
            .against("skinning and Embree LOW", |round| first_lap(|| build(&frames[round].0), frames[round].1))
            .run("from arrays to the first posed pick", frames.len())
    }
}
