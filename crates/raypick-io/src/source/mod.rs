//! What every reader starts from: buffered bytes, the words of a line, and the files beside a model.

mod columns;
mod context;
mod input;
mod real_path;
mod reference;
mod scalar;
mod spelling;
mod words;

pub(crate) use columns::Columns;
pub(crate) use context::Context;
pub(crate) use input::{Input, decoded};
pub(crate) use real_path::real_path;
pub(crate) use reference::{Folder, Kind};
pub(crate) use scalar::Scalar;
pub(crate) use spelling::UNREAD;
pub(crate) use words::Words;

/// Refuses the small text that Git leaves in place of a large file that was not fetched.
pub(crate) fn refuse_lfs_pointer(start: &[u8]) -> Result<(), &'static str> {
    if start.starts_with(b"version https://git-lfs") {
        return Err("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    Ok(())
}
