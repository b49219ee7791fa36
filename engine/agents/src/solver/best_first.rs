//! The solver's best-first pass, which finds long wins but not the shortest.

use std::sync::Arc;
use std::time::Instant;

use tafl_engine::{Game, Side};
use tafl_prover::{Budget, Guide, Prover};

use super::{Proof, Solver};
use crate::Network;

const SLICE_NODES: u64 = 30_000;
/// The side that looks further from a proof gets one node for this many of the other's.
const UNDERDOGS_SHARE: u64 = 12;
/// A shorter win is looked for with this many times the nodes that the first took.
const SHORTENING: u64 = 30;

/// Looks for either side's win, and then for shorter ones, down to `shortest` plies. It gives the moves made too.
pub(super) fn search(
    solver: &Solver,
    game: &Game,
    shortest: usize,
    nodes: u64,
    deadline: Option<Instant>,
) -> (Option<Proof>, u64) {
    let network = solver.network.clone().or_else(|| Network::built_in(game.rules()).map(Arc::new));
    let network = network.filter(|network| network.rules().size() == game.rules().size());
    let guide = || Guide::new(game.rules(), network.as_ref().map(|network| network.0.clone()));
    let max_plies = solver.max_plies.min(Solver::MAX_PLIES);
    let mut provers = [Side::Attackers, Side::Defenders]
        .map(|side| Prover::new(game, side, max_plies, guide(), solver.megabytes * 3 / 8));
    let mut proof = None::<Proof>;
    let mut spent = 0;
    let mut nodes = nodes;
    let is_late = || {
        deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || solver.stop.load(std::sync::atomic::Ordering::Relaxed)
    };
    while spent < nodes && !is_late() {
        let favourite = usize::from(provers[1].cost() < provers[0].cost());
        let is_underdogs_turn = provers[1 - favourite].nodes() * UNDERDOGS_SHARE < provers[favourite].nodes();
        let order = if is_underdogs_turn { [1 - favourite, favourite] } else { [favourite, 1 - favourite] };
        let may_win = |&side: &usize| {
            !provers[side].is_stuck() && proof.as_ref().is_none_or(|proof| proof.winner as usize == side)
        };
        let Some(side) = order.into_iter().find(may_win) else { break };
        let prover = &mut provers[side];
        let before = prover.nodes();
        let plies = prover.run(Budget { nodes: SLICE_NODES.min(nodes - spent), deadline, stop: &solver.stop });
        spent += (prover.nodes() - before).max(1);
        if let Some(plies) = plies {
            if proof.is_none() {
                nodes = nodes.min(SHORTENING * spent.max(SLICE_NODES));
            }
            proof = Some(Proof { winner: Side::ALL[side], plies, is_shortest: false, line: prover.line() });
            if plies <= shortest {
                break;
            }
            prover.turn_to(game, plies - 1);
        }
    }
    (proof, spent)
}
