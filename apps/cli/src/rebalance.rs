//! `tafl rebalance`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{CapFlag, OutputFlag, VariantFlags, WorkFlags, positive};
use tafl_console::training::DeviceFlag;
use tafl_jobs::Job;
use tafl_lab::{Effort, Resources};
use tafl_records::Result;
use tafl_reports::Page;

use crate::slurm_flags::{SlurmFlags, without_slurm};
use crate::start_flags::StartFlags;
use crate::trainer;

#[derive(Clone, Copy, ValueEnum)]
enum Aim {
    /// The strongest play that the search finds
    Strongest,
    /// The estimate for people
    People,
}

/// Search for a small change that makes a variant fair
#[derive(Args)]
#[command(after_help = "Example:\n  tafl rebalance --variant brandubh --keep escape --minutes 20 --out out/fair")]
pub struct Rebalance {
    #[command(flatten)]
    variant: VariantFlags,
    /// The time for the whole job
    #[arg(long, default_value_t = 20.0, value_parser = positive)]
    minutes: f64,
    /// The folder for the report, the rules files and the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What must stay: a key, a group of keys such as `king`, `board`, or `men` for their number; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    keep: Vec<String>,
    /// Whose games should be even
    #[arg(long, value_enum, default_value_t = Aim::Strongest)]
    aim: Aim,
    /// The most changes in one candidate
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(1..=2))]
    max_changes: u8,
    /// How many candidates to confirm
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u8).range(1..=8))]
    finalists: u8,
    /// The search of strong play
    #[arg(long, default_value_t = Effort::default().nodes, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    slurm: SlurmFlags,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    cap: CapFlag,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Rebalance {
    pub fn run(self, arguments: &[OsString], job: &Job) -> Result<Answer> {
        let rebalance = tafl_lab::Rebalance {
            minutes: self.minutes,
            keep: self.keep.clone(),
            aim: match self.aim {
                Aim::Strongest => tafl_lab::Aim::Strongest,
                Aim::People => tafl_lab::Aim::People,
            },
            max_changes: self.max_changes.into(),
            finalists: self.finalists.into(),
            nodes: self.nodes,
            seed: self.work.seed,
            max_plies: self.cap.max_plies(),
            from: self.start.checked()?,
            from_nothing: self.start.from_nothing,
            rules: self.variant.rules()?,
        };
        trainer::find(job)?;
        if let Some(slurm) = self.slurm.read(self.work.threads_given())? {
            let (json, text) =
                slurm.submit(&without_slurm(arguments)?, self.minutes, &self.out, || rebalance.prepare(&self.out))?;
            return self.output.answer(json, text);
        }
        let command = &crate::as_typed(arguments);
        let learn = |training: &_| trainer::learn(training, self.device, job);
        let resources = Resources { threads: self.work.threads(), job, command, learn: &learn };
        let proposals = rebalance.run(&self.out, &resources)?;
        tafl_console::warn(&proposals.warnings);
        let mut json = json!(proposals);
        json["out"] = json!(self.out.to_string_lossy());
        self.output.answer(json, format_args!("{proposals}The report is {}", self.out.join(Page::FILE).display()))
    }
}
