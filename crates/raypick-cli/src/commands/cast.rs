//! `raypick cast`.

use std::path::PathBuf;

use rayon::prelude::*;
use raypick::{Query, Ray};
use raypick_io::{Row, Topology};

use crate::failure::{Failure, Result};
use crate::flags::{OutputFlags, PickFlags, PoseFlags};
use crate::opened::Opened;
use crate::output::{Answer, Found, Question, warn};
use crate::stream::Stream;

#[derive(clap::Args)]
pub struct Cast {
    /// A glTF, GLB, OBJ, STL or PLY file
    file: PathBuf,
    /// A list with one ray a line: its origin, then its direction. `-` is standard input
    #[arg(long, value_name = "FILE")]
    rays: PathBuf,
    /// List every hit, nearest first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    picking: PickFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Cast {
    pub fn run(self) -> Result {
        let list = Stream::open(&self.rays)?;
        let opened = Opened::new(&self.file, &self.pose)?;
        if opened.model.meshes.iter().flat_map(|mesh| &mesh.parts).any(|part| part.topology != Topology::Triangles) {
            warn("a ray has no width, so it hits no line or point; `raypick pick` finds those");
        }
        let query = opened.placed.scene.query(self.picking.options());
        list.for_each(|rows| {
            let mut rays = Vec::with_capacity(rows.len());
            let outcome = rows.iter().try_for_each(|&Row::<6> { line, numbers: [x, y, z, direction @ ..] }| {
                let refuse = |error| Failure::unusable(format!("{}: line {line}: {error}", list.name.display()));
                Ray::new([x, y, z], direction).map(|ray| rays.push(ray)).map_err(refuse)
            });
            self.answer(&opened, query, rows, &rays)?;
            outcome
        })
    }

    fn answer(&self, opened: &Opened, query: Query, rows: &[Row<6>], rays: &[Ray]) -> Result {
        if self.all {
            let rays: Vec<_> = rows.iter().zip(rays).collect();
            let hits = |(_, ray): &(_, &Ray), limit| query.cast_all_at_most(ray, limit);
            return self.output.print_all_hits(opened, &rays, |(row, _)| Question::Ray(row.numbers), hits);
        }
        let answer = |(row, found): (&Row<6>, _)| Answer { question: Question::Ray(row.numbers), found };
        let found = query.cast_batch(rays).into_par_iter().map(|hit| Found::nearest(opened, hit));
        self.output.print_all(rows.par_iter().zip(found).map(answer))
    }
}
