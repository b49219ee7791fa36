//! `run.toml`: all that is needed to play a run again.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tafl_engine::Rules;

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
    #[doc(hidden)]
    pub fn new(name: &str, network: Option<String>, book: Option<String>) -> AgentEntry {
        AgentEntry { name: name.to_owned(), network, book }
    }
}

impl Manifest {
    /// The newest layout, which this program writes.
    pub(crate) const FORMAT: u32 = 1;

    /// A whole run with seed 0, four random opening plies and a cap of 500.
    #[doc(hidden)]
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
            openings: Openings::new(Span { least: 4, most: 4 }, false),
            agents,
            rules: rules.clone(),
        }
    }

    /// How many games this folder holds when it is complete.
    pub fn games_in_shard(&self) -> u64 {
        self.games.saturating_sub(self.shard.index).div_ceil(self.shard.count)
    }

    /// Whether games of the same number are the same game in the two runs.
    #[doc(hidden)]
    pub fn same_games(&self, other: &Manifest) -> bool {
        self.likeness(other).iter().all(|(_, same)| *same)
    }

    /// Each setting that decides the games, and whether the two runs share it.
    pub(crate) fn likeness(&self, other: &Manifest) -> [(&'static str, bool); 7] {
        [
            ("rules", self.rules == other.rules),
            ("pairings", self.schedule == other.schedule),
            ("imported games", self.imported == other.imported),
            ("agents, networks or books", self.agents == other.agents),
            ("--seed", self.seed == other.seed),
            ("--max-plies", self.max_plies == other.max_plies),
            ("openings", self.openings == other.openings),
        ]
    }
}

/// Every `count`th game of a run, starting with game `index`. It is written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// All of a run.
    const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// The number of the game in this row of the shard.
    #[doc(hidden)]
    pub fn game(self, row: u64) -> u64 {
        self.index + row * self.count
    }

    /// Whether the game of this number is in the shard.
    #[doc(hidden)]
    pub fn holds(self, game: u64) -> bool {
        game % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Shard { index: number(index)?, count: number(count)? }));
        shard.filter(|shard| shard.index < shard.count).ok_or("a shard is I/N, with I from 0 to N-1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// A number of plies, written `4`, or a range of them, written `2-8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Span {
    least: usize,
    most: usize,
}

impl Span {
    /// From the smaller number to the larger, both included.
    pub const fn new(one: usize, other: usize) -> Span {
        if one < other { Span { least: one, most: other } } else { Span { least: other, most: one } }
    }

    /// One of its numbers, each as likely as any other.
    #[doc(hidden)]
    pub fn draw(self, dice: &mut tafl_engine::Dice) -> usize {
        self.least + dice.below(self.most - self.least + 1)
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Span, Self::Err> {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        match (least.trim().parse(), most.trim().parse()) {
            (Ok(least), Ok(most)) if least <= most && most <= 1000 => Ok(Span { least, most }),
            _ => Err("give a number of plies up to 1000, such as 4, or a range, such as 2-8"),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least == self.most { write!(f, "{}", self.least) } else { write!(f, "{}-{}", self.least, self.most) }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}

impl TryFrom<toml::Value> for Span {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Span, Self::Error> {
        value.as_str().unwrap_or(&value.to_string()).parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        span.to_string()
    }
}
