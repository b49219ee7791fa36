//! From games to numbers and pictures: tables, intervals, ratings and reports.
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

pub use figures::{federation_ratio, percent, rounded, score_text};
pub use finding::Finding;
pub use interval::{Interval, trials_for, wilson};
pub use pairs::{Elo, Hypothesis, MatchScore, Sprt};
pub use plot::{Panel, line_chart};
pub use pool::{Options, Pool};
pub use ratings::ratings;
pub use report::{Axis, Estimate, Page};
pub use rung::Rung;
pub use tables::WinRate;
pub use tally::{Counter, Tally};
