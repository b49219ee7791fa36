//! Where a result came from.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// What a reader needs to cite a result, or to make it again. A summary of format 1 has none of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub version: String,
    /// The day in UTC.
    pub date: String,
    pub command: String,
    /// A paragraph that can stand alone.
    pub method: String,
}

impl Provenance {
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");
    /// The part of the method that every report shares.
    pub const SCORE: &str = "A score is the defenders' wins plus half the draws, over the finished games.";

    /// For a result of today.
    pub fn new(command: &str, method: &str) -> Provenance {
        let mut date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        date.truncate("YYYY-MM-DD".len());
        Provenance {
            version: Provenance::VERSION.to_owned(),
            date,
            command: command.to_owned(),
            method: format!("These results were made with tafl {}. {method}", Provenance::VERSION),
        }
    }
}
