//! Parts of the window to select in.

pub(super) mod convex;
mod figure;
pub(super) mod grid;
mod lasso;
mod mask;
mod screen;

use std::borrow::Borrow;
use std::sync::Arc;

pub(crate) use figure::Figure;
pub(crate) use screen::Screen;

use crate::camera::{Camera, Pixel};
use crate::draw::{Color, Drawing};
use crate::error::{Result, require};

/// No window is this many pixels across. Below it, no product of coordinates overflows.
const MAX_PIXELS: f64 = 1e12;

/// How deep into the scene a selection reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Depth {
    /// Only what can be seen in the region, at the viewport's resolution.
    #[default]
    Visible,
    /// Also what other things hide, by exact geometry. Cut-outs are ignored.
    Through,
}

/// How much of a thing must lie in the region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Coverage {
    /// Any part of it.
    #[default]
    Touching,
    /// All that the near, far and section planes and the range leave of it, seen or not.
    Contained,
}

/// A rectangle, lasso or circle in the window, and how it selects: see [`Query::select`](crate::Query::select).
///
/// Its outline belongs to it, so a region of no size selects what is at its one point.
///
/// ```
/// use raypick::{Coverage, Depth, Pixel, Region};
///
/// let (pressed, now) = (Pixel::logical(550, 350), Pixel::logical(250, 50));
/// let x_ray = Region::rectangle(pressed, now)?.with_depth(Depth::Through).with_coverage(Coverage::Contained);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    outline: Outline,
    /// Whether hidden things count.
    pub depth: Depth,
    /// Whether things that stick out count.
    pub coverage: Coverage,
}

#[derive(Clone, Debug, PartialEq)]
enum Outline {
    Rectangle([Pixel; 2]),
    Circle { center: Pixel, radius: f64 },
    Lasso(Arc<[Pixel]>),
}

impl Region {
    /// The rectangle between any two opposite corners.
    #[doc(alias = "marquee", alias = "box_select", alias = "rubber_band", alias = "frustum_select")]
    pub fn rectangle(corner: Pixel, opposite: Pixel) -> Result<Self> {
        [corner, opposite].into_iter().try_for_each(|pixel| check(pixel, "the rectangle's corner"))?;
        Ok(Self::of(Outline::Rectangle([corner, opposite])))
    }

    /// A round brush, with its radius in logical pixels.
    pub fn circle(center: Pixel, radius: impl Into<f64>) -> Result<Self> {
        let radius = radius.into();
        check(center, "the circle's center")?;
        require((0.0..=MAX_PIXELS).contains(&radius), "the circle's radius", "is not between 0 and 1e12", radius)?;
        Ok(Self::of(Outline::Circle { center, radius }))
    }

    /// All that a path encloses, once its end is joined to its start. It may be concave and may cross itself; what it
    /// circles twice in the same direction stays inside.
    #[doc(alias = "polygon_select")]
    pub fn lasso(path: impl IntoIterator<Item = impl Borrow<Pixel>>) -> Result<Self> {
        let path: Arc<[Pixel]> = path.into_iter().map(|pixel| *pixel.borrow()).collect();
        require(!path.is_empty(), "the lasso", "has no points", &path)?;
        path.iter().try_for_each(|&pixel| check(pixel, "the lasso's point"))?;
        Ok(Self::of(Outline::Lasso(path)))
    }

    fn of(outline: Outline) -> Self {
        Self { outline, depth: Depth::default(), coverage: Coverage::default() }
    }

    /// Sets [`depth`](Self::depth).
    #[must_use]
    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Sets [`coverage`](Self::coverage).
    #[must_use]
    pub fn with_coverage(self, coverage: Coverage) -> Self {
        Self { coverage, ..self }
    }

    /// The volume that it selects in, from the near plane to `max_depth` along the view direction. Through the same
    /// camera it looks like the region's outline; from elsewhere it shows what the region reached.
    pub fn draw(&self, camera: &Camera, max_depth: impl Into<f64>) -> Drawing {
        let max_depth = max_depth.into();
        let ends = |[x, y]: [f64; 2]| {
            let ray = camera.ray(Pixel::logical(x, y)).ok()?;
            let limit = max_depth / ray.direction.dot(camera.forward());
            Some((ray.at(ray.start.min(limit)), ray.at(ray.end.min(limit)))).filter(|(_, far)| far.is_finite())
        };
        let (near, far): (Vec<_>, Vec<_>) = self.figure(camera).outline().into_iter().filter_map(ends).unzip();
        let mut drawing = Drawing::default();
        drawing.outline(&near, Color::CYAN);
        drawing.outline(&far, Color::CYAN);
        for (&near, &far) in near.iter().zip(&far).step_by(near.len().div_ceil(16).max(1)) {
            drawing.segment(near, far, Color::CYAN.with_alpha(110));
        }
        drawing
    }

    /// Its outline in a camera's logical pixels.
    pub(crate) fn figure(&self, camera: &Camera) -> Figure {
        let logical = |&pixel: &Pixel| camera.viewport().logical(pixel);
        match &self.outline {
            Outline::Rectangle(corners) => Figure::Rectangle(convex::bounds(&corners.each_ref().map(logical))),
            Outline::Circle { center, radius } => Figure::Circle { center: logical(center), radius: *radius },
            Outline::Lasso(path) => Figure::Lasso(lasso::Lasso::new(path.iter().map(logical).collect())),
        }
    }
}

fn check(pixel: Pixel, what: &'static str) -> Result<()> {
    let (Pixel::Physical(position) | Pixel::Logical(position)) = pixel;
    require(position.iter().all(|value| value.abs() <= MAX_PIXELS), what, "is not between -1e12 and 1e12", position)
}
