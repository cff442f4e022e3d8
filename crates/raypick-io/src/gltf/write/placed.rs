//! Moves, written into a document's nodes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec3};
use serde_json::{Value, json};

use super::container::{Glb, items_mut};
use super::transform::factor;
use crate::geometry::dmat4;
use crate::{LocalTransform, Model, Moves, Property};

/// Changes the transform of each moved node. One that a clip moves gets a new parent instead, which no clip overrides.
pub(super) fn write_moves(glb: &mut Glb, model: &Model, moves: &Moves) {
    let animated = animated_nodes(&glb.document, model);
    let old_count = model.nodes.len();
    let mut new_parents = BTreeMap::new();
    for (&index, offset) in moves.range(..old_count) {
        let (node, offset) = (&model.nodes[index], dmat4(*offset));
        let mut top = index;
        let mut add_parent = |glb: &mut Glb| {
            top = glb.add("nodes", json!({"name": format!("{} (moved)", node.name), "children": [top]}));
            top
        };
        let (holder, matrix) = match node.transform {
            _ if animated.contains(&index) => (add_parent(glb), offset),
            LocalTransform::Parts { translation, .. } if DMat3::from_mat4(offset) == DMat3::IDENTITY => {
                let moved = DVec3::from(translation) + offset.w_axis.truncate();
                glb.document["nodes"][index]["translation"] = json!(moved.to_array());
                continue;
            }
            LocalTransform::Matrix(matrix) if DMat3::from_mat4(offset) == DMat3::IDENTITY => {
                let moved = offset * dmat4(matrix);
                glb.document["nodes"][index]["matrix"] = json!(moved.to_cols_array());
                continue;
            }
            transform => (index, offset * dmat4(transform.matrix())),
        };
        let (outer, inner) = factor(matrix);
        inner.unwrap_or(outer).write(&mut glb.document["nodes"][holder]);
        if inner.is_some() {
            let parent = add_parent(glb);
            outer.write(&mut glb.document["nodes"][parent]);
        }
        new_parents.insert(index, top);
    }

    let adopt = |owner: &mut Value, list| {
        for child in items_mut(owner, list) {
            if let Some(&parent) = child.as_f64().and_then(|index| new_parents.get(&(index as usize))) {
                *child = parent.into();
            }
        }
    };
    items_mut(&mut glb.document, "nodes").iter_mut().take(old_count).for_each(|node| adopt(node, "children"));
    items_mut(&mut glb.document, "scenes").iter_mut().for_each(|scene| adopt(scene, "nodes"));
}

/// The document is asked too, since a model leaves out the channels that it cannot play.
fn animated_nodes(document: &Value, model: &Model) -> BTreeSet<usize> {
    let played = model.clips.iter().flat_map(|clip| &clip.channels);
    let played = played.filter(|channel| channel.property != Property::MorphWeights).map(|channel| channel.node);
    let clips = document["animations"].as_array().into_iter().flatten();
    let targets = clips.filter_map(|clip| clip["channels"].as_array()).flatten().map(|channel| &channel["target"]);
    let listed = targets.filter(|target| target["path"] != "weights").filter_map(|target| target["node"].as_f64());
    played.chain(listed.map(|node| node as usize)).collect()
}
