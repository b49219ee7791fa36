//! Encirclement: a flood fill behind a cheap test.

use super::Position;
use crate::{Line, Move, Places, Side};

/// A set of squares by rank, with an empty rank below and above the board.
pub(super) type Ranks = [Places; 32];

#[inline]
fn bordering(set: &Ranks, rank: usize) -> Places {
    set[rank % 32].neighbours() | set[(rank + 31) % 32] | set[(rank + 1) % 32]
}

/// Grows `region` through `open`. Gives up, with false, as soon as one of its ranks `leaks`.
#[inline]
pub(super) fn flood(
    region: &mut Ranks,
    size: u8,
    open: impl Fn(Line) -> Places,
    leaks: impl Fn(Line, Places) -> bool,
) -> bool {
    let seeded = (1..size + 1).map(|rank| u32::from(!region[usize::from(rank) % 32].is_empty()) << rank);
    let seeded = Places::from_bits(seeded.fold(0, |ranks, rank| ranks | rank));
    let mut waiting = seeded | seeded.neighbours();
    while let Some(rank) = (waiting & Places::range(1, size + 1)).iter().next() {
        waiting &= !Places::at(rank);
        let (line, index) = (Line::rank(rank), usize::from(rank) % 32);
        let fresh = bordering(region, index) & open(line) & !region[index];
        if !fresh.is_empty() {
            region[index] |= fresh.spread(open(line));
            if leaks(line, region[index]) {
                return false;
            }
            waiting |= Places::at(rank).neighbours();
        }
    }
    true
}

/// By the attackers on a 3x3 patch: whether the one in the middle parts its open neighbours from
/// each other. A ring cannot close otherwise.
static PARTS_NEIGHBOURS: [bool; 512] = {
    const AROUND: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
    let mut table = [false; 512];
    let mut patch = 0;
    while patch < 512 {
        let (mut groups, mut side) = (0, 0);
        while side < 8 {
            let joined_to_next = patch & (1 << AROUND[side + 1] | 1 << AROUND[(side + 2) % 8]) == 0;
            groups += (patch >> AROUND[side] & 1 == 0 && !joined_to_next) as u32;
            side += 2;
        }
        table[patch] = groups > 1;
        patch += 1;
    }
    table
};

impl Position {
    /// Whether the attackers' last move left the defenders encircled.
    #[inline(always)]
    pub(super) fn closed_ring(&self, mv: Move, captured: bool) -> bool {
        if self.defenders_on_rim() {
            return false;
        }
        let (line, _, to) = mv.path();
        let row = |steps| self.on_line(Side::Attackers, line.beside(steps)).window(to, 1);
        let patch = row(-1) | row(0) << 3 | row(1) << 6;
        (PARTS_NEIGHBOURS[patch as usize] | captured | self.ring_may_stand) && self.is_encircled()
    }

    #[inline]
    pub(super) fn defenders_on_rim(&self) -> bool {
        let defenders = &self.pieces[Side::Defenders as usize];
        let size = self.rules.size();
        let on_ranks = defenders[Line::rank(1)] | defenders[Line::rank(size)];
        !(on_ranks | defenders[Line::file(1)] | defenders[Line::file(size)]).is_empty()
    }

    #[inline(never)]
    pub(super) fn is_encircled(&self) -> bool {
        let size = self.rules.size();
        let [attackers, defenders] = &self.pieces;
        let sees_rim =
            |line| defenders[line].comes_last(attackers[line]) | defenders[line].comes_first(attackers[line]);
        if (1..size + 1).any(|number| sees_rim(Line::rank(number)) | sees_rim(Line::file(number))) {
            return false;
        }
        let tables = self.rules.tables();
        let mut region: Ranks = std::array::from_fn(|rank| defenders.0[rank]);
        let touches_rim = |rank, row: Places| tables.is_rim(rank) || row.meets(Places::at(1) | Places::at(size));
        flood(&mut region, size, |rank| tables.on_board() & !attackers[rank], touches_rim)
    }
}
