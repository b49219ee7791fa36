//! Squares.
//!
//! Ranks and files count from 1. That leaves bit 0 of a line, like the bit past its end, for a wall.

use std::{fmt, str::FromStr};

use crate::error::excerpt;
use crate::{Error, Line};

pub(crate) const MIN_SIZE: u8 = 5;
pub(crate) const MAX_SIZE: u8 = 19;

/// A square. Squares sort by rank, then by file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u16);

impl Square {
    /// How many values [`Square::index`] can take.
    pub const COUNT: usize = 1024;
    /// Off every board: where a captured king is.
    pub(crate) const NONE: Square = Square(0);

    /// The square on this file and rank, both counted from 1.
    #[inline]
    pub const fn new(file: u8, rank: u8) -> Square {
        Square((rank as u16 & 31) << 5 | file as u16 & 31)
    }

    /// Every square of a board, in order.
    pub fn all(size: u8) -> impl Iterator<Item = Square> {
        (1..=size).flat_map(move |rank| (1..=size).map(move |file| Square::new(file, rank)))
    }

    /// Its file; `a` is 1.
    #[inline]
    pub const fn file(self) -> u8 {
        (self.0 & 31) as u8
    }

    /// Its rank.
    #[inline]
    pub const fn rank(self) -> u8 {
        (self.0 >> 5 & 31) as u8
    }

    /// A number below [`Square::COUNT`], for tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Square::COUNT
    }

    /// Its rank and its file, each with its place along that line.
    #[inline]
    pub fn lines(self) -> [(Line, u8); 2] {
        [(Line::rank(self.rank()), self.file()), (Line::file(self.file()), self.rank())]
    }

    /// The square so many files and ranks away, which may be off the board.
    #[inline]
    pub fn offset(self, files: i8, ranks: i8) -> Square {
        Square::new(self.file().wrapping_add_signed(files), self.rank().wrapping_add_signed(ranks))
    }

    /// The four squares beside it, which may be off the board.
    #[inline]
    pub fn neighbours(self) -> [Square; 4] {
        [self.offset(-1, 0), self.offset(1, 0), self.offset(0, -1), self.offset(0, 1)]
    }

    /// Whether a board of this size has the square.
    #[inline]
    pub fn fits(self, size: u8) -> bool {
        (1..=size).contains(&self.file()) && (1..=size).contains(&self.rank())
    }

    #[doc(hidden)]
    pub fn is_on_rim(self, size: u8) -> bool {
        [self.file(), self.rank()].iter().any(|&at| at == 1 || at == size)
    }

    /// Reads a square from the front of `text`, and returns the rest.
    #[inline]
    pub(crate) fn take(text: &[u8]) -> Option<(Square, &[u8])> {
        let (file, rank, rest) = match text {
            [file, b'1', ones @ b'0'..=b'9', rest @ ..] => (file, 10 + ones - b'0', rest),
            [file, rank @ b'1'..=b'9', rest @ ..] => (file, rank - b'0', rest),
            _ => return None,
        };
        let file = file.to_ascii_lowercase().wrapping_sub(b'a');
        (file < MAX_SIZE).then(|| (Square::new(file + 1, rank), rest))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' - 1 + self.file()), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Square, Error> {
        match Square::take(text.trim().as_bytes()) {
            Some((square, [])) => Ok(square),
            _ => Err(Error::new(format!("`{}` is not a square such as d4", excerpt(text)))),
        }
    }
}
