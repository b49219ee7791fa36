//! `tafl book build`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::{AgentSpec, Book};
use tafl_books::Growth;
use tafl_console::Answer;
use tafl_console::flags::{OptionalVariantFlags, OutputFlag, WorkFlags, positive};
use tafl_engine::{Game, Rules, Side};
use tafl_jobs::Job;
use tafl_records::{Error, Result, Run};

use crate::agents::prepare_or_strongest;

/// Make a book from runs, or grow one by search
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl book build out/human --out human.book\n  tafl book build --variant brandubh --minutes 2 --out brandubh.book"
)]
pub struct Build {
    /// Runs whose games to count
    #[arg(value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The book's file
    #[arg(long, value_name = "BOOK")]
    out: PathBuf,
    /// Start a new book as a copy of this one, or of a preset's built-in one
    #[arg(long, value_name = "BOOK")]
    from: Option<PathBuf>,
    /// Count only this player's games
    #[arg(long, value_name = "NAME", requires = "runs")]
    player: Option<String>,
    /// Grow it for this side alone, and count only --player's games on this side: attackers or defenders
    #[arg(long = "for", visible_alias = "side", value_name = "SIDE")]
    side: Option<Side>,
    /// Grow only the line that starts with these moves, such as "d1-d3 f4-c4"
    #[arg(long, requires = "growth")]
    moves: Option<String>,
    /// Grow it until it holds this many minutes of search
    #[arg(long, group = "growth", value_parser = positive)]
    minutes: Option<f64>,
    /// Grow it until it has this many searched positions, however long they take
    #[arg(long, group = "growth", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Who searches each position [default: neural:nodes=200000, or the heuristic where no network is built in]
    #[arg(long, requires = "growth")]
    agent: Option<AgentSpec>,
    /// The longest line [default: 16 from runs, 40 past --moves by search]
    #[arg(long, value_parser = value_parser!(u8).range(1..=100))]
    max_plies: Option<u8>,
    #[command(flatten)]
    rules: OptionalVariantFlags,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Build {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let runs = self.runs.iter().map(|path| Run::open(path)).collect::<Result<Vec<Run>>>()?;
        let from = self.from.as_deref().map(Book::named).transpose()?;
        let grows = self.minutes.is_some() || self.positions.is_some();
        if runs.is_empty() && from.is_none() && !grows {
            return Err(Error::input(
                "book build",
                "give runs to count, or --minutes or --positions to grow it by search",
            ));
        }
        if self.side.is_some() && self.player.is_none() && !grows {
            return Err(Error::input("--for", "it needs --player, --minutes or --positions"));
        }
        let of_runs = from.as_ref().map(Book::rules).or(runs.first().map(|run| &run.manifest().rules)).cloned();
        let rules = self.rules.rules(of_runs.or_else(|| Some(Book::load(&self.out).ok()?.rules().clone())).as_ref())?;
        let has_given_openings =
            |run: &&Run| run.manifest().imported.is_none() && run.manifest().openings != tafl_records::Openings::none();
        let warning = |run: &Run| {
            format!(
                "{} began with {}, which count as if they had been chosen",
                run.folder().display(),
                run.manifest().openings
            )
        };
        let warnings: Vec<String> = runs.iter().filter(has_given_openings).map(warning).collect();
        tafl_console::warn(&warnings);
        let growth = grows.then(|| self.growth(&rules)).transpose()?;
        let max_plies = self.max_plies.map_or(16, usize::from);
        let (book, games) =
            tafl_books::Build { rules, from, runs, player: self.player.clone(), side: self.side, growth, max_plies }
                .run(&self.out, job)?;
        let out = self.out.display();
        let positions = book.position_count();
        let moves = book.move_count();
        let new = if self.runs.is_empty() { String::new() } else { format!("; {games} games were new to it") };
        self.output.answer(
            json!({ "out": out.to_string(), "variant": book.rules().name(), "positions": positions, "move_count": moves, "new_games": games, "warnings": warnings }),
            format_args!("{out} has {moves} moves in {positions} positions of {}{new}", book.rules().name()),
        )
    }

    fn growth(&self, rules: &Rules) -> Result<Growth> {
        let judge = prepare_or_strongest(self.agent.as_ref(), "nodes=200000", rules)?;
        let positions = self.positions.map(|positions| positions as usize);
        let mut line = Game::new(rules);
        line.play_written(self.moves.as_deref().unwrap_or_default()).map_err(|error| Error::input("--moves", error))?;
        if line.ending().is_some() {
            return Err(Error::input("--moves", "the game is over after these"));
        }
        Ok(Growth {
            judge,
            max_plies: self.max_plies.map_or(40 + line.played().len(), usize::from),
            line,
            minutes: self.minutes,
            positions,
            seed: self.work.seed,
            threads: self.work.threads(),
        })
    }
}
