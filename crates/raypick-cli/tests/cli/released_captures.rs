//! Captures that a released raypick wrote.

use crate::support::{Folder, Run, shared};

#[test]
#[ignore = "needs ../shared"]
fn each_still_opens_and_gets_its_recorded_answer() {
    let captures: Vec<_> = std::fs::read_dir(shared("captures")).expect("../shared is missing").collect();
    assert!(captures.len() >= 4, "{captures:?}");
    for capture in captures {
        // The status is 1 if the answer differs, and `json` wants 0.
        let answers = Run::of(Folder::new().command("replay --explain --json").arg(capture.unwrap().path()), "").json();
        assert!(!answers[0]["objects"].as_array().unwrap().is_empty(), "{answers:?}");
    }
}
