//! One game, and its row in `games.csv`.

use std::borrow::Cow;
use std::fmt::Write;

use tafl_engine::{Error, Position, Reason, Side, Square, Undo, Winner, WrittenMove};
use tafl_files::{as_text, from_text, whole_number};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(crate) const FILE: &str = "games.csv";
pub(crate) const COLUMNS: [&str; 11] = [
    "game",
    "attackers",
    "defenders",
    "winner",
    "reason",
    "plies",
    "moves",
    "opening_plies",
    "scores",
    "note",
    "check",
];
/// The columns that a run has, before `check`, only if its games came with them.
pub(crate) const DETAILS: [&str; 3] = ["date", "attackers_rating", "defenders_rating"];
/// The longest game that a run may hold.
pub const MAX_PLIES: usize = 100_000;
const NO_SCORE: &str = "?";

/// A game from the start of its variant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its number in the run, from 0.
    pub number: u64,
    /// Who attacked.
    pub attackers: String,
    /// Who defended.
    pub defenders: String,
    /// Who won.
    pub winner: Winner,
    /// Why it stopped, if that is known.
    pub reason: Option<Reason>,
    /// The moves, with what each captured.
    pub played: Vec<Undo>,
    /// How many of the first moves were given to the players, not chosen by them.
    pub opening_plies: usize,
    /// For each move, the defenders' expected score before it in thousandths, if its player gave one.
    pub scores: Vec<Option<u16>>,
    /// The cause of a forfeit.
    pub note: String,
    /// When it was played, if its file said.
    pub date: Option<String>,
    /// The players' ratings by side, if its file gave them.
    pub ratings: [Option<f64>; 2],
}

/// Who says whether a game was won by an exit fort.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forts {
    ByTheRules,
    AsRecorded,
}

/// A game's line of `games.csv`. Making it is a third of the cost of a random game, so any thread can.
#[derive(Clone, Debug)]
pub struct Row {
    /// The cells of [`COLUMNS`]. Stored hashes of games are hashes of this.
    line: String,
    /// The cells of [`DETAILS`], unless all are empty.
    details: Option<String>,
}

impl Row {
    pub(crate) fn has_details(&self) -> bool {
        self.details.is_some()
    }

    /// The line for a table with the columns of [`DETAILS`], or without them.
    pub(crate) fn text(&self, has_details: bool) -> Cow<'_, str> {
        if has_details {
            before_check(&self.line, self.details.as_deref().unwrap_or(",,")).into()
        } else {
            (&self.line).into()
        }
    }
}

/// `check` stays last, so that it shows a row that was cut short.
fn before_check(line: &str, cells: &str) -> String {
    let (others, check) = line.rsplit_once(',').unwrap_or_default();
    format!("{others},{cells},{check}")
}

/// Whether a line ends in a whole `check`, and so was not cut short.
pub(crate) fn ends_with_check(line: &[u8]) -> bool {
    matches!(line.last_chunk::<10>(), Some([b',', b'x', digits @ ..]) if digits.iter().all(u8::is_ascii_hexdigit))
}

pub(crate) fn header(has_details: bool) -> String {
    let line = COLUMNS.join(",") + "\n";
    if has_details { before_check(&line, &DETAILS.join(",")) } else { line }
}

impl AsRef<[u8]> for Row {
    fn as_ref(&self) -> &[u8] {
        self.line.as_bytes()
    }
}

fn quoted(cell: &str) -> String {
    let cell = as_text(&cell.replace(char::is_control, " ")).into_owned();
    if cell.contains([',', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

impl GameRecord {
    /// An unfinished game with no moves.
    pub fn new(number: u64, attackers: &str, defenders: &str) -> GameRecord {
        GameRecord {
            number,
            attackers: attackers.to_owned(),
            defenders: defenders.to_owned(),
            winner: Winner::Unfinished,
            reason: None,
            played: Vec::new(),
            opening_plies: 0,
            scores: Vec::new(),
            note: String::new(),
            date: None,
            ratings: [None; 2],
        }
    }

    /// A hash of its moves and its winner, which copies of one game share.
    pub fn fingerprint(&self) -> u64 {
        let moves: Vec<[u8; 2]> = self.played.iter().map(|made| made.mv().to_bits().to_le_bytes()).collect();
        xxh3_64_with_seed(moves.as_flattened(), self.winner as u64)
    }

    /// Its line of `games.csv`.
    pub fn to_row(&self) -> Row {
        let GameRecord { number, winner, opening_plies, .. } = self;
        let attackers = quoted(&self.attackers);
        let defenders = quoted(&self.defenders);
        let reason = self.reason.map_or("", Reason::name);
        let mut line = format!("{number},{attackers},{defenders},{winner},{reason},{},", self.played.len());
        // Writing to a string cannot fail.
        for (ply, made) in self.played.iter().enumerate() {
            line.push_str(if ply == 0 { "" } else { " " });
            let _ = write!(line, "{}", WrittenMove::from(made));
        }
        let _ = write!(line, ",{opening_plies},");
        for (ply, score) in
            self.scores.iter().enumerate().take(if self.scores.iter().any(Option::is_some) { usize::MAX } else { 0 })
        {
            line.push_str(if ply == 0 { "" } else { " " });
            let _ = match score {
                Some(score) => write!(line, "{score}"),
                None => line.write_str(NO_SCORE),
            };
        }
        let _ = writeln!(line, ",{},{}", quoted(&self.note), self.check());
        Row { line, details: self.detail_cells() }
    }

    fn detail_cells(&self) -> Option<String> {
        (self.date.is_some() || self.ratings != [None; 2]).then(|| {
            let [attackers, defenders] =
                self.ratings.map(|rating| rating.map_or(String::new(), |rating| rating.to_string()));
            format!("{},{attackers},{defenders}", quoted(self.date.as_deref().unwrap_or_default()))
        })
    }

    /// Reads the cells of [`DETAILS`].
    pub(crate) fn with_details(mut self, [date, attackers, defenders]: [&str; 3]) -> Result<GameRecord, Error> {
        let rating = |cell: &str| {
            let number = cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
            match number {
                None if !cell.is_empty() => Err(Error::new(format!("the rating `{cell:.20}` is not a number"))),
                number => Ok(number),
            }
        };
        self.date = (!date.is_empty()).then(|| from_text(date).to_owned());
        self.ratings = [rating(attackers)?, rating(defenders)?];
        Ok(self)
    }

    /// A hash of the play, which sees the damage that a replay cannot, as to a score or a resignation.
    /// It starts with a letter, so that no spreadsheet takes it for a number.
    fn check(&self) -> String {
        let result = format!("{} {} {} ", self.winner, self.reason.map_or("", Reason::name), self.opening_plies);
        let mut bytes = result.into_bytes();
        for (ply, made) in self.played.iter().enumerate() {
            let (from, to) = (made.mv().from(), made.mv().to());
            let [low, high] = self.scores.get(ply).copied().flatten().unwrap_or(u16::MAX).to_le_bytes();
            bytes.extend([from.file(), from.rank(), to.file(), to.rank(), low, high]);
        }
        format!("x{:08x}", xxh3_64(&bytes) as u32)
    }

    /// Reads the cells of [`COLUMNS`], replaying every move from `start`.
    pub(crate) fn from_cells(
        cells: [&str; COLUMNS.len()],
        start: &Position,
        forts: Forts,
    ) -> Result<GameRecord, Error> {
        let [number, attackers, defenders, winner, reason, plies, moves, opening_plies, scores, note, check] = cells;
        let mut record = GameRecord::new(whole_number("game", number)?, from_text(attackers), from_text(defenders));
        record.winner = winner.parse().map_err(|error: Error| error.at("winner"))?;
        record.reason =
            (!reason.is_empty()).then(|| reason.parse()).transpose().map_err(|error: Error| error.at("reason"))?;
        record.opening_plies = whole_number("opening_plies", opening_plies)? as usize;
        record.note = from_text(note).to_owned();
        let plies = whole_number("plies", plies)? as usize;
        if plies > MAX_PLIES {
            return Err(Error::new(format!("a game has at most {MAX_PLIES} plies")));
        }
        let end = record.replay(moves, start, plies)?;
        if !(forts == Forts::AsRecorded && record.claims_fort(&end)) {
            record.check_result(&end)?;
        }
        let score = |text: &str| match text.parse() {
            Ok(score @ 0..=1000) => Ok(Some(score)),
            _ if text == NO_SCORE => Ok(None),
            _ => Err(Error::new(format!("scores: `{text:.20}` is not a number from 0 to 1000"))),
        };
        record.scores = if scores.is_empty() {
            vec![None; plies]
        } else {
            scores.split_ascii_whitespace().map(score).collect::<Result<_, _>>()?
        };
        if record.played.len() != plies || record.scores.len() != plies || record.opening_plies > plies {
            return Err(Error::new(format!(
                "`plies` is {plies}, but the moves, scores or opening plies do not fit that"
            )));
        }
        if !check.is_empty() && !check.eq_ignore_ascii_case(&record.check()) {
            return Err(Error::new("this game has been altered; if you meant that, empty its `check` cell"));
        }
        Ok(record)
    }

    fn replay(&mut self, moves: &str, start: &Position, plies: usize) -> Result<Position, Error> {
        let mut position = start.clone();
        self.played.reserve(plies);
        for (ply, text) in (1..).zip(moves.split_ascii_whitespace()).take(plies + 1) {
            let mut play = || {
                let written: WrittenMove = text.parse()?;
                let made = position.play(written.mv)?;
                if written.captured.is_empty() { Ok(made) } else { written.check_captures(&made).map(|()| made) }
            };
            self.played.push(play().map_err(|error| error.at(format_args!("ply {ply}")))?);
        }
        Ok(position)
    }

    /// Whether it is given as won by a fort, with the king on the rim after his side's move.
    fn claims_fort(&self, end: &Position) -> bool {
        let is_on_rim = |king: Square| [king.file(), king.rank()].iter().any(|at| [1, end.rules().size()].contains(at));
        (self.winner, self.reason) == (Winner::Defenders, Some(Reason::ExitFort))
            && end.side_to_move() == Side::Attackers
            && end.king().is_some_and(is_on_rim)
    }

    /// The board must bear out any result that it decides, or is said to.
    fn check_result(&self, end: &Position) -> Result<(), Error> {
        use Reason::*;
        let said = format_args!("{} ({})", self.winner, self.reason.map_or("no reason", Reason::name));
        match (end.ending(), self.reason) {
            (Some(ending), Some(Repetition | QuietLimit)) if ending.reason == NoMoves => Ok(()),
            (Some(ending), reason) if (ending.winner, Some(ending.reason)) != (self.winner, reason) => Err(Error::new(
                format!("the result is given as {said}, but the moves end in {} ({})", ending.winner, ending.reason),
            )),
            (None, Some(Escape | ExitFort | KingCaptured | Encircled | NoMoves)) => {
                Err(Error::new(format!("the result is given as {said}, but the moves do not end the game")))
            }
            (None, Some(MoveCap)) if self.winner != Winner::Unfinished => {
                Err(Error::new(format!("{said} is impossible: such a game is unfinished")))
            }
            _ => Ok(()),
        }
    }
}
