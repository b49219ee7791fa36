//! Fitting a network to recorded games.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use tafl_engine::Dice;
use tafl_evaluation::Weights;
use tafl_files::{FileLock, write_atomically};
use tafl_jobs::{Extent, Job, Progress};
use tafl_records::{Error, Result};

use crate::fitter::Fitter;
use crate::loss::Loss;
use crate::samples::{Encoder, Sample};
use crate::sources::Source;
use crate::targets::ScoredGame;
use crate::{Backend, ModelState, Recipe, shuffled, start};

/// One game in this many is kept for validation.
const VALIDATION_ONE_IN: usize = 10;
const MAX_VALIDATION_POSITIONS: usize = 100_000;
/// The learning rate and the progress bar move on after this many steps.
const STEPS_AT_ONE_RATE: usize = 16;

/// Decided by the moves, so that copies of a game never fall on both sides of the split.
fn is_for_validation(game: &ScoredGame) -> bool {
    let hash = game.plies.iter().fold(0, |hash, ply| Dice::stream(hash, ply.played.to_bits().into()).bits());
    Dice::new(hash).below(VALIDATION_ONE_IN) == 0
}

/// The games, as samples for one network.
struct Dataset<'a> {
    sources: &'a [Source],
    encoder: Encoder,
    recipe: &'a Recipe,
    job: &'a Job,
}

impl Dataset<'_> {
    fn for_each_game(&self, mut each: impl FnMut(ScoredGame) -> Result<()>) -> Result<()> {
        self.sources
            .iter()
            .try_for_each(|source| source.for_each_game(|game| self.job.check().and_then(|()| each(game))))
    }

    /// How many positions there are to train on, and those to validate with.
    fn split(&self) -> Result<(u64, Vec<Sample>)> {
        let (mut positions, mut validation) = (0, Vec::new());
        self.for_each_game(|game| {
            let samples = game.samples(&self.encoder, self.recipe, 0.0);
            match is_for_validation(&game) {
                true if validation.len() < MAX_VALIDATION_POSITIONS => validation.extend(samples),
                true => {}
                false => positions += samples.len() as u64,
            }
            Ok(())
        })?;
        if positions == 0 || validation.is_empty() {
            return Err(Error::Input(
                "there are too few different finished games to train on and to validate with; play 100 or more"
                    .to_owned(),
            ));
        }
        Ok((positions, validation))
    }
}

struct Fitting<'a> {
    dataset: &'a Dataset<'a>,
    fitter: Fitter,
    batch_size: usize,
    dice: Dice,
    positions_fitted: u64,
    positions_to_fit: u64,
}

impl Fitting<'_> {
    /// One pass over the games, shuffled a window at a time so that memory stays bounded.
    fn epoch(&mut self, progress: &dyn Progress) -> Result<Loss> {
        let dataset = self.dataset;
        let mut window = Vec::new();
        let mut loss = Loss::default();
        dataset.for_each_game(|game| {
            if !is_for_validation(&game) {
                window.extend(game.samples(&dataset.encoder, dataset.recipe, 0.0));
            }
            if window.len() < dataset.recipe.window {
                Ok(())
            } else {
                self.fit(std::mem::take(&mut window), &mut loss, progress)
            }
        })?;
        self.fit(window, &mut loss, progress).map(|()| loss)
    }

    fn fit(&mut self, window: Vec<Sample>, loss: &mut Loss, progress: &dyn Progress) -> Result<()> {
        let window = shuffled(window, &mut self.dice);
        for samples in window.chunks(STEPS_AT_ONE_RATE * self.batch_size) {
            self.dataset.job.check()?;
            let batches: Vec<Vec<&Sample>> = samples.chunks(self.batch_size).map(Vec::from_iter).collect();
            let rate = self.dataset.recipe.rate_at(self.positions_fitted as f64 / self.positions_to_fit as f64);
            self.fitter.fit(&batches, rate, loss, &mut self.dice);
            self.positions_fitted += samples.len() as u64;
            progress.update(self.positions_fitted, String::new());
        }
        Ok(())
    }
}

/// Says which games a network was fitted to, so that only its own training replaces it.
fn origin(sources: &[Source]) -> String {
    json!({ "trained_on": sources.iter().map(Source::description).collect::<Vec<_>>() }).to_string()
}

fn check_out(out: &Path, sources: &[Source]) -> Result<()> {
    let is_own = |old: Weights| old.origin() == origin(sources) && old.rules().same_board_game(sources[0].rules());
    if out.exists() && !Weights::load(out).is_ok_and(is_own) {
        let cause = "this was not trained on these runs, and will not be overwritten; choose another --out";
        return Err(Error::input(out.display(), cause));
    }
    Ok(())
}

/// What to fit a network to.
pub struct Training {
    /// Runs or learning folders, of one variant, and at least one.
    pub runs: Vec<PathBuf>,
    /// A network's file or a preset. Without it, a network that knows nothing.
    pub start: Option<PathBuf>,
    pub recipe: Recipe,
    pub epochs: u32,
    pub seed: u64,
    pub threads: usize,
}

/// The losses of one pass over the games. That of a side with no position is NaN.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Epoch {
    pub epoch: u32,
    pub loss_attackers: f64,
    pub loss_defenders: f64,
    pub validation_loss_attackers: f64,
    pub validation_loss_defenders: f64,
    pub validation_loss_policy: Option<f64>,
}

impl Epoch {
    const HEADER: &str = "epoch  training loss: attackers  defenders   validation loss: attackers  defenders  policy";

    fn new(epoch: u32, training: Loss, validation: Loss) -> Epoch {
        let sides = |loss: Loss| loss.by_side().map(|loss| loss.unwrap_or(f64::NAN));
        let [loss_attackers, loss_defenders] = sides(training);
        let [validation_loss_attackers, validation_loss_defenders] = sides(validation);
        Epoch {
            epoch,
            loss_attackers,
            loss_defenders,
            validation_loss_attackers,
            validation_loss_defenders,
            validation_loss_policy: validation.of_policy(),
        }
    }

    fn row(&self) -> String {
        format!(
            "{:>5}  {:>24.4} {:>10.4}  {:>27.4} {:>10.4} {:>7}",
            self.epoch,
            self.loss_attackers,
            self.loss_defenders,
            self.validation_loss_attackers,
            self.validation_loss_defenders,
            self.validation_loss_policy.map_or("-".to_owned(), |loss| format!("{loss:.4}"))
        )
    }
}

#[derive(Debug, Serialize)]
pub struct TrainingReport {
    pub positions: u64,
    pub validation_positions: usize,
    /// The one that was kept, from 1.
    pub best_epoch: u32,
    pub epochs: Vec<Epoch>,
}

impl Training {
    /// Writes the network of the epoch with the least loss on the games that were held out.
    pub fn run(&self, out: &Path, backend: &dyn Backend, job: &Job) -> Result<TrainingReport> {
        let sources = Source::open_all(&self.runs)?;
        let recipe = &self.recipe;
        check_out(out, &sources)?;
        let _lock = FileLock::claim(out)?;
        sources.iter().filter_map(Source::gaps).for_each(|warning| job.note(&warning));
        let has_earlier_network = out.exists();
        let rules = sources[0].rules();
        let from = self.start.as_ref().map(|from| start::carried(from, rules, job)).transpose()?;
        let network = start::first_network(from, rules, recipe, self.seed)?;
        let dataset = Dataset { sources: &sources, encoder: Encoder::new(rules, network.shape()), recipe, job };
        let (positions, validation) = dataset.split()?;
        let mut fitting = Fitting {
            dataset: &dataset,
            // Batches are too small for more threads to help.
            fitter: Fitter::new(&network, &ModelState::of(&network), recipe, backend, self.threads.min(4))?,
            batch_size: recipe.batch.min((positions as usize / 50).max(16)),
            dice: Dice::new(self.seed),
            positions_fitted: 0,
            positions_to_fit: positions * u64::from(self.epochs),
        };

        let progress = job.begin("training", 0, Extent::Count(fitting.positions_to_fit, "positions"));
        let held_out = validation.len();
        let device = backend.device_name();
        job.note(&format!("{positions} positions to train on and {held_out} to validate with, on {device}"));
        job.note(Epoch::HEADER);
        let mut report =
            TrainingReport { positions, validation_positions: held_out, best_epoch: 1, epochs: Vec::new() };
        let (mut least_loss, mut unsaved) = (f64::INFINITY, None);
        for number in 1..=self.epochs {
            let training_loss = fitting.epoch(progress.as_ref())?;
            let validation_loss = fitting.fitter.loss_on(&validation);
            let network = fitting.fitter.network()?;
            if validation_loss.mean() < least_loss {
                least_loss = validation_loss.mean();
                report.best_epoch = number;
                unsaved = Some(network.with_origin(origin(&sources)));
            }
            // An early epoch is better than nothing, but must not replace a finished network.
            if let Some(network) = unsaved.take_if(|_| !has_earlier_network || number == self.epochs) {
                write_atomically(out, &network.to_bytes())?;
            }
            let epoch = Epoch::new(number, training_loss, validation_loss);
            job.note(&epoch.row());
            report.epochs.push(epoch);
        }
        Ok(report)
    }
}
