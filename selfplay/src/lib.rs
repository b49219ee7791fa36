//! Playing many games: seeds, openings, threads, shards, and the matches and studies made of them.
#![warn(missing_docs)]

mod export;
pub mod interrupt;
mod matches;
mod openings;
mod parallel;
mod plan;
mod progress;
mod referee;
mod study;

pub use export::{Export, ExportReport};
pub use matches::{MatchResult, play_match};
pub use openings::random_opening;
pub use parallel::in_order;
pub use plan::Plan;
pub use progress::Progress;
pub use study::{Learner, Study};
