//! Where each copy of each part is: all that a new pose sends to the GPU.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3};
use raypick::Matrix4;
use raypick_io::{Model, Pose};

use crate::math::dmat4;
use crate::render::{bits, split};

/// One copy of one part.
pub struct Placement {
    pub node: usize,
    pub instance: Option<usize>,
    pub look: u32,
    /// The point of the part's space that its packed positions are relative to.
    pub centre: DVec3,
    pub has_influences: bool,
    pub morph_targets: usize,
}

/// `Item` in `geometry.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Item {
    x_axis: [f32; 3],
    node: u32,
    y_axis: [f32; 3],
    look: u32,
    z_axis: [f32; 3],
    flags: u32,
    place_high: [f32; 3],
    first_joint: u32,
    place_low: [f32; 3],
    first_weight: u32,
}

impl Item {
    /// Where the middle of the part is.
    pub fn place(&self) -> DVec3 {
        DVec3::from(self.place_high.map(f64::from)) + DVec3::from(self.place_low.map(f64::from))
    }
}

/// The items, and the joint matrices and morph weights that they point into.
#[derive(Default)]
pub struct Posed {
    pub items: Vec<Item>,
    pub numbers: Vec<f32>,
}

impl Posed {
    /// How long `numbers` will be.
    pub fn number_count(placements: &[Placement], model: &Model) -> usize {
        let joints: usize = model.skins.iter().map(|skin| skin.joints.len()).sum();
        12 * joints + placements.iter().map(|placement| placement.morph_targets).sum::<usize>()
    }

    /// The lengths of both lists depend on the model alone, never on the pose.
    pub fn fill(&mut self, placements: &[Placement], model: &Model, pose: &Pose, hidden: &BTreeSet<usize>) {
        self.items.clear();
        self.numbers.clear();
        let skins: Vec<_> = model.skins.iter().map(|skin| self.add_joints(&pose.joint_matrices(skin))).collect();

        for placement in placements {
            let node = &model.nodes[placement.node];
            let skin = node.skin.filter(|_| placement.has_influences).map(|skin| skins[skin]);
            let mut world_from_part = match skin {
                Some(joints) => DMat4::from_translation(joints.anchor),
                None => dmat4(pose.world_from_node[placement.node]),
            };
            if let Some(instance) = placement.instance {
                world_from_part *= dmat4(node.instances[instance]);
            }
            let first_weight = self.numbers.len() as u32;
            let weights = pose.morph_weights[placement.node].iter().chain(std::iter::repeat(&0.0));
            self.numbers.extend(weights.take(placement.morph_targets));

            let [place_high, place_low] = split(world_from_part.transform_point3(placement.centre));
            let axis = |index| world_from_part.col(index).truncate().as_vec3().to_array();
            let mirrored = match skin {
                Some(_) => pose.mirrors_skin(model, placement.node),
                None => Matrix4::from_columns(world_from_part.to_cols_array_2d()).is_mirrored(),
            };
            let is_hidden = hidden.contains(&placement.node) || pose.hidden.contains(&placement.node);
            self.items.push(Item {
                x_axis: axis(0),
                node: placement.node as u32,
                y_axis: axis(1),
                look: placement.look,
                z_axis: axis(2),
                flags: bits([mirrored, is_hidden, skin.is_some()]),
                place_high,
                first_joint: skin.map_or(0, |joints| joints.first),
                place_low,
                first_weight,
            });
        }
    }

    /// Stores joints relative to the first, so that a figure far from the origin keeps its shape.
    fn add_joints(&mut self, matrices: &[Matrix4]) -> Joints {
        let root = matrices.first().copied().map_or(DMat4::IDENTITY, dmat4);
        let anchor = root.w_axis.truncate();
        let first = self.numbers.len() as u32;
        for matrix in matrices {
            let matrix = DMat4::from_translation(-anchor) * dmat4(*matrix);
            self.numbers.extend(matrix.as_mat4().to_cols_array_2d().iter().flat_map(|c| &c[..3]));
        }
        Joints { first, anchor }
    }
}

#[derive(Clone, Copy)]
struct Joints {
    first: u32,
    anchor: DVec3,
}
