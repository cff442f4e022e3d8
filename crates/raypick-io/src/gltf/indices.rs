//! A primitive's mode and indices, as a plain list of triangles, segments or points.

use std::sync::Arc;

use super::buffers::Data;
use super::schema::{Int, Primitive};
use crate::Topology;
use crate::limits::Budget;

const LINE_LOOP: usize = 2;
const LINE_STRIP: usize = 3;
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// By mode: its name, and what it unrolls to.
const MODES: [(&str, Topology); 7] = [
    ("POINTS", Topology::Points),
    ("LINES", Topology::Lines),
    ("LINE_LOOP", Topology::Lines),
    ("LINE_STRIP", Topology::Lines),
    ("TRIANGLES", Topology::Triangles),
    ("TRIANGLE_STRIP", Topology::Triangles),
    ("TRIANGLE_FAN", Topology::Triangles),
];

type Indices = Option<Arc<Vec<u32>>>;

pub(super) fn read(primitive: &Primitive, vertices: usize, data: &mut Data) -> Result<(Topology, Indices), String> {
    let Int(mode) = primitive.mode.unwrap_or(Int(TRIANGLES));
    let &(name, topology) = MODES.get(mode).ok_or_else(|| format!("{mode} is not a mode"))?;
    let is_list = matches!(mode, 0 | 1 | TRIANGLES);
    let indices = match primitive.indices {
        Some(accessor) => data.once(name, accessor, |data| {
            let stored = data.integers(accessor)?;
            unroll(stored, mode, &mut data.budget).map(Arc::new)
        })?,
        None if is_list && vertices.is_multiple_of(topology.corners()) => {
            return Ok((topology, None));
        }
        None => {
            data.budget.spend(vertices, size_of::<u32>())?;
            Arc::new(unroll((0..vertices as u32).collect(), mode, &mut data.budget)?)
        }
    };
    Ok((topology, Some(indices)))
}

/// The orders of the corners are those of the specification's section on topology types.
fn unroll(mut stored: Vec<u32>, mode: usize, budget: &mut Budget) -> Result<Vec<u32>, String> {
    let corners = MODES[mode].1.corners();
    if matches!(mode, LINE_LOOP | LINE_STRIP | TRIANGLE_STRIP | TRIANGLE_FAN) {
        budget.spend(stored.len(), corners * size_of::<u32>())?;
    }
    if mode == LINE_LOOP && stored.len() > 1 {
        stored.push(stored[0]);
    }
    Ok(match mode {
        LINE_LOOP | LINE_STRIP => stored.windows(2).flatten().copied().collect(),
        TRIANGLE_STRIP => {
            let steps = stored.windows(3).enumerate();
            steps.flat_map(|(step, at)| [at[0], at[1 + step % 2], at[2 - step % 2]]).collect()
        }
        TRIANGLE_FAN => stored.windows(3).flat_map(|at| [at[1], at[2], stored[0]]).collect(),
        // As on a GPU, corners that make no whole primitive are dropped.
        _ => {
            stored.truncate(stored.len() - stored.len() % corners);
            stored
        }
    })
}
