//! `run.toml`: all that is needed to play a run again.

use std::fmt;

use serde::{Deserialize, Serialize};
use tafl_engine::Rules;

use crate::{Shard, Span};

pub(crate) const FILE: &str = "run.toml";

/// How a run's games were made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the run's layout.
    pub format: u32,
    /// The program that played it, with its version; all of them, if it was carried on by others.
    pub program: String,
    /// Who plays whom.
    pub schedule: Schedule,
    /// How many games were asked for, over all shards.
    pub games: u64,
    /// Which of them this folder holds.
    pub shard: Shard,
    /// Fixes everything random.
    pub seed: u64,
    /// A game is cut off, unfinished, at this length.
    pub max_plies: usize,
    /// For imported games, a hash of them all, by which the run is known.
    pub imported: Option<String>,
    /// For imported games with dates or ratings, a hash of those. `games.csv` then has columns for them.
    pub details: Option<String>,
    /// How the games begin.
    pub openings: Openings,
    /// The players.
    pub agents: Vec<AgentEntry>,
    /// The full rules.
    pub rules: Rules,
}

/// Who plays whom in each game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// The first agent attacks and the second defends, in every game.
    Selfplay,
    /// Every two agents play each opening twice, with sides swapped.
    Match,
    /// The games came from other programs' files, and name their own players.
    Import,
}

/// How games begin before the agents take over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Openings {
    /// How many random plies.
    pub plies: Span,
    /// Whether further plies steer the game to an even position.
    pub even: bool,
    /// Lines of moves, one of which comes before all that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suite: Vec<String>,
}

impl Openings {
    /// So many random plies, and perhaps more until the position is even.
    pub fn new(plies: Span, even: bool) -> Openings {
        Openings { plies, even, suite: Vec::new() }
    }

    /// No moves before the agents' own.
    pub fn none() -> Openings {
        Openings::new(Span::new(0, 0), false)
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.suite.is_empty() {
            write!(f, "a suite of {} and ", self.suite.len())?;
        }
        write!(f, "{} random plies{}", self.plies, if self.even { " then evened" } else { "" })
    }
}

/// One player of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentEntry {
    /// Its name with its options.
    pub name: String,
    /// The fingerprint of its network.
    pub network: Option<String>,
    /// The fingerprint of its book.
    pub book: Option<String>,
}

impl AgentEntry {
    /// An entry for an agent, and its network and book if it has them.
    pub fn new(name: &str, network: Option<String>, book: Option<String>) -> AgentEntry {
        AgentEntry { name: name.to_owned(), network, book }
    }
}

impl Manifest {
    /// The newest layout, which this program writes.
    pub(crate) const FORMAT: u32 = 2;

    /// A whole run with seed 0, four random opening plies and a cap of 500.
    pub fn new(rules: &Rules, schedule: Schedule, agents: Vec<AgentEntry>, games: u64) -> Manifest {
        Manifest {
            format: Manifest::FORMAT,
            program: concat!("tafl ", env!("CARGO_PKG_VERSION")).to_owned(),
            schedule,
            games,
            shard: Shard::WHOLE,
            seed: 0,
            max_plies: 500,
            imported: None,
            details: None,
            openings: Openings::new(Span::new(4, 4), false),
            agents,
            rules: rules.clone(),
        }
    }

    /// The versions of tafl that have added games, the first one first.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.program.split(", ")
    }

    /// Those of [`Manifest::programs`] whose players may differ from another version's. Random play never does.
    #[doc(hidden)]
    pub fn programs_that_think(&self) -> impl Iterator<Item = &str> {
        self.programs().filter(|_| self.agents.iter().any(|agent| agent.name != "random"))
    }

    /// Whether tafl 0.1.0 began it. That version judged some exit forts wrongly.
    pub(crate) fn is_format_1(&self) -> bool {
        self.format == 1
    }

    /// How many games this folder holds when it is complete.
    pub fn games_in_shard(&self) -> u64 {
        self.games.saturating_sub(self.shard.index()).div_ceil(self.shard.count())
    }

    /// Whether games of the same number are the same game in the two runs.
    pub fn same_games(&self, other: &Manifest) -> bool {
        self.likeness(other).iter().all(|(_, same)| *same)
    }

    /// An agent that has the same name and rules in the two runs, and yet is another player.
    pub(crate) fn changed_agent(&self, other: &Manifest) -> Option<&str> {
        let mut pairs = self.agents.iter().zip(&other.agents).filter(|_| self.rules == other.rules);
        pairs.find(|(own, other)| own.name == other.name && own != other).map(|(own, _)| own.name.as_str())
    }

    /// Each setting that decides the games, and whether the two runs share it.
    pub(crate) fn likeness(&self, other: &Manifest) -> [(&'static str, bool); 7] {
        [
            ("rules", self.rules == other.rules),
            ("pairings", self.schedule == other.schedule),
            ("imported games", self.imported == other.imported),
            ("agents", self.agents == other.agents),
            ("--seed", self.seed == other.seed),
            ("--max-plies", self.max_plies == other.max_plies),
            ("openings", self.openings == other.openings),
        ]
    }
}
