//! Writing files so that nothing is lost.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::{Error, Place};

/// Replaces the file at `path` with what `write` writes, or else leaves it as it was.
///
/// The bytes go to a temporary file beside it, which takes its name only once they are on the disk.
/// A link is followed, and the old file's permissions are kept.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// raypick_io::write_atomically(&path, |out| out.write_all(b"whole, or not at all"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let path = path.as_ref();
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    replace(&target, write).map_err(|error| {
        // The temporary file's name, which some errors carry, would only puzzle.
        let cause = error.to_string();
        let cause = cause.split(" at path ").next().unwrap_or_default();
        Place::File.error(format!("cannot write it: {cause}")).in_file(path)
    })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("this is not a regular file"));
    } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    // Made like any other file, so that a new one gets the user's usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".raypick-").make_in(folder, create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    let mut out = BufWriter::new(temporary.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// Refuses an output that is one of the inputs, under any name or link. For a model, the inputs are
/// [`Model::files`](crate::Model::files).
pub fn refuse_to_overwrite(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let output = output.as_ref();
    // Comparing opens both, which would wait for ever on a pipe.
    let is_output =
        |input: &Path| output.is_file() && input.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    if inputs.into_iter().any(|input| is_output(input.as_ref())) {
        let cause = "this file is an input, and is not overwritten; choose another name";
        return Err(Place::File.error(cause).in_file(output));
    }
    Ok(())
}
