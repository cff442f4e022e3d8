//! From doubles to floats, without losing a model that lies far from zero.

use std::sync::Arc;

use crate::Part;

/// How many times its own spread a model may lie from zero before it gets an origin: four bits.
const FAR: f64 = 16.0;

/// A point among `count` vertices if they lie far from zero, or else zero.
///
/// It goes by the medians of a sample, since scans often hold a few stray vertices at zero.
pub(crate) fn origin_for(count: usize, vertex: impl Fn(usize) -> [f64; 3]) -> [f64; 3] {
    // An odd step does not keep landing on the same corner of a run of quads.
    let sample = (0..count).step_by((count / 256) | 1).map(vertex);
    let sample: Vec<_> = sample.filter(|point| point.iter().all(|x| x.is_finite())).collect();
    let middle = [0, 1, 2].map(|axis| median(sample.iter().map(|point| point[axis])));
    let reach = |point: &[f64; 3]| (0..3).map(|axis| (point[axis] - middle[axis]).abs()).fold(0.0, f64::max);
    let spread = median(sample.iter().map(reach).filter(|&reach| reach > 0.0));
    if reach(&[0.0; 3]) <= FAR * spread {
        return [0.0; 3];
    }
    // On a binary grid, so that a coordinate that was exact as a float stays exact.
    let grid = power_of_two_below(spread);
    middle.map(|x| Some((x / grid).round() * grid).filter(|x| x.is_finite()).unwrap_or(x))
}

/// The largest power of two that is no more than the size of `x`; zero for zero.
pub(super) fn power_of_two_below(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & f64::INFINITY.to_bits())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    match values.len() {
        0 => 0.0,
        count => *values.select_nth_unstable_by(count / 2, f64::total_cmp).1,
    }
}

/// A point about an origin. One that is finite must stay so.
#[inline]
pub(crate) fn narrow(point: [f64; 3], origin: [f64; 3]) -> Result<[f32; 3], String> {
    let narrowed = [0, 1, 2].map(|axis| (point[axis] - origin[axis]) as f32);
    if narrowed.iter().any(|x| x.is_infinite()) && point.iter().all(|x| x.is_finite()) {
        let [x, y, z] = point;
        return Err(format!("the vertex ({x:e}, {y:e}, {z:e}) is over 3e38 from the others"));
    }
    Ok(narrowed)
}

/// A part with these vertices and nothing else.
pub(crate) fn recentre(points: &[[f64; 3]]) -> Result<Part, String> {
    let origin = origin_for(points.len(), |index| points[index]);
    let mut positions = Vec::with_capacity(points.len());
    for &point in points {
        positions.push(narrow(point, origin)?);
    }
    Ok(Part { origin, positions: Arc::new(positions), ..Part::default() })
}
