//! What counts as a hit.

use raypick::{Faces, Options};

#[derive(clap::Args)]
pub struct PickFlags {
    /// Which faces can be hit
    #[arg(long, value_enum, ignore_case = true, default_value_t = Sides::Drawn)]
    faces: Sides,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sides {
    /// A glTF material that is not double-sided hides its back faces
    Drawn,
    /// Back faces too
    Both,
}

impl PickFlags {
    pub fn options(&self) -> Options<'static> {
        Options::new().with_faces(match self.faces {
            Sides::Drawn => Faces::Drawn,
            Sides::Both => Faces::Both,
        })
    }
}
