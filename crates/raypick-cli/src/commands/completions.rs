//! `raypick completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::failure::Result;
use crate::{Arguments, output};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result {
        // Gathered first, as the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "raypick", &mut script);
        output::write(&script)
    }
}
