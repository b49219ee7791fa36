//! A suite: a list of openings for games to start from.

use std::io::Cursor;
use std::path::Path;

use tafl_engine::{Game, Rules};
use tafl_files::{Encoding, Table, Text, read_text};
use tafl_records::{Error, Result};

/// The most openings in a suite. With the next, it keeps `run.toml`, which holds them, within its size.
pub const MAX_SUITE_OPENINGS: usize = 1000;
const MAX_OPENING_PLIES: usize = 100;

/// Reads a table with a `moves` column, or a file with an opening on each line, and checks every move.
pub fn read_suite(path: &Path, rules: &Rules) -> Result<Vec<String>> {
    // It may be a pipe, which can be read only once.
    let text = read_text(path)?;
    let open = || Table::new(path, Text::new(Cursor::new(text.clone()), Encoding::default()));
    let mut table = open()?;
    let column = table.find_header(&["moves"])?.then(|| table.column("moves")).flatten();
    if column.is_none() {
        table = open()?;
    }
    let mut suite = Vec::new();
    while table.advance()? {
        let cells = column.map_or(0..table.width(), |column| column..column + 1).map(|column| table.cell(column));
        let text = cells.collect::<Vec<_>>().join(" ").replace('\u{a0}', " ");
        let mut game = Game::new(rules);
        if text.trim().is_empty() || text.trim().starts_with('#') {
            continue;
        }
        game.play_written(&text).map_err(|error| table.fault(format_args!("in {}, {error}", rules.name())))?;
        if game.ending().is_some() {
            return Err(table.fault("this opening ends the game").into());
        } else if game.played().len() > MAX_OPENING_PLIES || suite.len() == MAX_SUITE_OPENINGS {
            return Err(table
                .fault(format_args!("a suite has at most {MAX_SUITE_OPENINGS} openings of {MAX_OPENING_PLIES} plies"))
                .into());
        }
        suite.push(game.played().iter().map(|made| made.mv().to_string()).collect::<Vec<_>>().join(" "));
    }
    if suite.is_empty() { Err(Error::input(path.display(), "there is no opening here")) } else { Ok(suite) }
}
