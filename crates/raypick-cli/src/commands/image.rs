//! `raypick image`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use raypick::Hit;

use crate::failure::{Failure, Result};
use crate::flags::{CameraFlags, FaceFlags, PointFlags, PoseFlags};
use crate::output::arrays::{write_depth_picture, write_npy};
use crate::output::files::{is_same_output, save_with};

#[derive(clap::Args)]
pub struct Image {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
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
        let (opened, view) = self.camera.open(&self.file, &self.pose, &self.points)?;
        paths.iter().try_for_each(|path| raypick_io::refuse_to_overwrite(path, &opened.model.files))?;
        let camera = view.camera()?;
        let image = opened.placed.scene.query(self.faces.options()).image(&camera).map_err(Failure::usage)?;

        let in_file = |hit: Hit| opened.placed.locate(&opened.model, &hit)?.primitive;
        let keep = |hit: Option<Hit>| {
            (hit.map_or(f64::INFINITY, |hit| hit.distance), hit.and_then(in_file).map_or(-1, i64::from))
        };
        let needs_hits = self.outputs.depth.is_some() || self.outputs.primitives.is_some();
        let (distances, primitives): (Vec<_>, Vec<_>) =
            needs_hits.then(|| image.map_hits(keep)).into_iter().flatten().unzip();
        let (Outputs { depth, ids, primitives: of_primitives }, size) = (&self.outputs, image.size());
        let is_picture = depth.as_ref().is_some_and(|path| has_extension(path, "png"));
        let write_depth = if is_picture { write_depth_picture } else { write_npy };
        save_all(&[
            (depth, &|out| write_depth(out, size, &distances)),
            (ids, &|out| write_npy(out, size, &image.map(|pixel| pixel.map_or(-1, |pixel| pixel.id as i64)))),
            (of_primitives, &|out| write_npy(out, size, &primitives)),
        ])
    }
}

type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Writes those that have a path; or none, if one fails.
fn save_all(files: &[(&Option<PathBuf>, Writer)]) -> Result {
    match files {
        [] => Ok(()),
        [(None, _), rest @ ..] => save_all(rest),
        [(Some(path), write), rest @ ..] => save_with(path, write, || save_all(rest)),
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
            } else if paths.iter().any(|other| is_same_output(other, path)) {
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
