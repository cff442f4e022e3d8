//! `raypick image`.

use std::path::{Path, PathBuf};

use raypick::Hit;

use crate::failure::{Failure, Result};
use crate::flags::{CameraFlags, FaceFlags, PointFlags, PoseFlags};
use crate::opened::Opened;
use crate::output::arrays::{save_depth_picture, save_npy};

#[derive(clap::Args)]
pub struct Image {
    /// A glTF, GLB, OBJ, STL or PLY file
    file: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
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
#[group(required = true, multiple = true)]
struct Outputs {
    /// Each pixel's distance as `pick` gives it, infinite for a miss; or a picture of that
    #[arg(long, value_name = "OUT.npy|OUT.png")]
    depth: Option<PathBuf>,
    /// Each pixel's object id, -1 for a miss
    #[arg(long, value_name = "OUT.npy")]
    ids: Option<PathBuf>,
    /// Each pixel's triangle, segment or point number, -1 for a miss
    #[arg(long, value_name = "OUT.npy")]
    primitives: Option<PathBuf>,
}

impl Image {
    pub fn run(self) -> Result {
        let paths = self.outputs.checked_paths()?;
        let opened = Opened::with_points(&self.file, &self.pose, &self.points)?;
        paths.iter().try_for_each(|path| raypick_io::refuse_to_overwrite(path, &opened.model.files))?;
        let camera = self.camera.shot(&opened)?.camera()?;
        let image = opened.placed.scene.query(self.faces.options()).image(&camera).map_err(Failure::usage)?;

        let in_file = |hit: Hit| opened.placed.locate(&opened.model, &hit)?.primitive;
        let keep = |hit: Option<Hit>| {
            (hit.map_or(f64::INFINITY, |hit| hit.distance), hit.and_then(in_file).map_or(-1, i64::from))
        };
        let needs_hits = self.outputs.depth.is_some() || self.outputs.primitives.is_some();
        let (distances, primitives): (Vec<_>, Vec<_>) =
            needs_hits.then(|| image.map_hits(keep)).into_iter().flatten().unzip();
        if let Some(path) = &self.outputs.depth {
            let save = if has_extension(path, "png") { save_depth_picture } else { save_npy };
            save(path, image.size(), &distances)?;
        }
        if let Some(path) = &self.outputs.ids {
            save_npy(path, image.size(), &image.map(|pixel| pixel.map_or(-1, |pixel| pixel.id as i64)))?;
        }
        if let Some(path) = &self.outputs.primitives {
            save_npy(path, image.size(), &primitives)?;
        }
        Ok(())
    }
}

impl Outputs {
    /// The files to write, once each is known to be of a kind that can be written, and to be named only once.
    fn checked_paths(&self) -> Result<Vec<&Path>> {
        let mut paths: Vec<&Path> = Vec::new();
        for (path, kinds) in [(&self.depth, &["npy", "png"][..]), (&self.ids, &["npy"]), (&self.primitives, &["npy"])] {
            let Some(path) = path else { continue };
            if !kinds.iter().any(|kind| has_extension(path, kind)) {
                return Err(Failure::usage(format!("{}: end this name in .{}", path.display(), kinds.join(" or ."))));
            } else if paths.iter().any(|other| std::path::absolute(other).ok() == std::path::absolute(path).ok()) {
                return Err(Failure::usage(format!("{}: give each image a file of its own", path.display())));
            }
            paths.push(path);
        }
        Ok(paths)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
