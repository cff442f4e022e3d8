//! Why a value was refused.

use std::fmt::{self, Debug};

/// A value that raypick refuses, named where it enters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A camera, ray, transform, shape or setting that makes no sense.
    Invalid {
        /// The value's name, such as "the camera's up".
        what: &'static str,
        /// What is wrong with it, such as "is not finite".
        problem: &'static str,
        /// The value, printed.
        value: String,
    },
    /// An index that names no vertex.
    IndexOutOfRange {
        /// The index.
        index: usize,
        /// Its place in the index buffer.
        position: usize,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A buffer whose length does not fit the geometry.
    WrongLength {
        /// What the buffer holds, such as "normals".
        what: &'static str,
        /// The length that would fit.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// A handle whose object has been removed, or is in another scene.
    DeadHandle,
    /// One entry of a list, such as the moves of [`Scene::set_transforms`](crate::Scene::set_transforms).
    Entry {
        /// Its place in the list, from 0.
        position: usize,
        /// Why it was refused.
        cause: Box<Error>,
    },
}

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { what, problem, value } => write!(f, "{what} {problem}: {value}"),
            Self::IndexOutOfRange { index, position, vertices } => {
                write!(f, "index {index} at position {position} is out of range for {vertices} vertices")
            }
            Self::WrongLength { what, expected, found } => write!(f, "expected {expected} {what}, found {found}"),
            Self::DeadHandle => f.write_str("the handle's object is not in this scene"),
            Self::Entry { position, cause } => write!(f, "entry {position}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    #[cold]
    pub(crate) fn invalid(what: &'static str, problem: &'static str, value: impl Debug) -> Self {
        Self::Invalid { what, problem, value: format!("{value:?}") }
    }
}

/// Refuses `value` unless `holds`.
#[inline]
pub(crate) fn require(holds: bool, what: &'static str, problem: &'static str, value: impl Debug) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(what, problem, value)) }
}

/// Refuses a size that is zero, negative or not finite.
pub(crate) fn require_positive(value: f64, what: &'static str) -> Result<()> {
    require(value > 0.0 && value.is_finite(), what, "is not a positive, finite number", value)
}

/// Refuses a buffer of the wrong length.
pub(crate) fn require_length(found: usize, expected: usize, what: &'static str) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::WrongLength { what, expected, found }) }
}
