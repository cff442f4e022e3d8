//! The library, through its public API.

mod support;

mod geometry_cases;
