//! Which moment of which animation.

use raypick_io::{Model, Moment};

use super::values;
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Pose")]
pub struct PoseFlags {
    /// The clip that poses the model [default: the file's own pose; with --time, the first clip]
    #[arg(long, value_name = "NAME_OR_INDEX")]
    animation: Option<String>,
    /// The time in that clip, which holds at its ends [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::number, allow_hyphen_values = true)]
    time: Option<f64>,
}

impl PoseFlags {
    /// `None` for the file's own pose.
    pub fn moment(&self, model: &Model) -> Result<Option<Moment>> {
        let names: Vec<_> = model.clips.iter().map(|clip| clip.name.as_str()).collect();
        let clip = match (&self.animation, self.time) {
            (Some(wanted), _) => values::index_or_name("animation", wanted, &names)?,
            (None, None) => return Ok(None),
            (None, Some(_)) if names.is_empty() => return Err(Failure::usage("--time: the file has no animation")),
            (None, Some(_)) => 0,
        };
        Ok(Some(Moment { clip, seconds: self.time.unwrap_or(0.0) }))
    }
}
