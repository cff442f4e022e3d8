//! `raypick render`.

use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use raypick::{Faces, Vec3};
use raypick_io::{Model, ModelScene, printable};
use raypick_viewer::render::{Coloring, Gpu, GpuModel, Ground, Picture, PictureFormat, Renderer, Shot, Style, View};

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
    /// Draw dark lines where surfaces bend sharply or end [default: on for a part that is not glTF and has no texture or
    /// vertex colours]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    edges: Option<bool>,
    /// Shade points by the depths around them [default: on from 1,000 points]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    depth_shading: Option<bool>,
    /// Colour points as in the `file`, by `height`, or by a property such as `intensity`. The last two add a legend
    /// [default: by height, with no legend, for a cloud that has no colours]
    #[arg(long, value_name = "NAME")]
    color_by: Option<String>,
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
        let coloring = self.coloring(&opened.model, shot.up)?;
        let usual = Style::suiting(&opened.model);
        shot.style = Style {
            wireframe: self.wireframe,
            face_normals: self.face_normals,
            back_face_tint: self.back_face_tint,
            both_faces: self.picking.options().faces == Faces::Both,
            edges: self.edges.unwrap_or(usual.edges),
            depth_shading: self.depth_shading.unwrap_or(usual.depth_shading),
            ..usual
        };
        save_picture(&opened, &self.output, |renderer, model| {
            model.set_coloring(&opened.model, &opened.pose, &coloring);
            shot.legend = model.ramp().filter(|_| self.color_by.is_some()).cloned();
            renderer.picture(model, &shot)
        })
    }

    /// A property's exact name comes first, so that one called `height` can be chosen.
    fn coloring(&self, model: &Model, up: Vec3) -> Result<Coloring> {
        let names = Coloring::values_of(model);
        Ok(match self.color_by.as_deref() {
            None => Coloring::suiting(model, up),
            Some(name) if names.contains(&name) => Coloring::Value(name.to_owned()),
            Some("file") => Coloring::File,
            Some("height") => Coloring::Height(up),
            Some(name) => {
                let choices = printable(&[&["file", "height"], &names[..]].concat().join(", "));
                let cause = format!("--color-by: the points have no `{}`; choose from {choices}", printable(name));
                return Err(Failure::usage(cause));
            }
        })
    }
}

/// Draws the model with no window, and writes a picture file that is none of its own.
pub fn save_picture(
    opened: &Opened,
    path: &Path,
    picture: impl FnOnce(&mut Renderer, &mut GpuModel) -> std::result::Result<Picture, raypick_viewer::Error>,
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
        let mut model = GpuModel::new(&gpu, &opened.model, &opened.pose)?;
        model.warnings().iter().for_each(|warning| warn(&format!("{}: {warning}", opened.path.display())));
        if let sections @ [_, ..] = opened.placed.scene.sections() {
            // Cutting needs a scene that it may change.
            let mut placed = ModelScene::new(&opened.model, &opened.pose)?;
            placed.scene.set_sections(sections.iter().copied());
            placed.cap_solids(&opened.model)?;
            model.follow_section(&mut placed.scene)?;
        }
        picture(&mut Renderer::new(&gpu), &mut model)?.save(path, format)
    };
    draw().map_err(Failure::unusable)
}
