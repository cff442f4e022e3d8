//! Several models as one.

use raypick_io::{FeatureSource, Model, Part, Target};

/// Adds all of `other` to `model`. Its own indices move up past those that are taken.
pub fn append(model: &mut Model, mut other: Model) {
    let shift = |index: &mut usize, taken: usize| *index += taken;
    let nodes = model.nodes.len();

    // What a part with no material looks like depends on its own file's format.
    let default = other.materials.len();
    other.materials.push(other.material_of(&Part::default()));
    for part in other.meshes.iter_mut().flat_map(|mesh| &mut mesh.parts) {
        shift(part.material.get_or_insert(default), model.materials.len());
        if let Some(FeatureSource::Texture { texture, .. }) = part.feature_ids.as_mut().map(|ids| &mut ids.source) {
            shift(&mut texture.image, model.images.len());
        }
    }
    for texture in other.materials.iter_mut().flat_map(|material| &mut material.texture) {
        shift(&mut texture.image, model.images.len());
    }
    for node in &mut other.nodes {
        node.parent.iter_mut().chain(&mut node.children).for_each(|node| shift(node, nodes));
        node.mesh.iter_mut().for_each(|mesh| shift(mesh, model.meshes.len()));
        node.skin.iter_mut().for_each(|skin| shift(skin, model.skins.len()));
        node.camera.iter_mut().for_each(|camera| shift(camera, model.cameras.len()));
    }
    let joints = other.skins.iter_mut().flat_map(|skin| &mut skin.joints);
    let animated = other.clips.iter_mut().flat_map(|clip| &mut clip.channels).map(|channel| &mut channel.node);
    joints.chain(animated).chain(&mut other.roots).for_each(|node| shift(node, nodes));
    for channel in other.clips.iter_mut().flat_map(|clip| &mut clip.pointer_channels) {
        match &mut channel.target {
            Target::Node(node, _) => shift(node, nodes),
            Target::Material(material, _) => shift(material, model.materials.len()),
            Target::Camera(camera, _) => shift(camera, model.cameras.len()),
        }
    }

    model.nodes.extend(other.nodes);
    model.roots.extend(other.roots);
    model.meshes.extend(other.meshes);
    model.materials.extend(other.materials);
    model.images.extend(other.images);
    model.skins.extend(other.skins);
    model.clips.extend(other.clips);
    model.cameras.extend(other.cameras);
    model.warnings.extend(other.warnings);
    model.files.extend(other.files);
    model.stray_buffers.extend(other.stray_buffers);
    model.file_bytes += other.file_bytes;
}
