//! Making and unmaking a move, and seeing whether it ends the game.

use super::captures::Captures;
use super::undo::Marks;
use super::{Position, Undo, hash};
use crate::rules::tables::king_on;
use crate::{Ending, Error, Kind, Move, MoveList, Piece, Places, Reason, Side, Square};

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
        if self.special.is_some() {
            return self.make_special(mv);
        }
        // A copy for each kind of piece, in which the tests that cannot apply to it fall away.
        let (line, from, _) = mv.path();
        match self.side {
            Side::Attackers => self.make_with(Piece::Attacker, mv),
            _ if !self.king_set[line].contains(from) => self.make_with(Piece::Defender, mv),
            _ => self.make_with(Piece::King, mv),
        }
    }

    #[inline(always)]
    fn make_with(&mut self, piece: Piece, mv: Move) -> Undo {
        let (mover, (line, from, to)) = (piece.side(), mv.path());
        let mut undo =
            Undo { hash: self.hash, captures: Captures::NONE, mv, piece, kind: Kind::Man, marks: Marks::empty() };
        let may_capture = self.may_capture(mover, mv);
        self.hash ^= hash::piece(piece, line, from) ^ hash::piece(piece, line, to) ^ hash::TURN;
        self.slide_piece(piece, mv, mv.to());
        if may_capture {
            undo.captures = self.capture(mv, piece);
        }
        self.side = !mover;

        if self.rules.tables().king_on[self.king.index()] != 0 {
            undo.captures = self.judge_king(undo.captures);
            if self.ending.is_some() {
                return undo;
            }
        }
        if mover == Side::Attackers && self.rules.tables().encirclement && self.closed_ring(mv, undo.is_capture()) {
            self.ending = Some(Ending::win(mover, Reason::Encircled));
        } else if !self.can_move(!mover) {
            self.ending = Some(Ending::win(mover, Reason::NoMoves));
        }
        undo
    }

    /// Moves a piece from one end of `mv` to the other, which is `arrival`.
    #[inline(always)]
    pub(super) fn slide_piece(&mut self, piece: Piece, mv: Move, arrival: Square) {
        let (line, from, to) = mv.path();
        self.pieces[piece.side() as usize].slide(line, from, to);
        if piece == Piece::King {
            self.king_set.slide(line, from, to);
            self.king = arrival;
        }
    }

    /// Takes back the last move made.
    #[inline(always)]
    pub fn unmake(&mut self, undo: &Undo) {
        if undo.marks.is_empty() { self.unmake_ordinary(undo) } else { self.unmake_special(undo) }
    }

    #[inline(always)]
    fn unmake_ordinary(&mut self, undo: &Undo) {
        if undo.is_capture() {
            self.restore(undo.captures, undo.mv, undo.piece);
        }
        self.slide_piece(undo.piece, undo.mv, undo.mv.from());
        self.side = undo.piece.side();
        self.hash = undo.hash;
        self.ending = None;
    }

    /// Hands the move to the other side, as a search does to see what it threatens. A second call
    /// takes that back. It is not for a position with a [berserker](Position::berserker).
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
        if deeper.is_empty() && self.special.is_none() {
            return self.visit_leaves(moves);
        }
        let below = |&mv: &Move| {
            let undo = self.make(mv);
            let count = if deeper.is_empty() { 1 } else { self.count_sequences(deeper) };
            self.unmake(&undo);
            count
        };
        moves.iter().map(below).sum()
    }

    #[inline(never)]
    fn visit_leaves(&mut self, moves: &[Move]) -> u64 {
        for &mv in moves {
            let (line, from, _) = mv.path();
            match self.side {
                Side::Attackers => self.visit(Piece::Attacker, mv),
                _ if !self.king_set[line].contains(from) => self.visit(Piece::Defender, mv),
                _ => self.visit(Piece::King, mv),
            }
        }
        moves.len() as u64
    }

    #[inline(always)]
    fn visit(&mut self, piece: Piece, mv: Move) {
        let undo = self.make_with(piece, mv);
        // A leaf's board, hash and ending are unused here, and must not be optimised away.
        std::hint::black_box(&*self);
        self.unmake_ordinary(&undo);
    }

    #[inline(never)]
    fn restore(&mut self, captures: Captures, mv: Move, piece: Piece) {
        captures.for_each(mv, piece, |square, piece| self.put(square, piece));
    }

    #[inline(never)]
    fn capture(&mut self, mv: Move, piece: Piece) -> Captures {
        let captures = self.captures_by(mv, piece, |_| Places::NONE);
        captures.for_each(mv, piece, |square, piece| self.remove(square, piece));
        captures
    }

    /// Ends the game if the king's square does, after a move that made these captures.
    #[inline(never)]
    pub(super) fn judge_king(&mut self, mut captures: Captures) -> Captures {
        if self.rules.tables().king_on[self.king.index()] & king_on::TRIANGLE_SITE != 0 && self.king_is_in_triangle() {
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
            site => (site & king_on::FORT_SITE != 0 && self.side == Side::Attackers && self.has_exit_fort())
                .then_some(Ending::win(Side::Defenders, Reason::ExitFort)),
        }
    }

    /// The ending of a position that was set up, as if the other side had just moved.
    pub(super) fn standing_ending(&mut self) -> Option<Ending> {
        let encircled = self.rules.tables().encirclement
            && match self.special {
                Some(_) => self.is_encircled_despite_jumps(),
                None => self.side == Side::Defenders && self.is_encircled(),
            };
        self.king_ending()
            .or(encircled.then_some(Ending::win(Side::Attackers, Reason::Encircled)))
            .or_else(|| (!self.can_move(self.side)).then_some(Ending::win(!self.side, Reason::NoMoves)))
    }
}
