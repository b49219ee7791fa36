//! A text file, a line at a time.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::{Error, Result, Text};

/// The lines of a file without their endings, each with its number.
pub struct Lines {
    path: PathBuf,
    reader: BufReader<Text>,
    number: u64,
}

impl Lines {
    pub fn new(path: &Path, text: Text) -> Lines {
        Lines { path: path.to_owned(), reader: BufReader::new(text), number: 0 }
    }

    /// The next line and its number. Bytes that are no text are refused, with `way_out` as advice.
    pub fn next_line(&mut self, way_out: &str) -> Result<Option<(String, u64)>> {
        let mut bytes = Vec::new();
        self.number += 1;
        self.reader.get_mut().start_row();
        if self.reader.read_until(b'\n', &mut bytes).map_err(|error| self.fault(error))? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8(bytes).map_err(|_| self.fault(not_text(way_out)))?;
        Ok(Some((plain(line.trim_end_matches('\n')), self.number)))
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format_args!("{}:{}", self.path.display(), self.number), cause)
    }
}

pub(crate) fn not_text(way_out: &str) -> String {
    format!("this line is not valid UTF-8 or UTF-16; {way_out}")
}

/// Without what cannot be seen: web pages put in no-break and zero-width spaces, joined files their
/// byte-order marks, and DOS an end-of-file mark.
pub fn plain(text: &str) -> String {
    text.replace('\u{a0}', " ").replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
}
