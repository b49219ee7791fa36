//! What an import found in its files.

use std::fmt;
use std::path::Path;

use tafl_engine::{Rules, Winner};
use tafl_records::{Error, GameRecord, Row};
use xxhash_rust::xxh3::Xxh3;

use super::written::Fault;

const REMARKS_LISTED: u64 = 20;
const BAD_GAMES_LISTED: usize = 20;

/// A game that could not be read or replayed.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BadGame {
    /// Its file.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The ply, from 1, if one move is at fault.
    pub ply: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for BadGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ply = self.ply.map_or(String::new(), |ply| format!(" ply {ply}:"));
        write!(f, "{}:{}:{ply} {}", self.file, self.line, self.cause)
    }
}

/// What the files hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportReport {
    /// The rules of the run.
    pub rules: Rules,
    /// How many games are good.
    pub games: u64,
    /// How many are bad.
    pub skipped: u64,
    /// The first of those.
    pub bad_games: Vec<BadGame>,
    /// What else the user should know.
    pub warnings: Vec<String>,
    by_winner: [u64; 4],
    pub(super) hash: String,
    /// A hash of the dates and ratings, if there are any.
    pub(super) details: Option<String>,
    /// How many things were left out.
    remarks: u64,
}

impl ImportReport {
    pub(super) fn new(rules: &Rules) -> ImportReport {
        ImportReport {
            rules: rules.clone(),
            games: 0,
            skipped: 0,
            bad_games: Vec::new(),
            warnings: Vec::new(),
            by_winner: [0; 4],
            hash: String::new(),
            details: None,
            remarks: 0,
        }
    }

    pub(super) fn add_good(&mut self, record: &GameRecord) {
        self.games += 1;
        self.by_winner[record.winner as usize] += 1;
    }

    pub(super) fn add_bad(&mut self, file: &Path, Fault { line, ply, cause }: Fault) {
        self.skipped += 1;
        if self.bad_games.len() < BAD_GAMES_LISTED {
            self.bad_games.push(BadGame { file: file.display().to_string(), line, ply, cause });
        }
    }

    pub(super) fn finish(mut self, digest: &Digest) -> ImportReport {
        if self.remarks > REMARKS_LISTED {
            self.warnings.push(format!("and {} more of that kind", self.remarks - REMARKS_LISTED));
        }
        self.hash = format!("{:016x}", digest.games.digest());
        self.details = digest.has_details.then(|| format!("{:016x}", digest.details.digest()));
        self
    }

    /// How many of the good games ended so.
    pub fn count(&self, winner: Winner) -> u64 {
        self.by_winner[winner as usize]
    }

    pub(super) fn remark(&mut self, file: &Path, line: u64, remark: &str) {
        self.remarks += 1;
        if self.remarks <= REMARKS_LISTED {
            self.warnings.push(format!("{}:{line}: {remark}", file.display()));
        }
    }

    pub(super) fn warn_once(&mut self, warning: String) {
        if self.warnings.len() < 2 * REMARKS_LISTED as usize && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn refusal(&self) -> Error {
        let mut lines: Vec<String> = self.bad_games.iter().map(BadGame::to_string).collect();
        let way_out = if self.games > 0 { "; --skip-bad takes the rest" } else { "" };
        lines.push(format!(
            "{} of {} games are bad under {}, so nothing was written{way_out}",
            self.skipped,
            self.skipped + self.games,
            self.rules.name()
        ));
        lines.extend(self.warnings.iter().cloned());
        Error::Input(lines.join("\n  "))
    }
}

/// Hashes of the good games, by which a run knows the files that it came from.
#[derive(Default)]
pub(super) struct Digest {
    games: Xxh3,
    details: Xxh3,
    has_details: bool,
}

impl Digest {
    pub fn add(&mut self, record: &GameRecord, row: &Row) {
        self.games.update(row.as_ref());
        self.details.update(record.date.as_deref().unwrap_or("\n").as_bytes());
        for rating in record.ratings {
            self.details.update(&rating.unwrap_or(f64::MAX).to_le_bytes());
        }
        self.has_details |= record.date.is_some() || record.ratings != [None; 2];
    }
}
