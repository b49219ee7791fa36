//! An experiment: a study for each cell of a grid.

mod cost;
mod effects;
mod file;
mod grid;
mod identity;
mod report;
mod results;
mod slurm;
mod standing;
mod strength;

use std::path::{Path, PathBuf};
use std::time::Instant;

use grid::Design;
pub use results::Results;
use serde::{Deserialize, Serialize};
use standing::{Outcome, Standing};
use strength::Strength;
use tafl_files::{Folder, write_atomically};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::{Resources, Study, duration_text};

/// The grid in full, so that cluster jobs do not depend on the file that it came from.
const PLAN: &str = "experiment.json";
const FORMAT: u32 = 2;
const CELLS: &str = "cells";

/// A plan of format 1 lacks the keys that have a default.
#[derive(Serialize, Deserialize)]
pub struct Experiment {
    format: u32,
    name: String,
    /// What the user typed.
    #[serde(default)]
    pub command: String,
    /// For each cell.
    #[serde(default)]
    pub threads: usize,
    #[serde(default)]
    design: Design,
    #[serde(default)]
    strength: Option<Strength>,
    /// The keys of the grid.
    factors: Vec<String>,
    cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    /// Its folder's name. Cells that come to the same study share it.
    id: String,
    /// Its value of each factor.
    levels: Vec<String>,
    /// Or why these settings cannot be played together.
    study: Result<Study, String>,
}

impl Cell {
    fn folder(&self, out: &Path) -> PathBuf {
        out.join(CELLS).join(&self.id)
    }

    fn error_file(&self, out: &Path) -> PathBuf {
        self.folder(out).with_extension("error")
    }

    /// How long it took, if it was done in one go.
    fn seconds_file(&self, out: &Path) -> PathBuf {
        self.folder(out).with_extension("seconds")
    }

    /// A failure is kept for the tables, and tried again by the next run.
    fn run(&self, out: &Path, resources: &Resources) -> Result<()> {
        let Ok(study) = &self.study else { return Ok(()) };
        let started = (!self.folder(out).exists()).then(Instant::now);
        for file in [self.error_file(out), self.seconds_file(out)] {
            let _ = std::fs::remove_file(file);
        }
        match (study.run(&self.folder(out), resources), started) {
            (Err(Error::Interrupted), _) => Err(Error::Interrupted),
            (Err(error), _) => {
                write_atomically(&self.error_file(out), error.to_string().as_bytes())?;
                Err(error)
            }
            (Ok(_), Some(started)) => {
                Ok(write_atomically(&self.seconds_file(out), started.elapsed().as_secs_f64().to_string().as_bytes())?)
            }
            (Ok(_), None) => Ok(()),
        }
    }
}

impl Experiment {
    /// The plan that was saved in an experiment's folder.
    pub fn saved(out: &Path) -> Result<Experiment> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = out.join(PLAN);
        if !path.exists() {
            return Err(Error::input(out.display(), "no experiment has been started in this folder"));
        }
        let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
        let damaged = |error| Error::input(path.display(), error);
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        tafl_engine::Error::check_format(format.into(), FORMAT).map_err(|error| error.at(path.display()))?;
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    /// Whether any cell that `out` lacks has to be learned.
    pub fn needs_trainer(&self, out: &Path) -> bool {
        let is_to_learn = |cell: &Cell| {
            cell.study
                .as_ref()
                .is_ok_and(|study| study.networks_to_learn() > 0 && study.finished(&cell.folder(out)).is_none())
        };
        self.cells.iter().any(is_to_learn)
    }

    /// Runs the cells that `out` lacks, one after another. The results grow as they finish.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<Results> {
        let (folder, job) = (Folder::claim(out, PLAN)?, resources.job);
        self.save(&folder, job)?;
        let mut standing = Standing::read(self, out);
        let due = standing.due();
        standing.forget_failures(&due);
        let costs = if due.is_empty() { Vec::new() } else { self.costs(job)? };
        for (number, &index) in (1..).zip(&due) {
            results::write(&standing, None)?;
            job.note(&format!("cell {number} of {}: {}", due.len(), standing.labels[index]));
            if let Err(Error::Interrupted) = self.cells[index].run(out, resources) {
                return Err(Error::Interrupted);
            }
            standing.refresh(index);
            let left =
                (number < due.len()).then(|| format!("; about {} left", duration_text(standing.seconds_left(&costs))));
            job.note(&format!("  {}{}", standing.outcomes[index], left.unwrap_or_default()));
        }
        self.conclude(standing, resources)
    }

    /// Runs one cell, beside whatever runs the others, and brings the results up to date.
    pub fn run_cell(&self, id: &str, out: &Path, resources: &Resources) -> Result<()> {
        let index = self.cells.iter().position(|cell| cell.id == id);
        let index = index.ok_or_else(|| Error::input("--cell", "the experiment has no such cell any more"))?;
        let outcome = self.cells[index].run(out, resources);
        let standing = Standing::read(self, out);
        resources.job.note(&format!("{}: {}", standing.labels[index], standing.outcomes[index]));
        outcome.and(results::write(&standing, None).map(drop))
    }

    /// Writes the results, once no cell is waiting to be run.
    pub fn merge(&self, out: &Path, resources: &Resources) -> Result<Results> {
        self.conclude(Standing::read(self, out), resources)
    }

    fn conclude(&self, mut standing: Standing, resources: &Resources) -> Result<Results> {
        for outcome in standing.outcomes.iter_mut().filter(|outcome| matches!(outcome, Outcome::Pending)) {
            *outcome = Outcome::Failed("it was not run to its end".to_owned());
        }
        let Some(strength) = &self.strength else { return results::write(&standing, Some(Default::default())) };
        results::write(&standing, None)?;
        results::write(&standing, Some(strength.measure(&standing, resources)?))
    }

    fn save(&self, folder: &Folder, job: &Job) -> Result<()> {
        let out = folder.path();
        if folder.file(PLAN).exists() {
            let is_dropped = |old: &&Cell| {
                self.cells.iter().all(|cell| cell.id != old.id) && old.folder(out).join(crate::SUMMARY).exists()
            };
            let dropped = Experiment::saved(out)?.cells.iter().filter(is_dropped).count();
            if dropped > 0 {
                job.note(&format!(
                    "warning: {dropped} finished cells are not in this grid; they stay in `cells`, but leave the tables"
                ));
            }
        }
        folder.write(PLAN, serde_json::json!(self).to_string())?;
        std::fs::create_dir_all(out.join(CELLS)).map_err(Error::io(out))
    }
}
