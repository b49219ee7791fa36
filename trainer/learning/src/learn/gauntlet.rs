//! The matches that follow each generation.

use std::sync::Arc;

use tafl_agents::{Entrant, Network};
use tafl_analysis::MatchScore;
use tafl_jobs::Job;
use tafl_records::{Openings, Result, Span};
use tafl_selfplay::{Plan, play_match};

const NODES: u64 = 500;
const STRONG_NODES: u64 = 4 * NODES;
const MAX_PLIES: usize = 300;

/// A new network's results.
pub struct Results {
    pub against_heuristic: MatchScore,
    pub against_strong_heuristic: MatchScore,
    pub against_best: MatchScore,
}

/// Plays a network at a cost of about a twentieth of the `games` that made it. The last generation
/// plays more, since its match decides which network is kept.
pub fn run(
    network: &Arc<Network>,
    best: &Arc<Network>,
    games: u64,
    is_last: bool,
    seed: u64,
    threads: usize,
    job: &Job,
) -> Result<Results> {
    let rules = network.rules();
    let entrant = |network: Option<&Arc<Network>>, nodes| {
        let kind = if network.is_some() { "neural" } else { "heuristic" };
        Entrant::prepare_with(&format!("{kind}:nodes={nodes}").parse()?, rules, network.cloned())
    };
    let play = |opponent: Entrant, games: u64| -> Result<MatchScore> {
        let mut plan = Plan::round_robin(rules, vec![entrant(Some(network), NODES)?, opponent], games)
            .with_seed(seed)
            .with_max_plies(MAX_PLIES)
            .with_openings(Openings::new(Span::new(2, 6), false));
        plan.threads = threads;
        plan.stop = job.stop_flag();
        Ok(play_match(&plan, None, None)?.matches.swap_remove(0).1)
    };
    Ok(Results {
        against_heuristic: play(entrant(None, NODES)?, (games / 100).max(if is_last { 60 } else { 20 }))?,
        against_strong_heuristic: play(entrant(None, STRONG_NODES)?, (games / 300).max(if is_last { 30 } else { 10 }))?,
        against_best: play(entrant(Some(best), NODES)?, (games / 40).max(if is_last { 200 } else { 30 }))?,
    })
}
