//! `tafl experiment`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, ThreadsFlag};
use tafl_console::training::DeviceFlag;
use tafl_jobs::Job;
use tafl_lab::{Resources, Results};
use tafl_records::{Error, Result};
use tafl_reports::Page;

use crate::trainer;

/// Run a study for each cell of a grid, here or on Slurm
#[derive(Args)]
#[command(after_help = "Example:\n  tafl experiment grid.toml --out out/grid")]
pub struct Experiment {
    /// A TOML file with a `[grid]`
    file: PathBuf,
    /// The folder for the results, and a study for each cell
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// List the cells and their cost, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Submit the cells as a Slurm job array, with a job that merges them
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--time=30; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Run one cell of the plan in --out, as a task of the job array does
    #[arg(long, hide = true, conflicts_with_all = ["slurm", "dry_run", "merge"])]
    cell: Option<String>,
    /// Write the results of the plan in --out, as the merging job does
    #[arg(long, hide = true, conflicts_with_all = ["slurm", "dry_run"])]
    merge: bool,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

impl Experiment {
    pub fn run(self, command: &str, job: &Job) -> Result<Answer> {
        let out = self.out.clone().unwrap_or_default();
        let resources = Resources {
            threads: self.threads.get(),
            job,
            command,
            learn: &|training| trainer::learn(training, self.device, job),
        };
        if let Some(cell) = &self.cell {
            return tafl_lab::Experiment::saved(&out)?.run_cell(cell, &out, &resources).map(|()| Answer::default());
        } else if self.merge {
            return self.report(&tafl_lab::Experiment::saved(&out)?.merge(&out)?);
        }
        let experiment = tafl_lab::Experiment::load(&self.file)?;
        if !self.dry_run && experiment.needs_trainer(&out) {
            trainer::find(job)?;
        }
        let (json, text) = if self.dry_run {
            experiment.dry_run(&out, resources.threads, job)?
        } else if self.slurm {
            experiment.submit(
                &out,
                &trainer::own_path()?,
                self.threads.given(),
                &self.sbatch,
                &self.device.to_string(),
                job,
            )?
        } else {
            return self.report(&experiment.run(&out, &resources)?);
        };
        self.output.answer(json, text)
    }

    fn report(&self, results: &Results) -> Result<Answer> {
        let (out, mut json) = (self.out.clone().unwrap_or_default(), json!(results));
        json["out"] = json!(out.to_string_lossy());
        tafl_console::warn(results.warnings.iter().chain(&results.failures));
        let text = format!("{results}The report is {}", out.join(Page::FILE).display());
        let failure = results.cells.iter().find_map(|cell| cell["error"].as_str()).map(|first| {
            Error::System(format!(
                "{first}\n  {} of {} cells failed; the tables have the rest, and the same command tries these again",
                results.failures.len(),
                results.cells.len()
            ))
        });
        Ok(Answer { failure, ..self.output.answer(json, text)? })
    }
}
