//! Writing a file whole, or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces the file at `path` with what `write` writes, or else leaves it as it was.
///
/// The bytes go to a temporary file beside it, which takes its name only once they are on the disk. A link is followed,
/// and the old file's permissions are kept.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // The temporary file's name, which some errors carry, would only puzzle.
    replace(&target, write)
        .map_err(|error| io::Error::new(error.kind(), error.to_string().split(" at path ").next().unwrap_or_default()))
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
