//! Sets of squares, a line at a time.

use crate::{Line, Places, Square};

/// A set of squares, held by rank and again by file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct SquareSet(pub [Places; Line::COUNT]);

impl SquareSet {
    pub const EMPTY: SquareSet = SquareSet([Places::NONE; Line::COUNT]);

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self[Line::rank(square.rank())].contains(square.file())
    }

    #[inline]
    pub fn toggle(&mut self, square: Square) {
        for (line, place) in square.lines() {
            self.0[line.index()] ^= Places::at(place);
        }
    }

    #[inline]
    pub fn slide(&mut self, line: Line, from: u8, to: u8) {
        self.0[line.index()] ^= Places::at(from) | Places::at(to);
        self.0[line.crossing(from).index()] ^= Places::at(line.number());
        self.0[line.crossing(to).index()] ^= Places::at(line.number());
    }
}

impl std::ops::Index<Line> for SquareSet {
    type Output = Places;

    #[inline]
    fn index(&self, line: Line) -> &Places {
        &self.0[line.index()]
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        let mut set = SquareSet::EMPTY;
        for (line, place) in squares.into_iter().flat_map(Square::lines) {
            set.0[line.index()] |= Places::at(place);
        }
        set
    }
}
