//! What went wrong with a file, and where.

use std::fmt;
use std::path::PathBuf;

use crate::printable;

/// A file that cannot be used. It displays as one line: the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// Where in the file.
    pub place: Place,
    /// What is wrong there.
    pub cause: String,
}

/// A position in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A line of text, counted from 1.
    Line(u64),
    /// An offset in bytes, counted from 0.
    Byte(u64),
    /// An item of a glTF document, such as `accessors[3]`.
    Item(String),
}

impl Place {
    /// An error here. Whoever opened the file adds its path, with [`Error::in_file`].
    #[cold]
    pub(crate) fn error(self, cause: impl ToString) -> Error {
        Error { path: PathBuf::new(), place: self, cause: cause.to_string() }
    }
}

impl Error {
    pub(crate) fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..self }
    }
}

/// The cause for a file that holds `what`, if this crate's feature for that is off.
pub(crate) fn needs_feature(what: &str, feature: &str) -> String {
    format!("{what} needs raypick-io's `{feature}` feature, which this program was built without")
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Place::File => String::new(),
            Place::Line(line) => format!("line {line}: "),
            Place::Byte(offset) => format!("byte {offset}: "),
            Place::Item(item) => format!("{item}: "),
        };
        let file = if self.path.as_os_str().is_empty() { String::new() } else { format!("{}: ", self.path.display()) };
        formatter.write_str(&printable(&format!("{file}{place}{}", self.cause)))
    }
}
