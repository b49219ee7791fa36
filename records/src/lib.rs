//! Games on disk: the run folder, and the files that users hand to the toolkit.
#![warn(missing_docs)]

mod error;
mod folder;
mod game;
mod import;
mod manifest;
mod otg;
mod reader;
mod suite;
mod table;
mod text;
mod variant;
mod writer;

pub use error::{Error, Result};
pub use folder::{FileLock, Folder, write_atomically};
pub use game::{GameRecord, MAX_PLIES, Row};
pub use import::{BadGame, Import, ImportReport};
pub use manifest::{AgentEntry, Manifest, Openings, Schedule, Shard, Span};
pub use otg::{Branch, OtgWriter};
pub use reader::Run;
pub use suite::{MAX_SUITE_OPENINGS, read_suite};
pub use table::{as_text, to_csv};
pub use text::{read_text, read_toml};
pub use variant::load_rules;
pub use writer::RunWriter;
