//! CSV as spreadsheets write it, and CSV that is safe for them to open.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::encoding::MALFORMED;
use crate::lines::not_text;
use crate::text::Text;
use crate::{Error, Result};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A name as a cell that a spreadsheet will not take for a formula.
pub fn as_text(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(FORMULA_STARTS) { format!("'{name}").into() } else { name.into() }
}

/// The inverse of [`as_text`].
pub fn from_text(cell: &str) -> &str {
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

/// A table whose cells are parted by commas, semicolons, tabs or bars, read a row at a time.
pub struct Table {
    path: PathBuf,
    reader: csv::Reader<Text>,
    row: csv::ByteRecord,
    delimiter: u8,
}

impl Table {
    pub fn new(path: &Path, mut text: Text) -> Result<Table> {
        let head = text.head().map_err(Error::io(path))?;
        let lines = || head.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).take(20);
        // By rows first, since a title or a cell may hold any number of another delimiter.
        let count = |delimiter: &u8| {
            let counts = lines().map(|line| unquoted(line).filter(|byte| *byte == delimiter).count());
            counts.fold((0, 0), |(rows, total), count| (rows + usize::from(count > 0), total + count))
        };
        let delimiter = [b'|', b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter).buffer_capacity(1 << 16);
        Ok(Table { path: path.to_owned(), reader: builder.from_reader(text), row: csv::ByteRecord::new(), delimiter })
    }

    /// Moves to the next row that is not blank.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().start_row();
            let start = self.reader.position().line();
            match self.reader.read_byte_record(&mut self.row) {
                Err(error) => return Err(Error::input(format_args!("{}:{start}", self.path.display()), error)),
                Ok(true) if self.row.iter().all(|cell| matches!(cell.trim_ascii(), b"" | b"\x1a")) => {}
                Ok(found) => return Ok(found),
            }
        }
    }

    /// The line on which this row starts. It is counted from the row's end, because the reader's own
    /// start lies before any blank lines.
    pub fn line(&self) -> u64 {
        let has_ending = !self.ended_mid_line() && !self.ended_in_quotes();
        self.reader.position().line().saturating_sub(breaks(self.row.as_slice()) + u64::from(has_ending)).max(1)
    }

    /// Refuses a row with bytes that are no text, with `way_out` as advice.
    pub fn check_text(&self, way_out: &str) -> Result<()> {
        let bytes = self.row.as_slice();
        let Some(at) = bytes.iter().position(|&byte| byte == MALFORMED) else { return Ok(()) };
        let line = self.line() + breaks(&bytes[..at]);
        Err(Error::input(format_args!("{}:{line}", self.path.display()), not_text(way_out)))
    }

    /// Whether this row's last cell ran over its line to the end of the file, for want of a closing quote.
    pub fn ended_in_quotes(&self) -> bool {
        self.reader.get_ref().ended_without(b'"') && self.row.iter().next_back().is_some_and(|cell| breaks(cell) > 0)
    }

    /// What parts the cells.
    pub fn delimiter(&self) -> char {
        self.delimiter.into()
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format_args!("{}:{}", self.path.display(), self.line()), cause)
    }

    pub fn width(&self) -> usize {
        self.row.len()
    }

    /// A cell of this row; one past its end is empty.
    pub fn cell(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.row.get(column).unwrap_or_default())
    }

    /// Where this row, taken as a header, has a column.
    pub fn column(&self, name: &str) -> Option<usize> {
        (0..self.width()).find(|&column| self.cell(column).trim().replace(' ', "_").eq_ignore_ascii_case(name))
    }

    /// The same, for columns that must all be there.
    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        let mut columns = [0; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.column(name).ok_or_else(|| self.fault(format!("the column `{name}` is missing")))?;
        }
        Ok(columns)
    }

    /// Goes on to the first row that has one of these headings, past any title that a spreadsheet has put above it.
    pub fn find_header(&mut self, headings: &[&str]) -> Result<bool> {
        const TITLE_ROWS: usize = 20;
        for _ in 0..TITLE_ROWS {
            if self.advance()? && headings.iter().any(|heading| self.column(heading).is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether this row is the last, and has no line ending.
    pub fn ended_mid_line(&self) -> bool {
        self.reader.get_ref().ended_mid_line()
    }
}

fn breaks(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|&&byte| byte == b'\n').count() as u64
}

fn unquoted(line: &[u8]) -> impl Iterator<Item = &u8> {
    line.split(|&byte| byte == b'"').step_by(2).flatten()
}

/// Spreadsheets and pandas may have turned `12` into `12.0` or `1.2E+01`.
pub fn whole_number(column: &str, cell: &str) -> Result<u64, tafl_engine::Error> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    // `1.000` is a thousand in some countries.
    let is_grouped =
        || cell.rsplit_once(['.', ',']).is_some_and(|(_, end)| end.len() == 3 && !end.contains(['e', 'E']));
    let decimal = || cell.replace(',', ".").parse().ok().filter(|number| is_whole(number) && !is_grouped());
    cell.parse()
        .ok()
        .or_else(|| Some(decimal()? as u64))
        .ok_or_else(|| tafl_engine::Error::new(format!("{column}: `{cell:.20}` is not a whole number")))
}
