//! Is a variant fair, and what does a change do? Studies, comparisons, the search for a fair
//! change, and grids of studies.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod comparison;
mod difference;
mod experiment;
mod history;
mod human;
mod learning;
mod observation;
mod play;
mod proof;
mod rebalance;
mod slurm;
mod slurm_stages;
mod study;

pub use comparison::{Comparison, Findings, StudiesCompared};
pub use experiment::{Experiment, Results};
pub use learning::TrainingRun;
pub use play::ladder_agents;
pub use rebalance::{Aim, Proposals, Rebalance};
pub use slurm::Slurm;
pub use slurm_stages::Stage;
pub use study::{Effort, StoredStudy, Study, Summary};
use tafl_jobs::Job;
use tafl_records::Result;

/// What each kind of folder calls its answer.
const SUMMARY: &str = "summary.json";

/// What this machine lends a study.
pub struct Resources<'a> {
    pub threads: usize,
    pub job: &'a Job,
    /// What the user typed, for the reports.
    pub command: &'a str,
    /// Runs the trainer.
    pub learn: &'a (dyn Fn(&TrainingRun) -> Result<()> + Sync),
}

/// The deviate of Student's distribution that leaves 2.5% in each tail.
fn t95(freedom: f64) -> Option<f64> {
    use statrs::distribution::{ContinuousCDF, StudentsT};
    StudentsT::new(0.0, 1.0, freedom).ok().map(|distribution| distribution.inverse_cdf(0.975))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count)
}

fn duration_text(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("{seconds:.0} s"),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// Such as `1 cell` or `3 cells`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
