//! Games on disk. [`Run`] reads a run's folder, and [`load_rules`] whatever `--variant` takes.
#![warn(missing_docs)]

mod error;
mod folder;
mod game;
mod import;
mod manifest;
mod otg;
mod reader;
mod shard;
mod span;
mod suite;
mod table;
mod text;
mod variant;
mod writer;

pub use error::{Error, Result};
pub use game::GameRecord;
pub use manifest::{AgentEntry, Manifest, Openings, Schedule};
pub use reader::Run;
pub use shard::Shard;
pub use span::Span;
pub use variant::load_rules;

/// What the toolkit's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::folder::{FileLock, Folder, write_atomically};
    pub use crate::game::{MAX_PLIES, Row};
    pub use crate::import::{BadGame, Import, ImportReport};
    pub use crate::otg::{Branch, OtgWriter};
    pub use crate::suite::{MAX_SUITE_OPENINGS, read_suite};
    pub use crate::table::{as_text, to_csv};
    pub use crate::text::{read_text, read_toml};
    pub use crate::variant::with_overrides;
    pub use crate::writer::RunWriter;
}
