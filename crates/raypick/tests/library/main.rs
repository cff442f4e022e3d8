//! The library, through its public API.

mod character;
mod support;

mod allocations;
mod batches;
mod camera_cases;
#[cfg(feature = "serde")]
mod capture_limits;
#[cfg(feature = "serde")]
mod captures;
mod clouds;
mod cutouts;
mod digest;
mod edits;
mod explain_agrees;
mod far_scenes;
mod frozen_drawing;
mod geometry_cases;
mod image;
mod interact;
mod interop;
mod lazy_skinning;
mod marks;
mod marks_holes;
mod marks_projected;
mod marks_sprites;
mod marks_surfaces;
mod odd_geometry;
mod projections;
mod proximity;
mod same_bits;
mod scenes;
mod sections;
mod selection;
mod shapes;
mod skins;
mod ties;
mod verdicts;
mod watertight;
