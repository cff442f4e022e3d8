//! Why the viewer could not do what was asked.

/// A failure of the viewer. It displays as one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No window could be opened.
    #[error("no display to open a window on ({0}); `raypick pick` works without one")]
    NoDisplay(String),
    /// There is no graphics adapter, not even a software one.
    #[error("no GPU with Vulkan, Metal or DX12 to draw on ({0}); `raypick pick` works without one")]
    NoGpu(String),
    /// The GPU cannot hold a model or a picture.
    #[error("too large for this GPU: {0}")]
    TooLarge(String),
    /// The GPU failed while drawing.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] raypick_io::Error),
    /// A capture could not be opened.
    #[error("{file}: {cause}")]
    Capture {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        cause: raypick::detective::CaptureError,
    },
    /// The object of this name cannot be moved.
    #[error("{0} cannot be moved: its parent is scaled flat")]
    Immovable(String),
    /// A capture was asked for, of a pick that the scene no longer gives.
    #[error("the scene has changed since this pick was frozen; freeze it again")]
    StalePick,
    /// A camera or a transform makes no sense.
    #[error(transparent)]
    Invalid(#[from] raypick::Error),
}

impl From<wgpu::Error> for Error {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::TooLarge("its memory ran out".to_owned()),
            error => Self::Gpu(error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }
}
