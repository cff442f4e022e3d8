//! A file that is one point cloud.

use std::sync::Arc;

use super::{Linear, Source, Sourced, add_objects, recentre};
use crate::source::Context;
use crate::{Column, Error, Part, Place, Topology, Values};

/// Adds it to the model, with its digits kept. `channels` are the properties that hold its red, green and blue.
pub(crate) fn add_cloud(
    points: &[[f64; 3]],
    properties: Vec<Column>,
    channels: Option<[usize; 3]>,
    context: &mut Context,
) -> Result<(), Error> {
    let colors = channels.and_then(|channels| colors(channels.map(|index| &*properties[index].values)));
    let vertices = recentre(points).map_err(|cause| Place::File.error(cause))?;
    let part = Part { topology: Topology::Points, colors, properties, ..vertices };
    add_objects(points, vec![(b"", vec![Sourced { part, source: Source::From(0) }])], context);
    Ok(())
}

/// None if all are black, as a scanner with no camera writes them.
fn colors(channels: [&Values; 3]) -> Option<Arc<Vec<[f32; 4]>>> {
    // No format says how bright white is, and LAS files hold both bytes and 16-bit numbers.
    let brightest = channels.iter().filter_map(|values| values.range()).fold(0.0, |most, [_, high]| high.max(most));
    let linear = Linear::new([1.0, 255.0].into_iter().find(|&white| brightest <= white).unwrap_or(65535.0));
    let color = |point| linear.color(channels.map(|values| values.get(point).unwrap_or_default()));
    (brightest > 0.0).then(|| Arc::new((0..channels[0].len()).map(color).collect()))
}
