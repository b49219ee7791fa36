//! Text files as people save them: with a byte-order mark, in UTF-16, with any line ending.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::encoding::Decoded;
use crate::{Encoding, Error, Result};

const MAX_SETTINGS_BYTES: usize = 1 << 20;
/// Twice what the longest game takes.
pub const MAX_ROW_BYTES: usize = 4 << 20;
const HEAD_BYTES: u64 = 1 << 16;

/// A stream of UTF-8 with plain line endings, which refuses a row past the limit.
pub struct Text {
    source: Box<dyn Read + Send>,
    /// What [`Text::head`] read ahead.
    ahead: VecDeque<u8>,
    last_byte: u8,
    row_bytes: usize,
    is_exhausted: bool,
}

impl Text {
    pub fn open(path: &Path) -> Result<Text> {
        Ok(Text::new(File::open(path).map_err(Error::io(path))?, Encoding::default()))
    }

    pub fn new(source: impl Read + Send + 'static, encoding: Encoding) -> Text {
        let source = Box::new(Decoded::new(source, encoding));
        Text { source, ahead: VecDeque::new(), last_byte: b'\n', row_bytes: 0, is_exhausted: false }
    }

    /// Its beginning, which is still there to be read.
    pub fn head(&mut self) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.take(HEAD_BYTES).read_to_end(&mut head)?;
        self.ahead = head.iter().chain(&self.ahead).copied().collect();
        self.is_exhausted = false;
        Ok(head)
    }

    /// All of it, unless that is more than `limit` bytes, which is at most a row.
    fn whole(self, limit: usize) -> io::Result<String> {
        let mut bytes = Vec::new();
        if self.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            let cause = format!("a file of this kind is at most {} MB", limit >> 20);
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        // Word processors and web pages put in no-break spaces, and DOS an end-of-file mark.
        Ok(String::from_utf8_lossy(&bytes).replace('\u{a0}', " ").trim_end_matches('\u{1a}').to_owned())
    }

    pub fn start_row(&mut self) {
        self.row_bytes = 0;
    }

    /// Whether it has been read to its end, and that was in the middle of a line.
    pub fn ended_mid_line(&self) -> bool {
        self.is_exhausted && !b"\r\n".contains(&self.last_byte)
    }

    /// Whether it has been read to its end, and its last byte is not `byte`.
    pub(crate) fn ended_without(&self, byte: u8) -> bool {
        self.is_exhausted && self.last_byte != byte
    }

    /// Turns CRLF and CR into LF, and gives the new length.
    fn make_endings_plain(&mut self, bytes: &mut [u8]) -> usize {
        if self.last_byte != b'\r' && !bytes.contains(&b'\r') {
            self.last_byte = bytes.last().copied().unwrap_or(self.last_byte);
            return bytes.len();
        }
        let mut length = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            if (std::mem::replace(&mut self.last_byte, byte), byte) != (b'\r', b'\n') {
                bytes[length] = if byte == b'\r' { b'\n' } else { byte };
                length += 1;
            }
        }
        length
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.ahead.is_empty() {
            return self.ahead.read(buffer);
        }
        if self.row_bytes > MAX_ROW_BYTES {
            let cause = "a row is at most 4 MB; is a quotation mark left open?";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        loop {
            let count = self.source.read(buffer)?;
            let length = self.make_endings_plain(&mut buffer[..count]);
            self.row_bytes += length;
            self.is_exhausted = count == 0;
            if length > 0 || count == 0 {
                return Ok(length);
            }
        }
    }
}

/// Reads a small text file, such as a rules file, as UTF-8 with plain line endings.
pub fn read_text(path: &Path) -> Result<String> {
    Text::open(path)?.whole(MAX_SETTINGS_BYTES).map_err(Error::io(path))
}

/// Reads a TOML file whose `format`, if it has one, is at most `newest_format`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, newest_format: u32) -> Result<T> {
    let text = read_text(path)?;
    let located = |error: toml::de::Error| {
        let line =
            text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count() + 1;
        let unquoted = text.lines().nth(line - 1).and_then(tafl_engine::Error::for_unquoted_words);
        let cause = unquoted.map_or_else(|| error.message().to_owned(), |error| error.to_string());
        Error::input(format_args!("{}:{line}", path.display()), cause)
    };
    let table: toml::Table = text.parse().map_err(located)?;
    let format = table.get("format").and_then(toml::Value::as_integer).unwrap_or(1);
    tafl_engine::Error::check_format(format, newest_format).map_err(|error| Error::input(path.display(), error))?;
    toml::from_str(&text).map_err(located)
}
