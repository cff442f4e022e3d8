//! Text from a file, made fit to show.

/// A name as plain text. A long one is cut short, since all of it would be laid out in every frame.
pub fn name(text: &str) -> String {
    shortened(text, 200)
}

/// The same for the name of a row in a narrow table.
pub fn caption(text: &str) -> String {
    shortened(text, 20)
}

/// The same for a sentence, which may quote several names.
pub fn sentence(text: &str) -> String {
    shortened(text, 1000)
}

fn shortened(text: &str, most: usize) -> String {
    let end = text.char_indices().nth(most).map_or(text.len(), |(end, _)| end);
    raypick_io::printable(&text[..end]) + if end < text.len() { "…" } else { "" }
}
