//! A proof is a series of parts, each a member of one gzip file.

use std::fmt::Write as _;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use tafl_engine::{Error, Move, Position, Rules, Side};

/// In place of an answer: an earlier part proves this position.
pub(crate) const CITED: &str = "*";
/// In place of an answer: the loser is berserk, and moves again.
pub(crate) const AGAIN: &str = "+";
pub(crate) const MAX_PART_BYTES: u64 = 1 << 30;

/// A part's first line: the position is won within so many plies.
pub(crate) struct Heading {
    pub position: Position,
    pub plies: u8,
}

impl Heading {
    pub fn parse(line: &str, rules: &Rules) -> Result<Heading, Error> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ["#", record, side, plies] = words[..] else {
            return Err(Error::new("a part should start with `# POSITION SIDE PLIES`"));
        };
        let plies = plies.parse().map_err(|_| Error::new("a part's plies should be a number up to 255"))?;
        Ok(Heading { position: Position::parse(rules, record, side.parse()?)?, plies })
    }
}

/// A row of `index.csv`.
#[derive(Default, Serialize, Deserialize)]
pub struct IndexRow {
    pub position: String,
    pub side_to_move: Option<Side>,
    /// In the compressed file.
    pub offset: u64,
}

/// How a win goes on from a position.
#[derive(Clone, Copy)]
pub enum Sequel {
    /// By this move of the winner's.
    Move(Move),
    /// As an earlier part shows.
    Cited,
    /// The loser moves again, and the position has a line of its own.
    Again,
}

impl std::fmt::Display for Sequel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Sequel::Move(mv) => write!(f, "{mv}"),
            Sequel::Cited => f.write_str(CITED),
            Sequel::Again => f.write_str(AGAIN),
        }
    }
}

pub struct PartWriter {
    packed: GzEncoder<Vec<u8>>,
    /// What is yet to be packed.
    text: String,
    positions: u64,
}

// Writing to memory cannot fail.
impl PartWriter {
    pub fn new(position: &Position, plies: usize) -> PartWriter {
        let text = format!("# {} {} {plies}\n", position.record(), position.side_to_move());
        PartWriter { packed: GzEncoder::new(Vec::new(), Compression::new(3)), text, positions: 0 }
    }

    /// The line of a position with the winner to move: the first of a part, or one inside his run.
    pub fn winners_turn(&mut self, sequel: Sequel) {
        let _ = writeln!(self.text, "{sequel}");
    }

    /// The line of the next position with the loser to move: each reply, with what follows it.
    pub fn answers(&mut self, answers: impl Iterator<Item = (Move, Sequel)>) {
        for (index, (reply, sequel)) in answers.enumerate() {
            let space = if index == 0 { "" } else { " " };
            let _ = write!(self.text, "{space}{reply}:{sequel}");
        }
        self.text.push('\n');
        self.positions += 1;
        if self.text.len() > 1 << 16 {
            let _ = self.packed.write_all(self.text.as_bytes());
            self.text.clear();
        }
    }

    /// Its bytes, and how many positions it has a line for.
    pub fn finish(mut self) -> (Vec<u8>, u64) {
        let _ = self.packed.write_all(self.text.as_bytes());
        (self.packed.finish().unwrap_or_default(), self.positions)
    }
}
