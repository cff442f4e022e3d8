//! The other libraries, each used as its own documentation advises.

pub mod brute_force;
pub mod embree;
pub mod objects;
pub mod obvhs;
pub mod parry;
pub mod splat_scan;
pub mod triangle;
pub mod vertex_set;
