//! An evaluation, as the prover consults it.

use std::sync::Arc;

use tafl_engine::{Move, Position, Rules, Side};
use tafl_evaluation::{
    Accumulator, Evaluator, Heuristic, InstructionSet, Isa, PER_LOGIT, RATING_PER_LOGIT, Weights, WithIsa,
};

use crate::tree::Edge;
use crate::tuning::{CERTAIN, POLICY_WEIGHT, QUIET_MOVE, THREAT, TRUST_IN_COSTS, TRUST_IN_SCORES, Trust, cost};

/// How a network's log-odds for the winner stand for the nodes of a proof. On this scale a network of scores is
/// roughly right before it has learned any costs.
pub struct CostScale;

impl CostScale {
    /// The logarithm of the nodes at even odds, and how fast it falls.
    const EVEN: f32 = 26.0;
    pub const SLOPE: f32 = 3.0;

    pub fn nodes(odds: f32) -> f32 {
        (CostScale::EVEN - CostScale::SLOPE * odds).exp()
    }

    pub fn odds(nodes: f32) -> f32 {
        (CostScale::EVEN - nodes.ln()) / CostScale::SLOPE
    }
}

/// Hides which evaluation and instruction set it was compiled for.
trait Evaluation: Send {
    /// Writes the winner's log-odds after each move, and gives those before.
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
pub struct Guide {
    evaluation: Box<dyn Evaluation>,
    knows_costs: bool,
    odds: Vec<f32>,
}

impl Guide {
    /// How the origin of a network of costs begins.
    pub const ORIGIN: &str = "a guide to proofs";

    /// A network for a board of these rules' size, or else the heuristic.
    pub fn new(rules: &Rules, network: Option<Arc<Weights>>) -> Guide {
        struct Build<E>(E);
        impl<E: Evaluator> WithIsa for Build<E> {
            type Output = Guide;

            fn run<I: Isa>(self, isa: I) -> Guide {
                let evaluation = Box::new(Compiled { evaluator: self.0, isa, ratings: Vec::new() });
                Guide { evaluation, knows_costs: false, odds: Vec::new() }
            }
        }
        match network {
            Some(network) => InstructionSet::best().dispatch(Build(Accumulator::new(network))),
            None => InstructionSet::best().dispatch(Build(Heuristic::new(rules))),
        }
    }

    /// A network that has learned what one side's wins cost to prove, on the [`CostScale`].
    pub fn of_costs(network: Arc<Weights>) -> Guide {
        Guide { knows_costs: true, ..Guide::new(&network.rules().clone(), Some(network)) }
    }

    pub(crate) fn knows_costs(&self) -> bool {
        self.knows_costs
    }

    pub(crate) fn trust(&self) -> Trust {
        if self.knows_costs { TRUST_IN_COSTS } else { TRUST_IN_SCORES }
    }

    /// Gives each move its cost. None of them ends the game. A network of scores has learned nothing of positions in
    /// which the king's way is open, so the winner's `threats` are priced by the best of his other `moves`.
    pub(crate) fn price(
        &mut self,
        position: &mut Position,
        winner: Side,
        moves: &[Move],
        threats: &[Move],
    ) -> Vec<Edge> {
        let now = self.evaluation.rate(position, moves, winner, &mut self.odds);
        let best = self.odds.iter().copied().fold(now, f32::max);
        let price = |odds: f32| match self.knows_costs {
            true => CostScale::nodes(odds).clamp(3.0, 2e17),
            false if position.side_to_move() == winner => QUIET_MOVE * cost(odds),
            false => cost(odds),
        };
        let threats = threats.iter().map(|&mv| Edge::new(mv, THREAT * cost(best)));
        threats.chain(moves.iter().zip(&self.odds).map(|(&mv, &odds)| Edge::new(mv, price(odds)))).collect()
    }
}
