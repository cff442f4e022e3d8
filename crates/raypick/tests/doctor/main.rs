//! The doctor, against pickers with planted mistakes.

#[path = "../library/support.rs"]
#[allow(dead_code)]
mod support;

mod accuracy;
mod bad_evidence;
mod bench;
mod cube_picker;
mod look_alikes;
mod meshes;
mod planted;
mod setups;
mod textbook;
mod unlisted;
mod world;
