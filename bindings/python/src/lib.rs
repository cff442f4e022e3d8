//! `raypick._native`: the library, for arrays that the Python half has already checked and converted.
//!
//! `python/raypick/_native.pyi` lists what it offers, and the Python half has the documentation for users.

mod arrays;
mod camera;
mod columns;
mod features;
mod hit;
mod model;
mod objects;
mod properties;
mod queries;
mod selection;
mod world;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{camera::Camera, features::FeatureMap, hit::Hit, model::Model, properties::Property, world::Scene};
}

/// A refusal of the library's, in its own words.
fn refused(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
