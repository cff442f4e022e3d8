//! How much there is in a document, and where.

use raypick::{Aabb, Vec3};
use raypick_io::{Model, Part, Piece, Topology};

use super::Document;

/// The most primitives that framing visits, all instances counted.
const MOST_PRIMITIVES: usize = 25_000_000;

/// How many primitives there are of each kind, by its name.
pub type Census = Vec<(&'static str, usize)>;

/// What one of a part's primitives is called.
pub fn noun_of(part: &Part) -> &'static str {
    match part.topology {
        Topology::Triangles => "triangle",
        Topology::Lines => "segment",
        Topology::Points if part.splats.is_some() => "splat",
        Topology::Points => "point",
    }
}

/// Adds up some counts of primitives, each with the part that they are of.
pub fn census<'a>(counts: impl Iterator<Item = (&'a Part, usize)>) -> Census {
    let mut census = Census::new();
    for (part, count) in counts.filter(|&(_, count)| count > 0) {
        match census.iter_mut().find(|(noun, _)| *noun == noun_of(part)) {
            Some((_, sum)) => *sum += count,
            None => census.push((noun_of(part), count)),
        }
    }
    census
}

/// The census of a model's objects, with every instance.
pub fn census_of(model: &Model, objects: &[usize]) -> Census {
    census(objects.iter().flat_map(|&node| {
        let copies = move |part| model.nodes[node].copies_of(part).len();
        model.parts_of(node).iter().map(move |part| (part, part.primitive_count() * copies(part)))
    }))
}

impl Document {
    /// The tight box around some objects, for which their vertices are visited.
    pub(crate) fn tight_bounds(&self, objects: impl IntoIterator<Item = usize>) -> Aabb {
        self.placed.bounds_of(&self.masked, &self.pose, objects)
    }

    /// The largest value that a convex function takes on some objects: at their vertices, or if those are too many, at the
    /// corners of their boxes. It is at least zero.
    pub(crate) fn largest(&self, objects: &[usize], function: impl Fn(Vec3) -> f64) -> f64 {
        let handles = objects.iter().flat_map(|&object| self.placed.handles(object));
        let pieces: Vec<_> = handles.filter_map(|handle| Some((handle, self.placed.piece(handle)?))).collect();
        let part_of = |piece: Piece| &self.masked.parts_of(piece.node)[piece.part];
        let work: usize = pieces.iter().map(|&(_, piece)| part_of(piece).primitive_count()).sum();
        let raise = |largest: f64, point: Vec3| if point.is_finite() { largest.max(function(point)) } else { largest };
        pieces.into_iter().fold(0.0, |largest, (handle, piece)| {
            if work > MOST_PRIMITIVES {
                return self.scene().bounds(handle).into_iter().flat_map(Aabb::corners).fold(largest, raise);
            }
            let (part, vertex_at) = (part_of(piece), self.pose.vertex_at(&self.masked, piece));
            let world_from_piece = self.pose.world_from_piece(&self.masked, piece);
            let vertices = (0..part.primitive_count() as u32).flat_map(|primitive| part.vertices_of(primitive));
            vertices.map(|vertex| world_from_piece.transform_point(vertex_at(vertex as usize))).fold(largest, raise)
        })
    }
}
