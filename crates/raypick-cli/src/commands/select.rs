//! `raypick select`.

use std::fmt;
use std::path::PathBuf;

use raypick::{Coverage, Depth, Pixel, Region};
use raypick_io::printable;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::{CameraFlags, FaceFlags, OutputFlags, PointFlags, PoseFlags, values};
use crate::opened::Opened;

#[derive(clap::Args)]
pub struct Select {
    /// A glTF, GLB, OBJ, STL or PLY file
    file: PathBuf,
    #[command(flatten)]
    outline: Outline,
    /// Take hidden objects too
    #[arg(long)]
    through: bool,
    /// Take only objects that lie wholly inside
    #[arg(long)]
    contained: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    faces: FaceFlags,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Outline {
    /// Any two opposite corners of a rectangle, in pixels from the top left corner
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = rectangle, allow_hyphen_values = true)]
    rect: Option<Region>,
    /// Three or more points of a closed path, which may cross itself
    #[arg(long, value_name = "X,Y,X,Y,...", value_parser = lasso, allow_hyphen_values = true)]
    lasso: Option<Region>,
    /// A circle's centre and radius
    #[arg(long, value_name = "X,Y,RADIUS", value_parser = circle, allow_hyphen_values = true)]
    circle: Option<Region>,
}

type Parsed = std::result::Result<Region, Box<dyn std::error::Error + Send + Sync>>;

fn rectangle(text: &str) -> Parsed {
    let [x0, y0, x1, y1] = values::numbers(text)?;
    Ok(Region::rectangle(Pixel::physical(x0, y0), Pixel::physical(x1, y1))?)
}

fn lasso(text: &str) -> Parsed {
    let numbers = values::list(text)?;
    match numbers.as_chunks() {
        (points, []) if points.len() >= 3 => Ok(Region::lasso(points.iter().copied().map(Pixel::Physical))?),
        _ => Err(format!("expected an X and a Y for each of 3 or more points, found {} numbers", numbers.len()).into()),
    }
}

fn circle(text: &str) -> Parsed {
    let [x, y, radius] = values::numbers(text)?;
    Ok(Region::circle(Pixel::physical(x, y), radius)?)
}

#[derive(Serialize)]
struct Selection<'a> {
    objects: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    id: u64,
    object: &'a str,
    node: Option<u64>,
}

impl Select {
    pub fn run(self) -> Result {
        let Outline { rect, lasso, circle } = self.outline;
        let region = rect.or(lasso).or(circle).ok_or_else(|| Failure::usage("give --rect, --lasso or --circle"))?;
        let region = region
            .with_depth(if self.through { Depth::Through } else { Depth::Visible })
            .with_coverage(if self.contained { Coverage::Contained } else { Coverage::Touching });
        let opened = Opened::with_points(&self.file, &self.pose, &self.points)?;
        let camera = self.camera.shot(&opened)?.camera()?;
        let ids = opened.placed.scene.query(self.faces.options()).select_ids(&camera, &region);
        let objects = ids.into_iter().map(|id| Named { id, object: opened.name(id), node: opened.node(id) }).collect();
        self.output.print(&Selection { objects })
    }
}

impl fmt::Display for Selection<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.objects.len() {
            0 => out.write_str("nothing")?,
            1 => out.write_str("1 object")?,
            count => write!(out, "{count} objects")?,
        }
        self.objects.iter().try_for_each(|named| write!(out, "\n  {} (id {})", printable(named.object), named.id))
    }
}
