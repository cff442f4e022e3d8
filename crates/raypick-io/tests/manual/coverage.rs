//! Every Rust snippet of the manual is in code that is compiled and run.

use std::fs;
use std::path::{Path, PathBuf};

use crate::repository;

/// The code that may hold a snippet. `cargo test` runs the first; the others need a window library or an engine, and
/// `.ci/steps/20-winit`, `60-bevy` and `61-window-examples` run them.
const HOLDERS: [&str; 6] = [
    "crates/raypick-io/tests/manual",
    "crates/raypick/tests/library/interact/window.rs",
    "integrations/bevy_raypick/tests/backend/manual.rs",
    "integrations/examples/bevy/tests/drawn/manual.rs",
    "integrations/examples/tutorial/src/main.rs",
    "integrations/examples/wgpu/src/app.rs",
];

/// A block with any other label, or with none, might be Rust.
const OTHER_LANGUAGES: [&str; 12] =
    ["console", "csv", "html", "js", "json", "jsx", "pycon", "python", "sh", "text", "toml", "ts"];

#[test]
fn every_snippet_is_held_by_code_that_runs() {
    let holders = HOLDERS.iter().flat_map(|holder| files_under(&repository().join(holder), "rs"));
    let sources: Vec<_> = holders.map(|path| fs::read_to_string(path).unwrap()).collect();
    let (mut count, mut loose) = (0, Vec::new());
    for page in files_under(&repository().join("docs"), "md") {
        for block in rust_blocks(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            if block.label != "rust" || !sources.iter().any(|source| holds(source, &block.code)) {
                loose.push(format!("{}:{}", page.file_name().unwrap().display(), block.line));
            }
        }
    }
    assert!(count > 0);
    assert!(
        loose.is_empty(),
        "label these blocks `rust` and run them, word for word, in one of {HOLDERS:#?}: {loose:#?}"
    );
}

/// The README is a doctest of the library, and a label such as `rust,ignore` would keep a block out of that.
#[test]
fn rustdoc_runs_every_snippet_of_the_readme() {
    let blocks = rust_blocks(&fs::read_to_string(repository().join("README.md")).unwrap());
    assert!(!blocks.is_empty() && blocks.iter().all(|block| block.label == "rust"), "{blocks:#?}");
}

#[test]
fn a_snippet_that_is_changed_reordered_or_commented_out_is_not_held() {
    let [block] = &rust_blocks("```sh\nls\n```\n1. Then:\n   ~~~\n   a();\n   b();\n\n   c();\n   ~~~\n")[..] else {
        panic!("expected one block")
    };
    assert!(holds("fn test() {\n a();\n b();\n check();\n c();\n}", &block.code));
    for source in ["a();\nb(1);\nc();", "c();\na();\nb();", "// a();\nb();\nc();", "a();\ncheck();\nb();\nc();"] {
        assert!(!holds(source, &block.code), "{source}");
    }
}

#[derive(Debug)]
struct Block {
    line: usize,
    label: String,
    code: String,
}

/// The fenced blocks of a page that are not labelled as another language.
fn rust_blocks(page: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = ((1..).zip(page.lines().map(str::trim)), Vec::new());
    while let Some((line, opening)) = lines.find(|(_, text)| text.starts_with("```") || text.starts_with("~~~")) {
        let label = opening.trim_start_matches(['`', '~']);
        let fence = &opening[..opening.len() - label.len()];
        let code: Vec<_> = lines.by_ref().map(|(_, text)| text).take_while(|&text| text != fence).collect();
        if !OTHER_LANGUAGES.contains(&label) {
            blocks.push(Block { line, label: label.to_owned(), code: code.join("\n") });
        }
    }
    blocks
}

/// Whether `source` has each paragraph of `code`, in order and at any indentation. Its own lines may come between them.
fn holds(source: &str, code: &str) -> bool {
    let source: Vec<_> = source.lines().map(str::trim).collect();
    let mut rest = &source[..];
    code.split("\n\n").all(|paragraph| {
        let lines: Vec<_> = paragraph.lines().collect();
        let start = rest.windows(lines.len()).position(|window| window == lines);
        start.inspect(|start| rest = &rest[start + lines.len()..]).is_some()
    })
}

fn files_under(path: &Path, extension: &str) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| files_under(&entry.unwrap().path(), extension)).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|own| own == extension).then(|| path.to_owned()))
    }
}
