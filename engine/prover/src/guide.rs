//! An evaluation, as the prover consults it.

use std::sync::Arc;

use tafl_engine::{Move, Position, Rules, Side};
use tafl_evaluation::{
    Accumulator, Evaluator, Heuristic, InstructionSet, Isa, PER_LOGIT, RATING_PER_LOGIT, Weights, WithIsa,
};

use crate::tuning::{CERTAIN, POLICY_WEIGHT};

/// Hides which evaluation and instruction set it was compiled for.
trait Evaluation: Send {
    fn rate(&mut self, position: &mut Position, moves: &[Move], winner: Side, odds: &mut Vec<f32>) -> f32;
}

struct Compiled<E, I> {
    evaluator: E,
    isa: I,
    ratings: Vec<i32>,
}

impl<E: Evaluator, I: Isa> Evaluation for Compiled<E, I> {
    fn rate(&mut self, position: &mut Position, moves: &[Move], winner: Side, odds: &mut Vec<f32>) -> f32 {
        let Compiled { evaluator, isa, ratings } = self;
        let for_winner = |score: i32, position: &Position| {
            (if position.side_to_move() == winner { score } else { -score }) as f32 / PER_LOGIT as f32
        };
        isa.enter(
            #[inline(always)]
            || {
                evaluator.reset(position);
                odds.clear();
                for &mv in moves {
                    let made = position.make(mv);
                    evaluator.push(position, &made);
                    odds.push(for_winner(evaluator.evaluate(*isa, position), position));
                    evaluator.pop();
                    position.unmake(&made);
                }
                if evaluator.has_policy() && position.side_to_move() == winner {
                    ratings.clear();
                    ratings.resize(moves.len(), 0);
                    evaluator.rate_moves(position, moves, ratings);
                    let best = ratings.iter().copied().max().unwrap_or(0);
                    for (odds, rating) in odds.iter_mut().zip(ratings.iter()) {
                        *odds = odds.min(CERTAIN) - POLICY_WEIGHT * (best - rating) as f32 / RATING_PER_LOGIT as f32;
                    }
                }
                for_winner(evaluator.evaluate(*isa, position), position)
            },
        )
    }
}

/// What tells the prover which moves to try. It never affects whether a proof is true.
pub struct Guide(Box<dyn Evaluation>);

impl Guide {
    /// A network for a board of these rules' size, or else the heuristic.
    pub fn new(rules: &Rules, network: Option<Arc<Weights>>) -> Guide {
        struct Build<E>(E);
        impl<E: Evaluator> WithIsa for Build<E> {
            type Output = Guide;

            fn run<I: Isa>(self, isa: I) -> Guide {
                Guide(Box::new(Compiled { evaluator: self.0, isa, ratings: Vec::new() }))
            }
        }
        match network {
            Some(network) => InstructionSet::best().dispatch(Build(Accumulator::new(network))),
            None => InstructionSet::best().dispatch(Build(Heuristic::new(rules))),
        }
    }

    /// Writes the winner's log-odds after each move, none of which ends the game, and gives those before.
    pub(crate) fn rate(&mut self, position: &mut Position, moves: &[Move], winner: Side, odds: &mut Vec<f32>) -> f32 {
        self.0.rate(position, moves, winner, odds)
    }
}
