//! What the targets share with the seeded mutation tests.

#[path = "../../crates/raypick-io/tests/io/exercise.rs"]
pub mod exercise;
#[path = "../../crates/raypick-io/tests/io/samples/three_mf.rs"]
pub mod three_mf;
