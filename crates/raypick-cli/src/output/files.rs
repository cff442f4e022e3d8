//! Writing several files, so that either all of them change or none does.

use std::io::{self, Write};
use std::path::Path;

use raypick::detective::plumbing::replace_file;

use crate::failure::{Failure, Result};

/// Writes a file under a temporary name, and gives it its own only once `rest` has written the others.
pub fn save_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    rest: impl FnOnce() -> Result,
) -> Result {
    let mut others = Ok(());
    let outcome = replace_file(path, |out| {
        write(out).and_then(|()| out.flush())?;
        others = rest();
        if others.is_ok() { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    });
    others?;
    outcome.map_err(|error| Failure::unusable(format!("{}: cannot write it: {error}", path.display())))
}
