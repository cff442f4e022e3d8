//! Where a name ends. A `#` starts a comment, but exporters also write names such as `Part #A` and `Material #25`.

use crate::source::Words;

/// The rest of the line, up to a `#` that stands alone.
pub(super) fn name(words: Words<'_>) -> &[u8] {
    before_comment(words.0, |_, after| after.iter().find(|&&byte| byte != b'#').is_none_or(u8::is_ascii_whitespace))
}

/// The same for the name of a file, which also ends at a `#` after its extension, as in `wood.png #diffuse`.
pub(super) fn file_name(words: Words<'_>) -> &[u8] {
    let has_extension = |text: &[u8]| text.trim_ascii_end().iter().rev().take(5).any(|&byte| byte == b'.');
    before_comment(name(words), |before, after| has_extension(before) && !is_numbered(after))
}

/// A name without an ending such as `#note`, which may have been meant as a comment.
pub(super) fn without_remark(name: &[u8]) -> &[u8] {
    before_comment(name, |_, after| !is_numbered(after))
}

fn is_numbered(after_hash: &[u8]) -> bool {
    after_hash.first().is_some_and(u8::is_ascii_digit)
}

/// `is_comment` gets the text on each side of a `#` that follows a space.
fn before_comment(text: &[u8], is_comment: impl Fn(&[u8], &[u8]) -> bool) -> &[u8] {
    let comment = memchr::memchr_iter(b'#', text)
        .find(|&at| at > 0 && text[at - 1].is_ascii_whitespace() && is_comment(&text[..at], &text[at + 1..]));
    text[..comment.unwrap_or(text.len())].trim_ascii()
}
