//! Self-play and training in a loop.

mod budget;
mod checkpoint;
mod drills;
mod episode;
mod gauntlet;
mod learner;
mod progress;
mod snapshot;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use budget::Length;
use budget::{Budget, stall_credit};
use checkpoint::Checkpoint;
pub(crate) use checkpoint::State;
use gauntlet::{Gauntlet, Results};
use learner::Learner;
use progress::Generation;
use tafl_agents::Network;
use tafl_engine::{Dice, Rules};
use tafl_evaluation::Weights;
use tafl_jobs::Job;
use tafl_records::Result;

use crate::{Backend, Recipe, kept, start};

/// Fitting is nearly a quarter of the work.
const THREADS_PER_FITTER: usize = 4;

/// What to learn. A folder that is carried on keeps its own start and recipe, unless they are given.
pub struct Learning {
    pub rules: Rules,
    /// Without it, a network that knows nothing.
    pub start: Option<Weights>,
    /// Whether each generation plays the heuristic and the best so far. If not, the last is the best.
    pub plays_matches: bool,
    /// Whether a restart is as if there had been no stop. That takes some ten megabytes of disk.
    pub resumes_exactly: bool,
    /// Whether to keep every game, and not only those of the replay buffer.
    pub keeps_positions: bool,
    pub recipe: Option<Recipe>,
    pub length: Length,
    pub seed: u64,
    pub threads: usize,
}

/// What a learning folder holds.
pub struct LearningReport {
    pub best: PathBuf,
    pub best_generation: u32,
    pub generations: u32,
    pub games: u64,
    pub seconds: f64,
    pub warnings: Vec<String>,
}

impl Learning {
    /// Does whatever `out` still lacks.
    pub fn run(&self, out: &Path, backend: &dyn Backend, job: &Job) -> Result<LearningReport> {
        let started = Instant::now();
        let (checkpoint, mut state) = self.open(out, job)?;
        let label = format!("learning {} on {}", state.rules.name(), backend.device_name());
        let mut last = state.last();
        let fitting_threads = match self.length {
            // A count of generations promises the same network on any number of threads.
            Length::Generations(_) => 1,
            Length::Minutes(_) => self.threads.div_ceil(THREADS_PER_FITTER),
        };
        // Cores wait at the end of a generation, so generations grow with the rounds.
        let mut budget = Budget::new(self.length, started, &state, fitting_threads, &label, job);
        let network = checkpoint.network(last.generation)?;
        let snapshot = checkpoint.snapshot(last.generation, &network)?;
        let mut learner = Learner::new(network, snapshot, &state.recipe, backend, self.threads, fitting_threads, job)?;
        for (generation, table) in checkpoint.window_tables(&state).iter().filter(|_| !budget.is_spent()) {
            let credit = stall_credit(&state, self.length, *generation);
            kept::read(table, &state.rules, |game| job.check().map(|()| learner.recall(&game, credit)))?;
        }
        while last.generation == 0 || !budget.is_spent() {
            let mut dice = Dice::stream(state.seed, last.generation.into());
            let credit = stall_credit(&state, self.length, last.generation + 1);
            let stats = learner.generation(&checkpoint.earlier_networks(&state)?, &budget, credit, &mut dice)?;
            budget.generations_done += 1;
            let best = checkpoint.network(last.best_generation)?;
            let gauntlet = Gauntlet {
                network: learner.network(),
                best: &best,
                even_openings: &learner.match_openings(),
                seed: dice.bits(),
                threads: self.threads,
            };
            let results = if self.plays_matches {
                gauntlet.run(stats.games, budget.is_spent(), job)?
            } else {
                Results::default()
            };
            last = Generation::after(&last, budget.seconds(), &stats, &results);
            state.generations.push(last.clone());
            if self.resumes_exactly || state.keeps_positions {
                checkpoint.save_learner(last.generation, &learner.snapshot(), &stats.rows)?;
            }
            checkpoint.save(&state, learner.network())?;
            job.note(&last.describe());
        }
        let is_unimproved = last.best_generation == 0;
        let warning = "no generation beat the network that this started from, so best.net is that one";
        Ok(LearningReport {
            best: checkpoint.folder.file("best.net"),
            best_generation: last.best_generation,
            generations: last.generation,
            games: state.generations.iter().map(|generation| generation.games).sum(),
            seconds: last.seconds,
            warnings: Vec::from_iter(is_unimproved.then(|| warning.to_owned())),
        })
    }

    /// The folder's own state if it has one, else a new one. Settings that are given must agree with it.
    fn open(&self, out: &Path, job: &Job) -> Result<(Checkpoint, State)> {
        let from = self.start.clone();
        let mut recipe = self.recipe.clone().unwrap_or_else(|| Recipe::usual(&self.rules));
        let fingerprint = from.as_ref().map(Weights::fingerprint);
        let (checkpoint, state) = Checkpoint::open(out)?;
        if let Some(mut state) = state.filter(|state| !state.generations.is_empty() || checkpoint.has_network(0)) {
            if state.from.is_some() {
                let last = checkpoint.network(state.last().generation)?;
                [recipe, state.recipe] =
                    [recipe, state.recipe].map(|recipe| recipe.shaped_like(Network::as_ref(&last)));
            }
            let is_same_recipe = state.recipe.was_made_by(&recipe, &self.rules);
            checkpoint.folder.check_settings([
                ("rules", state.rules == self.rules),
                ("--seed", state.seed == self.seed),
                ("--from", self.start.is_none() || state.from == fingerprint),
                ("--recipe", self.recipe.is_none() || is_same_recipe),
            ])?;
            if !is_same_recipe {
                job.note("carrying on with the --polish or --recipe that this folder began with; for the usual recipe, choose a new --out");
            }
            if self.keeps_positions && !state.keeps_positions {
                state.keeps_positions = true;
                checkpoint.save(&state, &*checkpoint.network(state.last().generation)?)?;
            }
            return checkpoint.publish(&state).map(|()| (checkpoint, state));
        }
        let network = start::first_network(from, &self.rules, &recipe, self.seed)?;
        let mut state =
            State::new(&self.rules, recipe.shaped_like(&network).for_rules(&self.rules), self.seed, fingerprint);
        state.keeps_positions = self.keeps_positions;
        checkpoint.save(&state, &network.into()).map(|()| (checkpoint, state))
    }
}
