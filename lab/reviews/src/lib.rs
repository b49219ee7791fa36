//! Judging the positions of recorded games.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod export;
mod positions;

pub use export::{Export, ExportReport};
