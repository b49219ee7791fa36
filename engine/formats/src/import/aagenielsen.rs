//! A row of aagenielsen.dk's lists: the moves, the captures by each side, and the result.

use super::movetext::holds_moves;
use super::outcome::Outcome;
use super::rows::{Row, count};
use super::written::{Heading, WrittenGame};

/// The row's game, if the row has this shape. A row's number may come first.
pub(super) fn read(row: &Row) -> Option<WrittenGame> {
    let counts = |at: usize| count(row.cell(at)).zip(count(row.cell(at + 1)));
    let at = (1..row.cells.len()).rev().find(|&at| counts(at).is_some())?;
    let moves = row.cells[..at].join(" ");
    let results = &row.cells[at + 2..];
    let is_game = holds_moves(&moves)
        || Outcome::is_told_by(&row.cells[at - 1])
        || (row.cells[at - 1].is_empty() && !row.is_total() && counts(at) == Some((0, 0)));
    if !is_game || results.iter().any(|cell| holds_moves(cell)) {
        return None;
    }
    let mut game = WrittenGame::at(row.line);
    game.add_movetext(&moves, row.line);
    game.capture_counts = counts(at).map(<[usize; 2]>::from);
    results.iter().for_each(|result| game.add_outcome(result, Heading::Winner, row.line));
    Some(game)
}
