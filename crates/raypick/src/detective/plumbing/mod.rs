//! What captures need to write a file, and to show the names in one. raypick's other crates share it; it is not part of
//! the API.

#[cfg(feature = "serde")]
mod json;
#[cfg(feature = "serde")]
mod replace;
mod text;

#[cfg(feature = "serde")]
pub use json::write_json;
#[cfg(feature = "serde")]
pub use replace::replace_file;
pub use text::{printable, steers_display};
