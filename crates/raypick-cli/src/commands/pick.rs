//! `raypick pick`.

use std::path::PathBuf;

use rayon::prelude::*;
use raypick::Pixel;

use crate::failure::Result;
use crate::flags::{CameraFlags, OutputFlags, PickFlags, PointFlags, PointerFlags, PoseFlags};
use crate::output::{Answer, Found, HitRecord, Question};

#[derive(clap::Args)]
pub struct Pick {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    #[command(flatten)]
    pointers: PointerFlags,
    /// List every hit, nearest first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    picking: PickFlags,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Pick {
    pub fn run(self) -> Result {
        let pointers = self.pointers.open()?;
        let (opened, view) = self.camera.open(&self.file, &self.pose, &self.points)?;
        let camera = view.camera()?;
        let query = opened.placed.scene.query(self.picking.options());
        let hits = |&at: &[f64; 2], limit| query.pick_all_at_most(&camera, Pixel::Physical(at), limit);
        let nearest = |&at: &[f64; 2]| Answer {
            question: Question::At(at),
            found: Found::nearest(&opened, query.pick(&camera, Pixel::Physical(at))),
        };
        let output = self.output.begin(&[Question::AT, HitRecord::COLUMNS], &opened.property_names())?;
        pointers.for_each(camera.viewport(), |pointers| match self.all {
            true => output.print_all_hits(&opened, pointers, |&at| Question::At(at), hits),
            false => output.print_all(pointers.par_iter().map(nearest)),
        })
    }
}
