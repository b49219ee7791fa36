//! An experiment: a study for each cell of a grid.

mod cost;
mod effects;
mod file;
mod observation;
mod results;
mod slurm;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use results::Results;
use serde::{Deserialize, Serialize};
use tafl_files::Folder;
use tafl_files::write_atomically;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::{Resources, Study, Summary};

/// The grid in full, so that cluster jobs do not depend on the file that it came from.
const PLAN: &str = "experiment.json";
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Experiment {
    format: u32,
    name: String,
    /// The keys of the grid.
    factors: Vec<String>,
    cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    /// A hash of what is studied, by which it finds its earlier work in any grid.
    id: String,
    /// Its value of each factor.
    levels: Vec<String>,
    /// Or why these settings cannot be played together.
    study: Result<Study, String>,
}

impl Cell {
    fn folder(&self, out: &Path) -> PathBuf {
        out.join("cells").join(&self.id)
    }

    fn error_file(&self, out: &Path) -> PathBuf {
        self.folder(out).with_extension("error")
    }

    /// Its summary, or why it has none.
    fn outcome(&self, out: &Path) -> Result<Summary, String> {
        self.study.as_ref()?.finished(&self.folder(out)).ok_or_else(|| {
            std::fs::read_to_string(self.error_file(out)).unwrap_or_else(|_| "it was not run to its end".to_owned())
        })
    }

    /// A failure is kept for the tables, and tried again by the next run.
    fn run(&self, out: &Path, resources: &Resources) -> Result<()> {
        let Ok(study) = &self.study else { return Ok(()) };
        let _ = std::fs::remove_file(self.error_file(out));
        match study.run(&self.folder(out), resources) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => {
                write_atomically(&self.error_file(out), error.to_string().as_bytes())?;
                Err(error)
            }
            Ok(_) => Ok(()),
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
        let (bytes, damaged) =
            (std::fs::read(&path).map_err(Error::io(&path))?, |error| Error::input(path.display(), error));
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        tafl_engine::Error::check_format(format.into(), FORMAT).map_err(|error| error.at(path.display()))?;
        serde_json::from_slice(&bytes).map_err(damaged)
    }

    /// Whether any cell that `out` lacks has to be learned.
    pub fn needs_trainer(&self, out: &Path) -> bool {
        self.pending(out).iter().any(|cell| cell.study.as_ref().is_ok_and(|study| study.networks_to_learn() > 0))
    }

    /// Runs the cells that `out` lacks, one after another, and writes the results.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<Results> {
        let (folder, pending) = (self.claim(out, resources.job)?, self.pending(out));
        for (number, cell) in (1..).zip(&pending) {
            resources.job.note(&format!("cell {number} of {}: {}", pending.len(), self.label(cell)));
            if let Err(Error::Interrupted) = cell.run(out, resources) {
                return Err(Error::Interrupted);
            }
        }
        results::write(self, &folder)
    }

    /// Runs one cell, beside whatever runs the others.
    pub fn run_cell(&self, id: &str, out: &Path, resources: &Resources) -> Result<()> {
        let cell = self.cells.iter().find(|cell| cell.id == id);
        cell.ok_or_else(|| Error::input("--cell", "the experiment has no such cell"))?.run(out, resources)
    }

    /// Writes the results of the cells as they stand.
    pub fn merge(&self, out: &Path) -> Result<Results> {
        results::write(self, &Folder::claim(out, PLAN)?)
    }

    fn claim(&self, out: &Path, job: &Job) -> Result<Folder> {
        let folder = Folder::claim(out, PLAN)?;
        if folder.file(PLAN).exists() {
            let is_dropped = |old: &&Cell| old.outcome(out).is_ok() && self.cells.iter().all(|cell| cell.id != old.id);
            let dropped = Experiment::saved(out)?.cells.iter().filter(is_dropped).count();
            if dropped > 0 {
                job.note(&format!(
                    "warning: {dropped} finished cells are not in this grid; they stay in `cells`, but leave the tables"
                ));
            }
        }
        folder.write(PLAN, serde_json::json!(self).to_string())?;
        std::fs::create_dir_all(out.join("cells")).map_err(Error::io(out))?;
        Ok(folder)
    }

    /// Cells whose settings come to the same study are run once.
    fn pending(&self, out: &Path) -> Vec<&Cell> {
        let mut seen = HashSet::new();
        self.cells
            .iter()
            .filter(|cell| cell.study.is_ok() && cell.outcome(out).is_err() && seen.insert(&cell.id))
            .collect()
    }

    /// The factors that have more than one level.
    fn varied(&self) -> impl Iterator<Item = usize> {
        (0..self.factors.len())
            .filter(|&factor| self.cells.iter().any(|cell| cell.levels[factor] != self.cells[0].levels[factor]))
    }

    fn label(&self, cell: &Cell) -> String {
        let part = |factor: usize| match factor {
            0 => cell.levels[0].clone(),
            _ => format!("{}={}", self.factors[factor], cell.levels[factor]),
        };
        let parts: Vec<String> = self.varied().map(part).collect();
        if parts.is_empty() { part(0) } else { parts.join(" ") }
    }
}
