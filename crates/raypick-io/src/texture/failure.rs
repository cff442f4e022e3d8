//! An image that is damaged, or past a limit.

/// Why an image has no pixels.
pub(crate) enum Failure {
    Unreadable(String),
    TooLarge(String),
}

impl Failure {
    pub(crate) fn into_cause(self) -> String {
        let (Self::Unreadable(cause) | Self::TooLarge(cause)) = self;
        cause
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Unreadable(error.to_string())
    }
}
