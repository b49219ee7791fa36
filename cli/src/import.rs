//! `tafl import`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_console::flags::{DEFAULT_VARIANT, OutputFlag};
use tafl_engine::Winner;
use tafl_records::{Result, load_rules};
use tafl_selfplay::{Progress, interrupt};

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
    /// A preset's name, a rules file or an OpenTafl rules string [default: an .otg file's own rules, else copenhagen-lite]
    #[arg(long)]
    variant: Option<String>,
    /// Override a key of --variant; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Leave bad games out and take the rest
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    output: OutputFlag,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let rules = load_rules(self.variant.as_deref().unwrap_or(DEFAULT_VARIANT), &self.set)?;
        let mut import = tafl_records::Import::new(self.files, &rules);
        (import.overrides_files, import.skip_bad) = (self.variant.is_some() || !self.set.is_empty(), self.skip_bad);
        let progress = Progress::counter("games checked, then written:");
        let report = import.run(&self.out, || interrupt::check().map(|()| progress.advance()))?;
        drop(progress);
        tafl_console::warn(report.bad_games.iter().map(|game| format!("skipped {game}")));
        tafl_console::warn(&report.warnings);

        let (out, variant, games, skipped) = (self.out.display(), report.rules.name(), report.games, report.skipped);
        let [attackers, defenders, draws, unfinished] =
            [Winner::Attackers, Winner::Defenders, Winner::Draw, Winner::Unfinished].map(|winner| report.count(winner));
        let json = json!({
            "variant": variant,
            "games": games,
            "attacker_wins": attackers,
            "defender_wins": defenders,
            "draws": draws,
            "unfinished": unfinished,
            "skipped": skipped,
            "bad_games": report.bad_games,
            "warnings": report.warnings,
            "out": out.to_string(),
        });
        let left = if skipped > 0 { format!("; {skipped} bad games were skipped") } else { String::new() };
        let results = format!("attackers {attackers}, defenders {defenders}, draws {draws}, unfinished {unfinished}");
        self.output.print(json, format_args!("{out} holds {games} games of {variant}: {results}{left}"))
    }
}
