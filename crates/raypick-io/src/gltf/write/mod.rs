//! Saving a moved layout as GLB.

mod container;
mod copyable;
mod materials;
mod meshes;
mod original;
mod placed;
mod splats;
mod transform;

pub use meshes::save_meshes;
pub use original::Original;
