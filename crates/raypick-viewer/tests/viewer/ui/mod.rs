//! The real app, driven through egui's input.

mod captures;
mod detective;
mod display;
pub mod driver;
mod files;
mod gltf;
mod jobs;
mod navigation;
mod notes;
mod outputs;
mod panels;
mod pointer;
mod primitives;
mod screenshot;
mod selecting;
mod stories;
