//! Boxes around posed objects.

use raypick::{Aabb, Vec3};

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
        let part_of = |piece: &Piece| &model.parts_of(piece.node)[piece.part];
        let work = |piece| part_of(piece).positions.len() * (1 + part_of(piece).morph_targets.len());
        let is_affordable = self.pieces.iter().map(|(_, piece)| work(piece)).sum::<usize>() <= MOST_VERTICES;
        let mut bounds = vec![Aabb::EMPTY; model.nodes.len()];
        for &(handle, piece) in &self.pieces {
            let (Some(loose), Some(world_from_piece)) = (self.scene.bounds(handle), self.scene.transform(handle))
            else {
                continue;
            };
            let own = if is_affordable {
                let vertices = pose.vertices(model, piece).map(|vertex| world_from_piece.transform_point(vertex));
                Aabb::around(vertices.filter(|vertex: &Vec3| vertex.is_finite()))
            } else {
                loose
            };
            bounds[piece.node] = bounds[piece.node].union(own);
        }
        bounds
    }
}
