//! Moves as people and programs write them.

use std::{fmt, str::FromStr};

use crate::error::{excerpt, fail};
use crate::{Error, Move, Piece, Square, Undo};

/// What may stand between a move's squares.
const MARKS: [&str; 6] = ["-", "–", "^=", "=^", "^", "="];

/// A move with the captures that were written after it, such as `c1-c3xb3xc4`.
///
/// Reading also takes `c1c3`, capitals, a piece's letter (`Kf3-f2`), OpenTafl's marks for a jump and a berserk
/// move (`Ne6^=e8`), captures joined by `/`, and closing marks such as `+`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenMove {
    /// The move.
    pub mv: Move,
    /// The squares that it is said to empty.
    pub captured: Vec<Square>,
}

impl WrittenMove {
    /// Checks the written captures against what the move did. The king's may be left out.
    pub fn check_captures(&self, played: &Undo) -> Result<(), Error> {
        let invented = self.captured.iter().any(|&said| played.captured().all(|(square, _)| square != said));
        let missed = played.captured().any(|(square, piece)| piece != Piece::King && !self.captured.contains(&square));
        if invented || missed {
            fail!("`{self}` has the wrong captures: by these rules it is {}", WrittenMove::from(played));
        }
        Ok(())
    }

    fn read(text: &[u8]) -> Option<WrittenMove> {
        let (from, rest) = take_piece(text)?;
        let length = rest.len();
        let rest = MARKS.iter().find_map(|mark| rest.strip_prefix(mark.as_bytes())).unwrap_or(rest);
        let has_mark = rest.len() < length;
        let (to, mut rest) = Square::take(rest)?;
        let mut captured = Vec::new();
        while let [b'x' | b'X' | b'/', after @ ..] = rest {
            let (square, after) = take_piece(after)?;
            if !captured.contains(&square) {
                captured.push(square);
            }
            rest = after;
        }
        rest.iter().all(|mark| b"+-#!?".contains(mark)).then_some(())?;
        let mv = Move::new(from, to).or((from == to && has_mark).then(|| Move::stop(from)))?;
        Some(WrittenMove { mv, captured })
    }
}

/// A square, perhaps after the letter of the piece on it.
#[inline]
fn take_piece(text: &[u8]) -> Option<(Square, &[u8])> {
    match text {
        [letter, file, ..] if file.is_ascii_alphabetic() && b"tcnkmg".contains(&letter.to_ascii_lowercase()) => {
            Square::take(&text[1..])
        }
        _ => Square::take(text),
    }
}

impl From<&Undo> for WrittenMove {
    fn from(played: &Undo) -> WrittenMove {
        let mut captured: Vec<Square> = played.captured().map(|(square, _)| square).collect();
        captured.sort_by_key(|square| (square.file(), square.rank()));
        WrittenMove { mv: played.mv(), captured }
    }
}

impl FromStr for WrittenMove {
    type Err = Error;

    fn from_str(text: &str) -> Result<WrittenMove, Error> {
        WrittenMove::read(text.trim().as_bytes()).ok_or_else(|| {
            let is_chain = text.trim_end_matches('-').matches('-').count() > 1;
            let advice = if is_chain { "; give each step of a run apart, as in d1-d4 d4-g4" } else { "" };
            Error::new(format!("`{}` is not a move along a rank or a file, such as d1-d4{advice}", excerpt(text)))
        })
    }
}

impl fmt::Display for WrittenMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.mv)?;
        self.captured.iter().try_for_each(|square| write!(f, "x{square}"))
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move, Error> {
        text.parse().map(|written: WrittenMove| written.mv)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from(), self.to())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
