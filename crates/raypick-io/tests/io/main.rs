//! The readers, through the public API.

mod shared_models;
