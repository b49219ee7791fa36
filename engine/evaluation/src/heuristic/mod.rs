//! The hand-written evaluation: a weighted sum of [`terms`].
//!
//! `weights.csv` has a column for each family of rules, fitted by the `fit_heuristic` example.

pub mod terms;

use tafl_engine::{Kind, Position, Rules, Side, Undo};
use terms::{Tally, Terms, WHOLE_RING};

use crate::evaluator::{Evaluator, MAX_EVAL};
use crate::line_ends::LineEnds;
use crate::vector::Isa;

/// Weights are in quarters of a point, for the defenders.
pub const WEIGHT_PER_LOGIT: i32 = 4 * crate::evaluator::PER_LOGIT;

/// What a commander or a knight is worth beyond a man. It is a guess, where the other weights are fitted.
const OFFICER: i64 = WEIGHT_PER_LOGIT as i64 / 2;

/// How many more commanders and knights the defenders have than the attackers.
fn officers(position: &Position) -> i64 {
    let officers = position.special_men().filter(|(_, _, kind)| matches!(kind, Kind::Commander | Kind::Knight));
    officers.map(|(_, side, _)| if side == Side::Defenders { 1 } else { -1 }).sum()
}

/// The columns of `weights.csv`.
pub const FAMILIES: [&str; 4] = ["corner_strong_king", "corner_weak_king", "edge_strong_king", "edge_weak_king"];

/// Which of [`FAMILIES`] a variant belongs to.
fn family(rules: &Rules) -> usize {
    2 * usize::from(rules.escapes_by_edge()) + usize::from(crate::likeness::has_weak_king(rules))
}

/// The built-in weights of a family.
fn weights(family: usize) -> Vec<i32> {
    let weight = |row: &str| row.split(',').nth(family + 1).and_then(|cell| cell.trim().parse().ok());
    include_str!("weights.csv")
        .lines()
        .skip(1)
        .map(|row| weight(row).expect("weights.csv holds whole numbers"))
        .collect()
}

/// Three signed numbers of this many bits share a word, so that one addition serves them all: from
/// the bottom, a term's weight, its weight in a ring, and whether it is a gap in the ring.
const FIELD_BITS: u32 = 24;

/// A power of two, so that an index needs a mask and no check.
type Weights = [i64; terms::COUNT.next_power_of_two()];

struct Sum<'a>(&'a Weights, i64);

impl Sum<'_> {
    #[inline(always)]
    fn field(&self, index: u32) -> i32 {
        let rounded = (self.1 << 1 >> (index * FIELD_BITS)) + 1;
        ((if index == 0 { self.1 } else { rounded >> 1 }) as i32) << (32 - FIELD_BITS) >> (32 - FIELD_BITS)
    }
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, term: usize, amount: i32) {
        self.1 += self.0[term % self.0.len()] * i64::from(amount);
    }

    #[inline(always)]
    fn ring(&self) -> i32 {
        (WHOLE_RING - self.field(2)).max(0)
    }
}

#[derive(Clone)]
pub struct Heuristic {
    terms: Terms,
    weights: Weights,
    ends: LineEnds,
    officers_at_start: i64,
    /// The sum of the board terms, now and at each position above.
    board: i64,
    above: Vec<i64>,
}

impl Heuristic {
    /// With the built-in weights of the variant's family.
    pub fn new(rules: &Rules) -> Heuristic {
        Heuristic::with_weights(rules, &weights(family(rules)))
    }

    pub fn with_weights(rules: &Rules, weights: &[i32]) -> Heuristic {
        let pack = |term: usize| {
            let fields = [weights[term], weights[terms::COUNT + term], terms::is_gap_in_ring(term).into()];
            fields.into_iter().rev().fold(0, |word, field| (word << FIELD_BITS) + i64::from(field))
        };
        let weights = std::array::from_fn(|term| if term < terms::COUNT { pack(term) } else { 0 });
        let terms = Terms::new(rules);
        let ends = LineEnds::new(rules.size());
        Heuristic {
            terms,
            weights,
            ends,
            officers_at_start: officers(&Position::start(rules)),
            board: 0,
            above: Vec::new(),
        }
    }

    #[inline(never)]
    fn fill(&mut self, position: &Position) {
        let mut sum = Sum(&self.weights, OFFICER * (officers(position) - self.officers_at_start));
        self.terms.board(position, &mut sum);
        self.board = sum.1;
    }
}

impl Evaluator for Heuristic {
    fn reset(&mut self, position: &Position) {
        self.above.clear();
        self.ends.reset(position);
        self.fill(position);
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, made: &Undo) {
        self.above.push(self.board);
        if made.is_unusual_capture() {
            self.ends.push_afresh(position);
            return self.fill(position);
        }
        let mut sum = Sum(&self.weights, self.board);
        self.terms.board_change(position, made, &mut self.ends, &mut sum);
        self.board = sum.1;
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.ends.pop();
        self.board = self.above.pop().unwrap_or(0);
    }

    #[inline(always)]
    fn evaluate(&self, _: impl Isa, position: &Position) -> i32 {
        let mut sum = Sum(&self.weights, self.board);
        self.terms.king(position, &mut sum);
        let for_defenders = ((sum.field(0) + sum.field(1) * sum.ring() / WHOLE_RING) / 4).clamp(-MAX_EVAL, MAX_EVAL);
        if position.side_to_move() == Side::Defenders { for_defenders } else { -for_defenders }
    }
}
