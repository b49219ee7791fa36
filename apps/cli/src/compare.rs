//! `tafl compare`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches, value_parser};
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{CapFlag, OutputFlag, VariantFlags, WorkFlags, positive};
use tafl_console::training::DeviceFlag;
use tafl_engine::Rules;
use tafl_jobs::Job;
use tafl_lab::{Comparison, Effort, Resources};
use tafl_records::{Error, Result, load_rules, with_overrides};
use tafl_reports::Page;

use crate::slurm_flags::{SlurmFlags, without_slurm};
use crate::start_flags::StartFlags;
use crate::trainer;

/// Say what a change of the rules does, as like players find it
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl compare --variant copenhagen --change exit_fort=false --minutes 10 --out out/fort\n  tafl compare --variant tablut tablut-2026 market --out out/family"
)]
pub struct Compare {
    #[command(flatten)]
    base: VariantFlags,
    #[command(flatten)]
    others: Others,
    /// The time for the whole job, half of it for learning
    #[arg(long, default_value_t = 10.0, value_parser = positive)]
    minutes: f64,
    /// The folder for the report, the tables, the runs and the networks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many networks learn each variant; their spread shows the luck of learning
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(2..=64))]
    networks: u8,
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

#[derive(Args)]
struct OtherFlags {
    /// Variants to set against the base, as --variant takes them
    #[arg(value_name = "OTHER", required_unless_present = "change")]
    other: Vec<String>,
    /// A key of the rules to change, by itself, in the base; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    change: Vec<String>,
}

enum Other {
    Variant(String),
    Change(String),
}

/// [`OtherFlags`] in the order typed, which two lists would lose.
struct Others(Vec<Other>);

impl Args for Others {
    fn augment_args(command: clap::Command) -> clap::Command {
        OtherFlags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        OtherFlags::augment_args_for_update(command)
    }
}

impl FromArgMatches for Others {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Others, clap::Error> {
        let OtherFlags { other, change } = OtherFlags::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let variants = places("other").zip(other.into_iter().map(Other::Variant));
        let mut all: Vec<_> = variants.chain(places("change").zip(change.into_iter().map(Other::Change))).collect();
        all.sort_by_key(|(place, _)| *place);
        Ok(Others(all.into_iter().map(|(_, other)| other).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Others::from_arg_matches(matches).map(|others| *self = others)
    }
}

impl Other {
    fn rules(&self, base: &Rules) -> Result<Rules> {
        match self {
            Other::Variant(variant) => load_rules(variant, &[]),
            Other::Change(change) => with_overrides(base, std::slice::from_ref(change))
                .map_err(|error| Error::Input(error.to_string().replacen("--set", "--change", 1))),
        }
    }
}

impl Compare {
    pub fn run(self, arguments: &[OsString], job: &Job) -> Result<Answer> {
        let base = load_rules(&self.base.variant, &self.base.set)?;
        let others = self.others.0.iter().map(|other| other.rules(&base));
        let comparison = Comparison {
            minutes: self.minutes,
            networks: self.networks.into(),
            nodes: self.nodes,
            seed: self.work.seed,
            max_plies: self.cap.max_plies(),
            from: self.start.checked()?,
            from_nothing: self.start.from_nothing,
            variants: [Ok(base.clone())].into_iter().chain(others).collect::<Result<_>>()?,
        };
        trainer::find(job)?;
        if let Some(slurm) = self.slurm.read(self.work.threads_given())? {
            let (json, text) =
                slurm.submit(&without_slurm(arguments)?, self.minutes, &self.out, || comparison.prepare(&self.out))?;
            return self.output.answer(json, text);
        }
        let command = &crate::as_typed(arguments);
        let learn = |training: &_| trainer::learn(training, self.device, job);
        let findings =
            comparison.run(&self.out, &Resources { threads: self.work.threads(), job, command, learn: &learn })?;
        tafl_console::warn(&findings.warnings);
        let mut json = json!(findings);
        json["out"] = json!(self.out.to_string_lossy());
        self.output.answer(json, format_args!("{findings}The report is {}", self.out.join(Page::FILE).display()))
    }
}
