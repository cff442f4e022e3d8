//! Finding a file whose name a model spells as another system lets it: in another case, in the bytes of a code page, or
//! with its accents composed differently.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization as _;

use super::real_path;

/// What a byte that is not UTF-8 is read as.
pub(crate) const UNREAD: char = char::REPLACEMENT_CHARACTER;

/// The entries of each folder that was searched, by their looser spellings; `None` where one fits several.
#[derive(Debug, Default)]
pub(super) struct Spellings(HashMap<PathBuf, HashMap<String, Option<PathBuf>>>);

impl Spellings {
    /// The real path of the one file that `relative` can mean.
    pub(super) fn find(&mut self, base: &Path, relative: &str) -> Option<PathBuf> {
        relative.split('/').try_fold(real_path(base).ok()?, |folder, name| {
            real_path(&folder.join(name)).ok().or_else(|| {
                let spelling = if name.contains(UNREAD) { ascii_outline(name) } else { folded(name) };
                let entries = self.0.entry(folder).or_insert_with_key(|folder| entries(folder));
                real_path(entries.get(&spelling)?.as_ref()?).ok()
            })
        })
    }
}

fn entries(folder: &Path) -> HashMap<String, Option<PathBuf>> {
    let mut entries = HashMap::<_, Option<PathBuf>>::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        for spelling in [folded(&name), ascii_outline(&name)] {
            entries.entry(spelling).or_insert_with(|| Some(path.clone())).take_if(|other| *other != path);
        }
    }
    entries
}

fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// A name in lower case, with one mark for each run of letters that are not ASCII.
fn ascii_outline(name: &str) -> String {
    let mut letters: Vec<_> = name.nfc().map(|x| if x.is_ascii() { x.to_ascii_lowercase() } else { UNREAD }).collect();
    letters.dedup_by(|next, last| [*next, *last] == [UNREAD; 2]);
    letters.into_iter().collect()
}
