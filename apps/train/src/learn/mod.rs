//! `tafl learn`: self-play and training in a loop.

mod checkpoint;
mod games;
mod gauntlet;
mod learner;
mod progress;

use std::time::Instant;

use checkpoint::{Checkpoint, State};
use learner::{Activity, Learner, Schedule};
use progress::Generation;
use serde_json::json;
use tafl_agents::Network;
use tafl_console::training::Learn;
use tafl_engine::Dice;
use tafl_evaluation::Weights;
use tafl_records::Result;
use tafl_selfplay::internal::{Progress, Recipe, interrupt};

use crate::{device, start};

/// Generations grow to their full size over this many, since the early ones change the most.
const GROWING_GENERATIONS: u64 = 8;
/// At the usual rate, a built-in network would unlearn more than a study has time to teach it.
const POLISHING_RATE: f64 = 0.0002;
/// Fitting is nearly a quarter of the work.
const THREADS_PER_FITTER: usize = 4;

/// How much work the folder is to hold, and how much it does.
struct Budget<'a> {
    flags: &'a Learn,
    started: Instant,
    seconds_before: f64,
    generations_done: u32,
    positions_per_generation: u64,
    bar: Progress,
}

impl Budget<'_> {
    fn seconds(&self) -> f64 {
        self.seconds_before + self.started.elapsed().as_secs_f64()
    }

    fn generation_size(&self) -> u64 {
        self.positions_per_generation * (u64::from(self.generations_done) + 1).min(GROWING_GENERATIONS)
            / GROWING_GENERATIONS
    }

    fn is_spent(&self) -> bool {
        self.progress(&Activity::default()) >= 1.0
    }
}

impl Schedule for Budget<'_> {
    fn progress(&self, activity: &Activity) -> f64 {
        match self.flags.generations {
            Some(total) => {
                (f64::from(self.generations_done)
                    + (activity.positions as f64 / self.generation_size() as f64).min(1.0))
                    / f64::from(total)
            }
            None => self.seconds() / (60.0 * self.flags.minutes),
        }
    }

    fn is_generation_over(&self, activity: &Activity) -> bool {
        let done = if self.flags.generations.is_some() { self.generations_done.into() } else { self.seconds() as u64 };
        self.bar.update(done, format!("generation {}: {} games", self.generations_done + 1, activity.games));
        // Rules in which games yield no position to learn from must not play for ever.
        activity.positions.max(activity.games) >= self.generation_size() || self.is_spent()
    }
}

/// The folder's own state if it has one, else a new one. Settings that are given must agree with it.
fn open(flags: &Learn) -> Result<(Checkpoint, State)> {
    let (rules, seed) = (flags.variant.rules()?, flags.fitting.work.seed);
    let from = match &flags.fitting.from {
        Some(from) => Some(start::named(from, &rules)?),
        None => flags
            .from_built_in
            .then(|| start::built_in(&rules))
            .flatten()
            .map(|built_in| start::adopt(&built_in, &rules))
            .transpose()?,
    };
    let mut recipe = Recipe::load(flags.fitting.recipe.as_deref())?;
    if flags.from_built_in && from.is_some() {
        recipe.learning_rate = POLISHING_RATE;
    }
    let fingerprint = from.as_ref().map(Weights::fingerprint);
    let (checkpoint, state) = Checkpoint::open(&flags.out)?;
    if let Some(state) = state.filter(|state| !state.generations.is_empty() || checkpoint.has_network(0)) {
        let recipe = if state.from.is_some() {
            recipe.shaped_like(Network::as_ref(&*checkpoint.network(state.last().generation)?))
        } else {
            recipe
        };
        let checks = [
            ("rules", state.rules == rules),
            ("--seed", state.seed == seed),
            ("--from", flags.fitting.from.is_none() || state.from == fingerprint),
            ("--recipe", flags.fitting.recipe.is_none() || state.recipe == recipe),
        ];
        checkpoint.folder.check_settings(checks)?;
        return checkpoint.publish(&state).map(|()| (checkpoint, state));
    }
    let network = from.map_or_else(|| start::blank(&rules, &recipe, seed), Ok)?;
    let state = State::new(&rules, recipe.shaped_like(&network), seed, fingerprint);
    checkpoint.save(&state, &network.into()).map(|()| (checkpoint, state))
}

pub fn run(flags: &Learn) -> Result<()> {
    if flags.for_study {
        std::thread::spawn(|| {
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            interrupt::raise();
        });
    }
    let (started, device, threads) =
        (Instant::now(), device::choose(flags.fitting.device.name)?, flags.fitting.work.threads());
    let (checkpoint, mut state) = open(flags)?;
    let mut last = state.last();
    let label = format!("learning {} on {}", state.rules.name(), device::name(device));
    let bar = match flags.generations {
        Some(total) => Progress::new(&label, "generations", last.generation.into(), total.into()),
        None => Progress::timed(&label, last.seconds as u64, (60.0 * flags.minutes).ceil() as u64),
    };
    let positions_per_generation = state.recipe.positions_per_generation;
    let mut budget = Budget {
        flags,
        started,
        seconds_before: last.seconds,
        generations_done: last.generation,
        positions_per_generation,
        bar,
    };
    // A count of generations promises the same network on any number of threads.
    let fitting_threads = if flags.generations.is_some() { 1 } else { threads.div_ceil(THREADS_PER_FITTER) };
    let mut learner =
        Learner::new(checkpoint.network(last.generation)?, &state.recipe, device, threads, fitting_threads)?;
    while last.generation == 0 || !budget.is_spent() {
        let mut dice = Dice::stream(state.seed, last.generation.into());
        let activity = learner.generation(&checkpoint.earlier_networks(&state)?, &budget, &mut dice)?;
        budget.generations_done += 1;
        let best = checkpoint.network(last.best_generation)?;
        let results = gauntlet::run(learner.network(), &best, activity.games, budget.is_spent(), dice.bits(), threads)?;
        last = Generation::after(&last, budget.seconds(), &activity, &results);
        state.generations.push(last.clone());
        checkpoint.save(&state, learner.network())?;
        budget.bar.note(&last.describe());
    }
    drop(budget);
    let warnings = Vec::from_iter(
        (last.best_generation == 0)
            .then_some("no generation beat the network that this started from, so best.net is that one"),
    );
    tafl_console::warn(&warnings);
    let (best, games) =
        (checkpoint.folder.file("best.net"), state.generations.iter().map(|row| row.games).sum::<u64>());
    flags.fitting.output.print(
        json!({ "best": best.to_string_lossy(), "best_generation": last.best_generation, "generations": last.generation, "games": games, "seconds": last.seconds, "device": device::name(device), "warnings": warnings, "out": flags.out.to_string_lossy() }),
        format_args!("{} is generation {} of {}, learned from {games} games", best.display(), last.best_generation, last.generation),
    )
}
