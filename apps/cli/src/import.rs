//! `tafl import`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OptionalVariantFlags, OutputFlag};
use tafl_engine::Side;
use tafl_files::Encoding;
use tafl_formats::{ImportReport, NamedColumn};
use tafl_jobs::{Extent, Job};
use tafl_records::Result;

use crate::output::results;

/// Turn other programs' game files into a run
#[derive(Args)]
#[command(after_help = "Example:\n  tafl import games.csv --variant copenhagen --out out/human")]
pub struct Import {
    /// Tables, move lists, OpenTafl .otg files, PGN-style files or Bologna logs; or folders of the last three
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The run's folder
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    #[command(flatten)]
    reading: ImportFlags,
    #[command(flatten)]
    output: OutputFlag,
}

/// How to read other programs' files.
#[derive(Args)]
pub struct ImportFlags {
    #[command(flatten)]
    pub variant: OptionalVariantFlags,
    /// Leave bad games out and take the rest
    #[arg(long)]
    skip_bad: bool,
    /// Say what a table's column holds, by its heading or number, as in moves=Züge or winner=3; may be repeated
    #[arg(long, value_name = "WHAT=COLUMN")]
    column: Vec<NamedColumn>,
    /// The files' encoding, such as windows-1252; a byte-order mark overrules it
    #[arg(long, default_value = "utf-8")]
    encoding: Encoding,
    /// Who has won a game that is given as 1-0: attackers or defenders
    #[arg(long, value_name = "SIDE")]
    one_zero: Option<Side>,
}

impl ImportFlags {
    /// Makes a run of the files, and prints its warnings.
    pub fn import(&self, files: Vec<PathBuf>, out: &Path, job: &Job) -> Result<ImportReport> {
        let mut import = tafl_formats::Import::new(files, &self.variant.fallback()?);
        import.overrides_files = self.variant.variant.is_some();
        import.overrides = self.variant.set.clone();
        import.skip_bad = self.skip_bad;
        import.columns = self.column.clone();
        import.encoding = self.encoding;
        import.one_zero = self.one_zero;
        let progress = job.begin("games checked, then written:", 0, Extent::Unknown);
        let report = import.run(out, || job.check().map(|()| progress.advance()))?;
        drop(progress);
        tafl_console::warn(report.bad_games.iter().map(|game| format!("skipped {game}")));
        tafl_console::warn(report.rules.warnings());
        tafl_console::warn(&report.warnings);
        Ok(report)
    }
}

impl Import {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let report = self.reading.import(self.files, &self.out, job)?;
        let out = self.out.display();
        let variant = report.rules.name();
        let games = report.games;
        let skipped = report.skipped;
        let (mut json, results) = results(|winner| report.count(winner));
        (json["variant"], json["skipped"], json["out"]) = (json!(variant), json!(skipped), json!(out.to_string()));
        (json["bad_games"], json["warnings"]) = (json!(report.bad_games), json!(report.warnings));
        let left = if skipped > 0 { format!("; {skipped} bad games were skipped") } else { String::new() };
        self.output.answer(json, format_args!("{out} holds {games} games of {variant}: {results}{left}"))
    }
}
