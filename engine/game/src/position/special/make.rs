//! Making and unmaking a move under special rules.

use super::Run;
use crate::position::captures::Captures;
use crate::position::movegen::stops;
use crate::position::undo::Marks;
use crate::position::{Position, hash};
use crate::rules::spec::Berserk;
use crate::rules::tables::king_on;
use crate::{Ending, Kind, Line, Move, Piece, Places, Reason, Side, Square, Undo};

impl Position {
    #[inline(never)]
    pub(in crate::position) fn make_special(&mut self, mv: Move) -> Undo {
        let (side, (line, from, to)) = (self.side, mv.path());
        let piece = self.mover_on(line, from);
        let kind = self.kind_at(mv.from());
        let mut undo = Undo { hash: self.hash, captures: Captures::NONE, mv, piece, kind, marks: Marks::SPECIAL };
        if let Some(run) = self.special().run {
            self.special_mut().run = None;
            self.special_mut().past_runs.push(run);
            self.hash ^= hash::berserker(run.berserker);
            undo.marks |= Marks::BERSERK;
        }
        if from != to {
            let is_jump = self.is_jump(mv);
            let may_capture = is_jump || self.may_capture(side, mv);
            self.hash ^= hash::piece(piece, line, from) ^ hash::piece(piece, line, to);
            self.slide_piece(piece, mv, mv.to());
            self.move_kind(kind, mv.from(), mv.to());
            if may_capture {
                undo.marks.set(Marks::JUMP, is_jump);
                self.capture_special(&mut undo);
            }
        }
        self.pass();

        if self.rules.tables().king_on[self.king.index()] & !king_on::SPECIAL != 0 {
            undo.captures = self.judge_king(undo.captures);
            if self.ending.is_some() {
                return undo;
            }
        }
        if self.rules.tables().encirclement && self.is_encircled_despite_jumps() {
            self.ending = Some(Ending::win(Side::Attackers, Reason::Encircled));
        } else if undo.is_capture() && !undo.captures.took_mover() && self.goes_on(mv.to()) {
            undo.marks |= Marks::KEEPS_TURN;
        } else if !self.can_move(!side) {
            self.ending = Some(Ending::win(side, Reason::NoMoves));
        }
        undo
    }

    #[inline(never)]
    pub(in crate::position) fn unmake_special(&mut self, undo: &Undo) {
        if undo.is_capture() {
            self.restore_special(undo);
        }
        if !undo.mv.is_stop() {
            self.slide_piece(undo.piece, undo.mv, undo.mv.from());
            self.move_kind(undo.kind, undo.mv.to(), undo.mv.from());
        }
        let special = self.special_mut();
        special.run = if undo.is_berserk() { special.past_runs.pop() } else { None };
        self.side = undo.piece.side();
        self.hash = undo.hash;
        self.ending = None;
    }

    #[inline(always)]
    fn move_kind(&mut self, kind: Kind, from: Square, to: Square) {
        if kind.is_special() {
            self.toggle_kind(from, kind);
            self.toggle_kind(to, kind);
        }
    }

    #[inline(never)]
    fn capture_special(&mut self, undo: &mut Undo) {
        undo.captures = self.special_captures_by(undo.mv, undo.piece, undo.kind, undo.is_jump());
        let mut is_plain = undo.captures.fronted == [Places::NONE; 2];
        undo.for_each_captured(|square, piece| {
            let kind = self.kind_at(square);
            self.remove(square, piece);
            match kind {
                Kind::King => return,
                Kind::Man => {}
                Kind::Mercenary => self.put(square, (!piece.side()).man()),
                _ => self.toggle_kind(square, kind),
            }
            is_plain &= kind == Kind::Man;
            self.special_mut().fallen.push(kind);
        });
        undo.marks.set(Marks::UNUSUAL_CAPTURE, !is_plain);
    }

    #[inline(never)]
    fn restore_special(&mut self, undo: &Undo) {
        let mut first = self.special().fallen.len();
        undo.for_each_captured(|_, piece| first -= usize::from(piece != Piece::King));
        let mut next = first;
        undo.for_each_captured(|square, piece| {
            if piece != Piece::King {
                match self.special().fallen[next] {
                    Kind::Man => {}
                    Kind::Mercenary => self.remove(square, (!piece.side()).man()),
                    kind => self.toggle_kind(square, kind),
                }
                next += 1;
            }
            self.put(square, piece);
        });
        self.special_mut().fallen.truncate(first);
    }

    /// Takes the turn back for the piece that has just captured, if it may move again.
    #[inline(never)]
    fn goes_on(&mut self, berserker: Square) -> bool {
        self.pass();
        let goes_on = self.start_run(berserker);
        if !goes_on {
            self.pass();
        }
        goes_on
    }

    /// Makes this piece of the side to move the berserker, if it has a move that the rules let one make.
    pub(super) fn start_run(&mut self, berserker: Square) -> bool {
        let berserk = self.special_tables().berserk;
        if berserk == Berserk::No || self.men(Side::Attackers) == 0 {
            return false;
        }
        let lines = berserker.lines();
        let every = lines.map(|(line, from)| self.ends_of_moves(self.side, line, from));
        let capturing = [0, 1].map(|axis| {
            let (line, from) = lines[axis];
            let ends = every[axis].iter().filter(|&to| self.would_capture(Move::along(line, from, to)));
            ends.fold(Places::NONE, |ends, to| ends | Places::at(to))
        });
        let escaping = |axis: usize| match berserker == self.king {
            true => every[axis] & self.rules.goals(lines[axis].0),
            false => Places::NONE,
        };
        let ends = match berserk {
            Berserk::MayCapture | Berserk::MustCapture => [0, 1].map(|axis| capturing[axis] | escaping(axis)),
            Berserk::MustMoveIfItCanCapture if capturing == [Places::NONE; 2] => capturing,
            Berserk::MustMove if !self.can_slide(berserker) => [Places::NONE; 2],
            _ => every,
        };
        if ends == [Places::NONE; 2] {
            return false;
        }
        self.special_mut().run = Some(Run { berserker, ends });
        self.hash ^= hash::berserker(berserker);
        true
    }

    fn can_slide(&self, square: Square) -> bool {
        let slides = |(line, from): (Line, u8)| stops(self.special_slide(line, from), from, self.occupied(line));
        square.lines().into_iter().any(|place| !slides(place).is_empty())
    }

    fn would_capture(&mut self, mv: Move) -> bool {
        let (is_jump, kind) = (self.is_jump(mv), self.kind_at(mv.from()));
        if !is_jump && !self.may_capture(self.side, mv) {
            return false;
        }
        let piece = if kind == Kind::King { Piece::King } else { self.side.man() };
        self.slide_piece(piece, mv, mv.to());
        let captures = self.special_captures_by(mv, piece, kind, is_jump);
        self.slide_piece(piece, mv, mv.from());
        captures.any && !captures.took_mover()
    }
}
