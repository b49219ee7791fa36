//! A uniformly random legal move, without listing the moves.
//!
//! A move is fixed by the square where it stops and the direction that it comes from. So draw such
//! a pair, look back along it for a piece of the side to move, and draw again if there is none.

use super::Position;
use crate::{Dice, Line, Move};

/// After this many words of random bits the position has so few moves that listing them is faster.
const PATIENCE: usize = 6;

#[derive(Clone, Copy)]
struct Probe {
    /// The place where the move stops, and every place behind it.
    ray: u32,
    line: Line,
    to: u8,
    from_above: bool,
}

/// Every pair of a square and a direction, padded with misses to a power of two.
pub(crate) struct Probes(Box<[Probe]>);

impl Probes {
    pub fn new(size: u8) -> Probes {
        let mut probes = Vec::new();
        for line in Line::all(size) {
            probes.extend((1..size).map(|to| Probe { ray: !0 << to, line, to, from_above: true }));
            probes.extend((2..=size).map(|to| Probe {
                ray: (2 << to) - 1,
                line,
                to,
                from_above: false,
            }));
        }
        let miss = Probe { ray: 0, ..probes[0] };
        probes.resize(probes.len().next_power_of_two(), miss);
        Probes(probes.into())
    }
}

impl Position {
    /// A legal move, each as likely as any other; none if the game is over.
    #[inline]
    pub fn random_move(&self, dice: &mut Dice) -> Option<Move> {
        let probes = &self.rules.probes().0;
        let width = probes.len().trailing_zeros();
        for _ in 0..PATIENCE {
            let (mut bits, mut left) = (dice.bits(), 64);
            while left >= width {
                let Probe { ray, line, to, from_above } =
                    probes[bits as usize & (probes.len() - 1)];
                (bits, left) = (bits >> width, left - width);
                let (own, foes) =
                    (self.on_line(self.side, line) & ray, self.on_line(!self.side, line) & ray);
                let lowest_is_own = own & (own | foes).wrapping_neg() != 0;
                let nearest_is_own = from_above & lowest_is_own | !from_above & (own > foes);
                if nearest_is_own & ((own | foes) >> to & 1 == 0) {
                    let from = if from_above { own.trailing_zeros() } else { own.ilog2() };
                    let mv = Move::along(line, from as u8, to);
                    if self.is_legal(mv) {
                        return Some(mv);
                    }
                }
            }
        }
        self.pick_from_list(dice)
    }

    #[cold]
    fn pick_from_list(&self, dice: &mut Dice) -> Option<Move> {
        dice.pick(&self.legal_moves()).copied()
    }
}
