//! Gaussian splats: Kerbl, Kopanas, Leimkühler and Drettakis, "3D Gaussian Splatting for Real-Time Radiance Field
//! Rendering", 2023.

mod arrays;
mod cloud;
mod gaussian;

use std::fmt;
use std::sync::Arc;

use self::arrays::Arrays;
use self::cloud::Cloud;
use super::list::MAX_PRIMITIVES;
use super::{Buffer, Geometry, IntoPositions, IntoVectors, Positions, Translucent};
use crate::error::{Result, require, require_length};
use crate::math::Aabb;

/// Gaussian splats. A ray hits the one at which their opacity, accumulated from the front, reaches one half.
///
/// A ray meets a splat at its *peak*: the point where it is the fewest standard deviations, `m`, from the centre. The
/// splat's alpha there is `opacity · exp(-m² / 2)`, and the accumulated opacity is `1 - Π(1 - alpha)`, in the order of the
/// peaks. The splats of all objects accumulate together. Selection, snapping and queries in world space know a splat by its
/// centre.
///
/// Clones are cheap, and share the buffers and the index. No query finds a splat that is not finite, or whose opacity is
/// under [`LEAST_ALPHA`](Self::LEAST_ALPHA).
///
/// ```
/// use raypick::{Matrix4, Ray, Scene, Splats};
///
/// // A faint floater, before a wall.
/// let centers = vec![[0.0, 0.0, 3.0], [0.0, 0.0, 0.0]];
/// let scales = vec![[0.1, 0.1, 0.1], [1.0, 1.0, 0.01]];
/// let splats = Splats::new(centers, scales, vec![[0.0, 0.0, 0.0, 1.0]; 2], vec![0.1, 0.9])?;
/// let mut scene = Scene::new();
/// scene.insert(splats, Matrix4::IDENTITY)?;
///
/// let hit = scene.cast(&Ray::new([0.0, 0.0, 10.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.primitive(), hit.distance), (Some(1), 10.0));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "3dgs", alias = "gaussians", alias = "radiance_field")]
pub struct Splats(Arc<dyn AnyCloud>);

/// A [`Cloud`] is reached only through this, so a program that makes no splats links none of its code.
trait AnyCloud: Translucent {
    fn arrays(&self) -> &Arrays;

    fn with_centers(&self, centers: Positions) -> Splats;
}

/// Which splat a hit is on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplatHit {
    /// The splat's number, in the caller's own order.
    pub index: u32,
}

impl Splats {
    /// A splat ends this many standard deviations from its centre, as it does in glTF.
    pub const CUTOFF: f64 = 3.0;
    /// An alpha under this is not drawn, and adds nothing.
    pub const LEAST_ALPHA: f64 = 1.0 / 255.0;
    /// The accumulated opacity at which a ray stops.
    pub const OPAQUE: f64 = 0.5;

    /// A splat at each centre, with the values that glTF stores.
    ///
    /// `scales` are standard deviations along a splat's own axes, and one of the three may be zero. `rotations` are
    /// quaternions, as x, y, z, w and of any length; one of no length does not turn. `opacities` run from 0 to 1.
    ///
    /// A trainer's own arrays differ: take `exp` of its scales and the sigmoid of its opacities, and move w from first to last.
    pub fn new<S>(
        centers: impl IntoPositions<S>,
        scales: impl IntoVectors<3>,
        rotations: impl IntoVectors<4>,
        opacities: impl Into<Buffer<f32>>,
    ) -> Result<Self> {
        let (scales, rotations, opacities) = (scales.into_vectors(), rotations.into_vectors(), opacities.into());
        Self::of(Arrays { centers: centers.into_positions(), scales, rotations, opacities })
    }

    fn of(arrays: Arrays) -> Result<Self> {
        let count = arrays.centers.len();
        require(count <= MAX_PRIMITIVES, "the number of splats", "is over the limit of 2^28", count)?;
        require_length(arrays.scales.len(), count, "scales")?;
        require_length(arrays.rotations.len(), count, "rotations")?;
        require_length(arrays.opacities.len(), count, "opacities")?;
        if let Some(scale) = arrays.scales.as_flattened().iter().find(|&&scale| scale < 0.0) {
            require(false, "a splat's scale", "is negative; if it is a logarithm, take its `exp`", scale)?;
        }
        if let Some(opacity) = arrays.opacities.iter().find(|&&opacity| (opacity - 0.5).abs() > 0.5) {
            require(false, "a splat's opacity", "is not from 0 to 1; if it is a logit, take its sigmoid", opacity)?;
        }
        Ok(Self(Arc::new(Cloud::new(arrays))))
    }

    /// The same splats, with as many centres in new places. To change splats that are in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, centers: impl IntoPositions<S>) -> Result<Self> {
        let centers = centers.into_positions();
        require_length(centers.len(), self.splat_count(), "positions")?;
        Ok(self.0.with_centers(centers))
    }

    /// The centres.
    pub fn positions(&self) -> &Positions {
        &self.0.arrays().centers
    }

    /// The standard deviations along each one's own axes.
    pub fn scales(&self) -> &[[f32; 3]] {
        &self.0.arrays().scales
    }

    /// The quaternions: x, y, z, w.
    pub fn rotations(&self) -> &[[f32; 4]] {
        &self.0.arrays().rotations
    }

    /// The alpha at each one's centre.
    pub fn opacities(&self) -> &[f32] {
        &self.0.arrays().opacities
    }

    /// How many splats there are.
    pub fn splat_count(&self) -> usize {
        self.0.count()
    }

    /// A box around all that is drawn of them, in their own space. It allows for each to be turned any way.
    pub fn bounds(&self) -> Aabb {
        self.0.stored_bounds().translated(self.0.origin())
    }

    /// Whether picks have stopped scanning them: their index is ready, or they are too few to need one.
    pub fn is_indexed(&self) -> bool {
        self.0.is_indexed()
    }

    #[inline]
    pub(super) fn translucent(&self) -> &dyn Translucent {
        &*self.0
    }
}

impl fmt::Debug for Splats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Splats({})", self.splat_count())
    }
}

impl From<Splats> for Geometry {
    fn from(splats: Splats) -> Self {
        Self::Splats(splats)
    }
}
