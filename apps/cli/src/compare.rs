//! `tafl compare`.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, FromArgMatches, value_parser};
use serde::Serialize;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{CapFlag, DEFAULT_VARIANT, OutputFlag, VariantFlags, WorkFlags, positive};
use tafl_console::training::DeviceFlag;
use tafl_engine::Rules;
use tafl_jobs::Job;
use tafl_lab::{Comparison, Effort, Resources, StoredStudy, StudiesCompared};
use tafl_records::{Error, Result, load_rules, with_overrides};
use tafl_reports::Page;

use crate::slurm_flags::{SlurmFlags, without_slurm};
use crate::start_flags::StartFlags;
use crate::trainer;

/// Say what a change of the rules does, as like players find it
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl compare --variant copenhagen --change exit_fort=false --minutes 10 --out out/fort\n  tafl compare --variant tablut tablut-2026 market --out out/family\n  tafl compare out/first-study out/second-study"
)]
pub struct Compare {
    #[command(flatten)]
    base: VariantFlags,
    #[command(flatten)]
    others: Others,
    /// The time for the whole job, half of it for learning
    #[arg(long, default_value_t = 10.0, value_parser = positive)]
    minutes: f64,
    /// The folder for the report, the tables, the runs and the networks; finished studies need none
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
#[group(required = true)]
struct OtherFlags {
    /// Variants to set against the base, as --variant takes them; or the folders of finished studies, the base first
    #[arg(value_name = "OTHER")]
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
    /// The folders of the studies, if any of the variants is one.
    fn studies(&self) -> Result<Option<Vec<&Path>>> {
        let is_study = |name: &str| Rules::preset(name).is_err() && Path::new(name).is_dir();
        let base = Some(self.base.variant.as_str()).filter(|&variant| variant != DEFAULT_VARIANT);
        let others =
            self.others.0.iter().map(|other| if let Other::Variant(name) = other { name.as_str() } else { "" });
        let names: Vec<&str> = base.into_iter().chain(others).collect();
        // A study's folder may well have a preset's name.
        let are_studies =
            names.len() > 1 && base.is_none() && names.iter().all(|name| StoredStudy::is_at(Path::new(name)));
        if !are_studies && !names.iter().any(|name| is_study(name)) {
            return Ok(None);
        }
        if !self.base.set.is_empty() || names.contains(&"") || self.slurm.read(None)?.is_some() {
            return Err(Error::Input(
                "finished studies are compared as they are, with no --set, --change or --slurm".to_owned(),
            ));
        }
        if let Some(name) = names.iter().find(|name| !Path::new(name).is_dir()) {
            return Err(Error::input(name, "there is no such folder, and a study is compared only with other studies"));
        }
        Ok(Some(names.into_iter().map(Path::new).collect()))
    }

    fn answer(&self, findings: impl Serialize + Display, warnings: &[String]) -> Result<Answer> {
        tafl_console::warn(warnings);
        let mut json = json!(findings);
        json["out"] = json!(self.out.as_ref().map(|out| out.to_string_lossy()));
        let report = self.out.as_ref().map(|out| format!("The report is {}", out.join(Page::FILE).display()));
        self.output.answer(json, format_args!("{findings}{}", report.unwrap_or_default()))
    }

    pub fn run(self, arguments: &[OsString], job: &Job) -> Result<Answer> {
        let command = &crate::as_typed(arguments);
        if let Some(studies) = self.studies()? {
            let compared = StudiesCompared::new(&studies, self.out.as_deref(), command, job)?;
            return self.answer(&compared, &compared.warnings);
        }
        let out = self.out.as_ref().ok_or_else(|| Error::input("--out", "give a folder for the comparison"))?;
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
                slurm.submit(&without_slurm(arguments)?, self.minutes, out, || comparison.prepare(out))?;
            return self.output.answer(json, text);
        }
        let learn = |training: &_| trainer::learn(training, self.device, job);
        let findings = comparison.run(out, &Resources { threads: self.work.threads(), job, command, learn: &learn })?;
        self.answer(&findings, &findings.warnings)
    }
}
