//! `tafl review`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tafl_agents::AgentSpec;
use tafl_console::Answer;
use tafl_console::flags::{DEFAULT_VARIANT, OutputFlag, ThreadsFlag};
use tafl_jobs::Job;
use tafl_records::{Error, Result, Run};
use tafl_reports::{Page, score_text};
use tafl_reviews::{Critic, PlayerRow};

use crate::agents::prepare_or_strongest;
use crate::import::ImportFlags;

const PLAYERS_PRINTED: usize = 12;

/// Find the mistakes in games, and make puzzles of their wins
#[derive(Args)]
#[command(after_help = "Example:\n  tafl review games.otg --variant copenhagen --player Astrid --out out/review")]
pub struct Review {
    /// A run, or any files that `tafl import` reads
    #[arg(required = true, value_name = "FILE|RUN")]
    games: Vec<PathBuf>,
    /// The folder for the tables, the annotated games and the report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only the games with these numbers, which count from 0, as in 3,17
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    game: Vec<u64>,
    /// Who takes the first look at each position [default: neural:nodes=20000, or the heuristic where no network is built in]
    #[arg(long)]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    reading: ImportFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

fn is_run(path: &Path) -> bool {
    let is_part = ["run.toml", "games.csv"].iter().any(|name| path.ends_with(name));
    let folder = if is_part { path.parent().unwrap_or(path) } else { path };
    ["run.toml", "study.toml"].iter().any(|name| folder.join(name).exists())
}

fn player_line(row: &PlayerRow) -> String {
    let accuracy = row.accuracy.map_or("unknown".to_owned(), |_| score_text([row.accuracy, row.ci_low, row.ci_high]));
    format!("{}, as {}: accuracy {accuracy}\n", row.player, row.side.map_or("", |side| side.name()))
}

impl Review {
    pub fn run(self, command: &str, job: &Job) -> Result<Answer> {
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let (run, mut warnings) = self.open(scratch.path(), job)?;
        let rules = &run.manifest().rules;
        let judge = prepare_or_strongest(self.agent.as_ref(), &format!("nodes={}", Critic::NODES), rules)?.impartial();
        let review = tafl_reviews::Review {
            judge,
            player: self.player,
            numbers: self.game,
            threads: self.threads.get(),
            command: command.to_owned(),
        };
        let mut report = review.run(&run, &self.out, job)?;
        tafl_console::warn(&report.warnings);
        warnings.append(&mut report.warnings);

        let [inaccuracies, mistakes, blunders] = report.blamed;
        let json = json!({
            "variant": rules.name(),
            "agent": review.judge.name(),
            "games": report.games,
            "moves": report.moves,
            "inaccuracies": inaccuracies,
            "mistakes": mistakes,
            "blunders": blunders,
            "puzzles": report.puzzles,
            "players": report.players,
            "warnings": warnings,
            "out": self.out.display().to_string(),
        });
        let is_printed = |row: &&PlayerRow| match &review.player {
            Some(player) => player.trim().to_lowercase() == row.player.to_lowercase(),
            None => report.players.len() <= PLAYERS_PRINTED,
        };
        let players: String = report.players.iter().filter(is_printed).map(player_line).collect();
        let page = self.out.join(Page::FILE);
        let variant = rules.name();
        let agent = review.judge.name();
        self.output.answer(
            json,
            format_args!("{variant}, judged by {agent}\n{}\n{players}Open {}", report.headline(), page.display()),
        )
    }

    /// The run, or the files as one in `scratch`; and the warnings that have been printed.
    fn open(&self, scratch: &Path, job: &Job) -> Result<(Run, Vec<String>)> {
        match self.games.iter().find(|path| is_run(path)) {
            Some(path) if self.games.len() > 1 => Err(Error::input(path.display(), "this is a run; review it alone")),
            Some(path) => {
                let run = Run::open(path)?;
                let own = &run.manifest().rules;
                if self.reading.variant.rules(Some(own))? != *own {
                    let cause = format!("this run was played as {}; leave out --variant and --set", own.name());
                    return Err(Error::input(path.display(), cause));
                }
                Ok((run, Vec::new()))
            }
            None => {
                let report = self.reading.import(self.games.clone(), scratch, job)?;
                let is_guessed = self.reading.variant.variant.is_none() && report.rules.name() == DEFAULT_VARIANT;
                let guess = is_guessed
                    .then(|| format!("the games are taken to be {DEFAULT_VARIANT}; --variant names other rules"));
                tafl_console::warn(&guess);
                let skipped = report.bad_games.iter().map(|game| format!("skipped {game}"));
                Ok((Run::open(scratch)?, skipped.chain(report.warnings).chain(guess).collect()))
            }
        }
    }
}
