//! `raypick cast`.

use std::path::PathBuf;

use rayon::prelude::*;
use raypick::{Hit, Query, Ray};
use raypick_io::Topology;

use crate::failure::{Failure, Result};
use crate::flags::{FaceFlags, OutputFlags, PoseFlags, values};
use crate::opened::Opened;
use crate::output::{Answer, Found, HitRecord, Output, Question, warn};
use crate::questions::Questions;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("asked").args(["ray", "rays"]).required(true).multiple(true))]
pub struct Cast {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    /// A ray: its origin, then its direction. May be repeated
    #[arg(long, value_name = "OX,OY,OZ,DX,DY,DZ", value_parser = sound_ray, allow_hyphen_values = true)]
    ray: Vec<[f64; 6]>,
    /// A list with one ray a line. `-` is standard input
    #[arg(long, value_name = "FILE")]
    rays: Option<PathBuf>,
    /// Ignore hits nearer than this, for rays that leave a surface
    #[arg(long, value_name = "DISTANCE", default_value_t = 0.0)]
    #[arg(value_parser = values::not_negative, allow_hyphen_values = true)]
    skip: f64,
    /// Sweep a sphere along each ray to its first touch. It meets lines and points too
    #[arg(long, value_name = "RADIUS", value_parser = values::positive, allow_hyphen_values = true)]
    #[arg(conflicts_with = "all")]
    sphere: Option<f64>,
    /// List every hit, nearest first
    #[arg(long)]
    all: bool,
    /// The shared flag, in pixels. It gets a warning, since whoever types it here wants `--sphere`.
    #[arg(long, hide = true, value_parser = values::not_negative, allow_hyphen_values = true)]
    radius: Option<f64>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    faces: FaceFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Cast {
    pub fn run(self) -> Result {
        let questions = Questions::open(&self.ray, self.rays.as_deref())?;
        let opened = Opened::new(&self.file, &self.pose)?;
        let mut parts = opened.model.meshes.iter().flat_map(|mesh| &mesh.parts);
        if self.sphere.is_none() && parts.any(|part| part.topology != Topology::Triangles && part.splats.is_none()) {
            warn("a ray has no width, so it hits no line or point; --sphere RADIUS gives it one");
        }
        if self.radius.is_some() {
            warn("--radius is in pixels, so it does nothing to a ray; --sphere RADIUS gives a ray a width");
        }
        let query = opened.placed.scene.query(self.faces.options().with_range(self.skip..=f64::INFINITY));
        let output = self.output.begin(&[Question::RAY, HitRecord::COLUMNS], &opened.property_names())?;
        questions.for_each_as(ray_of, |numbers, rays| self.answer(&opened, output, query, numbers, rays))
    }

    fn answer(&self, opened: &Opened, output: Output, query: Query, numbers: &[[f64; 6]], rays: &[Ray]) -> Result {
        if self.all {
            let rays: Vec<_> = numbers.iter().zip(rays).collect();
            let hits = |(_, ray): &(_, &Ray), limit| query.cast_all_at_most(ray, limit);
            return output.print_all_hits(opened, &rays, |&(&numbers, _)| Question::Ray(numbers), hits);
        }
        let hits = match self.sphere {
            None => query.cast_batch(rays),
            Some(radius) => {
                opened.prepare_for(rays.len());
                let hits = rays.par_iter().map(|ray| query.cast_sphere(ray, radius));
                hits.collect::<raypick::Result<_>>().map_err(Failure::usage)?
            }
        };
        let answer = |(&numbers, hit): (_, Option<Hit>)| Answer {
            question: Question::Ray(numbers),
            found: Found::without_camera(opened, hit),
        };
        output.print_all(numbers.par_iter().zip(hits).map(answer))
    }
}

fn ray_of([x, y, z, direction @ ..]: [f64; 6]) -> raypick::Result<Ray> {
    Ray::new([x, y, z], direction)
}

/// Refuses a bad `--ray` before the model is loaded.
fn sound_ray(text: &str) -> std::result::Result<[f64; 6], String> {
    let numbers = values::numbers(text)?;
    ray_of(numbers).map(|_| numbers).map_err(|error| error.to_string())
}
