//! A command in stages on Slurm, each of which waits for the one before.

use std::path::Path;

use serde_json::{Value, json};
use tafl_records::{Error, Result};

use crate::slurm::{Ledger, Slurm, Submitted, THREADS, quoted, quoted_path, take_option};

/// One job, which is given `--seconds`.
pub struct Stage {
    pub name: &'static str,
    pub seconds: f64,
    /// If it is an array, how many tasks it has. Each is given its `--shard`.
    pub tasks: Option<usize>,
}

impl Slurm {
    /// Submits the stages, unless an earlier job is still in the queue. `prepare` checks the folder, and marks it as that command's.
    pub fn submit_stages(
        &self,
        arguments: &[String],
        stages: &[Stage],
        out: &Path,
        prepare: impl FnOnce() -> Result<()>,
    ) -> Result<(Value, String)> {
        if take_option(&self.options, "--array", "-a").1.is_some() {
            return Err(Error::input("--sbatch", "give --jobs in place of --array"));
        }
        let mut ledger = Ledger::read(out)?;
        ledger.keep_queued(|_| true)?;
        let is_new = ledger.jobs.is_empty();
        if is_new {
            prepare()?;
            let words = arguments.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?.join(" ");
            let threads = if self.threads.is_some() { "" } else { THREADS };
            for Stage { name, seconds, tasks } in stages {
                let shard = tasks.map_or(String::new(), |tasks| format!("--shard \"$SLURM_ARRAY_TASK_ID/{tasks}\""));
                let line =
                    format!("exec {} {words} --seconds {seconds} {threads} {shard}", quoted_path(&self.program)?);
                let before = ledger.jobs.last();
                let options: Vec<String> = [format!("--time={}", (1.25 * seconds / 60.0 + 30.0).ceil())]
                    .into_iter()
                    .chain(self.cpu_option())
                    .chain(tasks.map(|tasks| format!("--array=0-{}", tasks - 1)))
                    .chain(self.options.clone())
                    .chain(before.map(|job| format!("--dependency=afterany:{}", job.id)))
                    .chain(before.and_then(Submitted::cluster_option))
                    .collect();
                ledger.submit(name, &line, &options, Vec::new())?;
            }
        }
        let listed =
            ledger.jobs.iter().map(|job| format!("{} ({})", job.words(), job.name)).collect::<Vec<_>>().join(", ");
        let text = match is_new {
            true => format!("Submitted {listed}, each on {}", self.cpu_words()),
            false => format!("Nothing was submitted, since the queue still has {listed}"),
        };
        let json = json!({
            "jobs": ledger.jobs.iter().map(|job| &job.id).collect::<Vec<_>>(),
            "cluster": ledger.jobs.last().and_then(|job| job.cluster.as_ref()),
            "submitted": is_new,
            "threads": self.cpus(),
            "out": out.to_string_lossy(),
        });
        Ok((json, format!("{text}. The logs are in {}", ledger.folder.display())))
    }
}
