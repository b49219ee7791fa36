//! How each cell of an experiment's folder stands.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use serde_json::{Value, json};
use tafl_files::Folder;
use tafl_jobs::Job;
use tafl_records::Result;
use tafl_reports::score_text;

use super::cost::Cost;
use super::{Cell, Experiment};
use crate::observation::Observation;
use crate::{Summary, duration_text};

pub(super) struct Finished {
    pub summary: Summary,
    pub observation: Observation,
    seconds: Option<f64>,
}

pub(super) enum Outcome {
    Done(Box<Finished>),
    Failed(String),
    Running,
    Pending,
}

impl Outcome {
    fn of(cell: &Cell, out: &Path) -> Outcome {
        let (study, folder) = match &cell.study {
            Ok(study) => (study, cell.folder(out)),
            Err(cause) => return Outcome::Failed(cause.clone()),
        };
        let finished = study.finished(&folder).and_then(|summary| {
            let observation = Observation::read(study, &summary, &folder).ok()?;
            let seconds = std::fs::read_to_string(cell.seconds_file(out)).ok().and_then(|text| text.parse().ok());
            Some(Finished { summary, observation, seconds })
        });
        match (finished, std::fs::read_to_string(cell.error_file(out))) {
            (Some(finished), _) => Outcome::Done(Box::new(finished)),
            _ if Folder::is_claimed(&folder) => Outcome::Running,
            (None, Ok(cause)) => Outcome::Failed(cause),
            (None, Err(_)) => Outcome::Pending,
        }
    }

    pub fn status(&self) -> &'static str {
        match self {
            Outcome::Done(_) => "done",
            Outcome::Failed(_) => "failed",
            Outcome::Running => "running",
            Outcome::Pending => "pending",
        }
    }

    pub fn finished(&self) -> Option<&Finished> {
        if let Outcome::Done(finished) = self { Some(finished) } else { None }
    }

    pub fn failure(&self) -> Option<&str> {
        if let Outcome::Failed(cause) = self { Some(cause) } else { None }
    }

    pub fn is_open(&self) -> bool {
        matches!(self, Outcome::Running | Outcome::Pending)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Done(finished) => {
                let verdict = &finished.summary.verdict;
                write!(f, "{}: the defenders score {}", verdict.finding.words(), score_text(verdict.score()))
            }
            Outcome::Failed(cause) => write!(f, "failed: {cause}"),
            open => f.write_str(open.status()),
        }
    }
}

/// The lists have an item for each cell.
pub(super) struct Standing<'a> {
    pub experiment: &'a Experiment,
    pub out: &'a Path,
    pub labels: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

impl<'a> Standing<'a> {
    pub fn read(experiment: &'a Experiment, out: &'a Path) -> Standing<'a> {
        let outcomes = experiment.cells.iter().map(|cell| Outcome::of(cell, out)).collect();
        Standing { experiment, out, labels: experiment.labels(None), outcomes }
    }

    /// Reads one cell again, and any that come to the same study.
    pub fn refresh(&mut self, index: usize) {
        let cells = &self.experiment.cells;
        for (cell, outcome) in cells.iter().zip(&mut self.outcomes).filter(|(cell, _)| cell.id == cells[index].id) {
            *outcome = Outcome::of(cell, self.out);
        }
    }

    /// The cells that can be played. Of those that come to the same study, only the first is given.
    pub fn distinct(&self) -> impl Iterator<Item = usize> {
        let (cells, mut seen) = (&self.experiment.cells, HashSet::new());
        (0..cells.len()).filter(move |&index| cells[index].study.is_ok() && seen.insert(&cells[index].id))
    }

    /// Those of them that are not done.
    pub fn due(&self) -> Vec<usize> {
        self.distinct().filter(|&index| self.outcomes[index].finished().is_none()).collect()
    }

    /// For cells that are about to be tried again.
    pub fn forget_failures(&mut self, cells: &[usize]) {
        for &index in cells {
            if std::fs::remove_file(self.experiment.cells[index].error_file(self.out)).is_ok() {
                self.refresh(index);
            }
        }
    }

    /// The open cells' cost one after another, scaled by how the finished ones compared with theirs.
    pub fn seconds_left(&self, costs: &[Cost]) -> f64 {
        let mut left = 0.0;
        let mut taken = 0.0;
        let mut expected = 0.0;
        for index in self.distinct() {
            if let Some(seconds) = self.outcomes[index].finished().and_then(|finished| finished.seconds) {
                taken += seconds;
                expected += costs[index].seconds;
            } else if self.outcomes[index].is_open() {
                left += costs[index].seconds;
            }
        }
        if expected > 0.0 { left * taken / expected } else { left }
    }

    pub fn count(&self, status: &str) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.status() == status).count()
    }
}

impl Experiment {
    /// How the batch in `out` stands, as JSON and as text. Nothing is written.
    pub fn status(&self, out: &Path, job: &Job) -> Result<(Value, String)> {
        let standing = Standing::read(self, out);
        let [done, failed, running, pending] =
            ["done", "failed", "running", "pending"].map(|status| standing.count(status));
        let seconds_left = match running + pending {
            0 => 0.0,
            _ => standing.seconds_left(&self.costs(job)?) / running.max(1) as f64,
        };
        let (mut rows, mut text) = (Vec::new(), String::new());
        for ((cell, label), outcome) in self.cells.iter().zip(&standing.labels).zip(&standing.outcomes) {
            let verdict = outcome.finished().map(|finished| &finished.summary.verdict);
            let [score, low, high] = verdict.map_or([None; 3], |verdict| verdict.score());
            let (status, error) = (outcome.status(), outcome.failure());
            let cause = error.map_or(String::new(), |cause| format!(" ({cause})"));
            text += &format!(
                "{status:<8} {:<23} {label}{cause}\n",
                verdict.map_or(String::new(), |verdict| score_text(verdict.score()))
            );
            rows.push(json!({ "cell": cell.id, "label": label, "status": status, "defender_score": score, "ci_low": low, "ci_high": high, "error": error }));
        }
        let is_running = running > 0 || Folder::is_claimed(out);
        text += &format!(
            "{done} of {} cells are done, {failed} failed, {running} running and {pending} pending.",
            rows.len()
        );
        text += &match (running + pending, is_running) {
            (0, true) => " The results are being worked out.".to_owned(),
            (0, false) => String::new(),
            (_, true) => format!(" About {} left.", duration_text(seconds_left)),
            (_, false) => format!(
                " Nothing is running now, and about {} of work is left. Unless it waits in Slurm's queue, give its command again.",
                duration_text(seconds_left)
            ),
        };
        let json = json!({
            "cells": rows, "done": done, "failed": failed, "running": running, "pending": pending,
            "is_running": is_running, "seconds_left": seconds_left.round(),
        });
        Ok((json, format!("{:<8} {:<23} cell\n{text}", "status", "defenders' score (95%)")))
    }
}
