//! Rectangles that face the camera.

use super::Points;
use crate::camera::PickFrustum;
use crate::error::{Result, require, require_positive};
use crate::geometry::{Billboards, Geometry, IntoPositions, Positions, ScreenPadding};
use crate::math::{Scalar, Vec3};

/// The width and height of a sprite. An object's transform moves its sprites, and neither turns nor scales them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpriteSize {
    /// In logical pixels, at any distance: an icon or a label.
    Pixels([f64; 2]),
    /// In world units, so that it shrinks with distance: a particle or a tree.
    World([f64; 2]),
}

impl SpriteSize {
    /// [`Pixels`](Self::Pixels), in either precision.
    pub fn pixels(width: impl Into<f64>, height: impl Into<f64>) -> Self {
        Self::Pixels([width.into(), height.into()])
    }

    /// [`World`](Self::World), in either precision.
    pub fn world(width: impl Into<f64>, height: impl Into<f64>) -> Self {
        Self::World([width.into(), height.into()])
    }
}

/// Upright rectangles of one size that lie parallel to the picture.
///
/// They are picked as surfaces are: they hide what is behind them, and a [`Cutout`](crate::Cutout)'s mask is stretched
/// over each. A bare ray has no picture for them to face, and never hits them.
///
/// ```
/// # use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Scene, SpriteSize, Sprites, Vec3, Viewport};
/// # let lens = Lens::perspective(Angle::degrees(90.0));
/// # let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
/// let pin = Sprites::new([[0.0, 0.0, -30.0]], SpriteSize::Pixels([16.0, 32.0]))?.with_anchor([0.5, 1.0]);
/// let mut scene = Scene::new();
/// scene.insert(pin, Matrix4::IDENTITY)?;
///
/// assert!(scene.pick(&camera, Pixel::physical(407, 170)).is_some());
/// assert!(scene.pick(&camera, Pixel::physical(400, 201)).is_none());
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sprites {
    pub(crate) points: Points,
    size: SpriteSize,
    anchor: [f64; 2],
}

/// Where on a sprite a hit is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteHit {
    /// The sprite's number, in the caller's own order.
    pub index: u32,
    /// From (0, 0) at its top left corner to (1, 1) at its bottom right.
    pub uv: [f64; 2],
}

impl Sprites {
    /// A sprite around each position.
    pub fn new<S>(positions: impl IntoPositions<S>, size: SpriteSize) -> Result<Self> {
        let (SpriteSize::Pixels(sides) | SpriteSize::World(sides)) = size;
        sides.into_iter().try_for_each(|side| require_positive(side, "the sprites' width or height"))?;
        Ok(Self { points: Points::new(positions)?, size, anchor: [0.5; 2] })
    }

    /// Sets which [`uv`](SpriteHit::uv) of a sprite lies at its position. The default is the middle, (0.5, 0.5). It is
    /// checked when they are inserted.
    #[must_use]
    pub fn with_anchor<S: Scalar>(self, anchor: impl Into<[S; 2]>) -> Self {
        Self { anchor: anchor.into().map(Into::into), ..self }
    }

    /// As many sprites, in new places. To change sprites that are in a scene, see
    /// [`Scene::set_positions`](crate::Scene::set_positions).
    pub fn with_positions<S>(&self, positions: impl IntoPositions<S>) -> Result<Self> {
        Ok(Self { points: self.points.with_positions(positions)?, ..*self })
    }

    /// Their positions.
    pub fn positions(&self) -> &Positions {
        self.points.positions()
    }

    /// The width and height of each.
    pub fn size(&self) -> SpriteSize {
        self.size
    }

    /// The [`uv`](SpriteHit::uv) that lies at a sprite's position.
    pub fn anchor(&self) -> [f64; 2] {
        self.anchor
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(self.anchor.iter().all(|at| at.is_finite()), "the sprites' anchor", "is not finite", self.anchor)
    }
}

impl Billboards for Sprites {
    fn anchor(&self) -> [f64; 2] {
        self.anchor
    }

    fn padding(&self) -> ScreenPadding {
        let reach = |sides: [f64; 2]| [0, 1].map(|axis| sides[axis] * (0.5 + (self.anchor[axis] - 0.5).abs()));
        match self.size {
            SpriteSize::Pixels(sides) => ScreenPadding { pixels: reach(sides)[0].max(reach(sides)[1]), world: 0.0 },
            SpriteSize::World(sides) => ScreenPadding { pixels: 0.0, world: reach(sides).iter().sum() },
        }
    }

    fn rectangle(&self, position: Vec3, frustum: &PickFrustum) -> [Vec3; 4] {
        let ([right, down], [width, height]) = match self.size {
            SpriteSize::Pixels(sides) => (frustum.pixel_steps(position), sides),
            SpriteSize::World(sides) => ([frustum.camera.right(), -frustum.camera.up()], sides),
        };
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|[u, v]| position + right * ((u - self.anchor[0]) * width) + down * ((v - self.anchor[1]) * height))
    }
}

impl From<Sprites> for Geometry {
    fn from(sprites: Sprites) -> Self {
        Self::Sprites(sprites)
    }
}
