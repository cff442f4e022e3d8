//! Polylines.

use std::fmt;
use std::sync::Arc;

use super::require_size;
use crate::error::{Result, require};
use crate::geometry::{Geometry, Indices, IntoPositions, List, Positions, Primitives};
use crate::math::{Aabb, Vec3};

/// Straight segments, picked within a [`radius`](crate::Options::radius) of pixels. A bare ray never hits them.
///
/// Clones are cheap, and share the buffers and the index. A segment with an end that is not finite is never hit.
///
/// ```
/// # use raypick::{Angle, Camera, Indices, Lens, Lines, Matrix4, Pixel, Scene, Vec3, Viewport};
/// # let lens = Lens::perspective(Angle::degrees(90.0));
/// # let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
/// let path = Lines::strip([[-2.0, 1.0, -4.0], [-1.0, 0.0, -4.0], [1.0, 0.0, -4.0]], Indices::None)?;
/// let mut scene = Scene::new();
/// scene.insert(path, Matrix4::IDENTITY)?;
///
/// let hit = scene.pick(&camera, Pixel::physical(400, 204)).unwrap();
/// assert_eq!((hit.primitive(), hit.pixels), (Some(1), 4.0));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Lines {
    pub(crate) list: Arc<List<2>>,
    width: f64,
}

/// Where on a segment a hit is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SegmentHit {
    /// The segment's number, in the caller's own order.
    pub index: u32,
    /// From 0 at its first end to 1 at its second, measured in space and not on screen.
    pub along: f64,
}

impl Lines {
    /// A list: every two indices make a segment.
    pub fn new<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Self::checked(positions.into_positions(), indices.into())
    }

    /// A strip, which joins each vertex to the next. The largest value of the index type starts a new strip.
    pub fn strip<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        let positions = positions.into_positions();
        let indices = indices.into().unrolled(positions.len(), |n| [n, n + 1])?;
        Self::checked(positions, indices)
    }

    /// A loop: a [`strip`](Self::strip) whose last segment leads back to its first vertex.
    pub fn closed<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        let positions = positions.into_positions();
        let indices = indices.into().regrouped(positions.len(), |strip, list| {
            let next = strip.iter().cycle().skip(1);
            list.extend(strip.iter().zip(next).filter(|_| strip.len() > 1).flat_map(|(&from, &to)| [from, to]));
        })?;
        Self::checked(positions, indices)
    }

    fn checked(positions: Positions, indices: Indices) -> Result<Self> {
        let ends = indices.len(positions.len());
        require(ends.is_multiple_of(2), "the number of ends in a segment list", "is not even", ends)?;
        Ok(Self { list: List::new(positions, indices)?.into(), width: 1.0 })
    }

    /// Sets the width that they are drawn with, in logical pixels; the radius counts from their edges. The default is 1.
    /// It is checked when they are inserted.
    #[must_use]
    pub fn with_width(self, width: impl Into<f64>) -> Self {
        Self { width: width.into(), ..self }
    }

    /// The same segments, with as many vertices in new places. To change lines that are in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        Ok(Self { list: self.list.with_positions(positions.into_positions())?.into(), width: self.width })
    }

    /// The width that they are drawn with, in logical pixels.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The vertices.
    pub fn positions(&self) -> &Positions {
        &self.list.positions
    }

    /// The indices, as a list.
    pub fn indices(&self) -> &Indices {
        &self.list.indices
    }

    /// How many segments there are.
    pub fn segment_count(&self) -> usize {
        self.list.count()
    }

    /// A segment's ends, in their own space.
    pub fn segment(&self, segment: usize) -> Option<[Vec3; 2]> {
        self.list.get(segment)
    }

    /// A box around their finite vertices, in their own space.
    pub fn bounds(&self) -> Aabb {
        self.list.bounds()
    }

    /// Whether picks have stopped scanning them: their index is ready, or they are too few to need one.
    pub fn is_indexed(&self) -> bool {
        self.list.is_indexed()
    }

    pub(crate) fn check(&self) -> Result<()> {
        require_size(self.width, "the lines' width")
    }
}

impl fmt::Debug for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lines({} segments, {} vertices)", self.segment_count(), self.positions().len())
    }
}

impl From<Lines> for Geometry {
    fn from(lines: Lines) -> Self {
        Self::Lines(lines)
    }
}
