//! Triangles that cover all that some loops wind around, which is where the library finds a cap.
//!
//! A line sweeps upward, and stops wherever an edge starts, ends or crosses another. Between two stops the inside is a row
//! of trapezoids. One grows for as long as it has the same two sides.

use std::collections::BTreeMap;

use glam::DVec2;

/// A crossing is passed over if it is this near a stop, as a share of the height of the loops.
const NEAR_A_STOP: f64 = 1e-7;

struct Edge {
    low: DVec2,
    high: DVec2,
    /// 1 if it runs upward, and -1 if downward.
    winding: i32,
}

impl Edge {
    fn x_at(&self, y: f64) -> f64 {
        let share = (y - self.low.y) / (self.high.y - self.low.y);
        self.low.x * (1.0 - share) + self.high.x * share
    }
}

/// Three corners for each triangle. The segments of the loops may come in any order, and may cross.
pub fn triangles(segments: &[[DVec2; 2]]) -> Vec<DVec2> {
    let edge = |&[from, to]: &[DVec2; 2]| match from.y < to.y {
        true => Edge { low: from, high: to, winding: 1 },
        false => Edge { low: to, high: from, winding: -1 },
    };
    let mut edges: Vec<_> = segments.iter().map(edge).filter(|edge| edge.low.y < edge.high.y).collect();
    edges.sort_by(|a, b| a.low.y.total_cmp(&b.low.y));
    let trapezoids = trapezoids(&edges);

    // A level side takes in every corner that lies on it. Otherwise the GPU's rounding would leave pinholes there.
    let order = |a: &DVec2, b: &DVec2| (a.y + 0.0).total_cmp(&(b.y + 0.0)).then(a.x.total_cmp(&b.x));
    let mut corners = trapezoids.as_flattened().as_flattened().to_vec();
    corners.sort_by(order);
    corners.dedup();
    let mut triangles = Vec::new();
    for [bottom, top] in trapezoids {
        for ([left, right], apex) in [(bottom, top[0]), (top, bottom[1])] {
            let from_left = &corners[corners.partition_point(|corner| order(corner, &left).is_lt())..];
            let steps = from_left.windows(2).take_while(|step| order(&step[1], &right).is_le());
            triangles.extend(steps.flat_map(|step| [step[0], step[1], apex]));
        }
    }
    triangles
}

/// The bottom and the top of each, from left to right. The edges are in the order of their low ends.
fn trapezoids(edges: &[Edge]) -> Vec<[[DVec2; 2]; 2]> {
    let mut stops: Vec<_> = edges.iter().flat_map(|edge| [edge.low.y, edge.high.y]).collect();
    stops.sort_by(|a, b| b.total_cmp(a));
    stops.dedup();
    let Some(mut y) = stops.pop() else { return Vec::new() };
    let margin = NEAR_A_STOP * stops.first().map_or(0.0, |top| top - y);

    let (mut trapezoids, mut active, mut entered) = (Vec::new(), Vec::<usize>::new(), 0);
    // The two sides of each trapezoid that is growing, and the height of its bottom.
    let mut growing = BTreeMap::<[usize; 2], f64>::new();
    loop {
        let started = entered + edges[entered..].partition_point(|edge| edge.low.y <= y);
        active.extend(std::mem::replace(&mut entered, started)..started);
        active.retain(|&edge| edges[edge].high.y > y);
        let mut next = stops.last().copied().unwrap_or(y);
        while let Some(crossing) = sort_between(edges, &mut active, [y, next], margin) {
            next = crossing;
        }

        let mut ended = std::mem::take(&mut growing);
        let (mut winding, mut left) = (0, 0);
        for &edge in &active {
            if winding == 0 {
                left = edge;
            }
            winding += edges[edge].winding;
            if winding == 0 {
                growing.insert([left, edge], ended.remove(&[left, edge]).unwrap_or(y));
            }
        }
        let level = |sides: [usize; 2], y| sides.map(|side| DVec2::new(edges[side].x_at(y), y));
        trapezoids.extend(ended.into_iter().map(|(sides, bottom)| [level(sides, bottom), level(sides, y)]));
        if stops.is_empty() {
            return trapezoids;
        }
        stops.pop_if(|stop| *stop == next);
        y = next;
    }
}

/// Puts the edges in their order halfway between two heights. If any cross between those, it says where two do.
fn sort_between(edges: &[Edge], active: &mut [usize], [bottom, top]: [f64; 2], margin: f64) -> Option<f64> {
    let middle = bottom.midpoint(top);
    active.sort_by(|&a, &b| edges[a].x_at(middle).total_cmp(&edges[b].x_at(middle)));
    let crossings = active.windows(2).filter_map(|pair| {
        let [below, above] = [bottom, top].map(|y| edges[pair[1]].x_at(y) - edges[pair[0]].x_at(y));
        // Edges that lie along each other would cross again and again by rounding.
        let is_crossing = below * above < 0.0 && (below - above).abs() > margin;
        is_crossing.then(|| bottom + (top - bottom) * below / (below - above))
    });
    crossings.filter(|&y| bottom + margin < y && y < top - margin).min_by(f64::total_cmp)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By how many turns the loops are seen to go around a point.
    fn winding(segments: &[[DVec2; 2]], point: DVec2) -> f64 {
        let angles = segments.iter().map(|&[from, to]| (from - point).angle_to(to - point));
        (angles.sum::<f64>() / std::f64::consts::TAU).round()
    }

    #[test]
    fn what_loops_wind_around_is_covered_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..200 {
            // On a coarse grid, edges are often level or lie along each other.
            let steps = if case % 2 == 0 { 5 } else { 1_000_000 };
            let mut segments = Vec::new();
            for _ in 0..3 {
                let corners = [(); 5].map(|()| DVec2::from([(); 2].map(|()| random.i32(0..=steps).into())));
                segments.extend((0..5).map(|at| [at, (at + 1) % 5].map(|at| corners[at] / f64::from(steps) - 0.4)));
            }
            let triangles = triangles(&segments);
            for _ in 0..40 {
                let point = DVec2::new(random.f64(), random.f64()) - 0.4;
                let covers = |&&[a, b, c]: &&[DVec2; 3]| winding(&[[a, b], [b, c], [c, a]], point) != 0.0;
                let cover = triangles.as_chunks().0.iter().filter(covers).count();
                assert_eq!(cover, usize::from(winding(&segments, point) != 0.0), "case {case} at {point}");
            }
        }
    }
}
