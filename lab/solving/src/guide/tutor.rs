//! A guide that many threads use and teach at once.

use std::sync::{Arc, Mutex, PoisonError};

use tafl_engine::{Dice, Position, Side};
use tafl_evaluation::Weights;
use tafl_records::Result;

use super::ProofGuide;
use super::fit::Fit;
use super::line::{self, Line};

pub(super) struct Tutor {
    winner: Side,
    fit: Mutex<Fit>,
    latest: Mutex<Arc<Weights>>,
}

impl Tutor {
    pub fn new(first: &ProofGuide, dice: Dice) -> Tutor {
        let fit = Mutex::new(Fit::new(&first.weights, first.winner, dice));
        Tutor { winner: first.winner, fit, latest: Mutex::new(first.weights.clone()) }
    }

    pub fn guide(&self) -> ProofGuide {
        ProofGuide { winner: self.winner, weights: self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone() }
    }

    /// Follows one random line from a position, and learns from it at this rate.
    pub fn study(&self, position: &Position, max_plies: usize, rate: f64, dice: Dice) -> Result<Line> {
        let line = line::follow(position, &self.guide(), max_plies, dice);
        let mut fit = self.fit.lock().unwrap_or_else(PoisonError::into_inner);
        if fit.learn(&line.lessons, rate) {
            let weights = Arc::new(fit.weights()?);
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = weights;
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use tafl_agents::Network;
    use tafl_engine::{Game, Rules};
    use tafl_prover::{Budget, Guide, Prover};

    use super::*;

    #[test]
    fn a_guide_that_has_studied_proves_with_far_fewer_nodes_than_the_network_it_came_from() {
        let rules = Rules::preset("brandubh").unwrap();
        let mut game = Game::new(&rules);
        game.play_written("d1-b1").unwrap();
        let network: Arc<Weights> = Network::built_in(&rules).unwrap().into();
        let first = ProofGuide { winner: Side::Defenders, weights: network.with_heads(false, false).unwrap().into() };
        let tutor = Tutor::new(&first, Dice::new(0));
        for index in 0..600 {
            tutor.study(game.position(), 200, 0.0007, Dice::stream(0, index)).unwrap();
        }
        let nodes = |guide, nodes| {
            let mut prover = Prover::new(&game, Side::Defenders, 200, guide, 1000);
            prover.run(Budget { nodes, deadline: None, stop: &Default::default() }).map(|_| prover.nodes())
        };
        let guided = nodes(Guide::of_costs(tutor.guide().weights), 30_000_000).unwrap();
        assert_eq!(nodes(Guide::new(&rules, Some(network)), 3 * guided), None, "{guided}");
    }
}
