//! Special men, jumps and berserk moves. A position whose rules have none of them never comes here.

mod captures;
mod make;
mod movegen;

use super::{Position, hash};
use crate::error::fail;
use crate::kind::Taflman;
use crate::rules::spec::Berserk;
use crate::rules::special::{Mover, SpecialTables};
use crate::square_set::SquareSet;
use crate::{Error, Kind, Line, Move, Piece, Places, Side, Square, Undo};

/// A piece that has captured, and is to move again.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    berserker: Square,
    /// Where it may go, on its rank and on its file.
    ends: [Places; 2],
}

/// What such a position holds besides its pieces.
#[derive(Clone)]
pub(super) struct Special {
    /// Where the special men stand.
    men: SquareSet,
    /// Their kinds. Every other square reads as a man's.
    kinds: [Kind; Square::COUNT],
    run: Option<Run>,
    /// What an [`Undo`] has no room for: the kind of each man taken so far, and each run that a move went on from.
    fallen: Vec<Kind>,
    past_runs: Vec<Run>,
}

impl Special {
    pub fn new() -> Box<Special> {
        let kinds = [Kind::Man; Square::COUNT];
        Box::new(Special { men: SquareSet::EMPTY, kinds, run: None, fallen: Vec::new(), past_runs: Vec::new() })
    }
}

impl PartialEq for Special {
    fn eq(&self, other: &Special) -> bool {
        self.kinds == other.kinds && self.run == other.run
    }
}

impl Position {
    /// What stands on a square, in full.
    #[inline]
    pub fn kind_on(&self, square: Square) -> Option<Kind> {
        Some(match (self.piece_on(square)?, &self.special) {
            (Piece::King, _) => Kind::King,
            (_, Some(special)) => special.kinds[square.index()],
            (_, None) => Kind::Man,
        })
    }

    /// Every commander, knight, mercenary and guard, in the order of squares.
    pub fn special_men(&self) -> impl Iterator<Item = (Square, Side, Kind)> {
        self.special.iter().flat_map(move |special| {
            let ranks = (1..=self.rules.size()).map(Line::rank);
            let squares = ranks.flat_map(|rank| special.men[rank].iter().map(move |file| rank.square(file)));
            squares.map(|square| {
                let is_attacker = self.pieces[Side::Attackers as usize].contains(square);
                (square, if is_attacker { Side::Attackers } else { Side::Defenders }, special.kinds[square.index()])
            })
        })
    }

    /// The piece that has just captured and is to move again, if there is one. No other may move.
    #[inline]
    pub fn berserker(&self) -> Option<Square> {
        Some(self.special.as_ref()?.run?.berserker)
    }

    /// The move that ends the berserker's run where he stands, if the rules let him.
    pub fn stop(&self) -> Option<Move> {
        let berserker = self.berserker().filter(|_| self.ending.is_none())?;
        (self.special_tables().berserk == Berserk::MayCapture).then(|| Move::stop(berserker))
    }

    /// The [stop](Position::stop) that a record has left out, if its next move is by the other side.
    pub fn stop_before(&self, mv: Move) -> Option<Move> {
        self.stop().filter(|_| self.piece_on(mv.from()).is_some_and(|piece| piece.side() != self.side))
    }

    /// The kinds of [`Undo::captured`], in that order, for the move that has just been made here.
    pub fn kinds_captured(&self, made: &Undo) -> Vec<Kind> {
        let fallen = self.special.as_ref().map_or(&[][..], |special| &special.fallen);
        let men = made.captured().filter(|&(_, piece)| piece != Piece::King).count();
        let mut kinds = fallen[fallen.len().saturating_sub(men)..].iter().copied();
        let kind = |(_, piece)| if piece == Piece::King { Kind::King } else { kinds.next().unwrap_or(Kind::Man) };
        made.captured().map(kind).collect()
    }

    #[inline(always)]
    fn special(&self) -> &Special {
        self.special.as_ref().expect("only special rules come here")
    }

    #[inline(always)]
    fn special_mut(&mut self) -> &mut Special {
        self.special.as_mut().expect("only special rules come here")
    }

    #[inline(always)]
    fn special_tables(&self) -> &SpecialTables {
        self.rules.tables().special.as_ref().expect("only special rules come here")
    }

    /// The kind of the piece on a square that has one.
    #[inline(always)]
    fn kind_at(&self, square: Square) -> Kind {
        if square == self.king { Kind::King } else { self.special().kinds[square.index()] }
    }

    #[inline(always)]
    fn mover(&self, side: Side, kind: Kind) -> &Mover {
        &self.special_tables().movers[Taflman { side, kind }.index()]
    }

    /// Makes the man on a square one of this special kind or, if he is one, an ordinary man again.
    #[inline(always)]
    pub(super) fn toggle_kind(&mut self, square: Square, kind: Kind) {
        self.hash ^= hash::kind(kind, square);
        let special = self.special_mut();
        special.men.toggle(square);
        special.kinds[square.index()] = if special.men.contains(square) { kind } else { Kind::Man };
    }

    /// Lets the piece on a square of a position that was set up go on with its run.
    pub(super) fn set_berserker(&mut self, square: Square) -> Result<(), Error> {
        if self.rules.tables().special.as_ref().is_none_or(|tables| tables.berserk == Berserk::No) {
            fail!("`!` marks a piece that has gone berserk, and {} has no berserk moves", self.rules.name());
        }
        if self.piece_on(square).map(Piece::side) != Some(self.side) {
            fail!("the piece on {square} is marked as berserk, but the {} are to move", self.side);
        }
        if !self.start_run(square) {
            fail!("the piece on {square} is marked as berserk, but has no move to go on with");
        }
        Ok(())
    }
}
