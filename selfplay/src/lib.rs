//! Playing many games: seeds, openings, threads, shards, and the matches made of them.
#![warn(missing_docs)]

mod export;
pub mod interrupt;
mod matches;
mod openings;
mod parallel;
mod plan;
mod progress;
mod referee;

pub use export::{Export, ExportReport};
pub use matches::{MatchResult, play_match};
pub use openings::random_opening;
pub use parallel::in_order;
pub use plan::{Plan, agent_entry};
pub use progress::Progress;
