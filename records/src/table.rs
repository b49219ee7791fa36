//! CSV as spreadsheets write it, and CSV that is safe for them to open.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use serde::Serialize;

use crate::{Error, Result, text};

/// Twice what the longest game takes.
const MAX_LINE: usize = 4 << 20;
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A name as a cell that a spreadsheet will not take for a formula.
pub fn as_text(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(FORMULA_STARTS) { format!("'{name}").into() } else { name.into() }
}

/// The inverse of [`as_text`].
pub(crate) fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| name.trim_start().starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

/// A table with a header, even if it has no rows.
pub fn to_csv<T: Serialize + Default>(rows: impl IntoIterator<Item = T>) -> Result<Vec<u8>> {
    let failed = |error: &dyn std::error::Error| Error::System(format!("a table could not be written: {error}"));
    let mut rows = rows.into_iter().peekable();
    let stand_in = rows.peek().is_none().then(T::default);
    let is_empty = stand_in.is_some();
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.chain(stand_in).try_for_each(|row| writer.serialize(row)).map_err(|error| failed(&error))?;
    let mut bytes = writer.into_inner().map_err(|error| failed(&error))?;
    if is_empty {
        bytes.truncate(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    }
    Ok(bytes)
}

/// Passes bytes on, refusing a line past the limit and noting whether the last one was finished.
pub(crate) struct Lines {
    source: Box<dyn Read + Send>,
    line_length: usize,
    is_exhausted: bool,
}

impl Lines {
    /// Whether the file has been read to its end, and that was in the middle of a line.
    pub fn ended_mid_line(&self) -> bool {
        self.is_exhausted && self.line_length > 0
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.is_exhausted = count == 0;
        let since_break = buffer[..count].iter().rev().position(|byte| b"\r\n".contains(byte));
        self.line_length = since_break.unwrap_or(self.line_length + count);
        if self.line_length > MAX_LINE {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a line is longer than 4 MB"));
        }
        Ok(count)
    }
}

/// Opens a table whose cells are parted by commas, semicolons, tabs or bars. The header counts as
/// a record.
pub(crate) fn open_table(path: &Path) -> Result<csv::Reader<Lines>> {
    let mut source = BufReader::new(text::open_decoded(path)?);
    let mut head = Vec::new();
    source.by_ref().take(1 << 16).read_to_end(&mut head).map_err(Error::io(path))?;
    let count = |delimiter: &u8| {
        let first_lines = BufRead::split(head.as_slice(), b'\n').take(20).flatten();
        first_lines.map(|line| line.iter().filter(|byte| *byte == delimiter).count()).sum::<usize>()
    };
    let delimiter = [b'|', b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
    let lines = Lines { source: Box::new(Cursor::new(head).chain(source)), line_length: 0, is_exhausted: false };
    Ok(csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .buffer_capacity(1 << 16)
        .from_reader(lines))
}
