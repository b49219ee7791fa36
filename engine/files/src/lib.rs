//! Text and tables as people save them, and output that survives a crash.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod encoding;
mod error;
mod folder;
mod lines;
mod lock;
mod table;
mod text;

pub use encoding::Encoding;
pub use error::{Error, Result};
pub use folder::{Folder, write_atomically, write_atomically_by};
pub use lines::{Lines, plain};
pub use lock::FileLock;
pub use table::{Table, as_text, from_text, to_csv, whole_number};
pub use text::{MAX_ROW_BYTES, Text, read_text, read_toml};
