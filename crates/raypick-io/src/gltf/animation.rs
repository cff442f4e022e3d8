//! Animations.

use std::sync::Arc;

use super::buffers::Data;
use super::item;
use super::schema::{self, AnimationSampler, Int, Target};
use crate::source::Context;
use crate::text::quoted;
use crate::{Channel, Clip, Interpolation, Node, Property};

/// Needs the model's nodes.
pub(super) fn read(animation: &schema::Animation, data: &mut Data, context: &mut Context) -> Result<Clip, String> {
    let mut channels = Vec::new();
    for (index, source) in animation.channels.iter().enumerate() {
        let Some((node, property)) = target(&source.target) else {
            context.warn("animation of anything but a node's place and morph weights is left out");
            continue;
        };
        let made = item("samplers", &animation.samplers, source.sampler)
            .and_then(|sampler| channel(sampler, node, property, &context.model.nodes, data));
        channels.extend(made.map_err(|cause| format!("channels[{index}]: {cause}"))?);
    }
    Ok(Clip { name: animation.name.clone().unwrap_or_default(), channels })
}

fn target(target: &Target) -> Option<(Int, Property)> {
    let (node, path) = match &target.extensions.pointer {
        Some(extension) => {
            let (node, path) = extension.pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (Int(node.parse().ok()?), path)
        }
        None => (target.node?, target.path.as_str()),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        _ => return None,
    };
    Some((node, property))
}

/// Nothing if it sets the weights of a node that has no morph targets.
fn channel(
    sampler: &AnimationSampler,
    node: Int,
    property: Property,
    nodes: &[Node],
    data: &mut Data,
) -> Result<Option<Channel>, String> {
    let targets = item("nodes", nodes, node)?.morph_weights.len();
    let (interpolation, slots) = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => return Err(format!("{} is not an interpolation", quoted(other))),
    };
    let (width, values) = match property {
        Property::Translation | Property::Scale => (3, finite::<3>(sampler.output, data)?),
        Property::Rotation => (4, finite::<4>(sampler.output, data)?),
        Property::MorphWeights if targets == 0 => return Ok(None),
        Property::MorphWeights => (targets, finite::<1>(sampler.output, data)?),
    };
    let times = data.once("times", sampler.input, |data| {
        let times = finite::<1>(sampler.input, data)?;
        times.is_sorted().then_some(times).ok_or_else(|| "its times run backward".to_owned())
    })?;
    if times.len().saturating_mul(slots * width) != values.len() {
        let (numbers, keys, each) = (values.len(), times.len(), slots * width);
        return Err(format!("its output has {numbers} numbers, for {keys} keys of {each}"));
    }
    data.budget.spend(width, size_of::<f64>())?;
    Ok(Some(Channel { node: node.0, property, interpolation, times, values }))
}

fn finite<const N: usize>(accessor: Int, data: &mut Data) -> Result<Arc<Vec<f32>>, String> {
    data.once("keys", accessor, |data| {
        let numbers = data.floats::<N>(accessor)?.into_flattened();
        match numbers.iter().find(|number| !number.is_finite()) {
            Some(number) => Err(format!("accessors[{}]: a key holds {number}", accessor.0)),
            None => Ok(Arc::new(numbers)),
        }
    })
}
