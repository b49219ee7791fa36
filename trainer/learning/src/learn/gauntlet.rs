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

/// Fewer openings than this would mostly repeat their games.
const FEWEST_OPENINGS: usize = 10;

/// A new network's results. With no games it counts as the equal of the best, and so replaces it.
#[derive(Default)]
pub struct Results {
    pub against_heuristic: MatchScore,
    pub against_strong_heuristic: MatchScore,
    pub against_best: MatchScore,
}

pub struct Gauntlet<'a> {
    pub network: &'a Arc<Network>,
    pub best: &'a Arc<Network>,
    /// For the match against the best, in place of random plies.
    pub even_openings: &'a [String],
    pub seed: u64,
    pub threads: usize,
}

impl Gauntlet<'_> {
    /// Plays at a cost of about a twentieth of the `games` that made the network. The last generation
    /// plays more, since its match decides which network is kept.
    pub fn run(&self, games: u64, is_last: bool, job: &Job) -> Result<Results> {
        let rules = self.network.rules();
        let entrant = |network: Option<&Arc<Network>>, nodes| {
            let kind = if network.is_some() { "neural" } else { "heuristic" };
            Entrant::prepare_with(&format!("{kind}:nodes={nodes}").parse()?, rules, network.cloned())
        };
        let play = |opponent: Entrant, games: u64, openings: &Openings| -> Result<MatchScore> {
            let mut plan = Plan::round_robin(rules, vec![entrant(Some(self.network), NODES)?, opponent], games)
                .with_seed(self.seed)
                .with_max_plies(MAX_PLIES)
                .with_openings(openings.clone());
            plan.threads = self.threads;
            plan.stop = job.stop_flag();
            Ok(play_match(&plan, None, None)?.matches.swap_remove(0).1)
        };
        let random = Openings::new(Span::new(2, 6), false);
        let mut even = Openings::none();
        even.suite = self.even_openings.to_vec();
        let against_best = if even.suite.len() >= FEWEST_OPENINGS { &even } else { &random };
        let [weak, strong, best] = if is_last { [60, 30, 200] } else { [20, 10, 30] };
        Ok(Results {
            against_heuristic: play(entrant(None, NODES)?, (games / 100).max(weak), &random)?,
            against_strong_heuristic: play(entrant(None, STRONG_NODES)?, (games / 300).max(strong), &random)?,
            against_best: play(entrant(Some(self.best), NODES)?, (games / 40).max(best), against_best)?,
        })
    }
}
