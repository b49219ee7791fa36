//! Fitting a network to recorded games.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use tafl_engine::{Dice, MoveList, Position, Side};
use tafl_evaluation::{Inputs, Weights};
use tafl_files::{FileLock, write_atomically};
use tafl_jobs::{Extent, Job, Progress};
use tafl_records::{Error, GameRecord, Manifest, Result, Run};

use crate::loss::Loss;
use crate::samples::{Batcher, Sample};
use crate::targets::{Step, is_evaluated, targets};
use crate::{Backend, Model, Recipe, start};

/// One game in this many is kept for validation.
const VALIDATION_ONE_IN: usize = 10;
const MAX_VALIDATION_POSITIONS: usize = 100_000;

/// Decided by the moves, so that copies of a game never fall on both sides of the split.
fn is_for_validation(game: &GameRecord) -> bool {
    let hash = game.played.iter().fold(0, |hash, made| Dice::stream(hash, made.mv().to_bits().into()).bits());
    Dice::new(hash).below(VALIDATION_ONE_IN) == 0
}

/// Before format 2, a run held the attackers' scores as their network's thrift had bent them.
fn may_be_bent(manifest: &Manifest, attackers: &str) -> bool {
    let is_neural = manifest.agents.iter().any(|agent| agent.name == attackers && agent.network.is_some());
    manifest.format == 1 && is_neural && manifest.rules.quiet_limit().is_none()
}

fn samples_of(game: &GameRecord, start: &Position, inputs: &Inputs, recipe: &Recipe) -> Vec<Sample> {
    let step = |(ply, score): (usize, &Option<u16>)| Step {
        score: score.map(|score| f64::from(score) / 1000.0),
        is_random: ply < game.opening_plies,
    };
    let steps: Vec<Step> = game.scores.iter().enumerate().map(step).collect();
    // A forfeit or a fallen flag says nothing about the board.
    let is_earned = !matches!(game.reason, Some(tafl_engine::Reason::Forfeit | tafl_engine::Reason::Timeout));
    let targets = targets(&steps, game.winner.score(Side::Defenders).filter(|_| is_earned), recipe);
    let (mut position, mut scratch, mut samples) = (start.clone(), MoveList::new(), Vec::new());
    for (made, target) in game.played.iter().zip(targets) {
        if let Some(target) =
            target.filter(|_| !(recipe.skip_captures && made.is_capture()) && is_evaluated(&mut position, &mut scratch))
        {
            samples.push(Sample::new(inputs, &position).with_target(target));
        }
        position.make(made.mv());
    }
    samples
}

struct Fitting<'a> {
    runs: &'a [Run],
    recipe: &'a Recipe,
    inputs: Inputs,
    model: Box<dyn Model>,
    batcher: Batcher,
    dice: Dice,
    positions_fitted: u64,
    positions_to_fit: u64,
    job: &'a Job,
}

impl Fitting<'_> {
    /// Streams every game's samples, and whether they are for validation.
    fn read(
        runs: &[Run],
        inputs: &Inputs,
        recipe: &Recipe,
        job: &Job,
        mut each: impl FnMut(Vec<Sample>, bool) -> Result<()>,
    ) -> Result<()> {
        for run in runs {
            let start = Position::start(&run.manifest().rules);
            for game in run.games()? {
                let mut game = job.check().and(game)?;
                if may_be_bent(run.manifest(), &game.attackers) {
                    let first_ply = usize::from(start.side_to_move() == Side::Defenders);
                    game.scores.iter_mut().skip(first_ply).step_by(2).for_each(|score| *score = None);
                }
                each(samples_of(&game, &start, inputs, recipe), is_for_validation(&game))?;
            }
        }
        Ok(())
    }

    /// One pass over the games, shuffled a window at a time so that memory stays bounded.
    fn epoch(&mut self, batch_size: usize, progress: &dyn Progress) -> Result<Loss> {
        let (mut window, mut loss) = (Vec::new(), Loss::default());
        Fitting::read(self.runs, &self.inputs.clone(), self.recipe, self.job, |samples, is_for_validation| {
            window.extend(samples.into_iter().filter(|_| !is_for_validation));
            if window.len() >= self.recipe.window {
                self.fit(&mut window, batch_size, &mut loss, progress)
            } else {
                Ok(())
            }
        })?;
        self.fit(&mut window, batch_size, &mut loss, progress).map(|()| loss)
    }

    fn fit(
        &mut self,
        window: &mut Vec<Sample>,
        batch_size: usize,
        loss: &mut Loss,
        progress: &dyn Progress,
    ) -> Result<()> {
        (1..window.len()).for_each(|index| window.swap(index, self.dice.below(index + 1)));
        for samples in std::mem::take(window).chunks(batch_size) {
            self.job.check()?;
            let batch = self.batcher.batch(samples, &mut self.dice);
            let rate = self.recipe.rate_at(self.positions_fitted as f64 / self.positions_to_fit as f64);
            loss.add(&batch, &self.model.step(&batch, rate));
            self.positions_fitted += samples.len() as u64;
            progress.update(self.positions_fitted, String::new());
        }
        Ok(())
    }

    fn validate(&self, samples: &[Sample]) -> Loss {
        let (mut loss, mut dice) = (Loss::default(), Dice::new(0));
        for batch in samples.chunks(4096).map(|samples| self.batcher.batch(samples, &mut dice)) {
            loss.add(&batch, &self.model.predict(&batch));
        }
        loss
    }
}

/// Says which runs a network was fitted to, so that only its own training replaces it.
fn origin(runs: &[Run]) -> String {
    let describe = |run: &Run| {
        let Manifest { agents, seed, shard, imported, .. } = run.manifest();
        json!({ "agents": agents, "seed": seed, "shard": shard, "imported": imported })
    };
    json!({ "trained_on": runs.iter().map(describe).collect::<Vec<_>>() }).to_string()
}

fn open_runs(paths: &[PathBuf], out: &Path) -> Result<Vec<Run>> {
    let runs = paths.iter().map(|path| Run::open(path)).collect::<Result<Vec<Run>>>()?;
    let rules = &runs[0].manifest().rules;
    if let Some(other) = runs.iter().find(|run| !run.manifest().rules.same_board_game(rules)) {
        let keys = other.manifest().rules.differing_keys(rules).join(", ");
        return Err(Error::input(
            other.folder().display(),
            format_args!("its rules differ from the first run's in {keys}; a network is for one variant"),
        ));
    }
    let is_repeat = |(index, run): &(usize, &Run)| {
        let same = |earlier: &Run| {
            earlier.manifest().same_games(run.manifest()) && earlier.manifest().shard == run.manifest().shard
        };
        runs[..*index].iter().any(same)
    };
    if let Some((_, run)) = runs.iter().enumerate().find(is_repeat) {
        return Err(Error::input(
            run.folder().display(),
            "an earlier run has the same games, by its settings and seed; name it once",
        ));
    }
    let is_own = |old: Weights| old.origin() == origin(&runs) && old.rules().same_board_game(rules);
    if out.exists() && !Weights::load(out).is_ok_and(is_own) {
        return Err(Error::input(
            out.display(),
            "this was not trained on these runs, and will not be overwritten; choose another --out",
        ));
    }
    Ok(runs)
}

/// What to fit a network to.
pub struct Training {
    /// Of one variant, and at least one.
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
}

impl Epoch {
    const HEADER: &str = "epoch  training loss: attackers  defenders   validation loss: attackers  defenders";

    fn new(epoch: u32, training: Loss, validation: Loss) -> Epoch {
        let sides = |loss: Loss| loss.by_side().map(|loss| loss.unwrap_or(f64::NAN));
        let [loss_attackers, loss_defenders] = sides(training);
        let [validation_loss_attackers, validation_loss_defenders] = sides(validation);
        Epoch { epoch, loss_attackers, loss_defenders, validation_loss_attackers, validation_loss_defenders }
    }

    fn row(&self) -> String {
        format!(
            "{:>5}  {:>24.4} {:>10.4}  {:>27.4} {:>10.4}",
            self.epoch,
            self.loss_attackers,
            self.loss_defenders,
            self.validation_loss_attackers,
            self.validation_loss_defenders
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
        let (runs, recipe) = (open_runs(&self.runs, out)?, &self.recipe);
        let _lock = FileLock::claim(out)?;
        let has_earlier_network = out.exists();
        let rules = &runs[0].manifest().rules;
        let network = match &self.start {
            Some(from) => start::carried(from, rules, job)?,
            None => start::blank(rules, recipe, self.seed)?,
        };
        let inputs = network.inputs();
        let (positions, validation) = split(&runs, &inputs, recipe, job)?;
        let mut fitting = Fitting {
            runs: &runs,
            recipe,
            inputs,
            // Batches are too small for more threads to help.
            model: backend.model(&network, recipe, self.threads.min(4))?,
            batcher: Batcher::new(rules, &inputs),
            dice: Dice::new(self.seed),
            positions_fitted: 0,
            positions_to_fit: positions * u64::from(self.epochs),
            job,
        };
        let batch_size = recipe.batch.min((positions as usize / 50).max(16));

        let progress = job.begin("training", 0, Extent::Count(fitting.positions_to_fit, "positions"));
        let (held_out, device) = (validation.len(), backend.device_name());
        job.note(&format!("{positions} positions to train on and {held_out} to validate with, on {device}"));
        job.note(Epoch::HEADER);
        let mut report =
            TrainingReport { positions, validation_positions: held_out, best_epoch: 1, epochs: Vec::new() };
        let (mut least_loss, mut unsaved) = (f64::INFINITY, None);
        for number in 1..=self.epochs {
            let training_loss = fitting.epoch(batch_size, progress.as_ref())?;
            let validation_loss = fitting.validate(&validation);
            let network = fitting.model.quantised()?;
            if validation_loss.mean() < least_loss {
                least_loss = validation_loss.mean();
                report.best_epoch = number;
                unsaved = Some(network.with_origin(origin(&runs)));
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

/// How many positions there are to train on, and those to validate with.
fn split(runs: &[Run], inputs: &Inputs, recipe: &Recipe, job: &Job) -> Result<(u64, Vec<Sample>)> {
    let (mut positions, mut validation) = (0, Vec::new());
    Fitting::read(runs, inputs, recipe, job, |samples, is_for_validation| {
        match is_for_validation {
            true if validation.len() < MAX_VALIDATION_POSITIONS => validation.extend(samples),
            true => {}
            false => positions += samples.len() as u64,
        }
        Ok(())
    })?;
    if positions == 0 || validation.is_empty() {
        return Err(Error::Input(
            "there are too few different finished games to train on and to validate with; play 100 or more".to_owned(),
        ));
    }
    Ok((positions, validation))
}
