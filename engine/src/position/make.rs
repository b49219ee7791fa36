//! Making and unmaking a move, and seeing whether it ends the game.

use super::captures::Captures;
use super::{Position, hash};
use crate::rules::tables::king_on;
use crate::{Bits, Ending, Error, Move, MoveList, Piece, Reason, Side, Square};

/// What a move did, which is all that is needed to take it back.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    hash: u64,
    captures: Captures,
    mv: Move,
    piece: Piece,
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

    /// Whether any piece left the board.
    #[inline]
    pub fn is_capture(&self) -> bool {
        self.captures.any
    }

    /// The pieces that left the board, with their squares.
    #[inline]
    pub fn captured(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let (line, _, to) = self.mv.path();
        let Captures { along, across, king, mover, .. } = self.captures;
        let victim = (!self.piece.side()).man();
        let along = Bits(along).map(move |place| line.square(place));
        let across = Bits(across).map(move |place| line.crossing(to).square(place));
        let mover = mover.then_some((self.mv.to(), self.piece));
        let king = (king != Square::NONE).then_some((king, Piece::King));
        along.chain(across).map(move |square| (square, victim)).chain(mover).chain(king)
    }
}

impl Position {
    /// Plays a move, or says why it is illegal and changes nothing.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<Undo, Error> {
        self.check(mv)?;
        Ok(self.make(mv))
    }

    /// Plays a move that is known to be legal. Any other leaves the position meaningless.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Undo {
        let mover = self.side;
        let (line, from, to) = mv.path();
        let piece = if self.king_set[line] >> from & 1 != 0 { Piece::King } else { mover.man() };
        let mut undo = Undo { hash: self.hash, captures: Captures::NONE, mv, piece };

        self.hash ^= hash::piece(piece, line, from) ^ hash::piece(piece, line, to) ^ hash::TURN;
        self.pieces[mover as usize].slide(line, from, to);
        if piece == Piece::King {
            self.king_set.slide(line, from, to);
            self.king = mv.to();
        }
        if self.may_capture(mv) {
            undo.captures = self.capture(mv, piece);
        }
        self.side = !mover;

        if self.rules.tables().king_on[self.king.index()] != 0 {
            undo.captures = self.judge_king(undo.captures);
            if self.ending.is_some() {
                return undo;
            }
        }
        if mover == Side::Attackers
            && self.rules.tables().encirclement
            && self.closed_ring(mv, undo.is_capture())
        {
            self.ending = Some(Ending::win(mover, Reason::Encircled));
        } else if !self.can_move() {
            self.ending = Some(Ending::win(mover, Reason::NoMoves));
        }
        undo
    }

    /// Takes back the last move made.
    #[inline(always)]
    pub fn unmake(&mut self, undo: &Undo) {
        if undo.is_capture() {
            self.restore(*undo);
        }
        let (line, from, to) = undo.mv.path();
        self.side = undo.piece.side();
        self.pieces[self.side as usize].slide(line, from, to);
        if undo.piece == Piece::King {
            self.king_set.slide(line, from, to);
            self.king = undo.mv.from();
        }
        self.hash = undo.hash;
        self.ending = None;
    }

    /// Hands the move to the other side, as a search does to see what it threatens. A second call
    /// takes that back.
    #[inline]
    pub fn pass(&mut self) {
        self.side = !self.side;
        self.hash ^= hash::TURN;
    }

    /// Counts the sequences of `depth` moves, making and unmaking every one.
    pub fn perft(&mut self, depth: usize) -> u64 {
        self.count_sequences(&mut vec![MoveList::new(); depth])
    }

    fn count_sequences(&mut self, lists: &mut [MoveList]) -> u64 {
        let Some((moves, deeper)) = lists.split_first_mut() else { return 1 };
        self.generate(moves);
        let mut count = 0;
        for &mv in moves.iter() {
            let undo = self.make(mv);
            // The leaves' hashes and endings are unused here, and must not be optimised away.
            std::hint::black_box(&*self);
            count += if deeper.is_empty() { 1 } else { self.count_sequences(deeper) };
            self.unmake(&undo);
        }
        count
    }

    #[inline(never)]
    fn restore(&mut self, undo: Undo) {
        undo.captured().for_each(|(square, piece)| self.put(square, piece));
    }

    #[inline(never)]
    fn capture(&mut self, mv: Move, piece: Piece) -> Captures {
        let captures = self.captures_by(mv, piece);
        if captures.any {
            Undo { hash: 0, captures, mv, piece }
                .captured()
                .for_each(|(square, piece)| self.remove(square, piece));
        }
        captures
    }

    /// Ends the game if the king's square does, after a move that made these captures.
    #[inline(never)]
    fn judge_king(&mut self, mut captures: Captures) -> Captures {
        if self.rules.tables().king_on[self.king.index()] & king_on::TRIANGLE_SITE != 0
            && self.king_is_in_triangle()
        {
            captures = Captures { king: self.king, any: true, ..captures };
            self.remove(self.king, Piece::King);
        }
        self.ending = self.king_ending();
        captures
    }

    #[inline]
    fn king_ending(&self) -> Option<Ending> {
        match self.rules.tables().king_on[self.king.index()] {
            king_on::GOAL => Some(Ending::win(Side::Defenders, Reason::Escape)),
            king_on::NO_SQUARE => Some(Ending::win(Side::Attackers, Reason::KingCaptured)),
            site => (site & king_on::FORT_SITE != 0
                && self.side == Side::Attackers
                && self.has_exit_fort())
            .then_some(Ending::win(Side::Defenders, Reason::ExitFort)),
        }
    }

    /// The ending of a position that was set up, as if the other side had just moved.
    pub(super) fn standing_ending(&mut self) -> Option<Ending> {
        let encircled =
            self.side == Side::Defenders && self.rules.tables().encirclement && self.is_encircled();
        self.king_ending()
            .or(encircled.then_some(Ending::win(Side::Attackers, Reason::Encircled)))
            .or_else(|| (!self.can_move()).then_some(Ending::win(!self.side, Reason::NoMoves)))
    }
}
