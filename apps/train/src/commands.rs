//! `tafl train` and `tafl learn`: flags in, text out.

use serde_json::json;
use tafl_console::Answer;
use tafl_console::training::{DeviceFlag, DeviceName, Learn, Train};
use tafl_jobs::Job;
use tafl_libtorch::Libtorch;
use tafl_records::{Error, Result, load_rules};
use tafl_trainer::{Backend, Learning, LearningReport, Length, Recipe, Training, start};

/// A device that was asked for by name and is absent is an error, never a quiet run on the CPU.
fn backend(device: DeviceFlag) -> Result<Libtorch> {
    let absent = |flag: &str, cause: &str| Error::input(flag, format_args!("{cause}; use --device cpu or auto"));
    match device.name {
        DeviceName::Auto => Ok(Libtorch::best()),
        DeviceName::Cpu => Ok(Libtorch::cpu()),
        DeviceName::Cuda => Libtorch::cuda().map_err(|cause| absent("--device cuda", cause)),
        DeviceName::Mps => Libtorch::mps().map_err(|cause| absent("--device mps", cause)),
    }
}

pub fn train(Train { runs, out, epochs, fitting }: Train, job: &Job) -> Result<Answer> {
    let backend = backend(fitting.device)?;
    let training = Training {
        runs,
        start: fitting.from,
        recipe: Recipe::load(fitting.recipe.as_deref())?,
        epochs,
        seed: fitting.work.seed,
        threads: fitting.work.threads(),
    };
    let report = training.run(&out, &backend, job)?;
    let mut json = json!(report);
    json["out"] = json!(out.to_string_lossy());
    json["device"] = json!(backend.device_name());
    let kept = report.epochs[report.best_epoch as usize - 1];
    let text = format!(
        "{} is the network of epoch {}; validation loss: attackers {:.4}, defenders {:.4}",
        out.display(),
        kept.epoch,
        kept.validation_loss_attackers,
        kept.validation_loss_defenders
    );
    fitting.output.answer(json, text)
}

pub fn learn(flags: Learn, job: &Job) -> Result<Answer> {
    if flags.for_study {
        let job = job.clone();
        std::thread::spawn(move || {
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            job.stop();
        });
    }
    let Learn { fitting, out, .. } = &flags;
    let backend = backend(fitting.device)?;
    let rules = if flags.for_study { load_rules(&flags.variant.variant, &[])? } else { flags.variant.rules()? };
    let recipe = fitting.recipe.as_deref().map(|path| Recipe::usual(&rules).changed_by(path)).transpose()?;
    let start = fitting.from.as_ref().map(|from| start::carried(from, &rules, job)).transpose()?;
    let learning = Learning {
        recipe: recipe.or(start.as_ref().filter(|_| flags.polish).map(Recipe::polishing)),
        start,
        rules,
        plays_matches: !flags.no_matches,
        resumes_exactly: !flags.for_study,
        keeps_positions: flags.keep_positions,
        length: flags.generations.map_or(Length::Minutes(flags.minutes), Length::Generations),
        seed: fitting.work.seed,
        threads: fitting.work.threads(),
    };
    let LearningReport { best, best_generation, generations, games, seconds, warnings } =
        learning.run(out, &backend, job)?;
    tafl_console::warn(warnings.iter().filter(|_| !flags.for_study));
    let json = json!({
        "best": best.to_string_lossy(),
        "best_generation": best_generation,
        "generations": generations,
        "games": games,
        "seconds": seconds,
        "device": backend.device_name(),
        "warnings": warnings,
        "out": out.to_string_lossy(),
    });
    let best = best.display();
    fitting.output.answer(
        json,
        format_args!("{best} is generation {best_generation} of {generations}, learned from {games} games"),
    )
}
