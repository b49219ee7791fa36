//! Playing many games. A [`Plan`] says who plays and how, and [`play_match`] scores one as a match.
#![warn(missing_docs)]

mod cores;
mod matches;
mod openings;
mod plan;
mod referee;

pub use matches::{MatchResult, play_match, watch_match};
pub use plan::{Plan, agent_entry};
