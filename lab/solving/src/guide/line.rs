//! One random line of a proof, searched at each of the winner's turns.

use std::sync::atomic::AtomicBool;

use tafl_engine::{Dice, Game, Move, Position};
use tafl_prover::{Budget, Guide, Lesson, Prover};

use super::ProofGuide;
use crate::draw::draw;

/// What is spent at each of the winner's turns.
const NODES: u64 = 40_000;
/// Every line begins alike, so its first plies get a smaller search.
const COMMON_PLIES: usize = 4;
const COMMON_NODES: u64 = 10_000;
const MAX_PLIES: usize = 50;
const MEGABYTES: usize = 64;
/// The spread of the luck in the winner's choice, in the logarithm of a cost.
const VARIETY: f64 = 0.3;

pub(super) struct Line {
    pub lessons: Vec<Lesson>,
    /// What the proof of its first position is expected to take.
    pub first_cost: f32,
}

pub(super) fn follow(start: &Position, guide: &ProofGuide, max_plies: usize, mut dice: Dice) -> Line {
    let mut position = start.clone();
    let game = Game::from_position(start.clone());
    let mut prover = Prover::new(&game, guide.winner, max_plies, Guide::of_costs(guide.weights.clone()), MEGABYTES);
    prover.take_notes(Dice::new(dice.bits()));
    // Hard replies hold most of the work, and easy ones most of the variety.
    let power = 0.2 + dice.below(100) as f32 / 100.0;
    let mut line = Line { lessons: Vec::new(), first_cost: 0.0 };
    let mut path = Vec::new();
    while path.len() < max_plies.min(MAX_PLIES) && position.ending().is_none() && !path.contains(&position.hash()) {
        let is_winners_turn = position.side_to_move() == guide.winner;
        let nodes = match is_winners_turn {
            true if path.len() < COMMON_PLIES => COMMON_NODES,
            true => NODES,
            false => 1,
        };
        // The lessons are of positions, whatever plies were left.
        prover.turn_to_without_past(&position, max_plies);
        let is_proved = prover.run(Budget { nodes, deadline: None, stop: &AtomicBool::new(false) }).is_some();
        line.lessons.extend(prover.lessons());
        if path.is_empty() {
            line.first_cost = prover.nodes() as f32 + if is_proved { 1.0 } else { prover.cost() };
        }
        let moves = prover.open_moves();
        let mv = if is_winners_turn {
            let luck = |&(mv, cost): &(Move, f32)| (mv, f64::from(cost).ln() + VARIETY * dice.normal());
            moves.iter().map(luck).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(mv, _)| mv)
        } else {
            let shares: Vec<f64> = moves.iter().map(|&(_, cost)| f64::from(cost).powf(power.into())).collect();
            draw(&shares, &mut dice).map(|index| moves[index].0)
        };
        let Some(mv) = mv.filter(|_| !is_proved) else { break };
        path.push(position.hash());
        position.make(mv);
    }
    line
}
