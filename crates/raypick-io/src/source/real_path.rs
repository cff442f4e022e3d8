//! Where a path really leads.

use std::io;
use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// The absolute path of something that exists, with no link and no `..` in it.
///
/// Windows cannot canonicalise a path on some virtual drives and RAM disks, although it can open it.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| walk(path).ok_or(error))
}

/// The same, a name at a time.
fn walk(path: &Path) -> Option<PathBuf> {
    let mut path = std::path::absolute(path).ok()?;
    'links: for _ in 0..=MOST_LINKS {
        let (mut real, mut rest) = (PathBuf::new(), path.components());
        while let Some(component) = rest.next() {
            match component {
                Component::Prefix(_) | Component::RootDir | Component::CurDir => real.push(component),
                Component::ParentDir if real.is_dir() => _ = real.pop(),
                Component::ParentDir => return None,
                Component::Normal(name) => {
                    let next = real.join(name);
                    if next.symlink_metadata().ok()?.is_symlink() {
                        let target = std::path::absolute(real.join(next.read_link().ok()?)).ok()?;
                        path = target.components().chain(rest).collect();
                        continue 'links;
                    }
                    // Windows also answers to a short name, such as `NOTES~1.BIN` for `notes.binder`, which no folder lists.
                    if name.as_encoded_bytes().contains(&b'~') && !lists(&real, &next) {
                        return None;
                    }
                    real = next;
                }
            }
        }
        return Some(real);
    }
    None
}

fn lists(folder: &Path, path: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path() == path)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    #[test]
    fn the_walk_ends_where_the_system_does() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        fs::create_dir_all(at("a/b")).unwrap();
        ["notes.txt", "a/old~1.bin"].into_iter().for_each(|name| fs::write(at(name), "").unwrap());
        for (target, link) in [("../notes.txt", "a/up.bin"), ("a/b", "deep"), ("deep/..", "chain"), ("loop", "loop")] {
            symlink(target, at(link)).unwrap();
        }
        symlink(at("chain/up.bin"), at("a/b/absolute")).unwrap();
        symlink("gone", at("broken")).unwrap();
        for path in ["a/./b/../old~1.bin", "a/up.bin", "deep/../up.bin", "chain/b/absolute", "deep"] {
            assert_eq!(super::walk(&at(path)), Some(at(path).canonicalize().unwrap()), "{path}");
        }
        for path in ["loop", "broken", "gone/../notes.txt", "notes.txt/../a", "deep/../notes.txt"] {
            assert_eq!(super::walk(&at(path)), None, "{path}");
        }
    }
}
