//! `raypick render`.

use std::path::{Path, PathBuf};

use raypick::Faces;
use raypick_viewer::render::{Gpu, GpuModel, Ground, Picture, PictureFormat, Renderer, Shot, Style, View};

use crate::failure::{Failure, Result};
use crate::flags::{CameraFlags, PickFlags, PointFlags, PoseFlags};
use crate::opened::Opened;
use crate::output::warn;

#[derive(clap::Args)]
pub struct Render {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    /// The picture to write: .png, .jpg, .bmp or .webp
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Draw the viewer's ground grid under the model
    #[arg(long)]
    grid: bool,
    /// Draw the edges of every triangle
    #[arg(long)]
    wireframe: bool,
    /// Draw a line out of the front of every triangle
    #[arg(long)]
    face_normals: bool,
    /// Draw back faces in pink, hidden ones too
    #[arg(long)]
    back_face_tint: bool,
    #[command(flatten)]
    picking: PickFlags,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Render {
    pub fn run(self) -> Result {
        let (opened, from) = self.camera.open(&self.file, &self.pose, &self.points)?;
        let bounds = opened.bounds();
        let mut shot = Shot::new(View::of(&from.camera()?, bounds));
        shot.up = from.up.normalized().unwrap_or(shot.up);
        shot.section = opened.placed.scene.sections().first().copied();
        shot.ground = Ground::under(bounds, shot.up, from.eye, from.target).filter(|_| self.grid);
        shot.style = Style {
            wireframe: self.wireframe,
            face_normals: self.face_normals,
            back_face_tint: self.back_face_tint,
            both_faces: self.picking.options().faces == Faces::Both,
            ..Style::default()
        };
        save_picture(&opened, &self.output, |renderer, model| renderer.picture(model, &shot))
    }
}

/// Draws the model with no window, and writes a picture file that is none of its own.
pub fn save_picture(
    opened: &Opened,
    path: &Path,
    picture: impl FnOnce(&mut Renderer, &GpuModel) -> std::result::Result<Picture, raypick_viewer::Error>,
) -> Result {
    raypick_io::refuse_to_overwrite(path, &opened.model.files)?;
    let format = PictureFormat::of(path).ok_or_else(|| {
        Failure::usage(format!(
            "{}: cannot write a picture of this kind; end it in .png, .jpg, .bmp or .webp",
            path.display()
        ))
    })?;
    let draw = || {
        let gpu = Gpu::headless()?;
        let model = GpuModel::new(&gpu, &opened.model, &opened.pose)?;
        model.warnings().iter().for_each(|warning| warn(&format!("{}: {warning}", opened.path.display())));
        picture(&mut Renderer::new(&gpu), &model)?.save(path, format)
    };
    draw().map_err(Failure::unusable)
}
