//! The rows of a table or a list, of which the first can be seen in advance.

use std::collections::VecDeque;

use tafl_files::{Table, plain, whole_number};
use tafl_records::Result;

use super::movetext::holds_moves;
use super::reader::NAME_THE_ENCODING;

/// How many rows are looked at to tell what kind of file this is.
const ROWS_SAMPLED: usize = 50;

pub(super) struct Row {
    pub line: u64,
    /// Trimmed.
    pub cells: Vec<String>,
}

impl Row {
    /// One past its end is empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn holds_moves(&self) -> bool {
        self.cells.iter().any(|cell| holds_moves(cell))
    }

    pub fn text(&self) -> String {
        self.cells.join(" ").trim().to_owned()
    }

    /// A comment, or Excel's note of the delimiter.
    pub fn is_aside(&self) -> bool {
        self.cell(0).starts_with('#') || self.cell(0).starts_with("sep=")
    }

    pub fn is_total(&self) -> bool {
        let label = self.text().to_lowercase();
        let first = label.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        ["total", "totals", "subtotal", "sum", "grand", "average", "mean", "count"].contains(&first)
    }
}

pub(super) fn count(cell: &str) -> Option<usize> {
    let is_number = cell.starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| whole_number("", cell).ok())?.map(|count| count as usize)
}

pub(super) struct Rows {
    table: Table,
    ahead: VecDeque<Row>,
    /// Of the last row that fitted on one line.
    width: usize,
}

impl Rows {
    pub fn new(table: Table) -> Result<Rows> {
        let mut rows = Rows { table, ahead: VecDeque::new(), width: 0 };
        while rows.ahead.len() < ROWS_SAMPLED {
            let Some(row) = rows.read()? else { break };
            rows.ahead.push_back(row);
        }
        rows.ahead.make_contiguous();
        Ok(rows)
    }

    /// The first rows, before any is taken.
    pub fn sample(&self) -> &[Row] {
        self.ahead.as_slices().0
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        self.ahead.pop_front().map_or_else(|| self.read(), |row| Ok(Some(row)))
    }

    fn read(&mut self) -> Result<Option<Row>> {
        while self.table.advance()? {
            self.table.check_text(NAME_THE_ENCODING)?;
            let cells = (0..self.table.width()).map(|column| plain(&self.table.cell(column)).trim().to_owned());
            let row = Row { line: self.table.line(), cells: cells.collect() };
            if self.table.ended_in_quotes() || self.has_swallowed_rows(&row) {
                let cause = "a quote is left open here, and takes in the rows below; close it or remove it";
                return Err(self.table.fault(cause).into());
            }
            if row.cells.iter().all(|cell| !cell.contains('\n')) {
                self.width = row.cells.len();
            }
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// A stray quote is closed by the next one, and a cell then holds whole rows.
    fn has_swallowed_rows(&self, row: &Row) -> bool {
        let is_row = |line: &str| {
            let cells = line.split(self.table.delimiter());
            let has_other_cells = cells.clone().any(|cell| cell.contains(char::is_alphabetic) && !holds_moves(cell));
            self.width > 1 && cells.count() == self.width && has_other_cells && holds_moves(line)
        };
        row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row))
    }
}
