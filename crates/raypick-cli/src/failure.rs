//! Why a command stopped, and the exit status that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use crate::output;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A file, or the display, cannot be used.
    Unusable(String),
    /// The arguments are wrong.
    Usage(String),
    /// Whoever was reading the output has had enough.
    ClosedPipe,
}

impl Failure {
    pub fn unusable(cause: impl Display) -> Self {
        Self::Unusable(cause.to_string())
    }

    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string())
    }

    /// A failure to write to standard output.
    pub fn of_output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Unusable(format!("standard output: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Unusable(message) => (1, message),
            Self::Usage(message) => (2, message),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        output::notify("error", &message);
        ExitCode::from(status)
    }
}

impl From<raypick_io::Error> for Failure {
    fn from(error: raypick_io::Error) -> Self {
        Self::unusable(error)
    }
}
