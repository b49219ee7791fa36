//! A proof is a series of parts, each a member of one gzip file.

use std::fmt::Write as _;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use tafl_engine::{Error, Move, Position, Rules, Side};

/// In place of an answer: an earlier part proves this position.
pub(crate) const CITED: &str = "*";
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

    /// If the winner is to move, this comes first.
    pub fn first_move(&mut self, mv: Move) {
        let _ = writeln!(self.text, "{mv}");
    }

    /// The line of the next position with the loser to move: each reply with its answer, or with none to cite a part.
    pub fn answers(&mut self, answers: impl Iterator<Item = (Move, Option<Move>)>) {
        for (index, (reply, answer)) in answers.enumerate() {
            let space = if index == 0 { "" } else { " " };
            let _ = match answer {
                Some(answer) => write!(self.text, "{space}{reply}:{answer}"),
                None => write!(self.text, "{space}{reply}:{CITED}"),
            };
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
