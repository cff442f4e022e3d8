//! The readers, through the public API.

mod animation;
mod bad_files;
mod csv;
mod exercise;
mod features;
mod gltf;
mod gltf_extensions;
mod gltf_pointers;
mod las;
#[cfg(target_os = "linux")]
mod limits;
mod lists;
mod mutations;
mod obj;
mod ply;
mod polygons;
mod precision;
mod properties;
mod references;
mod samples;
mod save;
mod save_glb;
mod scene;
mod shared_models;
mod splats;
mod support;
mod textures;
mod three_mf;
mod variants;
mod xyz;
