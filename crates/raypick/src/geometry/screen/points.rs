//! Point clouds.

use std::fmt;
use std::sync::Arc;

use super::require_size;
use crate::error::Result;
use crate::geometry::{Geometry, Indices, IntoPositions, List, Positions, Primitives};
use crate::math::{Aabb, Vec3};

/// Points, picked within a [`radius`](crate::Options::radius) of pixels. A bare ray never hits them.
///
/// Clones are cheap, and share the buffers and the index. A point that is not finite is never hit.
///
/// ```
/// # use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Points, Scene, Vec3, Viewport};
/// # let lens = Lens::perspective(Angle::degrees(90.0));
/// # let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
/// let scan = Points::new(vec![[0.0, 0.0, -2.0], [1.0, 0.0, -2.0]])?.with_size(3.0);
/// let mut scene = Scene::new();
/// scene.insert(scan, Matrix4::IDENTITY)?;
///
/// let hit = scene.pick(&camera, Pixel::physical(503, 204)).unwrap();
/// assert_eq!((hit.primitive(), hit.pixels), (Some(1), 5.0));
/// # Ok::<(), raypick::Error>(())
/// ```
#[doc(alias = "point_cloud", alias = "particles")]
#[derive(Clone)]
pub struct Points {
    pub(crate) list: Arc<List<1>>,
    size: f64,
}

/// Which point a hit is on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointHit {
    /// The point's number, in the caller's own order.
    pub index: u32,
}

impl Points {
    /// The size of points that were given none, in logical pixels.
    pub const DEFAULT_SIZE: f64 = 3.0;

    /// A point at each vertex.
    pub fn new<S>(positions: impl IntoPositions<S>) -> Result<Self> {
        Self::indexed(positions, Indices::None)
    }

    /// A point for each index.
    pub fn indexed<S>(positions: impl IntoPositions<S>, indices: impl Into<Indices>) -> Result<Self> {
        Ok(Self { list: List::new(positions.into_positions(), indices.into())?.into(), size: Self::DEFAULT_SIZE })
    }

    /// Sets the side of the squares that they are drawn as, in logical pixels. Of those that cover the pointer the front one wins,
    /// and the radius counts from their edges. The default is 3. It is checked when they are inserted.
    #[must_use]
    pub fn with_size(self, size: impl Into<f64>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// The same points, with as many vertices in new places. To change points that are in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        Ok(Self { list: self.list.with_positions(positions.into_positions())?.into(), size: self.size })
    }

    /// The side of the squares that they are drawn as, in logical pixels.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// The vertices.
    pub fn positions(&self) -> &Positions {
        &self.list.positions
    }

    /// The indices.
    pub fn indices(&self) -> &Indices {
        &self.list.indices
    }

    /// How many points there are.
    pub fn point_count(&self) -> usize {
        self.list.count()
    }

    /// One point, in their own space.
    pub fn point(&self, point: usize) -> Option<Vec3> {
        self.list.get(point).map(|[point]| point)
    }

    /// A box around those that are finite, in their own space.
    pub fn bounds(&self) -> Aabb {
        self.list.bounds()
    }

    /// Whether picks have stopped scanning them: their index is ready, or they are too few to need one.
    pub fn is_indexed(&self) -> bool {
        self.list.is_indexed()
    }

    pub(crate) fn check(&self) -> Result<()> {
        require_size(self.size, "the points' size")
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Points({})", self.point_count())
    }
}

impl From<Points> for Geometry {
    fn from(points: Points) -> Self {
        Self::Points(points)
    }
}
