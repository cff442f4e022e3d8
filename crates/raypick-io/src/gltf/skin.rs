//! Skins, and the joints and weights of vertices.

use std::sync::Arc;

use raypick::Matrix4;

use super::buffers::Data;
use super::vertices::Source;
use super::{item, node, schema};
use crate::{Influences, Skin};

pub(super) fn read(skin: &schema::Skin, data: &mut Data) -> Result<Skin, String> {
    let joints = skin.joints.iter().map(|&joint| item("nodes", &data.root.nodes, joint).map(|_| joint.0));
    let joints: Vec<usize> = joints.collect::<Result<_, _>>()?;
    let count = joints.len();
    data.budget.spend(count, size_of::<Matrix4>())?;
    let joint_from_mesh = match skin.inverse_bind_matrices {
        None => vec![Matrix4::IDENTITY; count],
        Some(accessor) => {
            let stored = data.shared::<16>(accessor)?;
            let too_few = || format!("{} inverse bind matrices, for {count} joints", stored.len());
            let matrices = stored.get(..count).ok_or_else(too_few)?.iter();
            matrices.map(|matrix| node::affine(&matrix.map(f64::from))).collect::<Result<_, _>>()?
        }
    };
    Ok(Skin { joints, joint_from_mesh: Arc::new(joint_from_mesh) })
}

/// Every `JOINTS_n` and `WEIGHTS_n`, side by side and normalised.
pub(super) fn influences(source: &mut Source) -> Result<Option<Influences>, String> {
    let mut sets = Vec::new();
    while let Some(joints) = source.attribute::<4>(&format!("JOINTS_{}", sets.len()))?
        && let Some(weights) = source.attribute::<4>(&format!("WEIGHTS_{}", sets.len()))?
    {
        sets.push((joints, weights));
    }
    let Some(count) = sets.first().map(|(joints, _)| joints.len()) else { return Ok(None) };
    let per_vertex = 4 * sets.len();
    source.data.budget.spend(count, per_vertex * (size_of::<u16>() + size_of::<f32>()))?;

    let mut joints = Vec::with_capacity(count * per_vertex);
    let mut weights = Vec::with_capacity(count * per_vertex);
    for vertex in 0..count {
        let own = || sets.iter().flat_map(|set| set.0[vertex].into_iter().zip(set.1[vertex]));
        let total: f64 = own().map(|(_, weight)| f64::from(weight)).sum();
        for (slot, (joint, weight)) in own().enumerate() {
            if !(weight >= 0.0 && weight.is_finite()) {
                return Err(format!("vertex {vertex} has a joint weight of {weight}"));
            } else if weight > 0.0 && f32::from(joint as u16) != joint {
                return Err(format!("vertex {vertex} has the joint {joint}"));
            }
            // A vertex with no weight at all follows its first joint, as viewers draw it.
            let share = if total > 0.0 { f64::from(weight) / total } else { f64::from(slot == 0) };
            // An unused slot may hold any number, in range or not.
            joints.push(if share > 0.0 { joint as u16 } else { 0 });
            weights.push(share as f32);
        }
    }
    Ok(Some(Influences { per_vertex, joints: Arc::new(joints), weights: Arc::new(weights) }))
}
