//! Flags that mean the same in every command.

use clap::{Args, value_parser};
use tafl_engine::{Game, Position, Rules, Side};
use tafl_formats::read_suite;
use tafl_records::{Error, MAX_PLIES, Openings, Result, Span, load_rules, with_overrides};

use crate::Answer;

pub const DEFAULT_VARIANT: &str = "copenhagen-lite";

#[derive(Args, Clone, Debug)]
pub struct VariantFlags {
    /// A preset's name, a rules file or an OpenTafl rules string
    #[arg(long, default_value = DEFAULT_VARIANT)]
    pub variant: String,
    /// Override a key of the rules; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl VariantFlags {
    pub fn rules(&self) -> Result<Rules> {
        load_rules(&self.variant, &self.set).inspect(warn_of)
    }
}

fn warn_of(rules: &Rules) {
    crate::warn(rules.warnings());
}

#[derive(Args, Debug)]
pub struct OptionalVariantFlags {
    /// A preset's name, a rules file or an OpenTafl rules string [default: that of the files given, or else copenhagen-lite]
    #[arg(long)]
    pub variant: Option<String>,
    /// Override a key of the rules; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl OptionalVariantFlags {
    /// The rules for files that give none. It does not warn, since other rules may yet be used.
    pub fn fallback(&self) -> Result<Rules> {
        load_rules(self.variant.as_deref().unwrap_or(DEFAULT_VARIANT), &self.set)
    }

    pub fn rules(&self, of_files: Option<&Rules>) -> Result<Rules> {
        match (&self.variant, of_files) {
            (None, Some(rules)) if self.set.is_empty() => Ok(rules.clone()),
            (None, Some(rules)) => with_overrides(rules, &self.set).inspect(warn_of),
            _ => self.fallback().inspect(warn_of),
        }
    }
}

#[derive(Args, Debug)]
pub struct PositionFlags {
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    position: MovesFlags,
}

impl PositionFlags {
    pub fn game(&self) -> Result<Game> {
        self.position.game(&self.variant.rules()?)
    }
}

#[derive(Args, Debug)]
pub struct MovesFlags {
    /// An OpenTafl position record [default: the start]
    #[arg(long, value_name = "RECORD")]
    position: Option<String>,
    /// Who is to move there: attackers or defenders [default: whoever starts]
    #[arg(long)]
    side: Option<Side>,
    /// Moves to play from there, such as "d1-d4 e5-e2"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

impl MovesFlags {
    pub fn game(&self, rules: &Rules) -> Result<Game> {
        let record = self.position.clone().unwrap_or_else(|| Position::start(rules).record());
        let position = Position::parse(rules, &record, self.side.unwrap_or(rules.first()));
        let mut game = Game::from_position(position.map_err(|error| Error::input("--position", error))?);
        game.play_written(&self.moves).map_err(|error| Error::input("--moves", error))?;
        Ok(game)
    }
}

#[derive(Args, Debug)]
pub struct OpeningFlags {
    /// Start each game with a line of this suite, such as `tafl book export` writes
    #[arg(long, value_name = "FILE")]
    openings: Option<std::path::PathBuf>,
    /// Random plies before the agents take over: a number, or a range such as 2-8 [default: 4; 0 in a study or with --openings]
    #[arg(long, value_name = "PLIES")]
    opening_plies: Option<Span>,
}

impl OpeningFlags {
    /// With neither flag, games begin with `usual` random plies.
    pub fn read(&self, rules: &Rules, usual: Span) -> Result<Openings> {
        let usual = if self.openings.is_some() { Span::new(0, 0) } else { usual };
        let mut openings = Openings::new(self.opening_plies.unwrap_or(usual), false);
        openings.suite = self.openings.as_ref().map(|path| read_suite(path, rules)).transpose()?.unwrap_or_default();
        Ok(openings)
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub struct WorkFlags {
    /// Fixes everything random
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl WorkFlags {
    pub fn threads(&self) -> usize {
        self.threads.get()
    }

    pub fn threads_given(&self) -> Option<usize> {
        self.threads.given()
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub struct ThreadsFlag {
    /// How many threads to use [default: all cores]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    pub fn get(&self) -> usize {
        self.given().unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn given(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub struct CapFlag {
    /// Cut a game off, as unfinished, at this many plies
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u32).range(1..=MAX_PLIES as i64))]
    max_plies: u32,
}

impl CapFlag {
    pub fn max_plies(&self) -> usize {
        self.max_plies as usize
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub struct OutputFlag {
    /// Print one JSON object in place of the text
    #[arg(long)]
    pub json: bool,
}

impl OutputFlag {
    /// An answer that prints as whichever was asked for.
    pub fn answer(&self, json: serde_json::Value, text: impl std::fmt::Display) -> Result<Answer> {
        let text = if self.json { json.to_string() } else { text.to_string() };
        Ok(Answer { json, text: Some(text), failure: None })
    }
}

/// Parses a length of time, or a margin.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| *number > 0.0 && *number <= 1e6).ok_or("give a number above 0, up to a million")
}
