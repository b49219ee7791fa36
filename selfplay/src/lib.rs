//! Playing many games. A [`Plan`] says who plays and how, and [`play_match`] scores one as a match.
#![warn(missing_docs)]

mod export;
mod interrupt;
mod matches;
mod openings;
mod parallel;
mod plan;
mod progress;
mod recipe;
mod referee;

pub use matches::{MatchResult, play_match};
pub use plan::Plan;

/// What the toolkit's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::export::{Export, ExportReport};
    pub use crate::openings::random_opening;
    pub use crate::parallel::in_order;
    pub use crate::plan::agent_entry;
    pub use crate::progress::Progress;
    pub use crate::recipe::Recipe;

    pub mod interrupt {
        pub use crate::interrupt::{check, flag, raise};
    }
}
