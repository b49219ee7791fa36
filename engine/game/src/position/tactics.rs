//! The moves that sandwich a man, found without listing the others.

use super::Position;
use super::lanes::{LANES, Lanes};
use crate::square_set::SquareSet;
use crate::{Line, MoveList, Places};

impl Position {
    /// For each line, the places along it where the side to move can slide a piece into a sandwich.
    /// Zones and ranges may yet bar such a move.
    #[inline(always)]
    fn sandwich_stops(&self) -> SquareSet {
        let tables = self.rules.tables();
        let own = &self.pieces[self.side as usize];
        let foes = &self.pieces[!self.side as usize];
        let victim = (!self.side).man() as usize;
        let unarmed = if tables.king_is_anvil { Places::NONE } else { Places::ALL };
        let groups = usize::from(tables.size).div_ceil(LANES).min(3);

        // Held one place higher, which leaves room to look two lines past either edge.
        let (mut men, mut anvils) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for group in 0..2 * groups {
            let first = group % 2 * 32 + group / 2 * LANES + 1;
            let lanes = |set: &SquareSet| Lanes::load(&set.0, first);
            let occupied = lanes(own) | lanes(foes);
            let king = lanes(&self.king_set);
            let hostile =
                lanes(&tables.hostile_empty[victim]) & !occupied | lanes(&tables.hostile_occupied[victim]) & occupied;
            (lanes(foes) & !king).store(&mut men.0, first + 1);
            (lanes(own) & !(king & unarmed) | hostile).store(&mut anvils.0, first + 1);
        }
        let mut stops = SquareSet::EMPTY;
        for group in 0..2 * groups {
            let first = group % 2 * 32 + group / 2 * LANES + 1;
            let beside = |set: &SquareSet, steps: isize| Lanes::load(&set.0, (first + 1).wrapping_add_signed(steps));
            let (here, closers) = (beside(&men, 0), beside(&anvils, 0));
            let along = (here & closers.down()).down() | (here & closers.up()).up();
            let across = beside(&men, 1) & beside(&anvils, 2) | beside(&men, -1) & beside(&anvils, -2);
            let movers = Lanes::load(&own.0, first);
            let empty = !(movers | Lanes::load(&foes.0, first)) & tables.on_board();
            ((along | across) & movers.spread(empty)).store(&mut stops.0, first);
        }
        stops
    }

    /// Adds the legal moves that close a sandwich on a man, or capture one by a jump. Shieldwalls and Linnaean captures are
    /// left out, and a move may be listed whose piece is unarmed or lost to self-capture.
    #[inline(always)]
    pub fn push_sandwiches(&self, moves: &mut MoveList) {
        if self.special.is_some() {
            return self.push_special_sandwiches(moves);
        }
        self.for_each_sandwich_stop(
            #[inline(always)]
            |line, to| self.push_moves_along(line, to, moves),
        );
    }

    #[inline(always)]
    pub(super) fn for_each_sandwich_stop(&self, mut each: impl FnMut(Line, u8)) {
        let stops = self.sandwich_stops();
        let lines_with_stops =
            |first: usize| (0..24).fold(0, |lines, n| lines | u32::from(!stops.0[first + n].is_empty()) << n);
        let mut lines = u64::from(lines_with_stops(0)) | u64::from(lines_with_stops(32)) << 32;
        while lines != 0 {
            let line = Line::from_index(lines.trailing_zeros() as usize);
            lines &= lines - 1;
            for to in stops[line].iter() {
                each(line, to);
            }
        }
    }
}
