//! A game as a file tells it.

use std::fmt::Display;

use tafl_engine::{Rules, Side, WrittenMove};

use super::outcome::{Outcome, Unclear};

/// What files put where they have nothing to say.
const BLANKS: [&str; 9] = ["", "?", "-", "—", "n/a", "na", "nan", "null", "none"];
const MAX_DATE_CHARS: usize = 60;

/// What is wrong with a game, and where.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub line: u64,
    pub ply: Option<usize>,
    pub cause: String,
}

#[derive(Clone, Debug)]
pub(super) struct Ply {
    pub written: WrittenMove,
    /// How many men it is said to take.
    pub count: Option<usize>,
    pub line: u64,
}

/// What a file calls some words about a game's end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Winner,
    Loser,
    Result,
    /// Free text, which spoils no game if it is not understood.
    Reason,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WrittenGame {
    /// Where it starts.
    pub line: u64,
    /// By side.
    pub players: [String; 2],
    pub ratings: [Option<f64>; 2],
    pub date: Option<String>,
    pub rules: Option<Rules>,
    /// The name of its rules, where the file gives no more.
    pub variant: String,
    pub plies: Vec<Ply>,
    /// How many of them are made by the piece that made the one before.
    pub berserk_plies: usize,
    pub last_number: Option<usize>,
    /// The words after the last move, with their line, until they are read.
    pub closing: Option<(String, u64)>,
    pub outcome: Outcome,
    /// Who has won at `1-0`, if that is known.
    pub first_side: Option<Side>,
    /// By the side that took them. A file that counts its captures writes them all.
    pub capture_counts: Option<[usize; 2]>,
    /// The captures as written, where one may stand twice.
    pub capture_marks: [usize; 2],
    /// The record of the last position, where the file shows it.
    pub last_position: Option<String>,
    /// The first thing that could not be read.
    pub fault: Option<Fault>,
    /// What was left out of a game that is good without it, each with its line.
    pub remarks: Vec<(u64, String)>,
}

pub(super) fn is_blank(text: &str) -> bool {
    BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text.trim()))
}

/// As much of a file's text as is worth quoting back.
pub(super) fn quote(text: &str) -> String {
    format!("`{:.40}`", text.trim().replace(char::is_control, " "))
}

impl WrittenGame {
    pub fn at(line: u64) -> WrittenGame {
        WrittenGame { line, ..WrittenGame::default() }
    }

    /// How many times a side has begun to move.
    pub fn half_turns(&self) -> usize {
        self.plies.len() - self.berserk_plies
    }

    pub fn spoil(&mut self, line: u64, ply: Option<usize>, cause: impl Display) {
        self.fault.get_or_insert_with(|| Fault { line, ply, cause: cause.to_string() });
    }

    /// Takes words about how the game ended, which may name one of its players.
    pub fn add_outcome(&mut self, text: &str, heading: Heading, line: u64) {
        if is_blank(text) {
            return;
        }
        let cause = match self.read_outcome(text.trim(), heading).and_then(|said| self.outcome.and(said)) {
            Ok(outcome) => return self.outcome = outcome,
            Err(Unclear::Unknown | Unclear::Ambiguous) if heading == Heading::Reason => {
                return self
                    .remarks
                    .push((line, format!("the ending {} is not understood, and is left out", quote(text))));
            }
            Err(Unclear::Unknown) => {
                "is not a result; write attackers (or black), defenders (or white), draw or unfinished"
            }
            Err(Unclear::Ambiguous) => "is ambiguous; say who won or lost, as in `the defenders lost on time`",
            Err(Unclear::Contradictory) => "is a second, different result",
        };
        self.spoil(line, None, format_args!("{} {cause}", quote(text)));
    }

    pub fn read_outcome(&self, text: &str, heading: Heading) -> Result<Outcome, Unclear> {
        let presumed = matches!(heading, Heading::Winner | Heading::Loser).then_some(heading == Heading::Winner);
        let read = |text: &str| match (heading, text) {
            (Heading::Winner | Heading::Loser, "W" | "w") => Outcome::read("white", presumed),
            (Heading::Winner | Heading::Loser, "B" | "b") => Outcome::read("black", presumed),
            _ => Outcome::read(text, presumed),
        };
        let by_name = Side::ALL.iter().filter_map(|&side| {
            let name = self.players[side as usize].trim().to_lowercase();
            let rest = text.to_lowercase().strip_prefix(&name).filter(|_| !name.is_empty())?.to_owned();
            (!rest.starts_with(char::is_alphanumeric)).then(|| read(&format!("{side} {rest}")).ok())?
        });
        let plainly = read(text);
        let mut readings = by_name.chain(plainly.ok());
        match readings.next() {
            Some(first) if readings.all(|other| other == first) => Ok(first),
            Some(_) => Err(Unclear::Ambiguous),
            None => plainly,
        }
    }

    /// A date that starts with its year becomes `2026-01-31`. Any other is kept as it is written, since
    /// `01/02/2026` has two meanings.
    pub fn set_date(&mut self, text: &str) {
        let text = text.trim();
        let numbers: Option<Vec<u16>> = text.split(['.', '/', '-']).map(|part| part.parse().ok()).collect();
        self.date = match numbers.as_deref() {
            Some([year @ 1000..=9999, month @ 1..=12, day @ 1..=31]) => Some(format!("{year}-{month:02}-{day:02}")),
            _ => text.contains(|c: char| c.is_ascii_digit()).then(|| text.chars().take(MAX_DATE_CHARS).collect()),
        };
    }

    pub fn set_rating(&mut self, side: Side, text: &str, line: u64) {
        // Sites mark a provisional rating with `?`.
        let digits = text.trim().trim_end_matches('?').replace([' ', '\u{202f}', '\''], "");
        let is_grouped = matches!(digits.as_bytes(), [b'1'..=b'9', b',' | b'.', _, _, _]);
        let number = if is_grouped { digits.replace([',', '.'], "") } else { digits.replace(',', ".") };
        let rating = number.parse().ok().filter(|rating: &f64| rating.abs() < 1e6);
        if rating.is_none() && !is_blank(text) && !digits.eq_ignore_ascii_case("unrated") {
            self.remarks.push((line, format!("the rating {} is not a number, and is left out", quote(text))));
        }
        self.ratings[side as usize] = rating;
    }
}
