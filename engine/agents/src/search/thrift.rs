//! The attackers' care for their men, without which they trade down to endings that nobody can win.

use tafl_engine::{Position, Side};
use tafl_evaluation::{MAX_EVAL, PER_LOGIT};

const FRACTION_BITS: u32 = 8;

/// A cost to the attackers that grows with the square of the men they have lost. It counts only in
/// their own searches, and from the root, so that a line which loses no man keeps its true score.
#[derive(Clone, Copy, Default)]
pub(super) struct Thrift {
    per_square: i32,
    men_at_start: usize,
    at_root: i32,
}

impl Thrift {
    /// `weight` is the cost, in log-odds, of losing every man.
    pub fn new(weight: f64, root: &Position) -> Thrift {
        if weight <= 0.0 || root.side_to_move() != Side::Attackers {
            return Thrift::default();
        }
        let men_at_start = Position::start(root.rules()).men(Side::Attackers);
        let per_square =
            (weight.min(1000.0) * f64::from(PER_LOGIT << FRACTION_BITS)) as i32 / men_at_start.pow(2) as i32;
        let thrift = Thrift { per_square, men_at_start, at_root: 0 };
        Thrift { at_root: thrift.cost(root), ..thrift }
    }

    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.per_square != 0
    }

    #[inline(always)]
    fn cost(&self, position: &Position) -> i32 {
        let lost = self.men_at_start.saturating_sub(position.men(Side::Attackers)) as i32;
        ((lost * lost * self.per_square) >> FRACTION_BITS) - self.at_root
    }

    /// An evaluation for the side to move, as a thrifty searcher sees it.
    #[inline(always)]
    pub fn adjust(&self, eval: i32, position: &Position) -> i32 {
        if !self.is_active() {
            return eval;
        }
        let cost = if position.side_to_move() == Side::Attackers { self.cost(position) } else { -self.cost(position) };
        (eval - cost).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Mixed into the table's keys, since scores under different costs must not meet there.
    pub fn salt(&self) -> u64 {
        (self.per_square as u64 | (self.at_root as u64) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
