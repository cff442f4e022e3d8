//! Selecting in a region, snapping and cycling.

mod brute_force;
mod cases;
mod covering;
mod custom_shapes;
mod extremes;
mod odd_input;
mod posed;
mod properties;
mod proxies;
mod snap_cases;
mod snap_outlines;
mod snap_properties;

use raypick::{Depth, Handle, Query, Region, Selected};

use crate::support::{camera, pixel};

fn rectangle([x0, y0, x1, y1]: [i32; 4]) -> Region {
    Region::rectangle(pixel(x0, y0), pixel(x1, y1)).unwrap()
}

fn lasso(path: &[[i32; 2]]) -> Region {
    Region::lasso(path.iter().map(|&[x, y]| pixel(x, y))).unwrap()
}

/// The ids that a region selects through [`camera`]: the visible ones, then all.
fn ids<'a>(query: impl Into<Query<'a>>, region: &Region) -> [Vec<u64>; 2] {
    let query = query.into();
    let id = |handle: Handle| query.scene().get(handle).unwrap().id;
    [Depth::Visible, Depth::Through]
        .map(|depth| query.select(&camera(), &region.clone().with_depth(depth)).into_iter().map(id).collect())
}

/// Each selected part, after its object's id.
fn parts(selected: Vec<Selected>) -> Vec<(u64, u32)> {
    selected.iter().flat_map(|of| of.indices.iter().map(|&index| (of.id, index))).collect()
}
