//! Handing an experiment to Slurm: a job array of its cells, and a job that merges them.

use std::path::{Path, absolute};
use std::process::Command;

use serde_json::{Value, json};
use tafl_files::write_atomically;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use super::{Experiment, PLAN};

fn quoted(path: &Path) -> Result<String> {
    let path = absolute(path).map_err(Error::io(path))?;
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| Error::input(path.display(), "this name cannot be put in a job script"))
}

/// Submits a script from `folder`, where its log will be, and gives the job's number.
fn sbatch(folder: &Path, name: &str, script: &str, options: &[String]) -> Result<String> {
    let file = format!("{name}.sh");
    write_atomically(&folder.join(&file), script.as_bytes())?;
    let mut command = Command::new("sbatch");
    command.current_dir(folder).args(["--parsable", &format!("--job-name=tafl-{name}")]).args(options).arg(file);
    let output = command.output().map_err(|error| {
        Error::input("--slurm", format_args!("sbatch could not be run ({error}); is this a Slurm login node?"))
    })?;
    let text = String::from_utf8_lossy(if output.status.success() { &output.stdout } else { &output.stderr });
    match text.trim().split(';').next() {
        Some(job) if output.status.success() => Ok(job.to_owned()),
        _ => Err(Error::System(format!("Slurm refused the {name} job: {}", text.trim()))),
    }
}

impl Experiment {
    /// Submits the cells that `out` lacks. `options` go to sbatch, and `flags` to each cell's command.
    pub fn submit(
        &self,
        out: &Path,
        program: &Path,
        threads: Option<usize>,
        options: &[String],
        flags: &str,
        job: &Job,
    ) -> Result<(Value, String)> {
        // The merging job may start at once, and needs the folder for itself.
        drop(self.claim(out, job)?);
        let folder = out.join("slurm");
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        // Agents name their files from where the user stands.
        let opening = format!("#!/bin/sh\ncd {} || exit\n", quoted(Path::new("."))?);
        let tafl = format!("exec {} experiment {} --out {}", quoted(program)?, quoted(&out.join(PLAN))?, quoted(out)?);
        let ids: Vec<&str> = self.pending(out).iter().map(|cell| cell.id.as_str()).collect();
        let script = format!(
            "{opening}set -- {}\nshift \"$SLURM_ARRAY_TASK_ID\"\n{tafl} --cell \"$1\" --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" {flags}\n",
            ids.join(" ")
        );
        let submit_cells = |last: usize| {
            let ours = [Some(format!("--array=0-{last}")), threads.map(|threads| format!("--cpus-per-task={threads}"))];
            sbatch(
                &folder,
                "cells",
                &script,
                &ours.into_iter().flatten().chain(options.iter().cloned()).collect::<Vec<_>>(),
            )
        };
        let array = ids.len().checked_sub(1).map(submit_cells).transpose()?;
        let after = array.iter().map(|array| format!("--dependency=afterany:{array}"));
        let merge = sbatch(
            &folder,
            "merge",
            &format!("{opening}{tafl} --merge\n"),
            &options.iter().cloned().chain(after).collect::<Vec<_>>(),
        )?;
        let cells = array
            .as_ref()
            .map_or("No cell is left to run".to_owned(), |array| format!("Job {array} runs {} cells", ids.len()));
        let text = format!(
            "{cells}, and job {merge} writes the results to {}. The logs are in {}",
            out.display(),
            folder.display()
        );
        Ok((json!({ "cells": ids.len(), "array_job": array, "merge_job": merge, "out": out.to_string_lossy() }), text))
    }
}
