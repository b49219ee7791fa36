//! Judging the positions and moves of recorded games.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod critic;
mod export;
mod positions;
mod puzzle;
mod review;

pub use critic::{Critic, Judgement, MoveReview};
pub use export::{Export, ExportReport};
pub use puzzle::{Puzzle, PuzzleTable};
pub use review::{PlayerRow, Review, ReviewReport, outcome};
