//! The moves that sandwich a man, found without listing the others.

use super::Position;
use super::enclosures::spread;
use crate::{Bits, Line, MoveList, Side};

/// Lines are worked on this many at a time, which compiles to vector code.
const LANES: usize = 8;

impl Position {
    /// Calls `found` for each line along which `side` can slide a piece into a sandwich, with the
    /// places where it would stop. Zones and ranges may yet bar such a move.
    #[inline(always)]
    fn for_each_sandwich(&self, side: Side, mut found: impl FnMut(Line, u32)) {
        let tables = self.rules.tables();
        let size = usize::from(tables.size);
        let victim = (!side).man() as usize;
        let unarmed = if tables.king_is_anvil { 0 } else { !0 };
        for axis in [0, 32] {
            let (own, foes) = (
                &self.pieces[side as usize].0[axis..axis + 32],
                &self.pieces[!side as usize].0[axis..axis + 32],
            );
            let king = &self.king_set.0[axis..axis + 32];
            let (when_empty, when_occupied) = (
                &tables.hostile_empty[victim].0[axis..axis + 32],
                &tables.hostile_occupied[victim].0[axis..axis + 32],
            );
            // Line `n` is at index `n + 1`, which leaves room to look two lines past either edge.
            let (mut men, mut anvils) = ([0u32; 32], [0u32; 32]);
            for first in
                [1, 1 + LANES, 1 + 2 * LANES].into_iter().take_while(|&first| first <= size)
            {
                for n in first..first + LANES {
                    let occupied = own[n] | foes[n];
                    men[n + 1] = foes[n] & !king[n];
                    anvils[n + 1] = own[n] & !(king[n] & unarmed)
                        | when_empty[n] & !occupied
                        | when_occupied[n] & occupied;
                }
            }
            let (mut stops, mut lines) = ([0u32; 32], 0);
            for first in
                [1, 1 + LANES, 1 + 2 * LANES].into_iter().take_while(|&first| first <= size)
            {
                for n in first..first + LANES {
                    let along =
                        men[n + 1] >> 1 & anvils[n + 1] >> 2 | men[n + 1] << 1 & anvils[n + 1] << 2;
                    let across = men[n + 2] & anvils[n + 3] | men[n] & anvils[n - 1];
                    let empty = tables.on_board() & !(own[n] | foes[n]);
                    stops[n] = (along | across) & spread(own[n], empty) & empty;
                    lines |= u32::from(stops[n] != 0) << n;
                }
            }
            Bits(lines).for_each(|n| {
                found(Line::from_index(axis + usize::from(n)), stops[usize::from(n) % 32])
            });
        }
    }

    /// Adds the legal moves that close a sandwich on a man. Shieldwalls and Linnaean captures are
    /// left out, and a move may be listed whose piece is unarmed or lost to self-capture.
    #[inline(always)]
    pub fn push_sandwiches(&self, moves: &mut MoveList) {
        self.for_each_sandwich(
            self.side,
            #[inline(always)]
            |line, stops| Bits(stops).for_each(|to| self.push_moves_along(line, to, moves)),
        );
    }
}
