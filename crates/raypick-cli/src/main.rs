//! The `raypick` command.

mod commands;
mod failure;
mod flags;
mod opened;
mod output;
mod questions;
mod stream;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;

/// What is under a pixel, along a ray or near a point, in a 3D model or a point cloud
#[derive(Parser)]
#[command(name = "raypick", version, after_help = "Example: raypick pick model.glb --at 400,300")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    #[cfg(feature = "viewer")]
    let command = if std::env::args_os().len() > 1 { Arguments::parse().command } else { Command::default() };
    #[cfg(not(feature = "viewer"))]
    let command = Arguments::parse().command;
    command.run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
