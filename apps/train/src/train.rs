//! `tafl train`: fitting a network to recorded games.

use serde_json::json;
use tafl_console::training::Train;
use tafl_engine::{Dice, MoveList, Position, Side};
use tafl_evaluation::{Inputs, Weights};
use tafl_files::{FileLock, write_atomically};
use tafl_records::{Error, GameRecord, Manifest, Result, Run};
use tafl_selfplay::internal::{Progress, Recipe, interrupt};

use crate::model::{Loss, Model};
use crate::samples::{Batcher, Sample};
use crate::targets::{Step, is_evaluated, targets};
use crate::{device, start};

/// One game in this many is kept for validation.
const VALIDATION_ONE_IN: usize = 10;
const MAX_VALIDATION_POSITIONS: usize = 100_000;

/// Decided by the moves, so that copies of a game never fall on both sides of the split.
fn is_for_validation(game: &GameRecord) -> bool {
    let hash = game.played.iter().fold(0, |hash, made| Dice::stream(hash, made.mv().to_bits().into()).bits());
    Dice::new(hash).below(VALIDATION_ONE_IN) == 0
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
    model: Model,
    batcher: Batcher,
    dice: Dice,
    positions_fitted: u64,
    positions_to_fit: u64,
}

impl Fitting<'_> {
    /// Streams every game's samples, and whether they are for validation.
    fn read(
        runs: &[Run],
        inputs: &Inputs,
        recipe: &Recipe,
        mut each: impl FnMut(Vec<Sample>, bool) -> Result<()>,
    ) -> Result<()> {
        for run in runs {
            let start = Position::start(&run.manifest().rules);
            for game in run.games()? {
                let game = interrupt::check().and(game)?;
                each(samples_of(&game, &start, inputs, recipe), is_for_validation(&game))?;
            }
        }
        Ok(())
    }

    /// One pass over the games, shuffled a window at a time so that memory stays bounded.
    fn epoch(&mut self, batch_size: usize, progress: &Progress) -> Result<Loss> {
        let (mut window, mut loss) = (Vec::new(), Loss::default());
        Fitting::read(self.runs, &self.inputs.clone(), self.recipe, |samples, is_for_validation| {
            window.extend(samples.into_iter().filter(|_| !is_for_validation));
            if window.len() >= self.recipe.window {
                self.fit(&mut window, batch_size, &mut loss, progress)
            } else {
                Ok(())
            }
        })?;
        self.fit(&mut window, batch_size, &mut loss, progress).map(|()| loss)
    }

    fn fit(&mut self, window: &mut Vec<Sample>, batch_size: usize, loss: &mut Loss, progress: &Progress) -> Result<()> {
        (1..window.len()).for_each(|index| window.swap(index, self.dice.below(index + 1)));
        for samples in std::mem::take(window).chunks(batch_size) {
            interrupt::check()?;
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

fn open_runs(flags: &Train) -> Result<Vec<Run>> {
    let runs = flags.runs.iter().map(|path| Run::open(path)).collect::<Result<Vec<Run>>>()?;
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
    if flags.out.exists() && !Weights::load(&flags.out).is_ok_and(is_own) {
        return Err(Error::input(
            flags.out.display(),
            "this was not trained on these runs, and will not be overwritten; choose another --out",
        ));
    }
    Ok(runs)
}

pub fn run(flags: &Train) -> Result<()> {
    let (device, seed) = (device::choose(flags.fitting.device.name)?, flags.fitting.work.seed);
    let (runs, recipe) = (open_runs(flags)?, Recipe::load(flags.fitting.recipe.as_deref())?);
    let (_lock, has_earlier_network) = (FileLock::claim(&flags.out)?, flags.out.exists());
    let rules = &runs[0].manifest().rules;
    let network = flags
        .fitting
        .from
        .as_ref()
        .map_or_else(|| start::blank(rules, &recipe, seed), |from| start::named(from, rules))?;
    // Batches are too small for more threads to help.
    tch::set_num_threads(flags.fitting.work.threads().min(4) as i32);

    let (inputs, mut validation, mut positions) = (network.inputs(), Vec::new(), 0);
    Fitting::read(&runs, &inputs, &recipe, |samples, is_for_validation| {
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
    let (model, batcher) = (Model::new(&network, &recipe, device)?, Batcher::new(rules, &inputs));
    let positions_to_fit = positions * u64::from(flags.epochs);
    let mut fitting = Fitting {
        runs: &runs,
        recipe: &recipe,
        inputs,
        model,
        batcher,
        dice: Dice::new(seed),
        positions_fitted: 0,
        positions_to_fit,
    };
    let batch_size = recipe.batch.min((positions as usize / 50).max(16));

    let progress = Progress::new("training", "positions", 0, positions_to_fit);
    progress.note(&format!(
        "{positions} positions to train on and {} to validate with, on {}",
        validation.len(),
        device::name(device)
    ));
    progress.note("epoch  training loss: attackers  defenders   validation loss: attackers  defenders");
    let (mut epochs, mut best, mut unsaved) = (Vec::new(), (f64::INFINITY, 0), None);
    for epoch in 1..=flags.epochs {
        let (training, held_out) = (fitting.epoch(batch_size, &progress)?, fitting.validate(&validation));
        let network = fitting.model.quantised()?;
        if held_out.mean() < best.0 {
            best = (held_out.mean(), epoch);
            unsaved = Some(network.with_origin(origin(&runs)));
        }
        // An early epoch is better than nothing, but must not replace a finished network.
        if let Some(network) = unsaved.take_if(|_| !has_earlier_network || epoch == flags.epochs) {
            write_atomically(&flags.out, &network.to_bytes())?;
        }
        let [[a, b], [c, d]] = [training, held_out].map(|loss| loss.by_side().map(|loss| loss.unwrap_or(f64::NAN)));
        progress.note(&format!("{epoch:>5}  {a:>24.4} {b:>10.4}  {c:>27.4} {d:>10.4}"));
        epochs.push(json!({ "epoch": epoch, "loss_attackers": a, "loss_defenders": b, "validation_loss_attackers": c, "validation_loss_defenders": d }));
    }
    drop(progress);
    let (out, kept) = (flags.out.display(), &epochs[best.1 as usize - 1]);
    let loss = |side: &str| kept[format!("validation_loss_{side}")].as_f64().unwrap_or(f64::NAN);
    flags.fitting.output.print(
        json!({ "out": out.to_string(), "device": device::name(device), "positions": positions, "validation_positions": validation.len(), "best_epoch": best.1, "epochs": epochs }),
        format_args!("{out} is the network of epoch {}; validation loss: attackers {:.4}, defenders {:.4}", best.1, loss("attackers"), loss("defenders")),
    )
}
