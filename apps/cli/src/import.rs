//! `tafl import`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_console::flags::{OptionalVariantFlags, OutputFlag};
use tafl_jobs::{Extent, Job};
use tafl_records::Result;

use crate::output::results;

/// Turn other programs' game files into a run
#[derive(Args)]
#[command(after_help = "Example:\n  tafl import games.csv --variant copenhagen --out out/human")]
pub struct Import {
    /// aagenielsen.dk game lists, OpenTafl .otg files or folders of them, or plain move lists
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The run's folder
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    #[command(flatten)]
    variant: OptionalVariantFlags,
    /// Leave bad games out and take the rest
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Import {
    pub fn run(self, job: &Job) -> Result<()> {
        let mut import = tafl_formats::Import::new(self.files, &self.variant.rules(None)?);
        (import.overrides_files, import.overrides) = (self.variant.variant.is_some(), self.variant.set);
        import.skip_bad = self.skip_bad;
        let progress = job.begin("games checked, then written:", 0, Extent::Unknown);
        let report = import.run(&self.out, || job.check().map(|()| progress.advance()))?;
        drop(progress);
        tafl_console::warn(report.bad_games.iter().map(|game| format!("skipped {game}")));
        tafl_console::warn(&report.warnings);

        let (out, variant, games, skipped) = (self.out.display(), report.rules.name(), report.games, report.skipped);
        let (mut json, results) = results(|winner| report.count(winner));
        (json["variant"], json["skipped"], json["out"]) = (json!(variant), json!(skipped), json!(out.to_string()));
        (json["bad_games"], json["warnings"]) = (json!(report.bad_games), json!(report.warnings));
        let left = if skipped > 0 { format!("; {skipped} bad games were skipped") } else { String::new() };
        self.output.print(json, format_args!("{out} holds {games} games of {variant}: {results}{left}"))
    }
}
