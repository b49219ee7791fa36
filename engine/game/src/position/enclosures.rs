//! Encirclement and the exit fort: flood fills, each behind a cheap test.

use super::Position;
use crate::square_set::SquareSet;
use crate::{Line, Move, Places, Side};

/// A set of squares by rank, with an empty rank below and above the board.
type Ranks = [Places; 32];

#[inline]
fn bordering(set: &Ranks, rank: usize) -> Places {
    set[rank % 32].neighbours() | set[(rank + 31) % 32] | set[(rank + 1) % 32]
}

/// Grows `region` through `open`. Gives up, with false, as soon as one of its ranks `leaks`.
#[inline]
fn flood(region: &mut Ranks, size: u8, open: impl Fn(Line) -> Places, leaks: impl Fn(Line, Places) -> bool) -> bool {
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
    fn defenders_on_rim(&self) -> bool {
        let (defenders, size) = (&self.pieces[Side::Defenders as usize], self.rules.size());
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

    /// Whether the king, who is on the rim, has a room that the attackers can never break into.
    #[inline]
    pub(super) fn has_exit_fort(&self) -> bool {
        let tables = self.rules.tables();
        let attackers = &self.pieces[Side::Attackers as usize];
        let open = |line| tables.king_may_enter[line] & !self.occupied(line);
        let sees_attacker =
            |(line, place): (Line, u8)| Places::at(place).spread(open(line)).neighbours().meets(attackers[line]);
        if self.king.lines().into_iter().any(sees_attacker) {
            return false;
        }
        let mut room: Ranks = std::array::from_fn(|rank| self.king_set.0[rank]);
        let meets_attacker = |rank: Line, row: Places| {
            row.meets(attackers[rank].neighbours() | attackers[rank.beside(-1)] | attackers[rank.beside(1)])
        };
        flood(&mut room, tables.size, open, meets_attacker)
            && room[..] != self.king_set.0[..32]
            && self.walls_hold(&room)
    }

    /// Strikes off the men that could ever be taken, and sees whether the room's walls remain.
    #[cold]
    fn walls_hold(&self, room: &Ranks) -> bool {
        let tables = self.rules.tables();
        let squares_of = |set: &Ranks| {
            let row = |rank: u8| set[usize::from(rank)].iter().map(move |file| Line::rank(rank).square(file));
            (1..=tables.size).flat_map(row).collect::<SquareSet>()
        };
        let inside = squares_of(room);
        let mut safe: SquareSet = self.men_of(Side::Defenders).collect();
        loop {
            let free = |line: Line| tables.on_board() & !inside[line] & !safe[line];
            let exposed = |line: Line| {
                let mut exposed = safe[line] & free(line).flanked();
                if tables.is_rim(line) {
                    let faced = safe[line] & free(line.inward());
                    for first in (faced & free(line).up()).iter() {
                        let row = Places::at(first).spread(faced);
                        exposed |= if free(line).contains(row.highest() + 1) { row } else { Places::NONE };
                    }
                }
                (!exposed.is_empty()).then_some((line, exposed))
            };
            let Some((line, struck)) = Line::all(tables.size).find_map(exposed) else {
                return true;
            };
            for square in struck.iter().map(|place| line.square(place)) {
                if square.neighbours().iter().any(|&next| inside.contains(next)) {
                    return false;
                }
                safe.toggle(square);
            }
        }
    }
}
