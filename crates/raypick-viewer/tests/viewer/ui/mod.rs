//! The real app, driven through egui's input.

mod detective;
pub mod driver;
mod files;
mod navigation;
mod panels;
mod pointer;
mod selecting;
