//! Animations.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::buffers::Data;
use super::pointer::{self, Pointee};
use super::schema::{self, AnimationSampler, Int, Root};
use super::{each, item};
use crate::source::Context;
use crate::text::quoted;
use crate::{
    Channel, Clip, Error, Interpolation, MaterialProperty, Node, NodeProperty, PointerChannel, Property, Target,
};

const LEFT_OUT: &str = "animation of anything but the places, morph weights, visibility and selectability of the \
                        file's nodes, its lenses, and its base colours and alpha is left out";

/// Needs the model's nodes.
pub(super) fn read(data: &mut Data, context: &mut Context) -> Result<Vec<Clip>, Error> {
    let root = data.root;
    let mut weight_heirs = HashMap::<usize, Vec<usize>>::new();
    if !root.animations.is_empty() {
        for (index, node) in root.nodes.iter().enumerate() {
            if let (Some(Int(mesh)), None) = (node.mesh, &node.weights) {
                weight_heirs.entry(mesh).or_default().push(index);
            }
        }
    }
    each("animations", &root.animations, |_, animation| clip(animation, &weight_heirs, data, context))
}

/// `weight_heirs` has, for each mesh, the nodes that take their morph weights from it.
fn clip(
    animation: &schema::Animation,
    weight_heirs: &HashMap<usize, Vec<usize>>,
    data: &mut Data,
    context: &mut Context,
) -> Result<Clip, String> {
    let mut sources = Vec::new();
    for (index, source) in animation.channels.iter().enumerate() {
        match pointer::resolve(&source.target, data.root) {
            Some(pointee) => sources.push((index, source.sampler, pointee)),
            None => context.warn(LEFT_OUT),
        }
    }
    // A later channel overrides an earlier one, and a node's weights override its mesh's.
    sources.sort_by_key(|(_, _, pointee)| !matches!(pointee, Pointee::MeshWeights { .. }));

    let clip = Clip { name: animation.name.clone().unwrap_or_default(), ..Clip::default() };
    let mut builder = ClipBuilder { clip, nodes: &context.model.nodes, weight_heirs, data };
    for (index, sampler, pointee) in sources {
        let added = item("samplers", &animation.samplers, sampler).and_then(|sampler| builder.add(sampler, pointee));
        added.map_err(|cause| format!("channels[{index}]: {cause}"))?;
    }
    let mut clip = builder.clip;
    clip.pointer_channels.splice(0..0, still_uv_channels(&clip.pointer_channels, data.root));
    Ok(clip)
}

struct ClipBuilder<'a, 'b> {
    clip: Clip,
    nodes: &'a [Node],
    weight_heirs: &'a HashMap<usize, Vec<usize>>,
    data: &'a mut Data<'b>,
}

impl ClipBuilder<'_, '_> {
    fn add(&mut self, sampler: &AnimationSampler, pointee: Pointee) -> Result<(), String> {
        match pointee {
            Pointee::Core(node, property) => self.add_core(sampler, node, property),
            Pointee::Other(target) => self.add_pointer(sampler, target),
            Pointee::MeshWeights { mesh, only } => {
                let heirs = self.weight_heirs.get(&mesh).map_or(&[][..], Vec::as_slice);
                self.data.budget.spend(heirs.len(), size_of::<PointerChannel>())?;
                heirs.iter().try_for_each(|&node| match only {
                    None => self.add_core(sampler, Int(node), Property::MorphWeights),
                    Some(weight) => self.add_pointer(sampler, Target::Node(node, NodeProperty::MorphWeight(weight))),
                })
            }
        }
    }

    /// Adds nothing for the weights of a node that has no morph targets.
    fn add_core(&mut self, sampler: &AnimationSampler, node: Int, property: Property) -> Result<(), String> {
        let (targets, data) = (item("nodes", self.nodes, node)?.morph_weights.len(), &mut *self.data);
        let (width, values) = match property {
            Property::Translation | Property::Scale => (3, finite::<3>(sampler.output, data)?),
            Property::Rotation => (4, finite::<4>(sampler.output, data)?),
            Property::MorphWeights if targets == 0 => return Ok(()),
            Property::MorphWeights => (targets, finite::<1>(sampler.output, data)?),
        };
        let (interpolation, times) = timing(sampler, width, values.len(), data)?;
        self.clip.channels.push(Channel { node: node.0, property, interpolation, times, values });
        Ok(())
    }

    fn add_pointer(&mut self, sampler: &AnimationSampler, target: Target) -> Result<(), String> {
        use MaterialProperty::{BaseColor, UvOffset, UvScale};
        let data = &mut *self.data;
        let (width, values) = match target {
            Target::Material(_, BaseColor) => (4, finite::<4>(sampler.output, data)?),
            Target::Material(_, UvOffset | UvScale) => (2, finite::<2>(sampler.output, data)?),
            _ => (1, finite::<1>(sampler.output, data)?),
        };
        let (mut interpolation, times) = timing(sampler, width, values.len(), data)?;
        // A flag must step, but a sampler that names no interpolation is linear.
        let is_flag = matches!(target, Target::Node(_, NodeProperty::Visible | NodeProperty::Selectable));
        if is_flag && interpolation == Interpolation::Linear {
            interpolation = Interpolation::Step;
        }
        self.clip.pointer_channels.push(PointerChannel { target, interpolation, times, values });
        Ok(())
    }
}

/// For each material whose UV transform is animated, channels of one key that hold the file's offset, rotation and
/// scale. A model keeps only their product, from which the parts that are not animated cannot be had back.
fn still_uv_channels(channels: &[PointerChannel], root: &Root) -> Vec<PointerChannel> {
    use MaterialProperty::{UvOffset, UvRotation, UvScale};
    let materials = channels.iter().filter_map(|channel| match channel.target {
        Target::Material(material, UvOffset | UvRotation | UvScale) => Some(material),
        _ => None,
    });
    let mut still = Vec::new();
    for material in materials.collect::<BTreeSet<_>>() {
        let Some(texture) = &root.materials[material].surface().texture else { continue };
        let schema::TextureTransform { offset, rotation, scale, .. } = texture.extensions.transform;
        let parts = [(UvOffset, &offset[..]), (UvRotation, &[rotation]), (UvScale, &scale.unwrap_or([1.0; 2]))];
        still.extend(parts.map(|(property, value)| PointerChannel {
            target: Target::Material(material, property),
            interpolation: Interpolation::Step,
            times: Arc::new(vec![0.0]),
            values: Arc::new(value.to_vec()),
        }));
    }
    still
}

/// A sampler's interpolation and times, once they are seen to fit an output of `numbers` numbers, `width` to a value.
fn timing(
    sampler: &AnimationSampler,
    width: usize,
    numbers: usize,
    data: &mut Data,
) -> Result<(Interpolation, Arc<Vec<f32>>), String> {
    let (interpolation, slots) = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => return Err(format!("{} is not an interpolation", quoted(other))),
    };
    let times = data.once("times", sampler.input, |data| {
        let times = finite::<1>(sampler.input, data)?;
        times.is_sorted().then_some(times).ok_or_else(|| "its times run backward".to_owned())
    })?;
    if times.len().saturating_mul(slots * width) != numbers {
        let (keys, each) = (times.len(), slots * width);
        return Err(format!("its output has {numbers} numbers, for {keys} keys of {each}"));
    }
    data.budget.spend(width, size_of::<f64>())?;
    Ok((interpolation, times))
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
