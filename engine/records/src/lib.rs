//! Games on disk. [`Run`] reads a run's folder, and [`load_rules`] whatever `--variant` takes.
#![warn(missing_docs)]

mod error;
mod game;
mod manifest;
mod reader;
mod shard;
mod span;
mod variant;
mod writer;

pub use error::{Error, Result};
pub use game::{GameRecord, MAX_PLIES, Row};
pub use manifest::{AgentEntry, Manifest, Openings, Schedule};
pub use reader::Run;
pub use shard::Shard;
pub use span::Span;
pub use variant::{load_rules, with_overrides};
pub use writer::RunWriter;
