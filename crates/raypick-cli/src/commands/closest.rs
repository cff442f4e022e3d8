//! `raypick closest`.

use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;
use raypick::Options;
use raypick_io::Cell;
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{OutputFlags, PoseFlags, values};
use crate::opened::Opened;
use crate::output::{Answer, Found, HitRecord, Question, Record};
use crate::questions::Questions;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("asked").args(["point", "points"]).required(true).multiple(true))]
pub struct Closest {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    /// A point, in the file's own coordinates. May be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true)]
    point: Vec<[f64; 3]>,
    /// A list with one point a line. `-` is standard input
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Look no farther than this from each point [default: any distance]
    #[arg(long, value_name = "DISTANCE", value_parser = values::not_negative, allow_hyphen_values = true)]
    within: Option<f64>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

#[derive(Serialize)]
struct Located<'a> {
    #[serde(flatten)]
    nearest: Answer<'a>,
    inside: bool,
}

impl Closest {
    pub fn run(self) -> Result {
        let questions = Questions::open(&self.point, self.points.as_deref())?;
        let opened = Opened::new(&self.file, &self.pose)?;
        let scene = &opened.placed.scene;
        let nearby = scene.query(Options::new().with_range(0.0..=self.within.unwrap_or(f64::INFINITY)));
        let output = self.output.begin(&[Question::TO, "inside", HitRecord::COLUMNS], &opened.property_names())?;
        questions.for_each(|points| {
            opened.prepare_for(points.len());
            let answers = points.par_iter().zip(nearby.closest_points(points)).map(|(&point, hit)| Located {
                nearest: Answer { question: Question::To(point), found: Found::without_camera(&opened, hit) },
                inside: scene.contains(point),
            });
            output.print_all(answers)
        })
    }
}

impl Record for Located<'_> {
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.nearest.rows().map(|mut row| {
            row.insert(self.nearest.question.cells().len(), self.inside.into());
            row
        })
    }
}

impl fmt::Display for Located<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}; {}", self.nearest, if self.inside { "inside" } else { "outside" })
    }
}
