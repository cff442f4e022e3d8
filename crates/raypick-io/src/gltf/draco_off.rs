//! What stands for `draco.rs` when its feature is off.

use std::convert::Infallible;

use super::buffers::Data;
use super::schema::{self, Accessor};
use crate::error::needs_feature;
use crate::limits::Budget;

/// There is never one.
pub(super) struct Draco<'a>(&'a Infallible);

impl Draco<'_> {
    pub(super) fn decode(_: &schema::Draco, _: &mut Data) -> Result<Self, String> {
        Err(needs_feature("Draco", "draco"))
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        match *self.0 {}
    }

    pub(super) fn attribute<T>(&self, _: &str, _: &Accessor, _: &mut Budget) -> Result<Option<T>, String> {
        match *self.0 {}
    }
}
