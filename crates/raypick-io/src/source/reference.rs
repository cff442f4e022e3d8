//! The one way from a path or URI in a model to a file. A model is data: it may name only a regular
//! file of the expected kind, by a relative path.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;

use super::real_path;
use super::spelling::Spellings;

/// What a model wants a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Buffer,
    Image,
    /// One that is never opened, and only kept from being overwritten.
    UnreadImage,
    Materials,
}

impl Kind {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Buffer => &["bin", "glbin", "glbuf"],
            Self::Image => &["png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp"],
            Self::UnreadImage => &["avif", "basis", "dds", "exr", "gif", "hdr", "ktx", "psd", "tif", "tiff"],
            Self::Materials => &["mtl"],
        }
    }

    /// Whether a file's extension says that it is of this kind.
    pub(crate) fn fits(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

/// The folder that a file's references start from.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    base: PathBuf,
    /// Where the model lies, as it was named and with links followed. A file there may have any name.
    homes: Vec<PathBuf>,
    spellings: Arc<Mutex<Spellings>>,
}

impl Folder {
    pub(crate) fn of(model: &Path) -> Self {
        let base = Path::new(".").join(model.parent().unwrap_or(Path::new("")));
        let real = real_path(model).ok().and_then(|path| Some(path.parent()?.to_owned()));
        Self { homes: real_path(&base).into_iter().chain(real).collect(), base, spellings: Arc::default() }
    }

    /// For the references of a file that the model led to.
    pub(crate) fn beside(&self, file: &Path) -> Self {
        Self { base: file.parent().unwrap_or(&self.base).to_owned(), ..self.clone() }
    }

    /// The real path of the file that `reference` names, or why there is none to be had.
    pub(crate) fn find(&self, reference: &str, kind: Kind) -> Result<PathBuf, String> {
        // URIs are percent-encoded, but exporters write plain paths too, and a name may hold a `%`.
        let decoded = percent_decode_str(reference).decode_utf8_lossy();
        self.find_path(&decoded, kind).or_else(|why| self.find_path(reference, kind).or(Err(why)))
    }

    /// The same for an image that need not be of a kind that can be read.
    pub(crate) fn find_any_image(&self, reference: &str) -> Result<PathBuf, String> {
        self.find(reference, Kind::Image).or_else(|_| self.find(reference, Kind::UnreadImage))
    }

    fn find_path(&self, path: &str, kind: Kind) -> Result<PathBuf, String> {
        let path = path.replace('\\', "/");
        let first = path.split('/').next().unwrap_or_default();
        if !path.starts_with('/') && !first.contains(':') {
            return self.vet(&path, kind);
        }
        // Exporters write the paths of their own machine, and the file then travels with the model.
        let name = path.rsplit(['/', ':']).next().unwrap_or_default();
        let beside = self.vet(name, kind).ok().filter(|_| kind != Kind::Buffer);
        beside.ok_or_else(|| "only a relative path is followed, never a URL or an absolute one".into())
    }

    fn vet(&self, relative: &str, kind: Kind) -> Result<PathBuf, String> {
        let respelled = || self.spellings.lock().ok()?.find(&self.base, relative);
        let path = real_path(&self.base.join(relative)).or_else(|error| respelled().ok_or(error.to_string()))?;
        if !path.is_file() {
            return Err("it is not a regular file".into());
        }
        let at_home = self.homes.iter().any(|home| path.parent() == Some(home));
        if !at_home && !kind.fits(&path) {
            let known = kind.extensions().join(", .");
            return Err(format!("a file that is not beside the model must end in .{known}"));
        }
        Ok(path)
    }
}
