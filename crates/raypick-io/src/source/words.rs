//! The words and numbers of one line of text.

use crate::text::quoted;

/// What is left of a line.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(pub(crate) &'a [u8]);

impl<'a> Words<'a> {
    /// Moves up to the next word, and says whether the line or its comment comes first.
    #[inline]
    pub(crate) fn at_end(&mut self) -> bool {
        self.0 = self.0.trim_ascii_start();
        matches!(self.0, [] | [b'#', ..])
    }

    /// The next word, which is empty at the end of the line.
    #[inline]
    pub(crate) fn word(&mut self) -> &'a [u8] {
        let text = self.0.trim_ascii_start();
        let length = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
        self.0 = &text[length..];
        &text[..length]
    }

    /// The next word as a number, or else nothing, without moving past it.
    #[inline]
    pub(crate) fn try_number(&mut self) -> Option<f64> {
        let text = self.0.trim_ascii_start();
        let (number, length) = fast_float2::parse_partial(text).ok()?;
        let ends_here = match text.get(length) {
            // `1.#INF` is how some C libraries print infinity, not a one with a comment.
            Some(b'#') => text[length - 1] != b'.',
            next => next.is_none_or(u8::is_ascii_whitespace),
        };
        ends_here.then(|| {
            self.0 = &text[length..];
            number
        })
    }

    #[inline]
    pub(crate) fn number(&mut self) -> Result<f64, String> {
        self.try_number().map_or_else(|| self.not_finite(), Ok)
    }

    /// Microsoft's C library prints what is not finite as `1.#INF`, `-1.#IND00`, `1.#QNAN` or `-nan(ind)`.
    #[cold]
    fn not_finite(&mut self) -> Result<f64, String> {
        let mut rest = *self;
        match rest.word() {
            [b'-', word @ ..] | word if word.starts_with(b"1.#") || word.starts_with(b"nan(") => *self = rest,
            _ => return Err(self.expected("a number")),
        }
        Ok(f64::NAN)
    }

    #[inline]
    pub(crate) fn vector(&mut self) -> Result<[f64; 3], String> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    /// A message that names what stands where `what` should.
    #[cold]
    pub(crate) fn expected(mut self, what: &str) -> String {
        match self.word() {
            [] => format!("expected {what}, but the line ends"),
            word if word.contains(&b',') => {
                format!("expected {what}, not {}: numbers take a decimal point, and spaces between them", quoted(word))
            }
            word => format!("expected {what}, not {}", quoted(word)),
        }
    }
}
