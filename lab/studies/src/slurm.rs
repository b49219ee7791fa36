//! Slurm: submitting a job, and knowing which earlier ones are still in the queue.

use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Output};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tafl_files::{read_toml, write_atomically};
use tafl_records::{Error, Result};

const FOLDER: &str = "slurm";
const LEDGER: &str = "jobs.toml";
const FORMAT: u32 = 1;
/// For a job's own command: the CPUs that Slurm has given it.
pub(crate) const THREADS: &str = "--threads \"${SLURM_CPUS_PER_TASK:-1}\"";

/// What the user asked of Slurm.
pub struct Slurm {
    /// This program, where the nodes will find it.
    pub program: PathBuf,
    pub threads: Option<usize>,
    /// For sbatch.
    pub options: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Submitted {
    pub name: String,
    pub id: String,
    pub cluster: Option<String>,
    /// For an array, the cell of each task.
    pub tasks: Vec<String>,
}

/// The jobs that have been submitted for one folder.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ledger {
    format: u32,
    #[serde(skip)]
    pub folder: PathBuf,
    pub jobs: Vec<Submitted>,
}

pub(crate) fn quoted(word: &str) -> Result<String> {
    shlex::try_quote(word).map(String::from).map_err(|_| Error::input(word, "this cannot be put in a job script"))
}

pub(crate) fn quoted_path(path: &Path) -> Result<String> {
    let path = absolute(path).map_err(Error::io(path))?;
    quoted(path.to_str().ok_or_else(|| Error::input(path.display(), "this name cannot be put in a job script"))?)
}

/// The options but for one, and its last value. sbatch takes `--long=V`, `--long V`, `-sV` and `-s V`.
pub(crate) fn take_option(options: &[String], long: &str, short: &str) -> (Vec<String>, Option<String>) {
    let mut rest = Vec::new();
    let mut value = None;
    let mut options = options.iter();
    while let Some(option) = options.next() {
        let joined = option.strip_prefix(long).and_then(|rest| rest.strip_prefix('=')).or(option.strip_prefix(short));
        match joined {
            _ if option == long || option == short => value = options.next().cloned(),
            Some(joined) => value = Some(joined.trim().to_owned()),
            None => rest.push(option.clone()),
        }
    }
    (rest, value)
}

/// The job's number and cluster. A site's own sbatch may print more lines than the `NUMBER[;CLUSTER]` of `--parsable`;
/// if two of them are like that, there is no telling.
fn job_in(output: &str) -> Option<(String, Option<String>)> {
    let mut jobs = output.lines().filter_map(|line| {
        let (id, cluster) = line.trim().split_once(';').unwrap_or((line.trim(), ""));
        let is_job = id.parse::<u64>().is_ok() && !cluster.contains(char::is_whitespace);
        is_job.then(|| (id.to_owned(), (!cluster.is_empty()).then(|| cluster.to_owned())))
    });
    jobs.next().filter(|job| jobs.all(|other| other == *job))
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr }).trim().to_owned()
}

impl Submitted {
    /// The option that sends a command to its cluster.
    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    pub fn words(&self) -> String {
        format!("job {}{}", self.id, self.cluster.as_ref().map_or(String::new(), |cluster| format!(" on {cluster}")))
    }

    /// Those of its tasks that are pending or running; none if the whole job has ended.
    fn in_queue(&self) -> Result<Option<Vec<String>>, String> {
        let mut command = Command::new("squeue");
        command
            .args(["--noheader", "--array", "--format=%i", &format!("--jobs={}", self.id)])
            .args(self.cluster_option());
        let output = command.output().map_err(|error| error.to_string())?;
        if !output.status.success() {
            // Slurm forgets a job some minutes after its end.
            return if said(&output).contains("Invalid job id") { Ok(None) } else { Err(said(&output)) };
        }
        let listed = String::from_utf8_lossy(&output.stdout);
        let mut tasks = None::<Vec<String>>;
        for (id, task) in listed.split_whitespace().map(|job| job.split_once('_').unwrap_or((job, ""))) {
            let named = task.parse().ok().and_then(|task: usize| self.tasks.get(task..=task));
            if id == self.id {
                tasks.get_or_insert_default().extend_from_slice(named.unwrap_or(&self.tasks));
            }
        }
        Ok(tasks)
    }
}

impl Ledger {
    pub fn read(out: &Path) -> Result<Ledger> {
        let folder = out.join(FOLDER);
        let stored: Option<Ledger> =
            folder.join(LEDGER).exists().then(|| read_toml(&folder.join(LEDGER), FORMAT)).transpose()?;
        Ok(Ledger { format: FORMAT, folder, jobs: stored.map(|ledger| ledger.jobs).unwrap_or_default() })
    }

    /// Keeps those of the jobs that matter which are still in the queue, and gives their tasks that are.
    pub fn keep_queued(&mut self, matters: impl Fn(&Submitted) -> bool) -> Result<Vec<String>> {
        let mut tasks = Vec::new();
        for job in std::mem::take(&mut self.jobs).into_iter().filter(matters) {
            let queued = job.in_queue().map_err(|cause| {
                Error::System(format!(
                    "squeue could not say whether {} has ended ({cause}), so nothing was submitted\n  if it has, remove {}",
                    job.words(),
                    self.folder.join(LEDGER).display()
                ))
            })?;
            if let Some(queued) = queued {
                tasks.extend(queued);
                self.jobs.push(job);
            }
        }
        Ok(tasks)
    }

    /// Submits a script, whose log will be beside it.
    pub fn submit(&mut self, name: &str, lines: &str, options: &[String], tasks: Vec<String>) -> Result<Submitted> {
        let file = format!("{name}.sh");
        std::fs::create_dir_all(&self.folder).map_err(Error::io(&self.folder))?;
        // Files are named from where the user stands.
        let script = format!("#!/bin/sh\ncd {} || exit\n{lines}\n", quoted_path(Path::new("."))?);
        write_atomically(&self.folder.join(&file), script.as_bytes())?;
        let mut command = Command::new("sbatch");
        command.current_dir(&self.folder).env_remove("SBATCH_ARRAY_INX");
        let output = command.args(["--parsable", &format!("--job-name=tafl-{name}")]).args(options).arg(file).output();
        let output = output.map_err(|error| {
            Error::input("--slurm", format_args!("sbatch could not be run ({error}); is this a Slurm login node?"))
        })?;
        if !output.status.success() {
            return Err(Error::System(format!("Slurm refused the {name} job: {}", said(&output))));
        }
        let (id, cluster) = job_in(&String::from_utf8_lossy(&output.stdout)).ok_or_else(|| {
            Error::System(format!(
                "sbatch gave no single number for the {name} job, so see squeue before you try again: {}",
                said(&output)
            ))
        })?;
        let job = Submitted { name: name.to_owned(), id, cluster, tasks };
        self.jobs.push(job.clone());
        let text = toml::to_string(self).map_err(|error| Error::System(error.to_string()))?;
        write_atomically(&self.folder.join(LEDGER), text.as_bytes())?;
        Ok(job)
    }
}

impl Slurm {
    /// How many CPUs a job will have. Slurm's own default is one.
    pub fn cpus(&self) -> usize {
        let asked = take_option(&self.options, "--cpus-per-task", "-c").1.and_then(|count| count.parse().ok());
        asked.or(self.threads).unwrap_or(1)
    }

    pub(crate) fn cpu_option(&self) -> Option<String> {
        self.threads.map(|threads| format!("--cpus-per-task={threads}"))
    }

    pub(crate) fn cpu_words(&self) -> String {
        match self.cpus() {
            1 if self.threads.is_none() => "one CPU (--threads asks for more)".to_owned(),
            1 => "one CPU".to_owned(),
            cpus => format!("{cpus} CPUs"),
        }
    }

    /// Submits a command that goes by the clock as one job, unless an earlier one is still in the queue.
    /// `prepare` checks the folder, and marks it as that command's.
    pub fn submit(
        &self,
        arguments: &[String],
        minutes: f64,
        out: &Path,
        prepare: impl FnOnce() -> Result<()>,
    ) -> Result<(Value, String)> {
        if take_option(&self.options, "--array", "-a").1.is_some() {
            return Err(Error::input("--sbatch", "this command is one job, and takes no --array"));
        }
        let mut ledger = Ledger::read(out)?;
        ledger.keep_queued(|_| true)?;
        let earlier = ledger.jobs.last().cloned();
        let (job, text) = match &earlier {
            Some(job) => (
                job.clone(),
                format!(
                    "Nothing was submitted, since {} is still in the queue for this folder; it runs the command that it was given, whatever this one says",
                    job.words()
                ),
            ),
            None => {
                prepare()?;
                let words = arguments.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?;
                let threads = if self.threads.is_some() { "" } else { THREADS };
                let line =
                    format!("exec {} {} {threads} {}", quoted_path(&self.program)?, words[0], words[1..].join(" "));
                // The user's own options come later, and so overrule these.
                let ours = self.cpu_option().into_iter().chain([format!("--time={}", (1.25 * minutes + 10.0).ceil())]);
                let job = ledger.submit(
                    &arguments[0],
                    &line,
                    &ours.chain(self.options.clone()).collect::<Vec<_>>(),
                    Vec::new(),
                )?;
                let text = format!(
                    "Submitted {}, on {}. It writes the report to {}",
                    job.words(),
                    self.cpu_words(),
                    out.display()
                );
                (job, text)
            }
        };
        let json = json!({ "job": job.id, "cluster": job.cluster, "submitted": earlier.is_none(), "threads": self.cpus(), "out": out.to_string_lossy() });
        Ok((json, format!("{text}. The log is in {}", ledger.folder.display())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobs_number_is_not_guessed_from_two() {
        assert_eq!(job_in("12 hours left\n41;north\n"), Some(("41".to_owned(), Some("north".to_owned()))));
        assert_eq!(job_in("41\n5000\n"), None);
    }

    #[test]
    fn an_option_is_found_however_sbatch_allows_it_to_be_written() {
        for written in ["--array=0-9%2", "--array 0-9%2", "-a0-9%2", "-a 0-9%2"] {
            let options: Vec<String> = format!("--account=a {written} -t5").split(' ').map(str::to_owned).collect();
            let (rest, value) = take_option(&options, "--array", "-a");
            assert_eq!((rest.join(" ").as_str(), value.as_deref()), ("--account=a -t5", Some("0-9%2")));
        }
    }
}
