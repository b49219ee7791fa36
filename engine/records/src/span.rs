//! A number of plies that may be drawn from a range.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tafl_engine::{Dice, Error};

const LONGEST: usize = 1000;

/// A number of plies, written `4`, or a range of them, written `2-8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "String")]
pub struct Span {
    least: usize,
    most: usize,
}

impl Span {
    /// From the smaller number to the larger, both included. A number past 1,000 counts as that.
    pub fn new(one: usize, other: usize) -> Span {
        Span { least: one.min(other).min(LONGEST), most: one.max(other).min(LONGEST) }
    }

    /// Its numbers.
    pub fn range(self) -> std::ops::RangeInclusive<usize> {
        self.least..=self.most
    }

    /// One of them, each as likely as any other.
    pub fn draw(self, dice: &mut Dice) -> usize {
        self.least + dice.below(self.most - self.least + 1)
    }
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Span, Error> {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        match (least.trim().parse(), most.trim().parse()) {
            (Ok(least), Ok(most)) if least <= most && most <= LONGEST => Ok(Span { least, most }),
            _ => Err(Error::new(format!("give a number of plies up to {LONGEST}, such as 4, or a range, such as 2-8"))),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least == self.most { write!(f, "{}", self.least) } else { write!(f, "{}-{}", self.least, self.most) }
    }
}

/// A number or a string, wrapped to keep the `toml` crate out of the public interface.
#[derive(Deserialize)]
#[serde(transparent)]
struct Written(toml::Value);

impl TryFrom<Written> for Span {
    type Error = Error;

    fn try_from(Written(value): Written) -> Result<Span, Error> {
        value.as_str().unwrap_or(&value.to_string()).parse()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        span.to_string()
    }
}
