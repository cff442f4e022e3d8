//! Positions in a window, and the part of the window that shows the scene.

use crate::error::{Result, require, require_positive};

/// A position in the window: continuous, from its top left corner, y down, with pixel centres at +0.5.
///
/// It says which kind of pixel it counts, and the [`Viewport`]'s scale converts between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pixel {
    /// The display's own pixels, as winit reports them.
    Physical([f64; 2]),
    /// Physical pixels divided by the display scale: CSS pixels, egui's points, Bevy's cursor.
    Logical([f64; 2]),
}

impl Pixel {
    /// A position in physical pixels.
    pub fn physical(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::Physical([x.into(), y.into()])
    }

    /// A position in logical pixels.
    pub fn logical(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self::Logical([x.into(), y.into()])
    }
}

/// The picture's size, and where the window shows it.
///
/// ```
/// # use raypick::{Pixel, Viewport};
/// let right_half = Viewport::new(800, 900).at(Pixel::physical(800, 0)).with_scale(2.0);
/// assert!(right_half.contains(Pixel::logical(500, 100)));
///
/// let texture_in_a_panel = Viewport::new(1024, 512).shown_in(Pixel::logical(20, 10), Pixel::logical(420, 210));
/// assert!(!texture_in_a_panel.contains(Pixel::logical(500, 100)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    resolution: [u32; 2],
    top_left: Pixel,
    /// Only for a picture that is stretched over a panel.
    pub(crate) bottom_right: Option<Pixel>,
    scale: f64,
}

impl Viewport {
    /// A picture of this many physical pixels, at the window's top left, with a display scale of 1.
    pub fn new(width: u32, height: u32) -> Self {
        Self { resolution: [width, height], top_left: Pixel::Physical([0.0; 2]), bottom_right: None, scale: 1.0 }
    }

    /// Puts the picture's top left corner elsewhere in the window.
    #[must_use]
    pub fn at(self, top_left: Pixel) -> Self {
        Self { top_left, bottom_right: None, ..self }
    }

    /// Stretches the picture over a panel, as when it was rendered to a texture.
    #[must_use]
    pub fn shown_in(self, top_left: Pixel, bottom_right: Pixel) -> Self {
        Self { top_left, bottom_right: Some(bottom_right), ..self }
    }

    /// Sets the display scale: physical pixels per logical pixel.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<f64>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The width and height of the rendered picture.
    pub fn resolution(&self) -> [u32; 2] {
        self.resolution
    }

    /// The rendered picture's width over its height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.resolution[0]) / f64::from(self.resolution[1])
    }

    /// Physical pixels per logical pixel.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The picture's top left corner in the window, in physical pixels.
    #[inline]
    pub fn corner(&self) -> [f64; 2] {
        self.physical(self.top_left)
    }

    /// The size that the picture has in the window, in physical pixels.
    #[inline]
    pub fn size(&self) -> [f64; 2] {
        let Some(bottom_right) = self.bottom_right else { return self.resolution.map(f64::from) };
        let ([left, top], [right, bottom]) = (self.corner(), self.physical(bottom_right));
        [right - left, bottom - top]
    }

    /// The middle of the picture.
    pub fn center(&self) -> Pixel {
        self.pixel_at([0.0; 2])
    }

    /// A position in physical pixels.
    #[inline]
    pub fn physical(&self, pixel: Pixel) -> [f64; 2] {
        match pixel {
            Pixel::Physical(position) => position,
            Pixel::Logical([x, y]) => [x * self.scale, y * self.scale],
        }
    }

    /// A position in logical pixels.
    pub fn logical(&self, pixel: Pixel) -> [f64; 2] {
        match pixel {
            Pixel::Physical([x, y]) => [x / self.scale, y / self.scale],
            Pixel::Logical(position) => position,
        }
    }

    /// Whether the picture covers a position. Its right and bottom edges belong to its neighbours.
    #[inline]
    pub fn contains(&self, pixel: Pixel) -> bool {
        let (position, corner, size) = (self.physical(pixel), self.corner(), self.size());
        (0..2).all(|axis| (0.0..size[axis]).contains(&(position[axis] - corner[axis])))
    }

    /// A position from -1 to 1 across the picture, y down.
    #[inline]
    pub(crate) fn normalized(&self, pixel: Pixel) -> [f64; 2] {
        let (position, corner, size) = (self.physical(pixel), self.corner(), self.size());
        [0, 1].map(|axis| (2.0 * (position[axis] - corner[axis]) - size[axis]) / size[axis])
    }

    /// The inverse of [`normalized`](Self::normalized).
    pub(crate) fn pixel_at(&self, normalized: [f64; 2]) -> Pixel {
        let (corner, size) = (self.corner(), self.size());
        Pixel::Physical([0, 1].map(|axis| corner[axis] + (normalized[axis] + 1.0) * 0.5 * size[axis]))
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(!self.resolution.contains(&0), "the camera's viewport", "has no pixels", self.resolution)?;
        require_positive(self.scale, "the camera's display scale")?;
        let corner = self.corner();
        require(corner.iter().all(|c| c.is_finite()), "the camera's viewport corner", "is not finite", corner)?;
        require_positive(self.size()[0], "the width of the camera's panel")?;
        require_positive(self.size()[1], "the height of the camera's panel")
    }
}
