//! A window that slides over a file, so that no reader holds more of it than a line or a record.

use std::io::{ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Place};

/// Small enough to stay in the cache between the copy from the kernel and the parse.
const WINDOW: usize = 1 << 16;

/// The bytes after any byte-order mark, as UTF-8 if the mark names another encoding.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub(crate) struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    /// The offset in the file of `buffer[0]`.
    base: u64,
    line: u64,
    longest_line: usize,
    /// What ended the last line, until the next is begun.
    terminator: Option<u8>,
    last_line_ended: bool,
}

impl<'a> Input<'a> {
    pub(crate) fn new(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(reader),
            buffer: vec![0; WINDOW],
            start: 0,
            end: 0,
            base: 0,
            line: 0,
            longest_line: usize::MAX,
            terminator: None,
            last_line_ended: true,
        }
    }

    pub(crate) fn with_longest_line(self, longest_line: usize) -> Self {
        Self { longest_line, ..self }
    }

    /// The offset of the next byte.
    pub(crate) fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// The number of the last line that was read.
    pub(crate) fn line_number(&self) -> u64 {
        self.line
    }

    pub(crate) fn terminator(&self) -> Option<u8> {
        self.terminator
    }

    /// Whether the last line that was read had a line break after it.
    pub(crate) fn last_line_ended(&self) -> bool {
        self.last_line_ended
    }

    /// An error on the last line that was read.
    pub(crate) fn error(&self, cause: impl ToString) -> Error {
        Place::Line(self.line.max(1)).error(cause)
    }

    /// The bytes that can be had without waiting for the reader.
    #[inline]
    pub(crate) fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Whether the next line can be had without waiting for the reader.
    #[inline]
    pub(crate) fn has_whole_line(&self) -> bool {
        let skipped = usize::from(self.terminator == Some(b'\r') && self.buffered().starts_with(b"\n"));
        memchr::memchr2(b'\n', b'\r', &self.buffered()[skipped..]).is_some()
    }

    /// The next bytes: at least `count` of them, unless the file ends first.
    #[inline]
    pub(crate) fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.end - self.start < count && self.read_more()? {}
        Ok(self.buffered())
    }

    /// Passes over bytes that were peeked at.
    #[inline]
    pub(crate) fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// Passes over whole lines that were peeked at.
    #[inline]
    pub(crate) fn advance_lines(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line += lines;
    }

    /// Exactly `count` bytes.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> Result<&[u8], Error> {
        if self.peek(count)?.len() < count {
            return Err(Place::Byte(self.base + self.end as u64).error("the file is cut short"));
        }
        self.start += count;
        Ok(&self.buffer[self.start - count..self.start])
    }

    /// Passes over the LF of a CRLF. It is left unread until now, because binary data may follow a
    /// lone CR and start with that byte.
    #[inline]
    pub(crate) fn finish_line_break(&mut self) -> Result<(), Error> {
        if self.terminator.take() == Some(b'\r') && self.peek(1)?.first() == Some(&b'\n') {
            self.start += 1;
        }
        Ok(())
    }

    /// The next line, without the LF, CRLF or CR that ends it.
    #[inline]
    pub(crate) fn line(&mut self) -> Result<Option<&[u8]>, Error> {
        self.finish_line_break()?;
        let mut length = 0;
        loop {
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &self.buffered()[length..]) {
                length += found;
                self.terminator = Some(self.buffer[self.start + length]);
                break;
            }
            length = self.end - self.start;
            if length > self.longest_line || !self.read_more()? {
                break;
            }
        }
        if length == 0 && self.terminator.is_none() {
            return Ok(None);
        }
        self.line += 1;
        self.last_line_ended = self.terminator.is_some();
        if length > self.longest_line {
            let limit = self.longest_line;
            return Err(self.error(format!("the line is longer than the limit of {limit} bytes")));
        }
        let start = self.start;
        self.start += length + usize::from(self.terminator.is_some());
        Ok(Some(&self.buffer[start..start + length]))
    }

    /// Reads once more, and says whether that brought anything.
    #[inline(never)]
    fn read_more(&mut self) -> Result<bool, Error> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.base += self.start as u64;
            self.end -= std::mem::take(&mut self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        loop {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Place::File.error(error)),
            }
        }
    }
}
