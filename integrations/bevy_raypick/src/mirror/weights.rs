//! Joint weights, which Bevy blends as they are. raypick scales them to sum to 1.
//!
//! Weights that sum to s put a vertex at s times the place where it would be, counted from the world's origin. So each vertex
//! gives what it lacks of the greatest sum to a spare joint, which collapses all to the origin. The other joints are scaled by
//! that greatest sum.

use bevy_mesh::{Mesh, VertexAttributeValues};
use raypick::{Matrix4, Skin};

use super::MeshProblem;
use super::geometry::first;

/// A sum this near to 1 differs from it only by rounding.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// What a skin whose weights do not all sum to 1 needs of a pose.
#[derive(Clone, Copy, Debug)]
pub struct Unnormalized {
    greatest_sum: f32,
    spare_joint: usize,
}

impl Unnormalized {
    /// Turns Bevy's joint matrices into the skin's. Too few are left too few.
    pub fn adapt(self, joints: &mut Vec<Matrix4>) {
        let scale = |factor: f32| Matrix4::from_scale([factor; 3]);
        joints.truncate(self.spare_joint);
        joints.iter_mut().for_each(|joint| *joint = scale(self.greatest_sum) * *joint);
        joints.extend((joints.len() == self.spare_joint).then(|| scale(0.0)));
    }
}

/// A mesh's skin, if it has one.
pub fn skin(asset: &Mesh, vertices: usize) -> Result<Option<(Skin, Option<Unnormalized>)>, MeshProblem> {
    let joints = asset.try_attribute_option(Mesh::ATTRIBUTE_JOINT_INDEX)?;
    let weights = asset.try_attribute_option(Mesh::ATTRIBUTE_JOINT_WEIGHT)?;
    let (Some(VertexAttributeValues::Uint16x4(joints)), Some(VertexAttributeValues::Float32x4(weights))) =
        (joints, weights)
    else {
        return Ok(None);
    };
    let (joints, weights) = (first(joints, vertices), first(weights, vertices));
    let normalized = Skin::new(4, joints.as_flattened(), weights.as_flattened())?;
    let sums = weights.iter().map(|weights| weights.iter().sum::<f32>());
    if sums.clone().all(|sum| (sum - 1.0).abs() <= ROUNDING) {
        return Ok(Some((normalized, None)));
    }

    let (greatest_sum, spare_joint) = (sums.clone().fold(0.0, f32::max), normalized.joint_count());
    let influences = joints.iter().zip(weights).zip(sums).map(|((joints, &weights), sum)| {
        joints.map(u32::from).into_iter().zip(weights).chain([(spare_joint as u32, greatest_sum - sum)])
    });
    Ok(Some((Skin::from_vertices(influences)?, Some(Unnormalized { greatest_sum, spare_joint }))))
}
