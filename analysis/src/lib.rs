//! From games to numbers. A [`Counter`] scores the sides, and a [`MatchScore`] two agents.
#![warn(missing_docs)]

mod figures;
mod finding;
mod interval;
mod openings;
mod pairs;
mod plot;
mod pool;
mod ratings;
mod report;
mod rung;
mod summary;
mod tables;
mod tally;

pub use interval::Interval;
pub use pairs::{Elo, Hypothesis, MatchScore, Sprt};
pub use tally::{Counter, Tally};

/// What the toolkit's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::figures::{federation_ratio, percent, rounded, score_text};
    pub use crate::finding::Finding;
    pub use crate::interval::{trials_for, wilson};
    pub use crate::plot::{Panel, line_chart};
    pub use crate::pool::{Options, Pool};
    pub use crate::ratings::ratings;
    pub use crate::report::{Axis, Estimate, Page};
    pub use crate::rung::Rung;
    pub use crate::tables::WinRate;
}
