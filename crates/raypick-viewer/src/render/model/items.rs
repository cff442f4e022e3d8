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

impl Placement {
    /// Where its node and instance put it. A skin overrides that.
    pub fn world_from_part(&self, model: &Model, pose: &Pose) -> DMat4 {
        let world_from_node = dmat4(pose.world_from_node[self.node]);
        let instances = &model.nodes[self.node].instances;
        self.instance.map_or(world_from_node, |instance| world_from_node * dmat4(instances[instance]))
    }
}

/// Flags of an item.
const MIRRORED: u32 = 1;
const IN_SECTION: u32 = 8;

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

    /// How much farther along a unit vector a step along each of the part's axes leads.
    pub fn rates_along(&self, direction: DVec3) -> glam::Vec3 {
        [self.x_axis, self.y_axis, self.z_axis].map(|axis| direction.as_vec3().dot(axis.into())).into()
    }

    /// Moves one that is not skinned to where a pose has it.
    pub fn follow(&mut self, placement: &Placement, model: &Model, pose: &Pose) {
        let world_from_part = placement.world_from_part(model, pose);
        let is_mirrored = Matrix4::from_columns(world_from_part.to_cols_array_2d()).is_mirrored();
        self.put(placement, world_from_part, is_mirrored);
    }

    /// Makes it a cap or an outline of the node that `nodes` has in place of its own. The section does not cut those.
    pub fn lay_in_section(&mut self, nodes: &[u32]) {
        (self.node, self.flags) = (nodes[self.node as usize], self.flags | IN_SECTION);
    }

    fn put(&mut self, placement: &Placement, world_from_part: DMat4, is_mirrored: bool) {
        let axis = |index| world_from_part.col(index).truncate().as_vec3().to_array();
        [self.x_axis, self.y_axis, self.z_axis] = [0, 1, 2].map(axis);
        [self.place_high, self.place_low] = split(world_from_part.transform_point3(placement.centre));
        self.flags = self.flags & !MIRRORED | if is_mirrored { MIRRORED } else { 0 };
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
            let first_weight = self.numbers.len() as u32;
            let weights = pose.morph_weights[placement.node].iter().chain(std::iter::repeat(&0.0));
            self.numbers.extend(weights.take(placement.morph_targets));

            let is_hidden = hidden.contains(&placement.node) || pose.hidden.contains(&placement.node);
            let mut item = Item {
                node: placement.node as u32,
                look: placement.look,
                flags: bits([false, is_hidden, skin.is_some()]),
                first_joint: skin.map_or(0, |joints| joints.first),
                first_weight,
                ..bytemuck::Zeroable::zeroed()
            };
            match skin {
                Some(Joints { anchor, .. }) => {
                    item.put(placement, DMat4::from_translation(anchor), pose.mirrors_skin(model, placement.node));
                }
                None => item.follow(placement, model, pose),
            }
            self.items.push(item);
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
