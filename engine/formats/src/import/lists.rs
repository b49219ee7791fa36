//! Lists of games: aagenielsen.dk's, tables with a `moves` column, and plain moves.

use std::collections::VecDeque;

use tafl_engine::WrittenMove;
use tafl_files::{Table, from_text, whole_number};
use tafl_records::Result;

use super::written::{WrittenGame, result_word, split_number};

/// How many rows are looked at to tell a game on each line from a turn on each line.
const ROWS_SAMPLED: usize = 50;

/// Where a header puts things.
struct Columns {
    moves: usize,
    result: Option<usize>,
    reason: Option<usize>,
    players: [Option<usize>; 2],
}

/// What one row holds, and the move number that it starts with.
struct Entry {
    game: WrittenGame,
    number: Option<usize>,
}

pub(super) struct ListReader {
    table: Table,
    columns: Option<Columns>,
    /// The last row before the games. Joined files repeat it.
    header: Option<String>,
    has_games: bool,
    ahead: VecDeque<Entry>,
    has_turn_per_row: bool,
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| c.is_whitespace() || ",;\"\x1a".contains(c)).filter(|word| !word.is_empty())
}

fn count(cell: &str) -> Option<usize> {
    whole_number("", cell.trim()).ok().map(|count| count as usize)
}

/// A slip in the first move must not turn a game into a title, so the next two count too.
fn holds_moves(cell: &str) -> bool {
    let mut words = words(cell).map(|word| split_number(word).1).filter(|word| !word.is_empty());
    let is_move = |word: &str| word.parse::<WrittenMove>().is_ok();
    let looks_like_move =
        |word: &str| matches!(word.as_bytes(), [b'a'..=b's' | b'A'..=b'S', b'1'..=b'9', ..] if word.contains('-'));
    match words.next() {
        Some(word) if is_move(word) || looks_like_move(word) || word.eq_ignore_ascii_case("timeout") => true,
        _ => words.take(2).filter(|word| is_move(word)).count() == 2,
    }
}

impl ListReader {
    pub fn new(table: Table) -> Result<ListReader> {
        let ahead = VecDeque::new();
        let mut reader =
            ListReader { table, columns: None, header: None, has_games: false, ahead, has_turn_per_row: false };
        while reader.ahead.len() < ROWS_SAMPLED && reader.read_ahead()? {}
        reader.has_turn_per_row =
            reader.ahead.iter().all(|Entry { game, .. }| game.moves.len() <= 2 && game.capture_counts.is_none());
        Ok(reader)
    }

    pub fn next_game(&mut self) -> Result<Option<WrittenGame>> {
        let Some(Entry { mut game, .. }) = self.ahead.pop_front() else { return Ok(None) };
        while (!self.ahead.is_empty() || self.read_ahead()?) && self.carries_on(&game, &self.ahead[0]) {
            self.ahead.pop_front().into_iter().for_each(|next| game.append(next.game));
        }
        Ok(Some(game))
    }

    fn carries_on(&self, game: &WrittenGame, next: &Entry) -> bool {
        let is_open = self.columns.is_none() && game.winner.is_none() && game.capture_counts.is_none();
        let is_result_alone = next.game.moves.is_empty() && next.game.fault.is_none();
        let is_next_turn = match next.number {
            Some(1) => game.moves.len() == 1,
            _ if self.has_turn_per_row => true,
            // A move that could not be read puts the count out.
            number => number.is_some_and(|number| number == game.moves.len() / 2 + 1 || game.fault.is_some()),
        };
        is_open && next.game.capture_counts.is_none() && (is_result_alone || (is_next_turn && game.reason.is_none()))
    }

    fn read_ahead(&mut self) -> Result<bool> {
        while self.table.advance()? {
            let cells: Vec<_> = (0..self.table.width()).map(|column| self.table.cell(column)).collect();
            let cells: Vec<&str> = cells.iter().map(|cell| cell.trim()).collect();
            let is_result = |cell: &&str| result_word(cell).is_some();
            let is_game = cells.iter().any(|cell| holds_moves(cell))
                || cells.iter().any(is_result) && cells.iter().any(|cell| count(cell).is_some());
            if cells[0].starts_with('#') && self.columns.is_none() && self.table.column("moves").is_none() {
                continue;
            }
            if !is_game && (!self.has_games || self.header == Some(cells.concat())) {
                (self.header, self.columns) = (Some(cells.concat()), self.find_columns());
                continue;
            }
            let entry = match &self.columns {
                Some(columns) => Entry { game: columns.read(&self.table), number: None },
                None => read_unheaded(&cells, self.table.line()),
            };
            self.has_games = true;
            self.ahead.push_back(entry);
            return Ok(true);
        }
        Ok(false)
    }

    /// A header is needed only where there is more than moves, numbers and a result.
    fn find_columns(&self) -> Option<Columns> {
        let find = |names: &[&str]| names.iter().find_map(|name| self.table.column(name));
        let (result, players) = (find(&["winner", "result", "outcome"]), [find(&["attackers"]), find(&["defenders"])]);
        let moves = find(&["moves"]).filter(|_| result.or(players[0]).is_some())?;
        Some(Columns { moves, result, reason: find(&["reason"]), players })
    }
}

impl Columns {
    fn read(&self, table: &Table) -> WrittenGame {
        let (line, cell) = (table.line(), |column: Option<usize>| table.cell(column.unwrap_or(usize::MAX)));
        let mut game = WrittenGame::at(line);
        words(&table.cell(self.moves)).for_each(|word| game.add_word(word, line));
        game.add_result(&cell(self.result), line);
        game.reason = game.reason.or(cell(self.reason).trim().parse().ok());
        // Two numbers between the moves and the result are aagenielsen.dk's, whatever they are called.
        match [1, 2].map(|offset| count(&table.cell(self.moves + offset))) {
            [Some(first), Some(second)] if self.result == Some(self.moves + 3) => {
                game.capture_counts = Some([first, second]);
            }
            _ => game.players = self.players.map(|column| from_text(cell(column).trim()).to_owned()),
        }
        game
    }
}

fn read_unheaded(cells: &[&str], line: u64) -> Entry {
    let mut game = WrittenGame::at(line);
    let counts_at =
        (1..cells.len().saturating_sub(1)).rev().find(|&at| cells[at..at + 2].iter().all(|cell| count(cell).is_some()));
    let (moves, rest) = cells.split_at(counts_at.unwrap_or(cells.len()));
    moves.iter().flat_map(|cell| words(cell)).for_each(|word| game.add_word(word, line));
    if let [first, second, results @ ..] = rest {
        game.capture_counts = count(first).zip(count(second)).map(<[usize; 2]>::from);
        results.iter().for_each(|result| game.add_result(result, line));
    }
    Entry { game, number: cells.iter().flat_map(|cell| words(cell)).next().and_then(|word| split_number(word).0) }
}
