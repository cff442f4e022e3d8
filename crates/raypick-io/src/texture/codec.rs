//! Which codec an image needs, and whether its feature is on.

use std::path::Path;

use super::Failure;
use crate::error::needs_feature;
use crate::source::refuse_lfs_pointer;

pub(super) const KTX2: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// TGA alone has no signature, and is known by its name.
pub(super) fn is_tga(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tga"))
}

/// Refuses an image that starts with these bytes, if its codec is off or it is only a pointer to an image.
pub(super) fn check(start: &[u8], is_tga: bool) -> Result<(), Failure> {
    refuse_lfs_pointer(start).map_err(|cause| Failure::Unreadable(cause.into()))?;
    let codecs = [
        (start.starts_with(b"\x89PNG"), "PNG", cfg!(feature = "png")),
        (start.starts_with(b"\xff\xd8\xff"), "JPEG", cfg!(feature = "jpeg")),
        (start.starts_with(b"RIFF"), "WebP", cfg!(feature = "webp")),
        (start.starts_with(KTX2), "KTX2", cfg!(feature = "ktx2")),
        (start.starts_with(b"BM"), "BMP", cfg!(feature = "bmp")),
        (is_tga, "TGA", cfg!(feature = "tga")),
    ];
    match codecs.into_iter().find(|&(is_needed, ..)| is_needed) {
        Some((_, name, false)) => Err(Failure::Unreadable(needs_feature(name, &name.to_lowercase()))),
        _ => Ok(()),
    }
}
