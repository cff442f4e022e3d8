//! The `raypick` command.

mod commands;
mod failure;
mod flags;
mod opened;
mod output;
mod stream;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;

/// What is under a pixel, or along a ray, in a glTF, OBJ, STL or PLY model
#[derive(Parser)]
#[command(name = "raypick", version, after_help = "Example: raypick pick model.glb --at 400,300")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    #[cfg(all(feature = "viewer", target_os = "linux"))]
    look_for_no_desktop();
    #[cfg(feature = "viewer")]
    let command = if std::env::args_os().len() > 1 { Arguments::parse().command } else { Command::default() };
    #[cfg(not(feature = "viewer"))]
    let command = Arguments::parse().command;
    command.run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Mesa has a Vulkan layer that asks the desktop which GPU it prefers, and libwayland prints an error if there is none.
/// So with no desktop, and no GPU chosen through it, the layer is switched off. Only the environment can do that.
#[cfg(all(feature = "viewer", target_os = "linux"))]
#[expect(unsafe_code, reason = "the environment is not safe to change beside other threads")]
fn look_for_no_desktop() {
    let uses = ["XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "DISPLAY", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if uses.iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: `main` calls this first, so there is no other thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") }
    }
}
