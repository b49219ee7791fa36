//! Tables with a game on each row, and a header or named columns.

use tafl_engine::Side;
use tafl_files::from_text;
use tafl_records::Result;

use super::columns::{Columns, NamedColumn, Role};
use super::movetext::holds_moves;
use super::outcome::Outcome;
use super::reader::Sink;
use super::rows::{Row, Rows};
use super::written::{Heading, WrittenGame, is_blank, quote};

impl WrittenGame {
    /// Takes a table's cells or a file's tags, each with its line.
    pub fn add_fields(&mut self, fields: &[(Role, &str, u64)]) {
        for &(role, text, line) in fields {
            match role {
                Role::Moves => self.add_movetext(text, line),
                Role::Player(side) if text != "?" => self.players[side as usize] = text.to_owned(),
                Role::Rating(side) => self.set_rating(side, text, line),
                Role::Date if self.date.is_none() => self.set_date(text),
                Role::Variant if !is_blank(text) => self.variant = text.to_owned(),
                _ => {}
            }
        }
        // These come last, since they may name a player.
        for &(role, text, line) in fields {
            if let Role::Outcome(heading) = role {
                self.add_outcome(text, heading, line);
            }
        }
    }
}

fn cells<'a>(columns: &'a Columns, row: &'a Row, role: Role) -> impl Iterator<Item = &'a str> {
    columns.having(role).map(|column| row.cell(column)).filter(|cell| !is_blank(cell))
}

/// A row with no moves is a game only if it has players and a result, as when one of them never came.
/// A result alone may be a line of a summary.
fn is_game(columns: &Columns, row: &Row) -> bool {
    let has_players = Side::ALL.iter().all(|&side| cells(columns, row, Role::Player(side)).next().is_some());
    let has_result = [Heading::Winner, Heading::Loser, Heading::Result]
        .into_iter()
        .any(|heading| cells(columns, row, Role::Outcome(heading)).next().is_some());
    let has_ending = cells(columns, row, Role::Moves).any(Outcome::is_told_by);
    row.holds_moves() || (((has_players && has_result) || has_ending) && !row.is_total())
}

fn read_game(columns: &Columns, row: &Row) -> WrittenGame {
    let mut game = WrittenGame::at(row.line);
    let is_too_wide = columns.line > 0 && row.cells.iter().skip(columns.roles.len()).any(|cell| !cell.is_empty());
    let is_shifted = row.holds_moves() && !cells(columns, row, Role::Moves).any(holds_moves);
    // The first column of a table from pandas has no heading, and numbers the rows.
    let unheaded =
        columns.unread().filter(|&column| columns.headings[column].is_empty()).map(|column| row.cell(column));
    let strays: Vec<&str> = unheaded.filter(|cell| cell.contains(char::is_alphabetic)).collect();
    game.remarks
        .extend(strays.first().map(|cell| (row.line, format!("{} has no heading, and is left out", quote(cell)))));
    if is_too_wide || is_shifted || strays.into_iter().any(holds_moves) {
        game.spoil(
            row.line,
            None,
            "its cells do not line up with the columns; put quotes around a cell that has a delimiter in it",
        );
    }
    let field = |(column, role): (usize, &Option<Role>)| Some(((*role)?, from_text(row.cell(column)), row.line));
    game.add_fields(&columns.roles.iter().enumerate().filter_map(field).collect::<Vec<_>>());
    game
}

fn remark_on_unread(columns: &Columns, sink: &mut Sink) -> Result<()> {
    let headings = columns
        .unread()
        .map(|column| &columns.headings[column])
        .filter(|heading| heading.contains(char::is_alphabetic));
    let headings: Vec<String> = headings.take(20).map(|heading| quote(heading)).collect();
    if headings.is_empty() {
        return Ok(());
    }
    sink.remark(
        columns.line,
        format!("these columns are left out: {}; --column says what one holds", headings.join(", ")),
    )
}

pub(super) fn read(mut rows: Rows, mut columns: Columns, named: &[NamedColumn], sink: &mut Sink) -> Result<()> {
    remark_on_unread(&columns, sink)?;
    while let Some(row) = rows.next_row()? {
        if row.line == columns.line || row.cells == columns.headings {
            continue;
        }
        // Files that were joined keep their headers, and may differ in order.
        let is_headed =
            |next: &Columns| next.having(Role::Moves).count() == 1 && next.roles.iter().flatten().count() > 1;
        let may_be_header = named.is_empty() && row.line > columns.line && !row.holds_moves();
        if let Some(next) = may_be_header.then(|| Columns::new(Some(&row), named).ok()).flatten().filter(is_headed) {
            columns = next;
            remark_on_unread(&columns, sink)?;
        } else if row.line > columns.line && is_game(&columns, &row) {
            sink.game(read_game(&columns, &row))?;
        } else if !row.is_aside() {
            sink.no_game(row.line, &row.text())?;
        }
    }
    Ok(())
}
