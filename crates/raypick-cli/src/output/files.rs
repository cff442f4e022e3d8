//! Writing several files, so that either all of them change or none does.

use std::io::{self, Write};
use std::path::Path;

use raypick::detective::plumbing::replace_file;

use crate::failure::{Failure, Result};

/// Whether two outputs are one file, by any link or spelling of its folder, whether or not it exists yet.
pub fn is_same_output(first: &Path, second: &Path) -> bool {
    let folder = |path: &Path| Path::new(".").join(path).with_file_name("");
    // Comparing opens both, which would wait for ever on a pipe.
    let are_same = |is_kind: fn(&Path) -> bool, a: &Path, b: &Path| {
        is_kind(a) && is_kind(b) && same_file::is_same_file(a, b).unwrap_or(a == b)
    };
    are_same(Path::is_file, first, second)
        || (first.file_name() == second.file_name() && are_same(Path::is_dir, &folder(first), &folder(second)))
}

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
