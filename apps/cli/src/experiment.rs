//! `tafl experiment`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, ThreadsFlag};
use tafl_console::training::DeviceFlag;
use tafl_jobs::Job;
use tafl_lab::{Resources, Results, Slurm};
use tafl_records::{Error, Result};
use tafl_reports::Page;

use crate::slurm_flags::SlurmFlags;
use crate::trainer;

/// Run a study for each cell of a grid, here or on Slurm
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl experiment grid.toml --out out/grid\n  tafl experiment --status --out out/grid"
)]
pub struct Experiment {
    /// A TOML file with a `[grid]`
    #[arg(required_unless_present = "status")]
    file: Option<PathBuf>,
    /// The folder for the results, and a study for each cell
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// List the cells and their cost, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show how the batch in --out stands, and write nothing
    #[arg(long, conflicts_with_all = ["slurm", "dry_run"])]
    status: bool,
    #[command(flatten)]
    slurm: SlurmFlags,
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
        let learn = |training: &_| trainer::learn(training, self.device, job);
        let resources = Resources { threads: self.threads.get(), job, command, learn: &learn };
        let Some(file) = self.file.as_ref().filter(|_| !self.status && !self.merge && self.cell.is_none()) else {
            return self.serve(&tafl_lab::Experiment::saved(&out)?, &out, &resources);
        };
        let mut experiment = tafl_lab::Experiment::load(file, &out)?;
        let slurm = self.slurm.read(self.threads.given())?;
        experiment.command = command.to_owned();
        experiment.threads = slurm.as_ref().map_or(resources.threads, Slurm::cpus);
        if !self.dry_run && experiment.needs_trainer(&out) {
            trainer::find(job)?;
        }
        let (json, text) = match slurm {
            _ if self.dry_run => experiment.dry_run(&out, job)?,
            Some(slurm) => experiment.submit(&out, &slurm, &self.device.to_string(), job)?,
            None => return self.report(&experiment.run(&out, &resources)?),
        };
        self.output.answer(json, text)
    }

    /// What is done to a batch that has been started, whose plan is in its folder.
    fn serve(&self, experiment: &tafl_lab::Experiment, out: &Path, resources: &Resources) -> Result<Answer> {
        let resources = &Resources { command: &experiment.command, ..*resources };
        match &self.cell {
            Some(cell) => experiment.run_cell(cell, out, resources).map(|()| Answer::default()),
            None if self.merge => self.report(&experiment.merge(out, resources)?),
            None => experiment.status(out, resources.job).and_then(|(json, text)| self.output.answer(json, text)),
        }
    }

    fn report(&self, results: &Results) -> Result<Answer> {
        let out = self.out.clone().unwrap_or_default();
        let mut json = json!(results);
        json["out"] = json!(out.to_string_lossy());
        tafl_console::warn(results.warnings.iter().chain(&results.failures));
        let text = format!("{}The report is {}", results.text, out.join(Page::FILE).display());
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
