//! The real app, driven through egui's input.

mod captures;
mod detective;
pub mod driver;
mod files;
mod gltf;
mod navigation;
mod panels;
mod pointer;
mod selecting;
mod stories;
