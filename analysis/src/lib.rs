//! From games to numbers and pictures: tables, intervals and ratings.
#![warn(missing_docs)]

mod interval;
mod openings;
mod pairs;
mod plot;
mod pool;
mod ratings;
mod summary;
mod tables;
mod tally;

pub use interval::{Interval, wilson};
pub use pairs::{Elo, MatchScore, Sprt, Verdict};
pub use plot::{Panel, line_chart};
pub use pool::{Options, Pool};
pub use ratings::ratings;
pub use tables::WinRate;
pub use tally::Tally;
