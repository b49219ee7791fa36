//! `tafl bench`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::{Limit, Network, Request, Searcher};
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, VariantFlags};
use tafl_engine::{Dice, Game, Position, Rules};
use tafl_evaluation::{InstructionSet, Shape, Weights};
use tafl_jobs::Job;
use tafl_records::Result;

const SEARCH_DEPTH: u32 = 9;
/// An untrained network sees every position as even, so little can be pruned.
const UNTRAINED_DEPTH: u32 = 4;
const RANDOM_GAMES: usize = 5000;
const MAX_PLIES: usize = 500;

/// Measure speed on one thread
#[derive(Args)]
#[command(after_help = "Example:\n  tafl bench --repeat 5", mut_arg("variant", |flag| flag.default_value("copenhagen")))]
pub struct Bench {
    #[command(flatten)]
    variant: VariantFlags,
    /// Give the best of this many timings
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u16).range(1..))]
    repeat: u16,
    #[command(flatten)]
    output: OutputFlag,
}

impl Bench {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let rules = self.variant.rules()?;
        let built_in = Network::built_in(&rules);
        let (kind, depth) =
            if built_in.is_some() { ("built-in", SEARCH_DEPTH) } else { ("untrained", UNTRAINED_DEPTH) };
        let untrained = || Weights::untrained(&rules, Shape::default(), 0).map(Network::from);
        let network = Arc::new(built_in.map_or_else(untrained, Ok)?);
        let positions: Vec<Game> =
            (0..24).map(|index| Game::new(&rules).after_random_plies(index, &mut Dice::new(index as u64))).collect();

        let perft_depth = if rules.size() > 13 { 3 } else { 4 };
        let (_, moves_made) = self.best_rate(job, || Position::start(&rules).perft(perft_depth))?;
        let (_, random_plies) = self.best_rate(job, || random_games(&rules))?;
        let (heuristic_nodes, heuristic) =
            self.best_rate(job, || search_all(Searcher::heuristic(&rules), &positions, SEARCH_DEPTH))?;
        let (neural_nodes, neural) =
            self.best_rate(job, || search_all(Searcher::neural(network.clone()), &positions, depth))?;

        let instructions = InstructionSet::best().name();
        let signature = heuristic_nodes + neural_nodes;
        let json = json!({
            "variant": rules.name(),
            "instructions": instructions,
            "moves_made_per_s": moves_made,
            "random_plies_per_s": random_plies,
            "heuristic_nodes_per_s": heuristic,
            "neural_nodes_per_s": neural,
            "network": kind,
            "signature": signature,
        });
        let mut text = format!("{}, one thread, {instructions}, {kind} network\n", rules.name());
        for (name, rate) in [
            ("moves made", moves_made),
            ("random plies", random_plies),
            ("heuristic nodes", heuristic),
            ("neural nodes", neural),
        ] {
            text += &format!("  {name:<16} {:6.2} million a second\n", rate as f64 / 1e6);
        }
        self.output.answer(json, format_args!("{text}  signature        {signature} nodes"))
    }

    /// What `work` counts, and the most of that a second.
    fn best_rate(&self, job: &Job, work: impl Fn() -> u64) -> Result<(u64, u64)> {
        (0..self.repeat).try_fold((0, 0), |(_, best), _| {
            let started = Instant::now();
            let count = work();
            job.check().map(|()| (count, best.max((count as f64 / started.elapsed().as_secs_f64()) as u64)))
        })
    }
}

/// Whole games, with repetition and the quiet limit.
fn random_games(rules: &Rules) -> u64 {
    let (mut dice, mut plies) = (Dice::new(0), 0);
    for _ in 0..RANDOM_GAMES {
        let mut game = Game::new(rules);
        while let Some(mv) = game.random_move(&mut dice).filter(|_| game.played().len() < MAX_PLIES) {
            game.play_unchecked(mv);
        }
        plies += black_box(game).played().len() as u64;
    }
    plies
}

fn search_all(mut searcher: Searcher, positions: &[Game], depth: u32) -> u64 {
    let request = Request::new(Limit::Depth(depth));
    positions.iter().map(|game| searcher.search(game, &request, &mut Dice::new(0)).nodes).sum()
}
