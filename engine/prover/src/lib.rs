//! A best-first prover of forced wins.
//!
//! It proves that a side wins within so many plies in a game that knows no repetition. That is a win under
//! every rule of repetition: playing for the quickest win, the winner never sees a position twice. So what
//! is proved of a position holds however it was reached. A win that needs a repetition is never found.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod best_first;
mod forcing;
mod guide;
mod lessons;
mod referee;
mod strategy;
mod table;
mod tree;
mod tuning;

pub use best_first::{Budget, Prover};
pub use guide::{CostScale, Guide};
pub use lessons::Lesson;
pub use referee::finishing_move;
pub use strategy::{Answer, Step};
