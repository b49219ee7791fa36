//! A learning folder's `positions/`: a table for each generation, with a game in each row.

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use tafl_engine::{Move, Position, Rules};
use tafl_files::{Table, Text};
use tafl_records::Result;

use crate::targets::{Ply, ScoredGame};

pub const FOLDER: &str = "positions";
const COLUMNS: [&str; 6] = ["position", "side_to_move", "winner", "moves", "best_moves", "scores"];
const ABSENT: &str = "?";

pub fn file(learning: &Path, generation: u32) -> PathBuf {
    learning.join(FOLDER).join(format!("{generation:05}.csv"))
}

pub fn header() -> String {
    COLUMNS.join(",") + "\n"
}

fn push_cell<T: Display>(row: &mut String, items: impl Iterator<Item = Option<T>>) {
    row.push(',');
    for (index, item) in items.enumerate() {
        row.push_str(if index == 0 { "" } else { " " });
        // Writing to a string cannot fail.
        let _ = match item {
            Some(item) => write!(row, "{item}"),
            None => row.write_str(ABSENT),
        };
    }
}

/// A game's line of the table.
pub fn row(game: &ScoredGame) -> String {
    let winner = game.winner.map_or(ABSENT.to_owned(), |winner| winner.to_string());
    let mut row = format!("{},{},{winner}", game.start.record(), game.start.side_to_move());
    push_cell(&mut row, game.plies.iter().map(|ply| Some(ply.played)));
    push_cell(&mut row, game.plies.iter().map(|ply| ply.best));
    push_cell(&mut row, game.plies.iter().map(|ply| ply.score));
    row + "\n"
}

fn parse(rules: &Rules, cells: [&str; COLUMNS.len()]) -> Result<ScoredGame, tafl_engine::Error> {
    let [position, side, winner, moves, best_moves, scores] = cells.map(str::trim);
    let start = Position::parse(rules, position, side.parse()?)?;
    let [moves, best_moves, scores] =
        [moves, best_moves, scores].map(|cell| Vec::from_iter(cell.split_ascii_whitespace()));
    if best_moves.len() != moves.len() || scores.len() != moves.len() {
        return Err(tafl_engine::Error::new("`moves`, `best_moves` and `scores` are not of one length"));
    }
    let mut position = start.clone();
    let mut plies = Vec::with_capacity(moves.len());
    for ((played, best), score) in moves.into_iter().zip(best_moves).zip(scores) {
        let best: Option<Move> = (best != ABSENT).then(|| best.parse()).transpose()?;
        best.iter().try_for_each(|&best| position.check(best))?;
        let score = match score.parse() {
            Ok(score @ 0..=Ply::SCALE) => Some(score),
            _ if score == ABSENT => None,
            _ => return Err(tafl_engine::Error::new(format!("`{score:.20}` is not a score from 0 to {}", Ply::SCALE))),
        };
        plies.push(Ply { played: position.play(played.parse()?)?.mv(), best, score });
    }
    Ok(ScoredGame { start, plies, winner: (winner != ABSENT).then(|| winner.parse()).transpose()? })
}

/// Hands each game of a table to `each`, with every move checked.
pub fn read(path: &Path, rules: &Rules, mut each: impl FnMut(ScoredGame) -> Result<()>) -> Result<()> {
    let mut table = Table::new(path, Text::open(path)?)?;
    table.advance()?;
    let columns = table.columns(COLUMNS)?;
    while table.advance()? {
        let cells = columns.map(|column| table.cell(column));
        each(parse(rules, cells.each_ref().map(|cell| &**cell)).map_err(|error| table.fault(error))?)?;
    }
    Ok(())
}
