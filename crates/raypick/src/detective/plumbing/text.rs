//! Names, made safe to show.

/// Text from a file, with everything that would steer a terminal or reorder a line written as an
/// escape. Pass every name through it before showing it.
///
/// ```
/// # use raypick::detective::plumbing::printable;
/// assert_eq!(printable("Tür\x1b[2J\n"), r"Tür\u{1b}[2J\n");
/// assert_eq!(printable("1\u{200f}2"), r"1\u{200f}2");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_display(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Whether a character is a control code, a line separator or a change of writing direction.
pub fn steers_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
