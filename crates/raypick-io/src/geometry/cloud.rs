//! A file that is one point cloud.

use std::sync::Arc;

use super::{Linear, Source, Sourced, add_objects, recentre};
use crate::source::Context;
use crate::{Column, Error, Part, Place, Topology};

/// Adds it to the model, with its digits kept. `colors` has one for each point, or none.
pub(crate) fn add_cloud(
    points: &[[f64; 3]],
    colors: impl Iterator<Item = [f64; 3]> + Clone,
    properties: Vec<Column>,
    context: &mut Context,
) -> Result<(), Error> {
    // Neither format says how bright white is, and scanners with no camera write black.
    let brightest = colors.clone().flatten().fold(0.0, f64::max);
    let linear = Linear::new([1.0, 255.0].into_iter().find(|&white| brightest <= white).unwrap_or(65535.0));
    let colors = (brightest > 0.0).then(|| Arc::new(colors.map(|color| linear.color(color)).collect()));
    let vertices = recentre(points).map_err(|cause| Place::File.error(cause))?;
    let part = Part { topology: Topology::Points, colors, properties, ..vertices };
    add_objects(points, vec![(b"", vec![Sourced { part, source: Source::From(0) }])], context);
    Ok(())
}
