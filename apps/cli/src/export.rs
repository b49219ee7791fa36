//! `tafl export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;
use tafl_agents::AgentSpec;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, ThreadsFlag};
use tafl_formats::OtgWriter;
use tafl_jobs::Job;
use tafl_records::{Error, Result, Run};

use crate::agents::prepare_or_strongest;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// A file for each game, for OpenTafl
    Otg,
    /// positions.csv
    Positions,
}

/// Write a run as OpenTafl files, and as a table with a row for each position
#[derive(Args)]
#[command(after_help = "Example:\n  tafl export out/run --out out/export")]
pub struct Export {
    /// The run
    run: PathBuf,
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write just one of the two
    #[arg(long, value_enum)]
    only: Option<Part>,
    /// Who gives each position its value [default: neural:nodes=1000, or the heuristic where no network is built in]
    #[arg(long)]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

impl Export {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let run = Run::open(&self.run)?;
        let (rules, mut warnings) = (&run.manifest().rules, Vec::new());
        let otg = match (self.only, OtgWriter::nearest(rules)) {
            (Some(Part::Positions), _) => None,
            (None, Err(refusal)) => {
                warnings.push(format!("no .otg file is written. {refusal}"));
                None
            }
            (_, writer) => Some(writer?),
        };
        warnings.extend(otg.iter().flat_map(OtgWriter::warnings).cloned());
        let judge = match self.only {
            Some(Part::Otg) if self.agent.is_some() => {
                return Err(Error::input("--agent", "--only otg needs none; leave it out"));
            }
            Some(Part::Otg) => None,
            _ => Some(prepare_or_strongest(self.agent.as_ref(), "nodes=1000", rules)?.impartial()),
        };
        let mut export = tafl_reviews::Export::new(otg, judge);
        export.threads = self.threads.get();
        let report = export.run(&run, &self.out, job)?;
        let planned = run.manifest().games_in_shard();
        warnings.extend(
            (report.games < planned).then(|| format!("the run holds only {} of its {planned} games", report.games)),
        );
        tafl_console::warn(&warnings);

        let out = self.out.display();
        let files = if export.otg.is_some() { report.games } else { 0 };
        let (positions, agent) = export.judge.as_ref().map(|judge| (report.positions, judge.name())).unzip();
        let table = agent
            .map_or(String::new(), |agent| format!(", and {} positions with the choices of {agent}", report.positions));
        self.output.answer(
            json!({ "games": report.games, "otg_files": files, "positions": positions, "agent": agent, "warnings": warnings, "out": out.to_string() }),
            format_args!("{out} holds {files} .otg files{table}"),
        )
    }
}
