//! Which objects are closed, and so get a cap where a section cuts them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{ModelScene, node_error};
use crate::{Error, Model, Part, Topology};

impl ModelScene {
    /// Makes each object [`capped`](raypick::Object::capped) whose part is a closed surface, wound one way throughout.
    /// It visits every triangle.
    pub fn cap_solids(&mut self, model: &Model) -> Result<(), Error> {
        let mut known = HashMap::new();
        for &(handle, piece) in &self.pieces {
            let part = &model.parts_of(piece.node)[piece.part];
            let arrays = (part.topology, Arc::as_ptr(&part.positions), part.indices.as_ref().map(Arc::as_ptr));
            if *known.entry(arrays).or_insert_with(|| is_closed(part)) && self.scene.get(handle).is_some() {
                let capped = self.scene.modify(handle, |object| object.capped = true);
                capped.map_err(|cause| node_error(model, piece.node, cause.into()))?;
            }
        }
        Ok(())
    }
}

/// Whether each edge is run along as often in one direction as in the other. Vertices in one place count as one.
/// That is judged as finely as `f32` holds the largest coordinate, since CAD programs write both 0 and 1e-16 for one zero.
///
/// Each edge adds a hash that changes sign with its direction, so those of a closed surface cancel. Those of an open one
/// do so by a chance of about one in 2⁶⁰.
fn is_closed(part: &Part) -> bool {
    let sizes = part.positions.as_flattened().iter().map(|along| along.abs()).filter(|size| size.is_finite());
    let steps_per_unit = (f64::from(sizes.fold(f32::MIN_POSITIVE, f32::max)) * f64::from(f32::EPSILON)).recip();
    let hash = |vertex: u32| {
        let steps = part.positions[vertex as usize].map(|along| (f64::from(along) * steps_per_unit).round() as i64);
        steps.into_iter().fold(0, |hash, steps| mix(hash ^ steps as u64))
    };
    let edge = |from: u64, to: u64| from.wrapping_mul(mix(to)).wrapping_sub(to.wrapping_mul(mix(from)));
    let around = |sum: u64, triangle: u32| {
        let mut corners = part.vertices_of(triangle).map(hash);
        let [a, b, c] = [(); 3].map(|()| corners.next().unwrap_or_default());
        [edge(a, b), edge(b, c), edge(c, a)].into_iter().fold(sum, u64::wrapping_add)
    };
    part.topology == Topology::Triangles && (0..part.primitive_count() as u32).fold(0, around) == 0
}

/// SplitMix64's step.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
