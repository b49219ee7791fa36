//! The hidden layer, kept up to date move by move.

use std::sync::Arc;

use tafl_engine::{Move, Position, Side, Undo};

use super::inputs::Switch;
use super::{OUTPUT_BITS, Weights, king_sights, policy};
use crate::evaluator::{Evaluator, MAX_EVAL, MAX_PLY, PER_LOGIT};
use crate::line_ends::LineEnds;
use crate::vector::{Block, Isa, UNIT_BITS};

/// More rows than a move can switch: a king's move on a full board shifts every man.
const MOST_ROWS: usize = 1024;

/// Inputs to add or to subtract.
#[derive(Clone)]
struct Rows {
    inputs: [u16; MOST_ROWS],
    len: usize,
}

impl Rows {
    #[inline(always)]
    fn push_if(&mut self, input: usize, wanted: bool) {
        self.inputs[self.len % MOST_ROWS] = input as u16;
        self.len += usize::from(wanted);
    }
}

#[derive(Clone)]
struct Changes {
    on: Rows,
    off: Rows,
}

impl Switch for Changes {
    #[inline(always)]
    fn on(&mut self, input: usize) {
        self.on.push_if(input, true);
    }

    #[inline(always)]
    fn off(&mut self, input: usize) {
        self.off.push_if(input, true);
    }

    #[inline(always)]
    fn swap(&mut self, old: usize, new: usize) {
        self.off.push_if(old, old != new);
        self.on.push_if(new, old != new);
    }
}

/// The log-odds of the mean of two views' chances. One takes a stall for a loss and the other for a
/// win, so their mean counts it as a half.
fn between_views(one: i32, other: i32) -> i32 {
    let [one, other] =
        [one, other].map(|view| (f64::from(view.clamp(-MAX_EVAL, MAX_EVAL)) / f64::from(PER_LOGIT)).exp());
    let odds = (one + other + 2.0 * one * other) / (2.0 + one + other);
    (odds.ln() * f64::from(PER_LOGIT)).round() as i32
}

#[derive(Clone)]
pub struct Accumulator {
    network: Arc<Weights>,
    /// Blocks in one hidden layer.
    blocks: usize,
    /// A hidden layer for each ply; the present one starts at `top`.
    stack: Vec<Block>,
    top: usize,
    ends: LineEnds,
    /// The king's sights at each ply.
    sights: Vec<king_sights::Active>,
    changes: Changes,
    scratch: policy::Scratch,
    /// The first output of the view that it takes. With none, it is an onlooker.
    view: Option<usize>,
}

impl Accumulator {
    pub fn new(network: Arc<Weights>) -> Accumulator {
        let blocks = network.hidden_bias.len();
        let rows = Rows { inputs: [0; MOST_ROWS], len: 0 };
        let changes = Changes { on: rows.clone(), off: rows };
        let ends = LineEnds::new(network.rules.size());
        let stack = vec![Block::ZERO; blocks * (MAX_PLY + 2)];
        let sights = Vec::with_capacity(MAX_PLY + 2);
        Accumulator {
            view: (!network.shape.views).then_some(0),
            network,
            ends,
            sights,
            blocks,
            stack,
            top: 0,
            changes,
            scratch: Default::default(),
        }
    }

    #[inline(always)]
    fn output(&self, isa: impl Isa, head: usize) -> i32 {
        let weights = &self.network.output_weights[head * self.blocks..][..self.blocks];
        let sum = isa.activate_and_weigh(&self.stack[self.top..][..self.blocks], weights);
        let logit = sum.wrapping_add(i32::from(self.network.output_bias[head]) << UNIT_BITS);
        logit / ((1 << (UNIT_BITS + OUTPUT_BITS)) / PER_LOGIT)
    }

    #[inline(always)]
    fn king_sights(&self, position: &Position) -> king_sights::Active {
        match (self.network.inputs.king_sights, position.king()) {
            (Some(sights), Some(king)) => sights.active(position, king),
            _ => Default::default(),
        }
    }

    /// Works out the present layer from nothing.
    fn fill(&mut self, position: &Position) {
        self.sights.push(self.king_sights(position));
        let units = &mut self.stack[self.top..][..self.blocks];
        units.copy_from_slice(&self.network.hidden_bias);
        self.network.inputs.for_each_active(position, |input| {
            let row = &self.network.hidden_weights[input * self.blocks..];
            units.iter_mut().zip(row).for_each(|(units, weights)| units.add(weights));
        });
    }

    #[cold]
    fn push_afresh(&mut self, position: &Position) {
        self.top += self.blocks;
        if self.network.inputs.set().line_ends {
            self.ends.push_afresh(position);
        }
        self.fill(position);
    }

    /// Writes the next layer, `N` blocks at a time so that they stay in registers.
    #[inline(always)]
    fn apply<const N: usize>(&mut self) {
        let (weights, _) = self.network.hidden_weights.as_chunks::<N>();
        let (stack, _) = self.stack.as_chunks_mut::<N>();
        let (stride, top) = (self.blocks / N, self.top / N);
        let Changes { on, off } = &self.changes;
        for part in 0..stride {
            let mut units = stack[top + part];
            for &input in &on.inputs[..on.len] {
                let row = &weights[usize::from(input) * stride + part];
                (0..N).for_each(|block| units[block].add(&row[block]));
            }
            for &input in &off.inputs[..off.len] {
                let row = &weights[usize::from(input) * stride + part];
                (0..N).for_each(|block| units[block].subtract(&row[block]));
            }
            stack[top + stride + part] = units;
        }
    }
}

impl Evaluator for Accumulator {
    fn reset(&mut self, position: &Position) {
        self.top = 0;
        self.ends.reset(position);
        self.sights.clear();
        self.fill(position);
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, made: &Undo) {
        if made.is_unusual_capture() {
            return self.push_afresh(position);
        }
        self.changes.on.len = 0;
        self.changes.off.len = 0;
        self.network.inputs.changes(position, made, &mut self.ends, &mut self.changes);
        let old = self.sights[self.sights.len() - 1];
        let new = self.king_sights(position);
        self.sights.push(new);
        if old != new {
            old.into_iter().zip(new).for_each(|(old, new)| self.changes.swap(old.into(), new.into()));
        }
        if self.blocks.is_multiple_of(2) {
            self.apply::<2>()
        } else {
            self.apply::<1>()
        }
        self.top += self.blocks;
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.top -= self.blocks;
        self.sights.pop();
        if self.network.inputs.set().line_ends {
            self.ends.pop();
        }
    }

    #[inline(always)]
    fn evaluate(&self, isa: impl Isa, position: &Position) -> i32 {
        let side = position.side_to_move() as usize;
        let value = match self.view {
            Some(first) => self.output(isa, first + side),
            None => between_views(self.output(isa, side), self.output(isa, 2 + side)),
        };
        value.clamp(-MAX_EVAL, MAX_EVAL)
    }

    fn has_views(&self) -> bool {
        self.network.shape.views
    }

    fn take_view(&mut self, side: Option<Side>) {
        if self.has_views() {
            self.view = side.map(|side| side as usize * 2);
        }
    }

    #[inline(always)]
    fn has_policy(&self) -> bool {
        self.network.policy.is_some()
    }

    #[inline(always)]
    fn rate_moves(&mut self, position: &Position, moves: &[Move], ratings: &mut [i32]) {
        if let Some((policy, king)) = self.network.policy.as_ref().zip(position.king()) {
            let sums = &self.stack[self.top..][..self.blocks];
            policy.rate(sums, position.side_to_move(), king, moves, ratings, &mut self.scratch);
        }
    }
}
