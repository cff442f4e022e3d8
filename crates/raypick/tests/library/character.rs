//! Random rigs and poses, and their skinning by the book.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

/// A rig as plain arrays.
pub struct Character {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
    pub joints: usize,
    /// Not normalised, and a joint may repeat.
    pub weights: Vec<Vec<(u16, f32)>>,
    pub targets: Vec<Vec<[f32; 3]>>,
}

impl Character {
    /// A closed ball whose weights are narrow or broad, with or without strays.
    pub fn random(random: &mut Rng, rings: u32) -> Self {
        let (positions, indices) = ball(rings, random);
        let pivots: Vec<_> = (0..random.usize(1..30)).map(|_| random_point(random, 1.0)).collect();
        let (per_vertex, falloff) = (random.choice([1, 2, 4, 8, 20]).unwrap(), random.choice([1, 4, 12]).unwrap());
        let (stray_share, stray_weight) = (random.choice([0.0, 0.02, 1.0]).unwrap(), random.f32().powi(3));
        let weights = positions.iter().map(|&position| {
            let closeness = |pivot: &Vec3| (0.1 + pivot.distance(Vec3::of(position))).powi(-falloff) as f32;
            let mut weights: Vec<_> = (0..).zip(pivots.iter().map(closeness)).collect();
            weights.sort_by(|a, b| b.1.total_cmp(&a.1));
            weights.truncate(per_vertex);
            if random.f64() < stray_share {
                weights.push((random.u16(..pivots.len() as u16), weights[0].1 * stray_weight));
            }
            weights
        });
        let weights = weights.collect();
        let targets = (0..random.usize(..4)).map(|_| {
            let (center, push) = (random_point(random, 1.0), random_point(random, 1.0));
            positions.iter().map(|&at| (push * (1.2 - center.distance(Vec3::of(at))).max(0.0)).to()).collect()
        });
        Self { targets: targets.collect(), positions, indices, joints: pivots.len(), weights }
    }

    pub fn rig(&self) -> Rig {
        let rig = Rig::new(Mesh::new(&self.positions, self.indices.clone()).unwrap());
        let rig = rig.with_skin(Skin::from_vertices(self.weights.clone()).unwrap()).unwrap();
        rig.with_morph_targets(self.targets.iter().cloned().map(MorphTarget::new)).unwrap()
    }

    /// Slight or wild, with joints that stretch, mirror or vanish, and morph weights of either sign.
    pub fn random_pose(&self, random: &mut Rng) -> Pose {
        let is_wild = random.bool();
        let joints = (0..self.joints).map(|_| match random.u8(..12) {
            0 if is_wild => Matrix4::from_scale([0.0; 3]),
            1 if is_wild => Matrix4::from_scale([3.0; 3]),
            _ if is_wild => random_transform(random, 1.0),
            _ => slight_move(random),
        });
        let pose = Pose::new(joints).unwrap();
        pose.with_morph_weights(Vec::from_iter(self.targets.iter().map(|_| f32::from(random.i8(-4..5)) / 2.5))).unwrap()
    }

    /// The glTF formula, in `f64`.
    pub fn skin(&self, pose: &Pose) -> Vec<Vec3> {
        let joints: Vec<_> = pose.joints().collect();
        let vertex = |(vertex, weights): (usize, &Vec<(u16, f32)>)| {
            let mut rest = Vec3::of(self.positions[vertex]);
            for (target, &weight) in self.targets.iter().zip(pose.morph_weights()) {
                rest += Vec3::of(target[vertex]) * f64::from(weight);
            }
            let (mut sum, mut total) = (Vec3::ZERO, 0.0);
            for &(joint, weight) in weights {
                sum += joints[usize::from(joint)].transform_point(rest) * f64::from(weight);
                total += f64::from(weight);
            }
            sum / total
        };
        self.weights.iter().enumerate().map(vertex).collect()
    }
}

pub fn slight_move(random: &mut Rng) -> Matrix4 {
    let turn = Matrix4::from_rotation(random_point(random, 1.0), Angle::degrees(10.0 * random.f64()));
    Matrix4::from_translation(random_point(random, 0.05)) * turn
}
