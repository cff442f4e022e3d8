//! The region of the picture to select in.

use raypick::{Aabb, Pixel, Region, Viewport};

use super::values;
use crate::failure::{Failure, Result};
use crate::output::warn;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct RegionFlags {
    /// Any two opposite corners of a rectangle, in pixels from the top left corner
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = rectangle, allow_hyphen_values = true)]
    rect: Option<Outline>,
    /// Three or more points of a closed path, which may cross itself
    #[arg(long, value_name = "X,Y,X,Y,...", value_parser = lasso, allow_hyphen_values = true)]
    lasso: Option<Outline>,
    /// A circle's centre and radius
    #[arg(long, value_name = "X,Y,RADIUS", value_parser = circle, allow_hyphen_values = true)]
    circle: Option<Outline>,
}

/// A region, and the box around its pixels.
#[derive(Clone)]
struct Outline(Region, Aabb);

impl RegionFlags {
    /// Warns of one that lies outside the picture.
    pub fn region(&self, viewport: &Viewport) -> Result<Region> {
        let given = self.rect.as_ref().or(self.lasso.as_ref()).or(self.circle.as_ref());
        let Outline(region, Aabb { min, max }) =
            given.ok_or_else(|| Failure::usage("give --rect, --lasso or --circle"))?;
        let [width, height] = viewport.resolution();
        if max.x < 0.0 || max.y < 0.0 || min.x > width.into() || min.y > height.into() {
            warn(&format!("the region is outside the {width}x{height} picture; --size sets its size"));
        }
        Ok(region.clone())
    }
}

fn around(pixels: &[[f64; 2]]) -> Aabb {
    Aabb::around(pixels.iter().map(|&[x, y]| [x, y, 0.0]))
}

type Parsed = std::result::Result<Outline, Box<dyn std::error::Error + Send + Sync>>;

fn rectangle(text: &str) -> Parsed {
    let [x0, y0, x1, y1] = values::numbers(text)?;
    Ok(Outline(Region::rectangle(Pixel::physical(x0, y0), Pixel::physical(x1, y1))?, around(&[[x0, y0], [x1, y1]])))
}

fn lasso(text: &str) -> Parsed {
    let numbers = values::list(text)?;
    match numbers.as_chunks() {
        (points, []) if points.len() >= 3 => {
            Ok(Outline(Region::lasso(points.iter().copied().map(Pixel::Physical))?, around(points)))
        }
        _ => Err(format!("expected an X and a Y for each of 3 or more points, found {} numbers", numbers.len()).into()),
    }
}

fn circle(text: &str) -> Parsed {
    let [x, y, radius] = values::numbers(text)?;
    Ok(Outline(
        Region::circle(Pixel::physical(x, y), radius)?,
        around(&[[x - radius, y - radius], [x + radius, y + radius]]),
    ))
}
