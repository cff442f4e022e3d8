//! The command, run as a user runs it.

mod camera;
mod cast;
mod expected_picks;
mod failures;
mod info;
mod pick;
mod support;
