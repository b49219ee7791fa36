//! Lists with no header: a game on each line, or a move or a turn on each.

use tafl_records::Result;

use super::aagenielsen;
use super::columns::is_heading;
use super::movetext::{count_half_turns, count_moves, split_number, words};
use super::outcome::{Outcome, touches_on_outcome};
use super::reader::Sink;
use super::rows::{Row, Rows};
use super::written::{Heading, WrittenGame};

struct List {
    has_turn_per_row: bool,
    has_games: bool,
    /// The game that the next row may add to.
    open: Option<WrittenGame>,
    /// Whether a title has come since that game's last row.
    is_after_title: bool,
    /// The line of a result that came before any game. The others may stand above their games too.
    leading_result: Option<u64>,
}

fn first_number(row: &Row) -> Option<usize> {
    split_number(words(&row.text()).first()?).0
}

/// A cell that is a result and no more stands apart, so that `white,resigned` is not `white resigned`.
fn add_row(game: &mut WrittenGame, row: &Row) {
    let is_result = |cell: &&String| row.cells.len() > 1 && Outcome::is_told_by(cell);
    let (results, moves): (Vec<&String>, Vec<&String>) = row.cells.iter().partition(is_result);
    game.add_movetext(&moves.into_iter().map(String::as_str).collect::<Vec<_>>().join(" "), row.line);
    results.into_iter().for_each(|result| game.add_outcome(result, Heading::Result, row.line));
}

impl List {
    fn carries_on(&self, game: &WrittenGame, row: &Row) -> bool {
        let is_next_turn = match first_number(row) {
            Some(1) => game.half_turns() == 1,
            _ if self.has_turn_per_row && !self.is_after_title => true,
            // A move that could not be read puts the count out.
            number => number.is_some_and(|number| number == game.half_turns() / 2 + 1 || game.fault.is_some()),
        };
        // Where games are numbered, a game's number may happen to be that of the next turn.
        let restarts = words(&row.text()).get(1).is_some_and(|word| split_number(word).0 == Some(1));
        is_next_turn && !restarts && game.closing.is_none() && game.outcome == Outcome::default()
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<()> {
        let Some(mut game) = self.open.take() else { return Ok(()) };
        if let Some(line) = self.leading_result {
            game.spoil(
                game.line,
                None,
                format_args!("line {line} has a result before any game; put each result after its moves"),
            );
        }
        sink.game(game)
    }

    fn take(&mut self, row: &Row, sink: &mut Sink) -> Result<()> {
        if let Some(game) = aagenielsen::read(row) {
            self.has_games = true;
            return self.finish(sink).and_then(|()| sink.game(game));
        }
        let text = row.text();
        if count_moves(&text) > 0 {
            if !self.open.as_ref().is_some_and(|game| self.carries_on(game, row)) {
                self.finish(sink)?;
            }
        } else if row.cells.iter().all(|cell| cell.is_empty() || is_heading(cell)) && !Outcome::is_told_by(&text) {
            return Ok(());
        } else if self.is_after_title || !self.has_games || row.is_total() || !touches_on_outcome(&text) {
            self.is_after_title = true;
            self.leading_result =
                self.leading_result.or((!self.has_games && Outcome::is_told_by(&text)).then_some(row.line));
            return sink.no_game(row.line, &text);
        }
        self.has_games = true;
        self.is_after_title = false;
        add_row(self.open.get_or_insert_with(|| WrittenGame::at(row.line)), row);
        Ok(())
    }
}

pub(super) fn read(mut rows: Rows, sink: &mut Sink) -> Result<()> {
    let has_turn_per_row = rows.sample().iter().all(|row| row.is_aside() || count_half_turns(&row.text()) <= 2);
    let mut list = List { has_turn_per_row, has_games: false, open: None, is_after_title: false, leading_result: None };
    while let Some(row) = rows.next_row()? {
        if !row.is_aside() {
            list.take(&row, sink)?;
        }
    }
    list.finish(sink)
}
