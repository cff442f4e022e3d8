//! Why a capture cannot be made, saved or opened.

use std::fmt::Display;
use std::io;

use super::schema::VERSION;

/// Why a [`Capture`](super::Capture) cannot be made, saved or opened. The message does not repeat the file's path.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// The file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("this is not a raypick capture")]
    NotACapture,
    /// The file stands for one that Git LFS has not fetched.
    #[error("this is a Git LFS pointer, not the file itself; run `git lfs pull`")]
    LfsPointer,
    /// A later raypick wrote the file.
    #[error("this capture has version {version}, and this raypick reads up to version {VERSION}; use a newer raypick")]
    Newer {
        /// The file's version.
        version: u64,
    },
    /// The file is cut short, or holds values that make no sense.
    #[error("this capture is damaged: {cause}")]
    Damaged {
        /// What is wrong, and where.
        cause: String,
    },
    /// The pick or the file is past one of the limits.
    #[error("a capture holds at most {limit} {what}")]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// The most that are allowed.
        limit: usize,
    },
}

pub(super) type Result<T, E = CaptureError> = std::result::Result<T, E>;

impl CaptureError {
    pub(super) fn damaged(cause: impl Display) -> Self {
        // The cause may quote the file at any length.
        let cause = cause.to_string();
        let (start, end) = (cause.floor_char_boundary(200), cause.ceil_char_boundary(cause.len().saturating_sub(200)));
        let cause = if start < end { format!("{}...{}", &cause[..start], &cause[end..]) } else { cause };
        Self::Damaged { cause: crate::detective::plumbing::printable(&cause) }
    }

    /// Says where in the file some damage is.
    pub(super) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Damaged { cause } => Self::Damaged { cause: format!("{place}: {cause}") },
            other => other,
        }
    }
}

impl From<crate::Error> for CaptureError {
    fn from(error: crate::Error) -> Self {
        Self::damaged(error)
    }
}

pub(super) fn at_most(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(CaptureError::TooLarge { what, limit }) }
}
