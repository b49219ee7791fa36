//! What special men and special rules add to captures, and to encirclement.

use crate::position::Position;
use crate::position::captures::{Captures, arrival};
use crate::rules::spec::ByCommanders;
use crate::{Kind, Line, Move, Piece, Places, Side, Square};

impl Position {
    /// The places on a line that hold special men of these kinds.
    #[inline(always)]
    pub(super) fn men_who(&self, line: Line, is_wanted: impl Fn(Kind) -> bool) -> Places {
        let special = self.special();
        let wanted = special.men[line].iter().filter(|&place| is_wanted(special.kinds[line.square(place).index()]));
        wanted.fold(Places::NONE, |places, place| places | Places::at(place))
    }

    /// What a piece of this kind, which now stands where `mv` stops, captures.
    pub(super) fn special_captures_by(&self, mv: Move, piece: Piece, kind: Kind, is_jump: bool) -> Captures {
        let guards = |line| self.men_who(line, |kind| kind == Kind::Guard);
        let mut captures = if kind == Kind::Guard { Captures::NONE } else { self.captures_by(mv, piece, guards) };
        if captures.took_mover() {
            return captures;
        }
        let tables = self.special_tables();
        if is_jump && self.mover(self.side, kind).jump_captures {
            let (_, from, to) = mv.path();
            captures.along |= Places::at((from + to) / 2);
        }
        let is_armed = kind != Kind::Guard && (piece != Piece::King || self.rules.tables().king_is_hammer);
        if tables.shieldwall_from_front && is_armed {
            captures.fronted = arrival(mv).map(|(line, to)| self.wall_in_front(line, to, guards));
        }
        if self.side == Side::Attackers && tables.by_commanders != ByCommanders::No {
            if kind.is_officer() && arrival(mv).iter().any(|&(line, to)| self.commander_takes_king(line, to)) {
                captures.king = self.king;
            } else if tables.by_commanders == ByCommanders::Only {
                captures.king = Square::NONE;
            }
        }
        let men = captures.along | captures.across | captures.fronted[0] | captures.fronted[1];
        Captures { any: !men.is_empty() || captures.king != Square::NONE, ..captures }
    }

    /// The men of the shieldwall that a piece closes by arriving on `to`, a step in from the rim.
    fn wall_in_front(&self, line: Line, to: Places, guards: impl Fn(Line) -> Places) -> Places {
        let (tables, rim) = (self.rules.tables(), line.outward());
        let pinned = self.on_line(!self.side, rim) & self.armed(self.side, line);
        if !tables.is_rim(rim) || !pinned.meets(to) {
            return Places::NONE;
        }
        let row = to.spread(pinned);
        let ends = self.armed(self.side, rim) | tables.shieldwall_ends[rim];
        let is_closed = row.count() >= 2 && !(row.neighbours() & !row).meets(!ends);
        if is_closed { row & !self.king_set[rim] & !guards(rim) } else { Places::NONE }
    }

    /// Whether a commander arriving on `to` takes the king, against another or against a corner.
    pub(in crate::position) fn commander_takes_king(&self, line: Line, to: Places) -> bool {
        let (tables, king) = (self.rules.tables(), self.king_set[line]);
        if !king.meets(to.neighbours()) || tables.throne[line].meets(king | king.neighbours()) {
            return false;
        }
        let corners = self.special_tables().corners[line] & self.anvils(Piece::King, line);
        let officers = self.men_who(line, Kind::is_officer) & self.on_line(Side::Attackers, line);
        (king.neighbours() & !to).meets(officers | corners)
    }

    /// No ring holds a defender who can jump straight to the rim.
    #[inline(always)]
    pub(in crate::position) fn is_encircled_despite_jumps(&self) -> bool {
        let jumps_to_rim = |(line, from): (Line, u8)| {
            self.ends_of_moves(Side::Defenders, line, from).meets(Places::at(1) | Places::at(self.rules.size()))
        };
        let defenders = || self.men_of(Side::Defenders).chain(self.king());
        !self.defenders_on_rim() && self.is_encircled() && !defenders().flat_map(Square::lines).any(jumps_to_rim)
    }
}
