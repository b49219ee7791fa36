//! A uniformly random legal move, without listing the moves.
//!
//! A move is fixed by the square where it stops and the direction that it comes from. So draw such
//! a pair, look back along it for a piece of the side to move, and draw again if there is none.

use std::hint::select_unpredictable;

use super::Position;
use crate::square_set::SquareSet;
use crate::{Dice, Line, Move, Places};

/// After this many words of random bits the position has so few moves that listing them is faster.
const PATIENCE: usize = 12;
/// The largest board needs 11 bits for a probe.
const PROBES_PER_WORD: u32 = 5;

#[derive(Clone, Copy)]
struct Probe {
    /// The place where the move stops, and every place behind it.
    ray: Places,
    line: Line,
    to: u8,
    from_above: bool,
}

impl Probe {
    /// Whether its square is empty, and the first piece behind that is one of `own`.
    #[inline(always)]
    fn hits(self, own: &SquareSet, foes: &SquareSet) -> bool {
        let own = own[self.line] & self.ray;
        let foes = foes[self.line] & self.ray;
        select_unpredictable(self.from_above, own.comes_first(foes), own.comes_last(foes))
            & !(own | foes).contains(self.to)
    }
}

/// Every pair of a square and a direction, padded with misses to a power of two.
pub(crate) struct Probes(Box<[Probe]>);

impl Probes {
    pub fn new(size: u8) -> Probes {
        let mut probes = Vec::new();
        for line in Line::all(size) {
            probes.extend((1..size).map(|to| Probe { ray: !Places::below(to), line, to, from_above: true }));
            probes.extend((2..=size).map(|to| Probe { ray: !Places::above(to), line, to, from_above: false }));
        }
        let miss = Probe { ray: Places::NONE, ..probes[0] };
        probes.resize(probes.len().next_power_of_two(), miss);
        Probes(probes.into())
    }
}

impl Position {
    /// A legal move, each as likely as any other; none if the game is over.
    #[inline]
    pub fn random_move(&self, dice: &mut Dice) -> Option<Move> {
        if self.special.is_some() {
            return self.random_special_move(dice);
        }
        let probes = &self.rules.probes().0;
        let width = probes.len().trailing_zeros();
        let mask = probes.len() - 1;
        let own = &self.pieces[self.side as usize];
        let foes = &self.pieces[!self.side as usize];
        for _ in (0..PATIENCE).take_while(|_| self.ending.is_none()) {
            // All of a word's probes are tried, since a branch on each would be mispredicted.
            let bits = dice.bits();
            let probe = |index: u32| probes[(bits >> (index * width)) as usize & mask];
            let hits =
                (0..PROBES_PER_WORD).fold(0, |hits, index| hits | u32::from(probe(index).hits(own, foes)) << index);
            for Probe { ray, line, to, from_above } in Places::from_bits(hits).iter().map(|index| probe(index.into())) {
                let behind = own[line] & ray;
                let from = select_unpredictable(from_above, behind.lowest(), behind.highest());
                let mv = Move::along(line, from, to);
                if self.zones_allow(mv) {
                    return Some(mv);
                }
            }
        }
        self.pick_from_list(dice)
    }

    /// The nearest piece of the side to move may be one that jumps, so each probe is asked for legality.
    #[inline(never)]
    fn random_special_move(&self, dice: &mut Dice) -> Option<Move> {
        let probes = &self.rules.probes().0;
        for _ in (0..PATIENCE * PROBES_PER_WORD as usize).take_while(|_| self.berserker().is_none()) {
            let Probe { ray, line, to, from_above } = probes[dice.bits() as usize % probes.len()];
            let behind = self.on_line(self.side, line) & ray;
            let mv = Move::along(line, if from_above { behind.lowest() } else { behind.highest() }, to);
            if !behind.is_empty() && self.is_legal(mv) {
                return Some(mv);
            }
        }
        self.pick_from_list(dice)
    }

    #[cold]
    fn pick_from_list(&self, dice: &mut Dice) -> Option<Move> {
        dice.pick(&self.legal_moves()).copied()
    }
}
