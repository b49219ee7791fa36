//! Handing an experiment to Slurm: a job array of its cells, and a job that merges them.

use std::path::Path;

use serde_json::{Value, json};
use tafl_files::Folder;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use super::standing::Standing;
use super::{Experiment, PLAN, results};
use crate::slurm::{Ledger, Submitted, THREADS, quoted_path, take_option};
use crate::{Slurm, counted};

const ARRAY: &str = "cells";
const MERGE: &str = "merge";

/// The user's options without `--array`, and the `%N` in that which limits the tasks that run at once.
fn without_array(slurm: &Slurm, job: &Job) -> Result<(Vec<String>, String)> {
    let (options, Some(array)) = take_option(&slurm.options, "--array", "-a") else {
        return Ok((slurm.options.clone(), String::new()));
    };
    let (tasks, limit) = array.split_at(array.find('%').unwrap_or(array.len()));
    if !limit.is_empty() && limit[1..].parse::<u32>().is_err() {
        return Err(Error::input("--sbatch", "give the most tasks to run at once, as in --sbatch=--array=%8"));
    }
    if !tasks.is_empty() {
        job.note(&format!(
            "note: the array has a task for each cell that is due, so the {tasks} of --array is not used"
        ));
    }
    Ok((options, limit.to_owned()))
}

impl Experiment {
    /// Submits the cells that `out` lacks, but for those that are in the queue already. `flags` go to each cell's command.
    pub fn submit(&self, out: &Path, slurm: &Slurm, flags: &str, job: &Job) -> Result<(Value, String)> {
        let (options, limit) = without_array(slurm, job)?;
        let folder = Folder::claim(out, PLAN)?;
        let mut ledger = Ledger::read(out)?;
        let mut standing = Standing::read(self, out);
        let mut due = standing.due();
        let id = |&index: &usize| self.cells[index].id.clone();
        let open: Vec<String> = due.iter().filter(|&&index| standing.outcomes[index].is_open()).map(id).collect();
        let is_awaited = |earlier: &Submitted| earlier.tasks.iter().any(|task| open.contains(task));
        let any_is_awaited = ledger.jobs.iter().any(is_awaited);
        let has_long_merge = self.strength.is_some();
        let queued = ledger.keep_queued(|earlier| {
            is_awaited(earlier) || earlier.name == MERGE && (any_is_awaited || has_long_merge)
        })?;
        let all_due = due.len();
        due.retain(|index| !queued.contains(&id(index)));
        self.save(&folder, job)?;
        standing.forget_failures(&due);
        if all_due > 0 {
            results::write(&standing, None)?;
        }

        let tafl = format!(
            "exec {} experiment {} --out {}",
            quoted_path(&slurm.program)?,
            quoted_path(&out.join(PLAN))?,
            quoted_path(out)?
        );
        let mut submit_cells = |last: usize| {
            let ids: Vec<String> = due.iter().map(id).collect();
            let lines = format!(
                "set -- {}\nshift \"$SLURM_ARRAY_TASK_ID\"\n{tafl} --cell \"$1\" {THREADS} {flags}",
                ids.join(" ")
            );
            let ours = [format!("--array=0-{last}{limit}")].into_iter().chain(slurm.cpu_option());
            // A job can wait only for those of its own cluster.
            let cluster = ledger.jobs.last().and_then(Submitted::cluster_option);
            ledger.submit(ARRAY, &lines, &ours.chain(options.clone()).chain(cluster).collect::<Vec<_>>(), ids)
        };
        let array = due.len().checked_sub(1).map(&mut submit_cells).transpose()?;
        let waiting = all_due - due.len();
        let mut text = match &array {
            Some(array) => {
                format!(
                    "Submitted {} for {}, with {} a cell.",
                    array.words(),
                    counted(due.len(), "cell"),
                    slurm.cpu_words()
                )
            }
            None => "No cell was submitted.".to_owned(),
        };
        if waiting > 0 {
            text += &format!(" The queue has {} already.", counted(waiting, "cell"));
        }

        let mut submit_merge = || {
            let earlier: Vec<&str> = ledger.jobs.iter().map(|earlier| earlier.id.as_str()).collect();
            let after = (!earlier.is_empty()).then(|| format!("--dependency=afterany:{}", earlier.join(":")));
            let cpus = slurm.cpu_option().filter(|_| has_long_merge);
            let cluster = ledger.jobs.last().and_then(Submitted::cluster_option);
            if let Some(merge) = ledger.jobs.last().filter(|last| last.name == MERGE) {
                return Ok(merge.clone());
            }
            let options: Vec<String> = cpus.into_iter().chain(options.clone()).chain(after).chain(cluster).collect();
            ledger.submit(MERGE, &format!("{tafl} --merge {THREADS}"), &options, Vec::new())
        };
        let merge = submit_merge().map_err(|error| match ledger.jobs.iter().rfind(|earlier| earlier.name == ARRAY) {
            Some(array) => Error::System(format!(
                "{error}\n  the array of cells, {}, was accepted and is queued or running\n  give the command again, and only what is missing will be submitted",
                array.words()
            )),
            None => error,
        })?;
        text += &format!(
            "\nThe results grow in {}, and {} completes them. The logs are in {}",
            out.display(),
            merge.words(),
            ledger.folder.display()
        );
        let json = json!({
            "cells": due.len(), "queued": waiting, "array_job": array.map(|array| array.id), "merge_job": merge.id,
            "cluster": merge.cluster, "threads": slurm.cpus(), "out": out.to_string_lossy(),
        });
        Ok((json, text))
    }
}
