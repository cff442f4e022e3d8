//! From a hit back to the file's own numbering.

use raypick::Hit;

use super::{ModelScene, Piece};
use crate::{Format, Model, Part};

/// How far apart, relative to their distance, two roundings of one crossing may be.
const SAME_DISTANCE: f64 = 1e-12;

/// Where in its file a hit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// An index into [`Model::nodes`].
    pub node: usize,
    /// For glTF, the primitive of the node's mesh.
    pub part: Option<usize>,
    /// The GPU instance, if the node has any.
    pub instance: Option<usize>,
    /// The triangle, segment or point, in file order: within the glTF primitive, or else within the object. `None` on a
    /// section's cap.
    pub primitive: Option<u32>,
    /// For OBJ and PLY, the polygon of the object that the triangle came from.
    pub face: Option<u32>,
}

impl ModelScene {
    /// Where in the model a hit is; `None` for a hit on an object that was added later.
    pub fn locate(&self, model: &Model, hit: &Hit) -> Option<Location> {
        let Piece { node, part, instance } = self.piece(hit.object)?;
        let holder = self.part_of(model, hit)?;
        let primitive = hit.primitive().map(|own| holder.primitive_in_file(own));
        let has_polygons = matches!(model.format, Format::Obj | Format::Ply);
        let face = hit.triangle().filter(|_| has_polygons).and_then(|triangle| triangle.face.or(primitive));
        Some(Location { node, part: (model.format == Format::Gltf).then_some(part), instance, primitive, face })
    }

    /// The name and value of each [property](Part::properties) of the point or face that a hit is on, in the file's order.
    pub fn properties<'a>(&self, model: &'a Model, hit: &Hit) -> Vec<(&'a str, f64)> {
        let place = self.part_of(model, hit).zip(hit.primitive());
        place.map_or_else(Vec::new, |(part, primitive)| part.properties_of(primitive).collect())
    }

    /// The texture coordinates at a hit, as its file has them: v runs down the image in glTF, and up it in OBJ and PLY.
    pub fn uv(&self, model: &Model, hit: &Hit) -> Option<[f64; 2]> {
        let [u, v] = self.piece(hit.object).and(hit.triangle())?.uv?;
        Some([u, if model.format == Format::Gltf { v } else { 1.0 - v }])
    }

    pub(super) fn part_of<'a>(&self, model: &'a Model, hit: &Hit) -> Option<&'a Part> {
        self.piece(hit.object).and_then(|piece| model.parts_of(piece.node).get(piece.part))
    }

    /// Takes the list of all of a ray's hits, and leaves one for each crossing of an edge where two materials of one
    /// node meet. The scene has a hit on each, as they are separate objects there.
    pub fn merge_seams(&self, hits: &mut Vec<Hit>) {
        merge_seams(hits, |hit| self.piece(hit.object).map(|piece| (piece.node, piece.instance)));
    }
}

/// [`ModelScene::merge_seams`], for a scene of your own. `whole_of` says what the object of a hit is one material of.
pub fn merge_seams<W: PartialEq>(hits: &mut Vec<Hit>, whole_of: impl Fn(&Hit) -> Option<W>) {
    let is_on_edge = |hit: &Hit| hit.triangle().is_some_and(|on| on.barycentric.contains(&0.0));
    if !hits.iter().any(is_on_edge) {
        return;
    }
    let seam_of = |hit: &Hit| whole_of(hit).filter(|_| is_on_edge(hit)).map(|whole| (whole, hit.front_face));
    let mut kept: Vec<Hit> = Vec::with_capacity(hits.len());
    for hit in hits.drain(..) {
        let as_near = |other: &&Hit| (other.distance - hit.distance).abs() <= SAME_DISTANCE * hit.distance.abs();
        let is_repeat = seam_of(&hit).is_some_and(|seam| {
            let mut others = kept.iter().rev().take_while(as_near);
            others.any(|other| other.object != hit.object && seam_of(other).as_ref() == Some(&seam))
        });
        kept.extend((!is_repeat).then_some(hit));
    }
    *hits = kept;
}
