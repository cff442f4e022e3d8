//! The subcommands, one to a file: its arguments, and a `run` that answers them.

mod cast;
mod completions;
mod info;
mod pick;

use crate::failure::Result;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    /// Say what is under each pixel
    Pick(pick::Pick),
    /// Say what each of a list of world rays hits
    Cast(cast::Cast),
    /// List a model's objects, counts, bounds, cameras and animations
    Info(info::Info),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Pick(pick) => pick.run(),
            Self::Cast(cast) => cast.run(),
            Self::Info(info) => info.run(),
            Self::Completions(completions) => completions.run(),
        }
    }
}
