//! From games to numbers. A [`Counter`] scores the sides, and a [`MatchScore`] two agents.
#![warn(missing_docs)]

mod interval;
mod pairs;
mod ratings;
mod tally;

pub use interval::Interval;
pub use pairs::{Elo, Hypothesis, MatchScore, Sprt};
pub use ratings::{ratings, ratings_with_intervals};
pub use tally::{Counter, Tally};
