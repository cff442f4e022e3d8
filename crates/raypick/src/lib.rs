//! 3D mouse picking for any Rust program.
