//! What a piece captures when it arrives on a square.

use super::Position;
use crate::{Line, Move, Piece, Places, Side, Square};

/// The pieces that one move removes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Captures {
    /// Enemy men on the line of the move; or just [`Captures::MOVER`].
    pub along: Places,
    /// Enemy men on the line that crosses it where it stops.
    pub across: Places,
    /// Enemy men on the rims beside those two lines, in a shieldwall that it closed from the front.
    pub fronted: [Places; 2],
    pub king: Square,
    pub any: bool,
}

impl Captures {
    pub const NONE: Captures = Captures {
        along: Places::NONE,
        across: Places::NONE,
        fronted: [Places::NONE; 2],
        king: Square::NONE,
        any: false,
    };
    /// No square has this place, so it stands for the piece that moved, lost to self-capture.
    const MOVER: Places = Places::at(0);

    #[inline(always)]
    pub fn took_mover(self) -> bool {
        self.along == Captures::MOVER
    }

    /// Calls `each` with the pieces that `piece` took by playing `mv`, but for those that it fronted.
    #[inline(always)]
    pub fn for_each(self, mv: Move, piece: Piece, mut each: impl FnMut(Square, Piece)) {
        let ((line, _, to), victim) = (mv.path(), (!piece.side()).man());
        if self.took_mover() {
            each(mv.to(), piece);
        } else {
            self.along.iter().for_each(|place| each(line.square(place), victim));
        }
        self.across.iter().for_each(|place| each(line.crossing(to).square(place), victim));
        if self.king != Square::NONE {
            each(self.king, Piece::King);
        }
    }

    #[inline(always)]
    pub fn for_each_fronted(self, mv: Move, piece: Piece, mut each: impl FnMut(Square, Piece)) {
        if self.fronted != [Places::NONE; 2] {
            let squares = arrival(mv).into_iter().zip(self.fronted);
            let squares =
                squares.flat_map(|((line, _), men)| men.iter().map(move |place| line.outward().square(place)));
            for square in squares {
                each(square, (!piece.side()).man());
            }
        }
    }
}

/// The foes that a piece arriving on `to` traps along one rank or file.
#[inline]
fn trapped(to: Places, foes: Places, anvils: Places) -> Places {
    let above = to.up() & anvils.down();
    let below = to.down() & anvils.up();
    (above | below) & foes
}

/// The two lines through the square where a move stops, each with that square as a set.
#[inline]
pub(super) fn arrival(mv: Move) -> [(Line, Places); 2] {
    let (line, _, to) = mv.path();
    [(line, Places::at(to)), (line.crossing(to), Places::at(line.number()))]
}

impl Position {
    /// False for most slides that capture nothing, and for none that does. The move need not have
    /// been made: an enemy beside its end has on his far side neither its start nor its end.
    #[inline(always)]
    pub(super) fn may_capture(&self, mover: Side, mv: Move) -> bool {
        self.may_capture_without(mover, mv, Places::NONE)
    }

    /// The same for a jump, whose `start` closes no sandwich.
    #[inline(always)]
    pub(super) fn may_capture_without(&self, mover: Side, mv: Move, start: Places) -> bool {
        let may_close = &self.rules.tables().may_close[!mover as usize];
        let traps = |line: Line, left: Places| {
            let foes = self.on_line(!mover, line);
            let anvils = self.on_line(mover, line) & !left | may_close[line];
            (foes & anvils.down()).down() | (foes & anvils.up()).up()
        };
        let (line, _, to) = mv.path();
        traps(line, start).contains(to) | traps(line.crossing(to), Places::NONE).contains(line.number())
    }

    /// What `piece`, which now stands where `mv` stops, captures. `guards` are neither anvils nor victims.
    #[inline]
    pub(super) fn captures_by(&self, mv: Move, piece: Piece, guards: impl Fn(Line) -> Places + Copy) -> Captures {
        let tables = self.rules.tables();
        let arrival = arrival(mv);
        let is_king = piece == Piece::King;
        if tables.self_capture && !(is_king && tables.goals.contains(self.king)) {
            let between_foes =
                |&(line, to): &(Line, Places)| (self.armed(!self.side, line) & !guards(line)).flanked().meets(to);
            if arrival.iter().any(between_foes) {
                return Captures { along: Captures::MOVER, any: true, ..Captures::NONE };
            }
        }
        if is_king && !tables.king_is_hammer {
            return Captures::NONE;
        }
        let along = self.men_taken(arrival[0], guards);
        let across = self.men_taken(arrival[1], guards);
        let takes_king =
            self.side == Side::Attackers && arrival.iter().any(|&(line, to)| self.takes_king(line, to, guards));
        let king = if takes_king { self.king } else { Square::NONE };
        Captures { along, across, king, any: takes_king || !(along | across).is_empty(), ..Captures::NONE }
    }

    /// A side's pieces that an enemy can be captured against.
    #[inline]
    pub(super) fn armed(&self, side: Side, line: Line) -> Places {
        let unarmed = if self.rules.tables().king_is_anvil { Places::NONE } else { self.king_set[line] };
        self.on_line(side, line) & !unarmed
    }

    /// Everything on a line that closes a sandwich on `victim`.
    #[inline]
    pub(super) fn anvils(&self, victim: Piece, line: Line) -> Places {
        let tables = self.rules.tables();
        let occupied = self.occupied(line);
        let hostile = tables.hostile_empty[victim as usize][line] & !occupied
            | tables.hostile_occupied[victim as usize][line] & occupied;
        self.armed(!victim.side(), line) | hostile
    }

    #[inline]
    fn men_taken(&self, (line, to): (Line, Places), guards: impl Fn(Line) -> Places) -> Places {
        let (tables, guards) = (self.rules.tables(), guards(line));
        let men = self.on_line(!self.side, line) & !self.king_set[line] & !guards;
        let anvils = self.anvils((!self.side).man(), line) & !(guards & self.on_line(self.side, line));
        let mut taken = trapped(to, men, anvils);
        if tables.shieldwall && tables.is_rim(line) {
            taken |= self.shieldwalls(line, to) & men;
        }
        if tables.linnaean_capture && self.side == Side::Attackers && self.attackers_beside(self.king) == 3 {
            taken |= trapped(to, men, self.king_set[line] & tables.throne[line]);
        }
        taken
    }

    /// The rows that a piece arriving on `to` pins against the edge `rim`.
    fn shieldwalls(&self, rim: Line, to: Places) -> Places {
        let pinned = self.on_line(!self.side, rim) & self.armed(self.side, rim.inward());
        let ends = self.armed(self.side, rim) | self.rules.tables().shieldwall_ends[rim];
        let wall = |step: fn(Places) -> Places| {
            let (mut row, mut next) = (Places::NONE, step(to));
            while next.meets(pinned) {
                row |= next;
                next = step(next);
            }
            if next.meets(ends) && row.meets(row.up()) { row } else { Places::NONE }
        };
        wall(Places::up) | wall(Places::down)
    }

    /// Whether an attacker arriving on `to` takes the king from along this line.
    #[inline]
    pub(super) fn takes_king(&self, line: Line, to: Places, guards: impl Fn(Line) -> Places) -> bool {
        let king = self.king_set[line];
        if !king.meets(to.neighbours()) {
            return false;
        }
        let tables = self.rules.tables();
        let anvils = |line| self.anvils(Piece::King, line) & !(guards(line) & self.on_line(Side::Attackers, line));
        if !tables.king_needs_four.contains(self.king) {
            return !trapped(to, king, anvils(line)).is_empty();
        }
        let sides = |line| anvils(line) | tables.walls_against_king();
        let across = line.crossing(king.lowest());
        !trapped(to, king, sides(line)).is_empty() && sides(across).flanked().meets(self.king_set[across])
    }

    /// How many attackers stand next to a square.
    #[inline]
    pub fn attackers_beside(&self, square: Square) -> u32 {
        let beside = |(line, place): (Line, u8)| {
            let near = self.on_line(Side::Attackers, line).window(place, 1);
            (near & 1) + (near >> 2)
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
