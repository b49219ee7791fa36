//! What a piece captures when it arrives on a square.

use super::Position;
use crate::internal::{Bits, Line};
use crate::{Move, Piece, Side, Square};

/// The pieces that one move removes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Captures {
    /// Enemy men on the line of the move.
    pub along: u32,
    /// Enemy men on the line that crosses it where it stops.
    pub across: u32,
    pub king: Square,
    /// The piece that moved, by self-capture.
    pub mover: bool,
    pub any: bool,
}

impl Captures {
    pub const NONE: Captures = Captures { along: 0, across: 0, king: Square::NONE, mover: false, any: false };

    /// Calls `each` with the pieces that `piece` took by playing `mv`.
    #[inline(always)]
    pub fn for_each(self, mv: Move, piece: Piece, mut each: impl FnMut(Square, Piece)) {
        let ((line, _, to), victim) = (mv.path(), (!piece.side()).man());
        Bits(self.along).for_each(|place| each(line.square(place), victim));
        Bits(self.across).for_each(|place| each(line.crossing(to).square(place), victim));
        if self.mover {
            each(mv.to(), piece);
        }
        if self.king != Square::NONE {
            each(self.king, Piece::King);
        }
    }
}

/// The foes that a piece arriving on `to` traps along one rank or file.
#[inline]
fn trapped(to: u32, foes: u32, anvils: u32) -> u32 {
    let above = to << 1 & anvils >> 1;
    let below = to >> 1 & anvils << 1;
    (above | below) & foes
}

/// The two lines through the square where a move stops, each with that square as a set.
#[inline]
fn arrival(mv: Move) -> [(Line, u32); 2] {
    let (line, _, to) = mv.path();
    [(line, 1 << to), (line.crossing(to), 1 << line.number())]
}

impl Position {
    /// False for most moves that capture nothing, and for none that does. The move need not have
    /// been made: an enemy beside its end has on his far side neither its start nor its end.
    #[inline(always)]
    pub(super) fn may_capture(&self, mover: Side, mv: Move) -> bool {
        let may_close = &self.rules.tables().may_close[!mover as usize];
        let traps = |line: Line| {
            let (foes, anvils) = (self.on_line(!mover, line), self.on_line(mover, line) | may_close[line]);
            (foes & anvils >> 1) >> 1 | (foes & anvils << 1) << 1
        };
        let (line, _, to) = mv.path();
        (traps(line) >> to | traps(line.crossing(to)) >> line.number()) & 1 != 0
    }

    /// What `piece`, which now stands where `mv` stops, captures.
    #[inline]
    pub(super) fn captures_by(&self, mv: Move, piece: Piece) -> Captures {
        let tables = self.rules.tables();
        let arrival = arrival(mv);
        let is_king = piece == Piece::King;
        if tables.self_capture && !(is_king && tables.goals.contains(self.king)) {
            let between_foes = |&(line, to): &(Line, u32)| {
                let foes = self.armed(!self.side, line);
                foes << 1 & foes >> 1 & to != 0
            };
            if arrival.iter().any(between_foes) {
                return Captures { mover: true, any: true, ..Captures::NONE };
            }
        }
        if is_king && !tables.king_is_hammer {
            return Captures::NONE;
        }
        let (along, across) = (self.men_taken(arrival[0]), self.men_taken(arrival[1]));
        let takes_king = self.side == Side::Attackers && arrival.iter().any(|&(line, to)| self.takes_king(line, to));
        let king = if takes_king { self.king } else { Square::NONE };
        Captures { along, across, king, mover: false, any: takes_king || along | across != 0 }
    }

    /// A side's pieces that an enemy can be captured against.
    #[inline]
    pub(super) fn armed(&self, side: Side, line: Line) -> u32 {
        let unarmed = if self.rules.tables().king_is_anvil { 0 } else { self.king_set[line] };
        self.on_line(side, line) & !unarmed
    }

    /// Everything on a line that closes a sandwich on `victim`.
    #[inline]
    pub(super) fn anvils(&self, victim: Piece, line: Line) -> u32 {
        let tables = self.rules.tables();
        let occupied = self.occupied(line);
        let hostile = tables.hostile_empty[victim as usize][line] & !occupied
            | tables.hostile_occupied[victim as usize][line] & occupied;
        self.armed(!victim.side(), line) | hostile
    }

    #[inline]
    fn men_taken(&self, (line, to): (Line, u32)) -> u32 {
        let tables = self.rules.tables();
        let men = self.on_line(!self.side, line) & !self.king_set[line];
        let mut taken = trapped(to, men, self.anvils((!self.side).man(), line));
        if tables.shieldwall && tables.is_rim(line) {
            taken |= self.shieldwalls(line, to) & men;
        }
        if tables.linnaean_capture && self.side == Side::Attackers && self.attackers_beside(self.king) == 3 {
            taken |= trapped(to, men, self.king_set[line] & tables.throne[line]);
        }
        taken
    }

    /// The rows that a piece arriving on `to` pins against the edge `rim`.
    fn shieldwalls(&self, rim: Line, to: u32) -> u32 {
        let front = self.armed(self.side, rim.beside(if rim.number() == 1 { 1 } else { -1 }));
        let pinned = self.on_line(!self.side, rim) & front;
        let ends = self.armed(self.side, rim) | self.rules.tables().shieldwall_ends[rim];
        let wall = |step: fn(u32) -> u32| {
            let (mut row, mut next) = (0u32, step(to));
            while next & pinned != 0 {
                row |= next;
                next = step(next);
            }
            if next & ends != 0 && !row.is_power_of_two() { row } else { 0 }
        };
        wall(|place| place << 1) | wall(|place| place >> 1)
    }

    /// Whether an attacker arriving on `to` takes the king from along this line.
    #[inline]
    pub(super) fn takes_king(&self, line: Line, to: u32) -> bool {
        let king = self.king_set[line];
        if king & (to << 1 | to >> 1) == 0 {
            return false;
        }
        let tables = self.rules.tables();
        if !tables.king_needs_four.contains(self.king) {
            return trapped(to, king, self.anvils(Piece::King, line)) != 0;
        }
        let walls = if tables.taken_on_edge { !tables.on_board() } else { 0 };
        let across = line.crossing(king.trailing_zeros() as u8);
        let sides = self.anvils(Piece::King, across) | walls;
        trapped(to, king, self.anvils(Piece::King, line) | walls) != 0
            && sides << 1 & sides >> 1 & self.king_set[across] != 0
    }

    /// How many attackers stand next to a square.
    #[doc(hidden)]
    #[inline]
    pub fn attackers_beside(&self, square: Square) -> u32 {
        let beside = |(line, place): (Line, u8)| {
            let near = self.on_line(Side::Attackers, line) << 1 >> place;
            (near & 1) + (near >> 2 & 1)
        };
        let [rank, file] = square.lines();
        beside(rank) + beside(file)
    }

    /// The three squares of each throne triangle that would hold the king where he stands.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [Square; 3]> {
        [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().filter_map(|(files, ranks)| {
            let throne = self.king.offset(files, ranks);
            let figure = [self.king.offset(-files, -ranks), throne.offset(ranks, files), throne.offset(-ranks, -files)];
            self.rules.is_throne(throne).then_some(figure)
        })
    }

    pub(super) fn king_is_in_triangle(&self) -> bool {
        let attackers = &self.pieces[Side::Attackers as usize];
        self.triangles().any(|figure| figure.iter().all(|&square| attackers.contains(square)))
    }
}
