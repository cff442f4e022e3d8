//! What a file may ask for. A file past any of these is refused before the work is done.

/// The most nodes, objects or materials in a file.
pub const ITEMS: usize = 4_000_000;

/// The most levels in a glTF or 3MF hierarchy.
pub const DEPTH: usize = 10_000;

/// The most vertices, or corners of primitives, in one list: indices are 32 bits wide.
pub const VERTICES: usize = u32::MAX as usize;

/// The most properties of a point or a face. Further ones are left out, with a warning; a text file with more is refused.
pub const PROPERTIES: usize = 256;

/// The most bytes of a LAS point, its extra bytes included.
pub const LAS_RECORD: usize = 2048;

/// The most bytes in the name of a file within a 3MF archive.
pub const ARCHIVE_NAME: usize = 1024;

/// The most corners of a polygon that is not convex.
pub const CONCAVE_CORNERS: usize = 50_000;

/// The squares of the corner counts of a file's concave polygons may add up to that of the largest allowed, plus this
/// much for each byte of the file.
pub const CONCAVE_RATIO: u64 = 1024;

/// The most texels along a side of an image.
pub const IMAGE_SIDE: u32 = 32_768;

/// The bytes that any file may expand to, however small it is.
pub const EXPANSION_BASE: u64 = 256 << 20;

/// The further bytes that a file may expand to, for each of its own.
pub const EXPANSION_RATIO: u64 = 256;

/// The bytes that a file of this size may expand to.
pub const fn expansion(file_bytes: u64) -> u64 {
    EXPANSION_BASE.saturating_add(EXPANSION_RATIO.saturating_mul(file_bytes))
}

/// The longest line of a ray or pointer list, or of an XYZ or PTS file, in bytes.
pub const LIST_LINE: usize = 1 << 20;

/// The most line breaks in the quoted cells of one row of such a list.
pub const LIST_BREAKS: usize = 100;

/// The most titles and headers before the first row of a ray or pointer list.
pub const LIST_HEADINGS: usize = 100;

/// What is left of the bytes that compressed, sparse or reused data may expand to.
#[derive(Debug)]
pub(crate) struct Budget {
    left: u64,
}

impl Budget {
    pub(crate) fn for_file(length: u64) -> Self {
        Self { left: expansion(length) }
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }

    /// Counts bytes that a file really holds.
    pub(crate) fn earn(&mut self, bytes: u64) {
        self.left = self.left.saturating_add(bytes.saturating_mul(EXPANSION_RATIO));
    }

    /// Counts `count` items of `size` bytes, before they are made.
    pub(crate) fn spend(&mut self, count: usize, size: usize) -> Result<(), String> {
        let left = self.left.checked_sub((count as u64).saturating_mul(size as u64));
        self.left = left.ok_or_else(Self::exceeded)?;
        Ok(())
    }

    /// Counts bytes that another limit bounds, and refuses only once nothing is left.
    pub(crate) fn overdraw(&mut self, bytes: u64) -> Result<(), String> {
        let left = Some(self.left).filter(|&left| left > 0).ok_or_else(Self::exceeded)?;
        self.left = left.saturating_sub(bytes);
        Ok(())
    }

    pub(crate) fn exceeded() -> String {
        let base = EXPANSION_BASE >> 20;
        format!("it expands past the limit of {base} MiB plus {EXPANSION_RATIO} times its size")
    }
}

/// Refuses a count past its limit.
pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("more {what} than the limit of {limit}")) }
}

/// An empty list with room for a count that a file states, unless the machine has no such room.
pub(crate) fn room_for<T>(count: usize) -> Result<Vec<T>, String> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| format!("there is not enough memory for {count} items"))?;
    Ok(list)
}
