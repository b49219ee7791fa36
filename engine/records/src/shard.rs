//! A part of a run, for one machine of several.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tafl_engine::Error;

/// Every `count`th game of a run, starting with game `index`. It is written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// Shard `index` of `count`, from 0.
    pub fn new(index: u64, count: u64) -> Result<Shard, Error> {
        let is_sound = index < count && count <= u32::MAX.into();
        if is_sound { Ok(Shard { index, count }) } else { Err(Error::new("a shard is I/N, with I from 0 to N-1")) }
    }

    /// Which shard it is.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The number of the game in this row of the shard.
    pub fn game(self, row: u64) -> u64 {
        self.index + row * self.count
    }

    /// Whether the game of this number is in the shard.
    pub fn holds(self, game: u64) -> bool {
        game % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        let number = |text: &str| text.trim().parse().unwrap_or(u64::MAX);
        Shard::new(number(index), number(count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Shard, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
