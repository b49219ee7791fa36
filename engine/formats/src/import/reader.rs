//! Telling a file's format, and handing it to that format's reader.

use std::path::Path;

use tafl_files::{Lines, Table, Text};
use tafl_records::{Error, Result};

use super::columns::{Columns, NamedColumn};
use super::rows::Rows;
use super::written::{WrittenGame, quote};
use super::{bologna, list, otg, pgn, table};

/// The way out for bytes that are no text.
pub(super) const NAME_THE_ENCODING: &str =
    "name the file's encoding, such as --encoding windows-1252, or save it as utf-8";

/// What a reader finds.
pub(super) enum Found {
    Game(Box<WrittenGame>),
    /// Something that was left out, and its line.
    Remark(u64, String),
}

/// Where a reader puts what it finds.
pub(super) struct Sink<'a>(pub &'a mut dyn FnMut(Found) -> Result<()>);

impl Sink<'_> {
    pub fn game(&mut self, game: WrittenGame) -> Result<()> {
        self.0(Found::Game(Box::new(game.close())))
    }

    pub fn remark(&mut self, line: u64, remark: String) -> Result<()> {
        self.0(Found::Remark(line, remark))
    }

    /// For a title, a total or the like.
    pub fn no_game(&mut self, line: u64, text: &str) -> Result<()> {
        self.remark(line, format!("{} is not a game, and is left out", quote(text)))
    }
}

fn is_json(head: &str) -> bool {
    let mut marks = head.chars().filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), Some('"')) | (Some('['), Some('{' | '"')))
}

pub(super) fn read(path: &Path, mut text: Text, named: &[NamedColumn], sink: &mut Sink) -> Result<()> {
    let head = text.head().map_err(Error::io(path))?;
    let head = String::from_utf8_lossy(&head);
    if head.contains('\0') {
        let cause = "this is not text; save a spreadsheet as CSV, and for UTF-16 with no byte-order mark add --encoding utf-16le";
        Err(Error::input(path.display(), cause))
    } else if is_json(&head) {
        let cause =
            "JSON is not read, since no two sites' json files agree; make it a table with the columns moves and winner";
        Err(Error::input(path.display(), cause))
    } else if pgn::is_pgn(&head) {
        pgn::read(Lines::new(path, text), named, sink)
    } else if otg::is_otg(&head) {
        otg::read(path, Lines::new(path, text), sink)
    } else if bologna::is_log(&head) {
        bologna::read(Lines::new(path, text), sink)
    } else {
        let rows = Rows::new(Table::new(path, text)?)?;
        match Columns::find(rows.sample(), named).map_err(|cause| Error::input(path.display(), cause))? {
            Some(columns) => table::read(rows, columns, named, sink),
            None => list::read(rows, sink),
        }
    }
}
