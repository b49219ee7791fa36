//! Other programs' files: games to import, OpenTafl's records, and suites of openings.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod import;
mod otg;
mod otg_moves;
mod own_tags;
mod suite;

pub use import::{BadGame, Import, ImportReport, NamedColumn};
pub use otg::{Annotation, Branch, OtgWriter};
pub use suite::{MAX_SUITE_OPENINGS, read_suite};
