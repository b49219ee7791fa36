//! The record of a move that has been made.

use super::captures::Captures;
use crate::{Kind, Move, Piece, Square};

bitflags::bitflags! {
    /// What only special rules can do.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Marks: u8 {
        const SPECIAL = 1;
        const JUMP = 2;
        const BERSERK = 4;
        const KEEPS_TURN = 8;
        const UNUSUAL_CAPTURE = 16;
    }
}

/// What a move did, with which the position that made it can take it back.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    pub(super) hash: u64,
    pub(super) captures: Captures,
    pub(super) mv: Move,
    pub(super) piece: Piece,
    /// Under special rules only.
    pub(super) kind: Kind,
    pub(super) marks: Marks,
}

impl Undo {
    /// The move.
    #[inline]
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// The piece that moved.
    #[inline]
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The kind of that piece.
    #[inline]
    pub fn kind(&self) -> Kind {
        if self.piece == Piece::King { Kind::King } else { self.kind }
    }

    /// Whether it jumped over a man.
    #[inline]
    pub fn is_jump(&self) -> bool {
        self.marks.contains(Marks::JUMP)
    }

    /// Whether it was made by a [berserker](crate::Position::berserker), and so by the side that moved before.
    #[inline]
    pub fn is_berserk(&self) -> bool {
        self.marks.contains(Marks::BERSERK)
    }

    /// Whether the same side is to move again.
    #[inline]
    pub fn keeps_turn(&self) -> bool {
        self.marks.contains(Marks::KEEPS_TURN)
    }

    /// Whether it captured a special man, or closed a shieldwall from the front.
    #[inline]
    #[doc(hidden)]
    pub fn is_unusual_capture(&self) -> bool {
        self.marks.contains(Marks::UNUSUAL_CAPTURE)
    }

    /// Whether any piece was captured.
    #[inline]
    pub fn is_capture(&self) -> bool {
        self.captures.any
    }

    /// The captured pieces, with their squares. They have left the board, unless they are mercenaries.
    #[inline]
    pub fn captured(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let mut captured = Vec::new();
        self.for_each_captured(|square, piece| captured.push((square, piece)));
        captured.into_iter()
    }

    /// As [`Undo::captured`], without allocating.
    #[inline(always)]
    pub fn for_each_captured(&self, mut each: impl FnMut(Square, Piece)) {
        self.captures.for_each_fronted(self.mv, self.piece, &mut each);
        self.captures.for_each(self.mv, self.piece, each);
    }
}
