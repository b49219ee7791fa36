//! Which moves are legal under special rules, and which of them are forcing.

use crate::error::fail;
use crate::position::Position;
use crate::position::movegen::{nearest_pieces, stops};
use crate::rules::spec::Berserk;
use crate::rules::special::Mover;
use crate::{Error, Kind, Line, Move, MoveList, Places, Side, Square};

impl Position {
    /// Whether a move that is legal, or would be, passes over a piece.
    #[inline(always)]
    pub(super) fn is_jump(&self, mv: Move) -> bool {
        self.occupied(mv.path().0).meets(mv.places_entered())
    }

    /// Where a piece of `side` could jump to from this place. Kings, commanders and knights are never jumped.
    #[inline(always)]
    fn jumps(&self, mover: &Mover, side: Side, line: Line, from: u8) -> Places {
        let landings = mover.landings[line.cell(from)] & !self.occupied(line);
        if landings.is_empty() {
            return landings;
        }
        let hurdles = self.on_line(!side, line) & !self.king_set[line] & !self.men_who(line, Kind::is_officer);
        landings & (hurdles & Places::at(from).neighbours()).neighbours()
    }

    /// Where the piece of `side` on this place can slide or jump to, if nobody is berserk.
    #[inline(always)]
    pub(super) fn ends_of_moves(&self, side: Side, line: Line, from: u8) -> Places {
        let mover = self.mover(side, self.kind_at(line.square(from)));
        stops(mover.slides[line.cell(from)], from, self.occupied(line)) | self.jumps(mover, side, line, from)
    }

    /// Where the king could slide or jump to, if he stood on this place and the defenders were to move.
    #[inline(never)]
    pub(in crate::position) fn special_reach_of_king(&self, line: Line, from: u8) -> Places {
        if self.side == Side::Defenders && self.berserker().is_some_and(|berserker| berserker != self.king) {
            return Places::NONE;
        }
        let mover = self.mover(Side::Defenders, Kind::King);
        stops(mover.slides[line.cell(from)], from, self.occupied(line)) | self.jumps(mover, Side::Defenders, line, from)
    }

    /// For a game that is not over.
    #[inline(never)]
    pub(in crate::position) fn is_special_legal(&self, mv: Move) -> bool {
        let (line, from, to) = mv.path();
        match self.special().run {
            Some(_) if from == to => self.stop() == Some(mv),
            Some(run) => mv.from() == run.berserker && run.ends[usize::from(line.is_file())].contains(to),
            None => {
                self.on_line(self.side, line).contains(from) && self.ends_of_moves(self.side, line, from).contains(to)
            }
        }
    }

    /// Says why a move is illegal, if a berserker's run is the cause.
    pub(in crate::position) fn explain_run(&self, mv: Move) -> Result<(), Error> {
        let Some(berserker) = self.berserker() else { return Ok(()) };
        let (line, from, to) = mv.path();
        match self.stop() {
            _ if mv.from() == berserker && from != to && !self.ends_of_moves(self.side, line, from).contains(to) => {
                Ok(())
            }
            Some(stop) => fail!("the piece on {berserker} is berserk: it captures again, or stops with {stop}"),
            None if self.special_tables().berserk == Berserk::MustCapture => {
                fail!("the piece on {berserker} is berserk, and must capture again")
            }
            None => fail!("the piece on {berserker} is berserk, and must move again"),
        }
    }

    /// Says why a move over one enemy onto an empty square is illegal, in a game that has jumps.
    pub(in crate::position) fn explain_jump(&self, mv: Move) -> Result<(), Error> {
        let (line, from, to) = mv.path();
        let over = line.square((from + to) / 2);
        let is_tried = from.abs_diff(to) == 2
            && self.on_line(!self.side, line).contains((from + to) / 2)
            && self.piece_on(mv.to()).is_none();
        let can_jump = |mover: &Mover| mover.landings.iter().any(|landings| !landings.is_empty());
        if !is_tried || !self.rules.tables().special.iter().any(|tables| tables.movers.iter().any(can_jump)) {
            return Ok(());
        }
        let kind = self.kind_at(mv.from());
        let hurdle = self.kind_at(over);
        let mover = self.mover(self.side, kind);
        if !can_jump(mover) {
            fail!("the piece on {over} is in the way, and by these rules a {kind} does not jump");
        } else if hurdle == Kind::King || hurdle.is_officer() {
            fail!("nobody jumps over a {hurdle}");
        } else if !mover.may_stand.contains(mv.to()) || self.rules.is_special(mv.to()) {
            fail!("that piece may not land on {}", mv.to());
        }
        fail!("a {kind} jumps only from or onto a special square");
    }

    /// The slides of the piece on this place, which has one of the side to move.
    pub(in crate::position) fn special_slide(&self, line: Line, from: u8) -> crate::rules::tables::Slide {
        self.mover(self.side, self.kind_at(line.square(from))).slides[line.cell(from)]
    }

    /// Calls `each` with every legal move of a game that is not over.
    #[inline(always)]
    fn for_each_special_move(&self, mut each: impl FnMut(Move)) {
        if let Some(run) = self.special().run {
            for ((line, from), ends) in run.berserker.lines().into_iter().zip(run.ends) {
                ends.iter().for_each(|to| each(Move::along(line, from, to)));
            }
            return self.stop().into_iter().for_each(each);
        }
        for rank in (1..self.rules.size() + 1).map(Line::rank) {
            for file in self.on_line(self.side, rank).iter() {
                for (line, from) in rank.square(file).lines() {
                    self.ends_of_moves(self.side, line, from).iter().for_each(|to| each(Move::along(line, from, to)));
                }
            }
        }
    }

    #[inline(never)]
    pub(in crate::position) fn generate_special(&self, moves: &mut MoveList) {
        moves.refill(|moves| self.for_each_special_move(|mv| moves.push(mv)));
    }

    pub(in crate::position) fn has_special_move(&self) -> bool {
        let mut has_move = false;
        self.for_each_special_move(|_| has_move = true);
        has_move
    }

    fn push_if_legal(&self, line: Line, starts: Places, to: u8, moves: &mut MoveList) {
        let candidates = (starts & self.on_line(self.side, line)).iter().map(|from| Move::along(line, from, to));
        candidates.filter(|&mv| self.is_special_legal(mv)).for_each(|mv| moves.push(mv));
    }

    #[inline(never)]
    pub(in crate::position) fn push_special_moves_to(&self, target: Square, moves: &mut MoveList) {
        for (line, to) in target.lines() {
            let two_away = Places::at(to).up().up() | Places::at(to).down().down();
            self.push_if_legal(line, nearest_pieces(to, self.occupied(line)) | two_away, to, moves);
        }
    }

    /// Besides blocking an escape, the attackers may take away the man that it jumps, or capture and move again.
    #[inline(never)]
    pub(in crate::position) fn push_special_blocks(&self, escape: Move, moves: &mut MoveList) {
        let (line, path) = (escape.path().0, escape.places_entered());
        let is_on_path = |square: Square| square.lines().iter().any(|&(on, place)| on == line && path.contains(place));
        let has_runs = self.special_tables().berserk != Berserk::No;
        self.for_each_special_move(|mv| {
            let may_go_on = || has_runs && (self.is_jump(mv) || self.may_capture(self.side, mv));
            if is_on_path(mv.to()) || is_on_path(mv.from()) || self.berserker().is_some() || may_go_on() {
                moves.push(mv);
            }
        });
    }

    /// The slides and the jumps that may capture a man.
    #[inline(never)]
    pub(in crate::position) fn push_special_sandwiches(&self, moves: &mut MoveList) {
        self.for_each_sandwich_stop(|line, to| {
            self.push_if_legal(line, nearest_pieces(to, self.occupied(line)), to, moves);
        });
        let jumpers = self.special_men().filter(|man| man.1 == self.side).map(|(square, _, kind)| (square, kind));
        let king = self.king().filter(|_| self.side == Side::Defenders).map(|king| (king, Kind::King));
        for (square, kind) in jumpers.chain(king) {
            let mover = self.mover(self.side, kind);
            for (line, from) in square.lines() {
                for mv in self.jumps(mover, self.side, line, from).iter().map(|to| Move::along(line, from, to)) {
                    if (mover.jump_captures || self.may_capture_without(self.side, mv, Places::at(from)))
                        && self.is_special_legal(mv)
                    {
                        moves.push(mv);
                    }
                }
            }
        }
    }
}
