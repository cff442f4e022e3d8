//! A loaded file, as plain data.
//!
//! Items refer to each other by index. In a model that a reader returned every index is in range,
//! every per-vertex array of a part has one entry for each position, and the nodes form a forest.
//! Large arrays are behind `Arc`, so clones are cheap and a scene shares them. Parts that use the
//! same data of a file share the same `Arc`, so `Arc::as_ptr` is a fit key for a cache of GPU buffers.

mod animation;
mod camera;
mod column;
mod features;
mod image;
mod material;
mod mesh;
mod node;
mod pointer;
mod splats;

use std::path::PathBuf;

use raypick::Vec3;

pub use self::image::{Image, ImageSource, Opacity, OpacityChannel, Pixels};
pub use animation::{Channel, Clip, Interpolation, Property, Skin};
pub use camera::{Camera, Lens};
pub use column::{Column, Per, Values};
pub use features::{FeatureIds, FeatureSource};
pub(crate) use material::UvTransform;
pub use material::{AlphaMode, Filter, Material, Texture, Wrap};
pub use mesh::{Influences, Mesh, MorphTarget, Part, Topology};
pub use node::{LocalTransform, Node};
pub use pointer::{CameraProperty, MaterialProperty, NodeProperty, PointerChannel, Target};
pub use splats::Splats;

use crate::{Error, Place};

/// The kind of file that a model came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0, as JSON or as GLB.
    #[default]
    Gltf,
    /// Wavefront OBJ, with MTL materials.
    Obj,
    /// STL, text or binary.
    Stl,
    /// PLY, text or binary.
    Ply,
    /// 3MF.
    ThreeMf,
    /// LAS.
    Las,
    /// LAZ, which is compressed LAS.
    Laz,
    /// Text with a point on each line.
    Xyz,
    /// The same, with a count before each scan and columns in a fixed order.
    Pts,
}

/// Everything in a model file that drawing or picking needs.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The kind of file.
    pub format: Format,
    /// The symbol of its unit of length, such as `mm`, if the file names one. 3MF does.
    pub unit: Option<&'static str>,
    /// Every node. For glTF these keep the file's indices, and include nodes outside the scene.
    /// An OBJ `o` or `g`, an STL solid, a PLY file and a point cloud each make one root node.
    pub nodes: Vec<Node>,
    /// The top nodes of the scene that is shown: for glTF, the default scene.
    pub roots: Vec<usize>,
    /// The meshes, which nodes may share.
    pub meshes: Vec<Mesh>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The images that base colour textures use, still encoded.
    pub images: Vec<Image>,
    /// The skins.
    pub skins: Vec<Skin>,
    /// The animation clips.
    pub clips: Vec<Clip>,
    /// The cameras. A node places one in the scene.
    pub cameras: Vec<Camera>,
    /// What was wrong with the file but did not stop it loading, such as a missing texture.
    pub warnings: Vec<String>,
    /// The model's own file, then the buffers, material libraries and images that it refers to.
    pub files: Vec<PathBuf>,
    /// Those of its files that were read as buffers, but are not named as buffers. Any bytes can pass for geometry, so
    /// ask [`refuse_stray_buffers`](crate::refuse_stray_buffers) before you copy the geometry into an output.
    pub stray_buffers: Vec<PathBuf>,
    /// The size of all that it was read from, which sets how far its images may [expand](crate::limits::expansion).
    pub file_bytes: u64,
}

impl Model {
    /// The nodes of the shown scene, depth first, each parent before its children.
    pub fn scene_nodes(&self) -> Vec<usize> {
        self.descend(self.roots.iter().copied())
    }

    /// The objects: the nodes of the shown scene that hold a mesh, in rising order. Some may be
    /// [hidden](crate::Pose::hidden).
    pub fn objects(&self) -> Vec<usize> {
        let mut objects = self.scene_nodes();
        objects.retain(|&node| self.nodes[node].mesh.is_some());
        objects.sort_unstable();
        objects
    }

    /// Which way is up, for showing it. The vertices stay as the file has them.
    ///
    /// It is +Y in glTF, and +Z in the formats of CAD and surveying. OBJ and PLY have no rule, and get +Y unless they lie
    /// at map coordinates: over 10,000 from zero along x and y, and not along z.
    pub fn up_axis(&self) -> Vec3 {
        let is_on_map = |part: &Part| {
            // Scanners write zero for an invalid point.
            let mut places = part.positions.iter().map(|&position| Vec3::of(part.origin) + Vec3::of(position));
            let first = places.find(|place| place.length() > 0.0);
            first.is_some_and(|place| place.to_array().map(|along| along.abs() > 1e4) == [true, true, false])
        };
        let mut parts = self.meshes.iter().flat_map(|mesh| &mesh.parts);
        match self.format {
            Format::Gltf => Vec3::Y,
            Format::Obj | Format::Ply if !parts.any(is_on_map) => Vec3::Y,
            _ => Vec3::Z,
        }
    }

    /// Makes all its points this wide, in logical pixels. Call it before the model is drawn or put in a scene.
    pub fn set_point_size(&mut self, pixels: f64) {
        let parts = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.parts);
        parts.filter(|part| part.topology == Topology::Points).for_each(|part| part.size = Some(pixels));
    }

    /// The parts of a node's mesh; none if it holds no mesh.
    pub fn parts_of(&self, node: usize) -> &[Part] {
        let mesh = self.nodes.get(node).and_then(|node| self.meshes.get(node.mesh?));
        mesh.map_or(&[], |mesh| &mesh.parts)
    }

    /// The material of a part: its own, or else the default of the file's format.
    pub fn material_of(&self, part: &Part) -> Material {
        self.own_material(part)
            .cloned()
            .unwrap_or_else(|| Material { double_sided: self.format != Format::Gltf, ..Material::default() })
    }

    /// An error in the model's own file.
    pub(crate) fn error(&self, place: Place, cause: impl ToString) -> Error {
        place.error(cause).in_file(self.files.first().cloned().unwrap_or_default())
    }

    pub(crate) fn own_material(&self, part: &Part) -> Option<&Material> {
        self.materials.get(part.material?)
    }

    /// The nodes that have no parent, in or out of the shown scene.
    pub(crate) fn tops(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none())
    }

    /// Visits each node under `tops` once, with no recursion, so any depth is safe.
    pub(crate) fn descend(&self, tops: impl DoubleEndedIterator<Item = usize>) -> Vec<usize> {
        let mut seen = vec![false; self.nodes.len()];
        let mut order = Vec::new();
        let mut pending: Vec<usize> = tops.rev().collect();
        while let Some(index) = pending.pop() {
            if seen.get(index) == Some(&false) {
                seen[index] = true;
                order.push(index);
                pending.extend(self.nodes[index].children.iter().rev());
            }
        }
        order
    }
}
