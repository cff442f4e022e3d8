//! A file's text, made safe to show.

#[doc(inline)]
pub use raypick::detective::plumbing::{printable, steers_display};

/// The start of some text, in quotes, for a message.
pub(crate) fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let shown = &bytes[..bytes.len().min(120)];
    let more = if shown.len() < bytes.len() { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(shown))
}
