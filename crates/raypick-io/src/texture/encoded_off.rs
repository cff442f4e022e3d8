//! What stands for `encoded.rs` when the feature of every codec is off.

use std::convert::Infallible;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use super::{Failure, codec};
use crate::Pixels;
use crate::limits::Budget;

/// There is never one.
pub(super) struct Encoded {
    pub(super) media_type: Option<&'static str>,
    never: Infallible,
}

impl Encoded {
    pub(super) fn of_bytes(bytes: Arc<[u8]>) -> Result<Self, Failure> {
        Self::refuse(&bytes, false)
    }

    pub(super) fn of_file(path: &Path) -> Result<Self, Failure> {
        Self::refuse(BufReader::new(File::open(path)?).fill_buf()?, codec::is_tga(path))
    }

    fn refuse(start: &[u8], is_tga: bool) -> Result<Self, Failure> {
        codec::check(start, is_tga).and(Err(Failure::Unreadable("its format is not supported".into())))
    }

    pub(super) fn has_alpha(&self) -> bool {
        match self.never {}
    }

    pub(super) fn pixels(self, _: u8, _: &mut Budget) -> Result<Pixels, Failure> {
        match self.never {}
    }
}
