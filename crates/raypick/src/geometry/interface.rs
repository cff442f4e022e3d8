//! What a kind of geometry has to say. Queries know geometry through this alone.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::triangle::TriangleIntersector;
use super::{AlphaSink, HitSink, LocalCast, Patch, Traversal};
use crate::bvh::{GO_ON, Indexing, RayTest, TraversalRay};
use crate::camera::PickFrustum;
use crate::math::{Aabb, Affine, Vec3};

/// One for a point, two for a segment and three for a triangle.
pub(crate) type Corners = ArrayVec<Vec3, 3>;

/// Numbered triangles, segments or points. Their coordinates are *stored* ones: measured from [`origin`](Self::origin).
///
/// The first three methods are enough for every query. The others make it faster.
pub(crate) trait Primitives: Send + Sync {
    /// A box around the stored corners that are finite.
    fn stored_bounds(&self) -> Aabb;

    fn count(&self) -> usize;

    fn corners(&self, primitive: u32) -> Corners;

    /// The numbers of the vertices at a primitive's corners.
    fn vertices(&self, primitive: u32) -> ArrayVec<u32, 3> {
        let count = self.corners(primitive).len() as u32;
        (count * primitive..count * (primitive + 1)).collect()
    }

    /// The same for several, added to a list.
    fn append_vertices(&self, primitives: &[u32], list: &mut Vec<u32>) {
        primitives.iter().for_each(|&primitive| list.extend(self.vertices(primitive)));
    }

    /// Whether they are points that each have the number of their vertex.
    fn are_their_own_vertices(&self) -> bool {
        false
    }

    /// A number that is above those of all its vertices.
    fn vertex_count(&self) -> usize {
        3 * self.count()
    }

    /// Stored corners of a few primitives that can be hit, from all over it. One of them often settles a question about
    /// the whole.
    fn sample_vertices(&self) -> Option<&[Vec3; 4]> {
        None
    }

    /// The point of the object's own space that stored coordinates are measured from.
    fn origin(&self) -> Vec3 {
        Vec3::ZERO
    }

    /// How many times the ellipsoid that fits in its box must be enlarged to hold it all, if that is quick to tell.
    fn ellipsoid_scale(&self) -> Option<f32> {
        None
    }

    /// Offers at least those primitives that the traversal's test would pass.
    fn traverse(&self, traversal: &mut Traversal) {
        traversal.each_of(self);
    }

    /// Offers these primitives, whatever the traversal's test would say of a box around them.
    fn offer(&self, primitives: &[u32], traversal: &mut Traversal) {
        primitives.iter().for_each(|&primitive| traversal.one(primitive, &self.corners(primitive)));
    }

    /// Tells `sink` of each place where a ray crosses it, in no set order. Returns how many primitives were tested.
    fn intersect(&self, cast: &LocalCast, sink: &mut HitSink) -> usize {
        intersect_triangles(self.origin(), self.stored_bounds(), cast, sink, &|traversal| self.traverse(traversal))
    }

    /// Gives `run` the vertices of its sound primitives as points, by their own numbers, once asking for them has earned an
    /// index. `run` returns how many it found.
    fn with_indexed_vertices(&self, _indexing: Indexing, run: &mut dyn FnMut(Option<&dyn Primitives>) -> usize) {
        run(None);
    }

    /// A number that is the same for all who share its index, if it can have one.
    fn identity(&self) -> Option<usize> {
        None
    }

    /// Builds the index that suits this many queries. With `None`, that is the fastest one that edits do not undo.
    fn prepare(&self, _queries: Option<usize>) {}

    /// Whether queries have stopped scanning it.
    fn is_indexed(&self) -> bool {
        true
    }

    /// Whether its index is one that suits many rays.
    fn has_tree(&self) -> bool {
        self.is_indexed()
    }

    /// The bytes that its index holds now.
    fn index_memory(&self) -> usize {
        0
    }
}

/// Points that each stand for something that a ray passes through, and that dims it.
pub(crate) trait Translucent: Primitives {
    /// Tells `sink` of the densest point of each along a ray, in no set order. Returns how many were tested.
    fn peaks(&self, cast: &LocalCast, sink: &mut AlphaSink) -> usize;
}

/// [`Primitives::intersect`], by a traversal.
pub(super) fn intersect_triangles(
    origin: Vec3,
    stored_bounds: Aabb,
    cast: &LocalCast,
    sink: &mut HitSink,
    traverse: &dyn Fn(&mut Traversal),
) -> usize {
    let cast = &cast.about(origin);
    let Some(ray) = TraversalRay::new(cast.origin, cast.direction) else { return 0 };
    let (reach, mut intersector) = (stored_bounds.reach(), TriangleIntersector::new(cast, sink));
    let mut visit = |primitive, corners: &[Vec3], _| {
        <[Vec3; 3]>::try_from(corners).map_or(GO_ON, |corners| intersector.intersect(primitive, corners))
    };
    let test = RayTest::new(&ray, cast.start, reach, cast.listener);
    let mut traversal = Traversal::new(&test, reach, cast.end, cast.indexing, &mut visit);
    traverse(&mut traversal);
    traversal.tested
}

/// How geometry is drawn, which is all that a query needs to tell kinds apart by.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// Its primitives are triangles, drawn as they are.
    Triangles,
    /// They are segments or points, drawn this many logical pixels to each side. A point is a square, as a GPU draws it.
    Strokes { half_width: f64, is_square: bool },
    /// They are points, and at each a rectangle faces the camera.
    Billboards(&'a dyn Billboards),
    /// Each is several triangles, which a traversal offers under its number. Rays meet it exactly, as they do a shape.
    Compound,
    /// It has no primitives. Rays meet it exactly, and other queries cut it into facets.
    Analytic(&'a dyn Analytic),
    /// They are points, and the centres of what is [`Translucent`]. A ray stops where enough of that has dimmed it.
    Splats,
}

/// How far beyond its vertices something is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ScreenPadding {
    pub pixels: f64,
    pub world: f64,
}

impl<'a> Form<'a> {
    /// `None` for surfaces, which end at their vertices.
    pub fn padding(self) -> Option<ScreenPadding> {
        match self {
            Self::Strokes { half_width, .. } => Some(ScreenPadding { pixels: half_width, world: 0.0 }),
            Self::Billboards(billboards) => Some(billboards.padding()),
            Self::Triangles | Self::Compound | Self::Analytic(_) | Self::Splats => None,
        }
    }

    /// Whether a ray can hit it.
    pub fn is_surface(self) -> bool {
        matches!(self, Self::Triangles | Self::Compound | Self::Analytic(_) | Self::Splats)
    }

    pub fn is_strokes(self) -> bool {
        matches!(self, Self::Strokes { .. })
    }

    /// Of a stroke, in logical pixels; zero for the rest.
    pub fn half_width(self) -> f64 {
        if let Self::Strokes { half_width, .. } = self { half_width } else { 0.0 }
    }

    /// How many pixels lie between the pointer and what is drawn for a point that appears `pixels` away, at `offset`.
    pub fn gap(self, pixels: f64, offset: impl FnOnce() -> [f64; 2]) -> f64 {
        match self {
            Self::Strokes { half_width, is_square: true } if half_width > 0.0 => {
                let [x, y] = offset().map(|offset| (offset.abs() - half_width).max(0.0));
                (x * x + y * y).sqrt()
            }
            _ => (pixels - self.half_width()).max(0.0),
        }
    }

    pub fn billboards(self) -> Option<&'a dyn Billboards> {
        if let Self::Billboards(billboards) = self { Some(billboards) } else { None }
    }

    pub fn analytic(self) -> Option<&'a dyn Analytic> {
        if let Self::Analytic(analytic) = self { Some(analytic) } else { None }
    }

    /// Whether the triangles that it gives are the caller's own, to which a winding applies.
    pub fn has_own_triangles(self) -> bool {
        match self {
            Self::Analytic(analytic) => analytic.surface() == Surface::OneTriangle,
            _ => !matches!(self, Self::Compound),
        }
    }
}

pub(crate) trait Billboards: Sync {
    fn padding(&self) -> ScreenPadding;

    /// The texture coordinates that lie at a position.
    fn anchor(&self) -> [f64; 2];

    /// The world corners of the one at a world position. Bits 0 and 1 of the index choose right and bottom.
    fn rectangle(&self, position: Vec3, frustum: &PickFrustum) -> [Vec3; 4];
}

/// A surface that is given by an equation. All is in its own space.
pub(crate) trait Analytic: Sync {
    fn surface(&self) -> Surface;

    /// Triangles for those of its faces that have no patches. An endless plane gives two, around a world point. They reach
    /// to the horizon of an eye that is `size` farther from the plane.
    fn flat_facets(&self, world_from_local: &Affine, point: Vec3, size: f64) -> SmallVec<[[Vec3; 3]; 12]>;

    /// Each round face, in quarters.
    fn patches(&self) -> ArrayVec<[Patch; 4], 3>;

    /// Its circular edges.
    fn rims(&self) -> ArrayVec<Rim, 2>;

    /// The point of it that is closest to another, and its outward normal there, if a formula gives them.
    fn closest_point(&self, point: Vec3) -> Option<[Vec3; 2]>;
}

/// What sort of surface an [`Analytic`] one is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Surface {
    /// Its one facet is the caller's own triangle.
    OneTriangle,
    /// Its facets are exact, so their corners and edges are real.
    Polyhedral,
    /// An endless plane, which its first facet lies in.
    Plane,
    /// A closed one, made of patches.
    RoundSolid,
    /// Any other that gives facets or patches.
    Sheet,
    /// Only rays can tell where it is.
    RaysOnly,
}

impl Surface {
    /// Whether its facets are just what rays meet.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::OneTriangle | Self::Polyhedral | Self::Plane)
    }
}

/// A circular edge, between a flat end and a round side.
#[derive(Clone, Copy)]
pub(crate) struct Rim {
    pub center: Vec3,
    /// Of unit length. The end faces along it, or the other way if `end_faces_back`.
    pub axis: Vec3,
    pub radius: f64,
    pub end_faces_back: bool,
    /// How far along the axis the side's normal leans, for a step of `radius` outward. `None` if there is no side.
    pub taper: Option<f64>,
    /// Where the side comes to a point.
    pub tip: Option<Vec3>,
}
