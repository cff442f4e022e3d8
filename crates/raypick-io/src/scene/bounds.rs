//! Boxes around posed objects.

use raypick::{Aabb, Handle, Matrix4, Vec3};

use super::{ModelScene, Piece};
use crate::{Model, Pose};

/// The most vertices that are visited, all instances counted. About a second's work.
const MOST_VERTICES: usize = 100_000_000;

impl ModelScene {
    /// For each node, the world box around its own vertices in the scene's present `pose`; empty if it has none.
    ///
    /// The boxes are tight, unless instances make the vertices too many to visit: turned and deformed objects then get
    /// the larger boxes of [`Scene::bounds`](raypick::Scene::bounds).
    pub fn bounds(&self, model: &Model, pose: &Pose) -> Vec<Aabb> {
        let mut bounds = vec![Aabb::EMPTY; model.nodes.len()];
        for (node, own) in self.boxes(model, pose, &self.pieces) {
            bounds[node] = bounds[node].union(own);
        }
        bounds
    }

    /// One such box around all of these nodes. The vertices of other nodes are not visited.
    pub fn bounds_of(&self, model: &Model, pose: &Pose, nodes: impl IntoIterator<Item = usize>) -> Aabb {
        let handles = nodes.into_iter().flat_map(|node| self.handles(node));
        let pieces: Vec<_> = handles.map(|handle| (handle, self.piece_of[&handle])).collect();
        self.boxes(model, pose, &pieces).fold(Aabb::EMPTY, |all, (_, own)| all.union(own))
    }

    /// The node and the box of each piece that is still in the scene.
    fn boxes(&self, model: &Model, pose: &Pose, pieces: &[(Handle, Piece)]) -> impl Iterator<Item = (usize, Aabb)> {
        let part_of = |piece: &Piece| &model.parts_of(piece.node)[piece.part];
        let work = |piece| part_of(piece).positions.len() * (1 + part_of(piece).morph_targets.len());
        let is_affordable = pieces.iter().map(|(_, piece)| work(piece)).sum::<usize>() <= MOST_VERTICES;
        pieces.iter().filter_map(move |&(handle, piece)| {
            let (object, world_from_piece) = self.scene.get(handle).zip(self.scene.transform(handle))?;
            let around = |points: &mut dyn Iterator<Item = Vec3>| {
                Aabb::around(
                    points.map(|point| world_from_piece.transform_point(point)).filter(|point| point.is_finite()),
                )
            };
            // The box of splats is around their centres, as that of points is.
            let part = part_of(&piece);
            let box_is_tight =
                keeps_axes(world_from_piece) && !model.nodes[piece.node].deforms(part) && part.splats.is_none();
            let own = if box_is_tight || !is_affordable {
                around(&mut object.geometry.bounds().corners().into_iter())
            } else {
                around(&mut pose.vertices(model, piece))
            };
            Some((piece.node, own))
        })
    }
}

/// Whether each world coordinate comes from at most one local one.
fn keeps_axes(matrix: Matrix4) -> bool {
    matrix.to_rows::<f64>().iter().all(|row| row[..3].iter().filter(|&&entry| entry != 0.0).count() <= 1)
}
