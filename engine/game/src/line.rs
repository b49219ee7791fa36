//! The ranks and files of a board.

use crate::Square;

/// A rank or a file. Some of its squares are a [`Places`](crate::Places).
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

    /// The parallel line next to this one, which is on the rim.
    #[inline]
    pub(crate) const fn inward(self) -> Line {
        self.beside(if self.number() == 1 { 1 } else { -1 })
    }

    /// The rim that lies beside this line, if one does.
    #[inline]
    pub(crate) const fn outward(self) -> Line {
        self.beside(if self.number() == 2 { -1 } else { 1 })
    }

    /// An index for tables that hold each square twice, once for each line through it.
    #[inline]
    pub(crate) const fn cell(self, place: u8) -> usize {
        self.index() << 5 | place as usize & 31
    }
}

pub(crate) const CELLS: usize = Line::COUNT * 32;
