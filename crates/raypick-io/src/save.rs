//! Writing files so that nothing is lost.

use std::io::{self, Write};
use std::path::Path;

use raypick::detective::plumbing::replace_file;

use crate::{Error, Model, Place};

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
    replace_file(path, write).map_err(|cause| Place::File.error(format!("cannot write it: {cause}")).in_file(path))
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

/// Refuses a model whose geometry may be some other file that happened to lie beside it, such as a private note. Ask
/// before you save a capture of it.
pub fn refuse_stray_buffers(model: &Model) -> Result<(), Error> {
    let cause = "the model reads this file as geometry, but its name does not end in .bin, so it is not copied; \
                 if it is geometry, rename it and the model's reference to it";
    model.stray_buffers.first().map_or(Ok(()), |file| Err(Place::File.error(cause).in_file(file)))
}
