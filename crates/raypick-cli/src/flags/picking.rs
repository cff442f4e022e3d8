//! What counts as a hit.

use raypick::{Faces, Options};

use super::values;

#[derive(clap::Args)]
pub struct FaceFlags {
    /// Which faces can be hit
    #[arg(long, value_enum, ignore_case = true, default_value_t = Sides::Drawn)]
    faces: Sides,
}

#[derive(clap::Args)]
pub struct PickFlags {
    #[command(flatten)]
    faces: FaceFlags,
    /// How far from the pointer a line or a point may be [default: 5]
    #[arg(long, value_name = "PIXELS", value_parser = values::not_negative, allow_hyphen_values = true)]
    pub radius: Option<f64>,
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
        let options = self.faces.options();
        options.with_radius(self.radius.unwrap_or(options.radius))
    }
}

impl FaceFlags {
    pub fn options(&self) -> Options<'static> {
        Options::new().with_faces(match self.faces {
            Sides::Drawn => Faces::Drawn,
            Sides::Both => Faces::Both,
        })
    }
}
