//! From a model to a scene that picks it as it is drawn.

mod bounds;
mod cutout;
mod features;
mod findings;
mod flags;
mod location;
mod objects;
mod placing;
mod solids;

use std::collections::HashMap;

use raypick::{Handle, Scene};

use self::flags::PosedFlags;
pub use self::location::{Location, merge_seams};
use self::objects::Objects;
use self::placing::Placing;
use crate::{Error, Model, Pixels, Place, Pose};

/// A [`Scene`] that holds a model, and the way from its hits back to the file.
///
/// Each part of each instance of each node is one object of the scene. Its id is the node's index, and its vertices are
/// shared with the model. The objects of a [hidden](Pose::hidden) node are [`Hidden`](raypick::Presence::Hidden), and those
/// of an [unselectable](Pose::unselectable) one are on no [layer](raypick::Object::layers), so queries pass through them.
///
/// ```
/// use raypick::Ray;
/// use raypick_io::ModelScene;
///
/// let model = raypick_io::load_bytes("sail.obj", b"o Sail\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")?;
/// let placed = ModelScene::new(&model, &model.pose(None))?;
///
/// let hit = placed.scene.cast(&Ray::new([0.2, 0.2, 5.0], [0.0, 0.0, -1.0])?).unwrap();
/// let location = placed.locate(&model, &hit).unwrap();
/// assert_eq!((model.nodes[location.node].name.as_str(), location.face), ("Sail", Some(0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ModelScene {
    /// The scene. Objects may be added to it, changed and removed.
    pub scene: Scene,
    /// Textures that could not be read, so that they cut nothing out or give no feature ids.
    pub warnings: Vec<String>,
    /// In the order of their nodes.
    pieces: Vec<(Handle, Piece)>,
    piece_of: HashMap<Handle, Piece>,
    flags: PosedFlags,
    feature_images: HashMap<usize, Option<Pixels>>,
}

/// What one object of a [`ModelScene`] is in its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// An index into [`Model::nodes`].
    pub node: usize,
    /// An index into the [`parts`](crate::Mesh::parts) of the node's mesh.
    pub part: usize,
    /// An index into the node's [`instances`](crate::Node::instances), if it has any.
    pub instance: Option<usize>,
}

impl ModelScene {
    /// Places the objects of the model's shown scene. It decodes the images that cut holes in them or hold feature ids,
    /// and builds no index.
    pub fn new(model: &Model, pose: &Pose) -> Result<Self, Error> {
        let mut objects = Objects::new(model);
        let placing = Placing::new(model, pose)?;
        let (mut scene, mut pieces) = (Scene::new(), Vec::new());
        for node in model.objects() {
            let refuse = |cause| node_error(model, node, cause);
            for (index, part) in model.parts_of(node).iter().enumerate() {
                let Some(object) = objects.of(node, part).map_err(refuse)? else { continue };
                for instance in model.nodes[node].copies_of(part) {
                    let piece = Piece { node, part: index, instance };
                    pieces.push((placing.insert(&mut scene, object.clone(), piece).map_err(refuse)?, piece));
                }
            }
        }
        let mut flags = PosedFlags::default();
        flags.follow(&mut scene, &pieces, model, pose)?;
        let mut warnings = objects.into_warnings();
        let feature_images = features::decode_images(model, &mut warnings);
        Ok(Self { scene, warnings, piece_of: pieces.iter().copied().collect(), pieces, flags, feature_images })
    }

    /// Moves everything to another pose of the same model. The cost goes by objects and joints, not by vertices, except for
    /// skinned or morphed lines and points. An object's presence, layers and cut-out are set only where this pose differs
    /// in them from the last.
    pub fn set_pose(&mut self, model: &Model, pose: &Pose) -> Result<(), Error> {
        let placing = Placing::new(model, pose)?;
        for &(handle, piece) in &self.pieces {
            placing.update(&mut self.scene, handle, piece).map_err(|cause| node_error(model, piece.node, cause))?;
        }
        self.flags.follow(&mut self.scene, &self.pieces, model, pose)
    }

    /// Like [`set_pose`](Self::set_pose) for these nodes alone, at a cost that goes by their objects. It moves and deforms
    /// them, and leaves their presence, layers and cut-outs as they are.
    pub fn move_nodes(&mut self, model: &Model, pose: &Pose, nodes: &[usize]) -> Result<(), Error> {
        let placing = Placing::new(model, pose)?;
        for handle in nodes.iter().flat_map(|&node| self.handles(node)).collect::<Vec<_>>() {
            let piece = self.piece_of[&handle];
            placing.update(&mut self.scene, handle, piece).map_err(|cause| node_error(model, piece.node, cause))?;
        }
        Ok(())
    }

    /// What an object of the scene is in the model; `None` for one that was added later.
    pub fn piece(&self, handle: Handle) -> Option<Piece> {
        self.piece_of.get(&handle).copied()
    }

    /// The objects that a node became, by part and then by instance.
    pub fn handles(&self, node: usize) -> impl Iterator<Item = Handle> {
        let first = self.pieces.partition_point(|(_, piece)| piece.node < node);
        self.pieces[first..].iter().take_while(move |(_, piece)| piece.node == node).map(|&(handle, _)| handle)
    }
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn node_error(model: &Model, node: usize, cause: Box<dyn std::error::Error>) -> Error {
    model.error(Place::Item(format!("nodes[{node}]")), cause)
}
