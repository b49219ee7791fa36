//! Making opening books, from games or by search, and writing them out for other programs.
//!
//! This crate serves the program `tafl`, and may change in any release. To read a book, use
//! [`tafl_agents::Book`].

mod build;
mod counts;
mod disagreements;
mod export;
mod frontier;
mod games;
mod grow;
mod listing;
mod ranking;
mod sparring;
mod tree;

pub use build::Build;
pub use disagreements::{Disagreement, Disagreements};
pub use export::{Export, ExportReport};
pub use games::GameCounter;
pub use grow::Growth;
pub use listing::{Listed, Selection, main_lines};
