//! The eight ways to turn and mirror a board.

use crate::{Line, Move, Square};

/// A rotation or reflection of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    const MIRROR_FILES: u8 = 1;
    const MIRROR_RANKS: u8 = 2;
    const TRANSPOSE: u8 = 4;

    /// All eight, the identity first. [`crate::Rules::symmetries`] gives those that a variant has.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Symmetry {
        match self.0 {
            5 => Symmetry(6),
            6 => Symmetry(5),
            _ => self,
        }
    }

    /// The image of a square on a board of this size.
    #[inline]
    pub fn square(self, square: Square, size: u8) -> Square {
        let mirrored = |at: u8, flag: u8| if self.0 & flag != 0 { size + 1 - at } else { at };
        let file = mirrored(square.file(), Self::MIRROR_FILES);
        let rank = mirrored(square.rank(), Self::MIRROR_RANKS);
        if self.0 & Self::TRANSPOSE != 0 { Square::new(rank, file) } else { Square::new(file, rank) }
    }

    /// The image of a move on a board of this size.
    pub fn mv(self, mv: Move, size: u8) -> Move {
        let from = self.square(mv.from(), size);
        let to = self.square(mv.to(), size);
        if from.rank() == to.rank() {
            Move::along(Line::rank(from.rank()), from.file(), to.file())
        } else {
            Move::along(Line::file(from.file()), from.rank(), to.rank())
        }
    }
}
