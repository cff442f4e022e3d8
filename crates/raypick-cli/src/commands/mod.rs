//! The subcommands, one to a file: its arguments, and a `run` that answers them.

mod cast;
mod closest;
mod completions;
mod explain;
mod image;
mod info;
mod pick;
#[cfg(feature = "viewer")]
pub mod render;
mod replay;
mod select;
mod snap;
#[cfg(feature = "viewer")]
mod view;

use crate::failure::Result;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    /// Open models in a window, or a playground of cubes (the default command)
    #[cfg(feature = "viewer")]
    View(view::View),
    /// Say what is under each pixel
    Pick(pick::Pick),
    /// Say what each world ray, or a sphere swept along it, hits
    Cast(cast::Cast),
    /// Find the model's nearest point to each point, and say which points are inside
    Closest(closest::Closest),
    /// Write the distance, object and primitive at every pixel, with no GPU
    Image(image::Image),
    /// Draw the picture that pixels refer to, with no window
    #[cfg(feature = "viewer")]
    Render(render::Render),
    /// Say why each nearby object was or was not picked
    Explain(explain::Explain),
    /// Run a captured pick again, and fail if its answer has changed
    Replay(replay::Replay),
    /// List the objects in a rectangle, lasso or circle
    Select(select::Select),
    /// Find the vertex, midpoint, edge or face near each pixel
    Snap(snap::Snap),
    /// List a model's objects, counts, bounds, cameras and animations
    Info(info::Info),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

#[cfg(feature = "viewer")]
impl Default for Command {
    fn default() -> Self {
        Self::View(view::View::default())
    }
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            #[cfg(feature = "viewer")]
            Self::View(view) => view.run(),
            Self::Pick(pick) => pick.run(),
            Self::Cast(cast) => cast.run(),
            Self::Closest(closest) => closest.run(),
            Self::Image(image) => image.run(),
            #[cfg(feature = "viewer")]
            Self::Render(render) => render.run(),
            Self::Explain(explain) => explain.run(),
            Self::Replay(replay) => replay.run(),
            Self::Select(select) => select.run(),
            Self::Snap(snap) => snap.run(),
            Self::Info(info) => info.run(),
            Self::Completions(completions) => completions.run(),
        }
    }
}
