//! The hierarchy.

use glam::{DMat4, DQuat};
use raypick::Matrix4;

use super::Part;
use crate::geometry::matrix4;

/// A place in the hierarchy, which may hold a mesh or a camera.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The file's name for it. An unnamed node takes its mesh's name, or else one such as `node 3`.
    pub name: String,
    /// The node that lists this one among its children.
    pub parent: Option<usize>,
    /// The nodes that move with this one.
    pub children: Vec<usize>,
    /// Its place in its parent, when no clip moves it.
    pub transform: LocalTransform,
    /// An index into [`Model::meshes`](super::Model::meshes).
    pub mesh: Option<usize>,
    /// An index into [`Model::skins`](super::Model::skins). The parts that have
    /// [`influences`](super::Part::influences) are placed by the joints alone, not by this node.
    pub skin: Option<usize>,
    /// An index into [`Model::cameras`](super::Model::cameras).
    pub camera: Option<usize>,
    /// One weight for each morph target of the mesh, when no clip sets them.
    pub morph_weights: Vec<f32>,
    /// One `node_from_instance` for each GPU instance. When empty, the mesh is drawn once.
    pub instances: Vec<Matrix4>,
    /// For a node with no parent, the point of the world that its transform is relative to. It is zero unless a glTF
    /// file has `CESIUM_RTC`.
    pub origin: [f64; 3],
    /// Whether it and all under it are neither drawn nor picked, when no clip says: `KHR_node_visibility`.
    pub hidden: bool,
    /// Whether picks pass through it and all under it, when no clip says: `KHR_node_selectability`.
    pub unselectable: bool,
}

impl Node {
    /// Each copy that it draws of one of its parts: its instances, or else one `None`. Joints alone place a skinned
    /// part, so that has one copy.
    pub fn copies_of(&self, part: &Part) -> impl ExactSizeIterator<Item = Option<usize>> + use<> {
        let instances = if self.skin_of(part).is_some() { 0 } else { self.instances.len() };
        (0..instances.max(1)).map(move |instance| (instances > 0).then_some(instance))
    }

    pub(crate) fn skin_of(&self, part: &Part) -> Option<usize> {
        self.skin.filter(|_| part.influences.is_some())
    }

    pub(crate) fn deforms(&self, part: &Part) -> bool {
        self.skin_of(part).is_some() || !part.morph_targets.is_empty()
    }
}

/// A node's place in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocalTransform {
    /// Scale, then rotate, then translate.
    Parts {
        /// The translation.
        translation: [f64; 3],
        /// A unit quaternion: x, y, z, w.
        rotation: [f64; 4],
        /// The scale along each axis.
        scale: [f64; 3],
    },
    /// An affine matrix.
    Matrix(Matrix4),
}

impl Default for LocalTransform {
    fn default() -> Self {
        Self::Parts { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl LocalTransform {
    /// The transform as `parent_from_node`.
    pub fn matrix(&self) -> Matrix4 {
        match *self {
            Self::Matrix(matrix) => matrix,
            Self::Parts { translation, rotation, scale } => {
                let rotation = DQuat::from_array(rotation);
                matrix4(DMat4::from_scale_rotation_translation(scale.into(), rotation, translation.into()))
            }
        }
    }
}
