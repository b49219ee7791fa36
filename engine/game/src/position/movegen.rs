//! Which moves are legal.

use super::Position;
use crate::error::fail;
use crate::moves::Filling;
use crate::rules::tables::Slide;
use crate::{Error, Line, Move, MoveList, Piece, Places, Side, Square};

/// The first place that a piece on `from` can slide down to, and the first above it that it cannot
/// slide up to.
#[inline(always)]
fn span(from: u8, blocked: Places) -> (u8, u8) {
    ((blocked & Places::below(from)).highest() + 1, (blocked & Places::above(from)).lowest())
}

/// The places that a piece on `from` can slide to.
#[inline(always)]
pub(super) fn stops(slide: Slide, from: u8, occupied: Places) -> Places {
    let (low, high) = span(from, occupied | slide.barred);
    Places::range(low, high) & !Places::at(from) & !slide.no_stop
}

/// The first piece on each side of an empty place, or the place past the line's end.
#[inline(always)]
pub(super) fn nearest_pieces(to: u8, occupied: Places) -> Places {
    let (low, high) = span(to, occupied | Places::at(31));
    Places::at(low - 1) | Places::at(high)
}

impl Position {
    #[inline(always)]
    fn slide(&self, piece: Piece, line: Line, from: u8) -> Slide {
        self.rules.tables().slides[piece as usize][line.cell(from)]
    }

    /// The places that `piece` could slide to if it stood on this place of a line.
    #[inline(always)]
    pub fn reach(&self, piece: Piece, line: Line, from: u8) -> Places {
        stops(self.slide(piece, line, from), from, self.occupied(line))
    }

    /// The piece of the side to move that stands on this place.
    #[inline(always)]
    pub(super) fn mover_on(&self, line: Line, place: u8) -> Piece {
        if self.king_set[line].contains(place) { Piece::King } else { self.side.man() }
    }

    /// Whether the side to move may play this, whatever bits it was made from.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (line, from, to) = mv.path();
        self.ending.is_none()
            && self.on_line(self.side, line).contains(from)
            && match self.special {
                None => self.reach(self.mover_on(line, from), line, from).contains(to),
                Some(_) => self.is_special_legal(mv),
            }
    }

    /// Whether zones and ranges allow a move that no piece is in the way of.
    #[inline(always)]
    pub(super) fn zones_allow(&self, mv: Move) -> bool {
        let (line, from, to) = mv.path();
        let slide = self.slide(self.mover_on(line, from), line, from);
        (slide.barred & mv.places_entered() | slide.no_stop & Places::at(to)).is_empty()
    }

    /// Says why a move is illegal, if it is.
    #[inline]
    pub fn check(&self, mv: Move) -> Result<(), Error> {
        if self.is_legal(mv) { Ok(()) } else { self.explain(mv).map_err(|why| why.at(format_args!("{mv} is illegal"))) }
    }

    #[cold]
    fn explain(&self, mv: Move) -> Result<(), Error> {
        let (line, from, _) = mv.path();
        let size = self.rules.size();
        if let Some(ending) = self.ending {
            fail!("the game is over ({}, {})", ending.winner, ending.reason);
        }
        if !mv.from().fits(size) || !mv.to().fits(size) {
            fail!("it is off the {size}x{size} board");
        }
        self.explain_run(mv)?;
        if mv.from() == mv.to() {
            let has_runs = self.rules.has_berserk_moves();
            fail!(
                "it goes nowhere{}",
                if has_runs {
                    ", and there is no run to stop: a turn ends by itself when nothing more can be taken"
                } else {
                    ""
                }
            );
        }
        if self.piece_on(mv.from()).map(Piece::side) != Some(self.side) {
            fail!("the {} are to move, and have no piece on {}", self.side, mv.from());
        }
        self.explain_jump(mv)?;
        let path = mv.places_entered();
        let slide = match self.special {
            None => self.slide(self.mover_on(line, from), line, from),
            Some(_) => self.special_slide(line, from),
        };
        let nearest = |places: Places| places.iter().min_by_key(|place| place.abs_diff(from));
        match (nearest(path & self.occupied(line)), nearest(path & slide.barred)) {
            (Some(place), _) => fail!("the piece on {} is in the way", line.square(place)),
            (_, Some(place)) => {
                fail!("{} is closed to that piece, or out of its range", line.square(place))
            }
            _ => fail!("that piece may not stop on {}", mv.to()),
        }
    }

    /// The legal moves. [`Position::generate`] gives them without allocating.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        moves.to_vec()
    }

    /// Fills `moves` with the legal moves; a finished game has none.
    #[inline(always)]
    pub fn generate(&self, moves: &mut MoveList) {
        if self.ending.is_some() {
            return moves.clear();
        }
        if self.special.is_some() {
            return self.generate_special(moves);
        }
        moves.refill(
            #[inline(always)]
            |moves| {
                for rank in (1..self.rules.size() + 1).map(Line::rank) {
                    for file in self.on_line(self.side, rank).iter() {
                        let piece = self.mover_on(rank, file);
                        self.push_slides(piece, rank, file, moves);
                        self.push_slides(piece, Line::file(file), rank.number(), moves);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn push_slides(&self, piece: Piece, line: Line, from: u8, moves: &mut Filling) {
        let slide = self.slide(piece, line, from);
        let occupied = self.occupied(line);
        if slide.no_stop.meets(!occupied) {
            return self.reach(piece, line, from).iter().for_each(|to| moves.push(Move::along(line, from, to)));
        }
        let (low, high) = span(from, occupied | slide.barred);
        moves.push_run(Move::along(line, from, low - 1), usize::from(from - low));
        moves.push_run(Move::along(line, from, from), usize::from(high - from - 1));
    }

    /// Adds the legal moves that stop on `target`, which is empty.
    #[inline(always)]
    pub fn push_moves_to(&self, target: Square, moves: &mut MoveList) {
        if self.special.is_some() {
            return self.push_special_moves_to(target, moves);
        }
        for (line, to) in target.lines() {
            self.push_moves_along(line, to, moves);
        }
    }

    /// Adds the legal moves along one line that stop on its empty place `to`.
    #[inline(always)]
    pub(super) fn push_moves_along(&self, line: Line, to: u8, moves: &mut MoveList) {
        for from in (nearest_pieces(to, self.occupied(line)) & self.on_line(self.side, line)).iter() {
            if self.zones_allow(Move::along(line, from, to)) {
                moves.push(Move::along(line, from, to));
            }
        }
    }

    #[inline(always)]
    fn can_step_along(&self, side: Side, line: Line) -> bool {
        self.on_line(side, line).neighbours().meets(self.rules.tables().ordinary[line] & !self.occupied(line))
    }

    /// Whether `side`, which is to move, can.
    #[inline(always)]
    pub(super) fn can_move(&mut self, side: Side) -> bool {
        self.can_step_along(side, self.free_line[side as usize]) || self.find_free_line()
    }

    #[cold]
    fn find_free_line(&mut self) -> bool {
        let size = self.rules.size();
        if let Some(line) = Line::all(size).find(|&line| self.can_step_along(self.side, line)) {
            self.free_line[self.side as usize] = line;
            return true;
        }
        if self.special.is_some() {
            return self.has_special_move();
        }
        Line::all(size).any(|line| {
            self.on_line(self.side, line)
                .iter()
                .any(|from| !self.reach(self.mover_on(line, from), line, from).is_empty())
        })
    }
}
