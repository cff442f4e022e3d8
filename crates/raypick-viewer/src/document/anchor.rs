//! A point that stays on its surface when that moves or deforms.

use glam::{DMat3, DVec3};
use raypick::{Handle, Vec3};
use raypick_io::Piece;

use super::Document;
use crate::math::{dmat4, dvec3, vec3};

/// A point in a frame that moves with its object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub piece: Piece,
    /// The primitive of the piece that it was made on, if any.
    pub primitive: Option<u32>,
    /// Whether the frame is that primitive's, which follows a skin or a morph, and not the whole piece's.
    rides_primitive: bool,
    in_frame: DVec3,
}

/// Three axes and their origin, in the world.
struct Frame {
    axes: DMat3,
    origin: DVec3,
}

impl Document {
    /// Fastens a world point to an object of the scene. It need not lie on the primitive: a hole's centre does not.
    pub(crate) fn anchor(&self, object: Handle, primitive: Option<u32>, point: Vec3) -> Option<Anchor> {
        let piece = self.placed.piece(object)?;
        let part = &self.model.parts_of(piece.node)[piece.part];
        let deforms = part.influences.is_some() || !part.morph_targets.is_empty();
        // A piece that is scaled flat has no frame of its own, but its triangles do.
        [deforms, true].into_iter().find_map(|rides_primitive| {
            let anchor = Anchor { piece, primitive, rides_primitive, in_frame: DVec3::ZERO };
            let Frame { axes, origin } = self.frame_of(&anchor);
            Some(Anchor { in_frame: axes.try_inverse()? * (dvec3(point) - origin), ..anchor })
        })
    }

    /// Where an anchor is now.
    pub(crate) fn place_of(&self, anchor: &Anchor) -> Vec3 {
        let Frame { axes, origin } = self.frame_of(anchor);
        vec3(origin + axes * anchor.in_frame)
    }

    /// How far storing its object's vertices as `f32` may have moved an anchor.
    pub(super) fn rounding_of(&self, anchor: &Anchor) -> f64 {
        let Anchor { piece, .. } = *anchor;
        let origin = self.model.parts_of(piece.node)[piece.part].origin;
        let offset = self.place_of(anchor) - self.pose.world_from_piece(&self.model, piece).transform_point(origin);
        // Vertices that a file holds as `f32` were not rounded by us, however far from zero they are.
        let handle = self.placed.handles(piece.node).find(|&handle| self.placed.piece(handle) == Some(piece));
        let bounds = handle.and_then(|handle| self.scene().bounds(handle)).filter(|bounds| bounds.is_finite());
        let size = bounds.map_or(0.0, |bounds| bounds.size().max_element());
        0.5 * f64::from(f32::EPSILON) * offset.abs().max_element().min(size)
    }

    fn frame_of(&self, &Anchor { piece, primitive, rides_primitive, .. }: &Anchor) -> Frame {
        let world_from_piece = dmat4(self.pose.world_from_piece(&self.model, piece));
        let Some(primitive) = primitive.filter(|_| rides_primitive) else {
            return Frame { axes: DMat3::from_mat4(world_from_piece), origin: world_from_piece.w_axis.truncate() };
        };
        let (part, vertex_at) = (&self.model.parts_of(piece.node)[piece.part], self.pose.vertex_at(&self.model, piece));
        let place = |vertex: u32| world_from_piece.transform_point3(dvec3(vertex_at(vertex as usize)));
        let corners: Vec<_> = part.vertices_of(primitive).map(place).collect();
        let origin = corners[0];
        let axes = match corners[..] {
            [_, second, third] => {
                let (u, v) = (second - origin, third - origin);
                // The third axis grows as the sides do, so that a point off the plane follows an even scale.
                DMat3::from_cols(u, v, u.cross(v).normalize_or_zero() * u.cross(v).length().sqrt())
            }
            [_, end] if end != origin => {
                let along = end - origin;
                let (u, v) = along.normalize().any_orthonormal_pair();
                DMat3::from_cols(along, u, v)
            }
            _ => DMat3::IDENTITY,
        };
        Frame { axes, origin }
    }
}
