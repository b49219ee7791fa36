//! Squares, and the ranks and files through them.
//!
//! Ranks and files count from 1. That leaves bit 0 of a line, like the bit past its end, for a wall.

use std::{fmt, str::FromStr};

use crate::Error;
use crate::error::excerpt;

pub(crate) const MIN_SIZE: u8 = 5;
pub(crate) const MAX_SIZE: u8 = 19;

/// A square. Squares sort by rank, then by file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u16);

impl Square {
    /// How many values [`Square::index`] can take.
    #[doc(hidden)]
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
    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Square::COUNT
    }

    /// Its rank and its file, each with its place along that line.
    #[doc(hidden)]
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

    pub(crate) fn is_on_rim(self, size: u8) -> bool {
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

/// A rank or a file. Squares on a line are held as a `u32`, with bit `n` for place `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line(u8);

impl Line {
    /// How many values [`Line::index`] can take.
    pub const COUNT: usize = 64;

    /// The rank of this number.
    #[inline]
    pub const fn rank(number: u8) -> Line {
        Line(number & 31)
    }

    /// The file of this number.
    #[inline]
    pub const fn file(number: u8) -> Line {
        Line(32 | number & 31)
    }

    /// Every rank of a board, then every file.
    #[inline]
    pub fn all(size: u8) -> impl Iterator<Item = Line> {
        (1..size + 1).map(Line::rank).chain((1..size + 1).map(Line::file))
    }

    /// The inverse of [`Line::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Line {
        Line((index % Line::COUNT) as u8)
    }

    /// A number below [`Line::COUNT`], for tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Line::COUNT
    }

    /// Which rank or file it is.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0 & 31
    }

    /// Whether it runs up the board.
    #[inline]
    pub const fn is_file(self) -> bool {
        self.0 & 32 != 0
    }

    /// The square at this place.
    #[inline]
    pub const fn square(self, place: u8) -> Square {
        if self.is_file() { Square::new(self.number(), place) } else { Square::new(place, self.number()) }
    }

    /// The line that crosses it at this place.
    #[inline]
    pub const fn crossing(self, place: u8) -> Line {
        Line(!self.0 & 32 | place & 31)
    }

    /// The parallel line so many steps away.
    #[inline]
    pub const fn beside(self, steps: i8) -> Line {
        Line(self.0.wrapping_add_signed(steps) % 64)
    }

    /// An index for tables that hold each square twice, once for each line through it.
    #[inline]
    pub(crate) const fn cell(self, place: u8) -> usize {
        self.index() << 5 | place as usize & 31
    }
}

pub(crate) const CELLS: usize = Line::COUNT * 32;

/// The places in a set of squares on a line, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Bits(pub u32);

impl Iterator for Bits {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
        self.0 &= self.0 - 1;
        Some(place)
    }
}

/// A set of squares, held by rank and again by file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct SquareSet(pub [u32; Line::COUNT]);

impl SquareSet {
    pub const EMPTY: SquareSet = SquareSet([0; Line::COUNT]);

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self[Line::rank(square.rank())] >> square.file() & 1 != 0
    }

    #[inline]
    pub fn toggle(&mut self, square: Square) {
        for (line, place) in square.lines() {
            self.0[line.index()] ^= 1 << place;
        }
    }

    #[inline]
    pub fn slide(&mut self, line: Line, from: u8, to: u8) {
        self.0[line.index()] ^= 1 << from | 1 << to;
        self.0[line.crossing(from).index()] ^= 1 << line.number();
        self.0[line.crossing(to).index()] ^= 1 << line.number();
    }
}

impl std::ops::Index<Line> for SquareSet {
    type Output = u32;

    #[inline]
    fn index(&self, line: Line) -> &u32 {
        &self.0[line.index()]
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        let mut set = SquareSet::EMPTY;
        for (line, place) in squares.into_iter().flat_map(Square::lines) {
            set.0[line.index()] |= 1 << place;
        }
        set
    }
}
