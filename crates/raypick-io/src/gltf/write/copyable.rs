//! What a save may copy in from other files: geometry, and images that decode.

use std::collections::BTreeSet;

use crate::ImageSource;
use crate::gltf::buffers::Bytes;
use crate::gltf::schema::{Int, Root};
use crate::limits::Budget;
use crate::texture::Failure;

/// The media type of an image, once it has been seen to decode.
pub(super) fn image_kind(source: ImageSource, budget: &mut Budget) -> Result<&'static str, String> {
    source.check(budget).map_err(Failure::into_cause)?;
    source.media_type().ok_or_else(|| "a TGA image is known only by its file's name".into())
}

/// A buffer with zeros in place of all but the images in it that decode.
pub(super) fn only_images(root: &Root, buffer: usize, bytes: &Bytes, budget: &mut Budget) -> Vec<u8> {
    let mut kept = vec![0; bytes.len()];
    let views = root.images.iter().filter_map(|image| root.buffer_views.get(image.buffer_view?.0));
    let ranges = views.filter(|view| view.buffer.0 == buffer).map(|view| (view.byte_offset.0, view.byte_length.0));
    for (offset, length) in ranges.collect::<BTreeSet<_>>() {
        if let Ok(image) = bytes.slice(offset, length)
            && budget.spend(length, 1).is_ok()
            && image_kind(ImageSource::Bytes(image[..].into()), budget).is_ok()
        {
            kept[offset..][..length].copy_from_slice(&image);
        }
    }
    kept
}

/// The buffers that meshes, skins, instances or clips are read from.
pub(super) fn geometry_buffers(root: &Root) -> BTreeSet<usize> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let instancing = root.nodes.iter().filter_map(|node| Some(&node.extensions.instancing.as_ref()?.attributes));
    let attributes = primitives().flat_map(|each| each.targets.iter().chain([&each.attributes])).chain(instancing);
    let samplers = root.animations.iter().flat_map(|clip| &clip.samplers);
    let accessors = (attributes.flat_map(|attributes| attributes.values().copied()))
        .chain(primitives().filter_map(|primitive| primitive.indices))
        .chain(root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices))
        .chain(samplers.flat_map(|sampler| [sampler.input, sampler.output]));
    let views = accessors.filter_map(|Int(index)| root.accessors.get(index)).flat_map(|accessor| {
        let sparse = accessor.sparse.iter().flat_map(|sparse| [sparse.indices.buffer_view, sparse.values.buffer_view]);
        sparse.chain(accessor.buffer_view)
    });
    let compressed = primitives().filter_map(|primitive| Some(primitive.extensions.draco.as_ref()?.buffer_view));
    let views = views.chain(compressed).filter_map(|Int(index)| root.buffer_views.get(index));
    views.map(|view| view.extensions.meshopt.as_ref().map_or(view.buffer, |meshopt| meshopt.buffer).0).collect()
}
