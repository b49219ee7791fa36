//! Reading a run, one checked game at a time.

use std::path::{Path, PathBuf};

use tafl_engine::Position;

use crate::game::{self, COLUMNS};
use crate::table::{Lines, open_table};
use crate::{Error, GameRecord, Manifest, Result, manifest, read_toml};

/// A run on disk.
#[derive(Clone, Debug)]
pub struct Run {
    folder: PathBuf,
    manifest: Manifest,
}

impl Run {
    /// Opens a run by its folder, or by either file in it.
    pub fn open(path: &Path) -> Result<Run> {
        let is_part = path.is_file() && [manifest::FILE, game::FILE].iter().any(|name| path.ends_with(name));
        let folder = if is_part { path.parent().unwrap_or(path) } else { path };
        if !folder.join(manifest::FILE).is_file() {
            let cause = match path.exists() {
                true if path.join("study.toml").exists() => "this is a study; its runs are the folders in its `runs`",
                true => "this is not a run: a run is a folder with run.toml and games.csv",
                false => "there is no such run",
            };
            return Err(Error::input(path.display(), cause));
        }
        Ok(Run { folder: folder.to_owned(), manifest: read_toml(&folder.join(manifest::FILE), Manifest::FORMAT)? })
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// How it was made.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Its games, each replayed and checked. A last row that a crash cut short is left out.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<GameRecord>> + use<>> {
        let path = self.folder.join(game::FILE);
        let mut games = Games {
            table: open_table(&path)?,
            row: csv::ByteRecord::new(),
            columns: [0; COLUMNS.len()],
            manifest: self.manifest.clone(),
            path,
        };
        games.find_header()?;
        let start = Position::start(&self.manifest.rules);
        Ok(std::iter::from_fn(move || games.next_game(&start).transpose()))
    }
}

struct Games {
    path: PathBuf,
    table: csv::Reader<Lines>,
    row: csv::ByteRecord,
    /// Where each of [`COLUMNS`] is in a row.
    columns: [usize; COLUMNS.len()],
    manifest: Manifest,
}

impl Games {
    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        let line = self.row.position().map_or(1, csv::Position::line);
        Error::input(format_args!("{}:{line}", self.path.display()), cause)
    }

    /// Moves to the next row that is not blank.
    fn advance(&mut self) -> Result<bool> {
        while self.table.read_byte_record(&mut self.row).map_err(|error| self.fault(error))? {
            if self.row.iter().any(|cell| !matches!(cell.trim_ascii(), b"" | b"\x1a")) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.row
            .iter()
            .position(|cell| String::from_utf8_lossy(cell).trim().replace(' ', "_").eq_ignore_ascii_case(name))
    }

    /// Skips any title above the header.
    fn find_header(&mut self) -> Result<()> {
        for _ in 0..20 {
            if self.advance()? && self.column("winner").or(self.column("moves")).is_some() {
                for (index, name) in COLUMNS.into_iter().enumerate() {
                    self.columns[index] =
                        self.column(name).ok_or_else(|| self.fault(format_args!("the column `{name}` is missing")))?;
                }
                return Ok(());
            }
        }
        Err(Error::input(self.path.display(), format_args!("there is no header; it should be {}", COLUMNS.join(","))))
    }

    fn next_game(&mut self, start: &Position) -> Result<Option<GameRecord>> {
        if !self.advance()? {
            return Ok(None);
        }
        let cells = self.columns.map(|column| String::from_utf8_lossy(self.row.get(column).unwrap_or_default()));
        let is_entered = |name: &String| self.manifest.agents.iter().any(|agent| agent.name.trim() == name);
        match GameRecord::from_cells(cells.each_ref().map(|cell| cell.trim()), start) {
            Ok(game) if game.number >= self.manifest.games || !self.manifest.shard.holds(game.number) => {
                Err(self.fault(format_args!("game {} is not one of those that run.toml describes", game.number)))
            }
            Ok(game) if ![&game.attackers, &game.defenders].into_iter().all(is_entered) => {
                Err(self.fault("its agents are not those of run.toml"))
            }
            Ok(game) => Ok(Some(game)),
            Err(_) if self.table.get_ref().ended_mid_line() => Ok(None),
            Err(cause) => Err(self.fault(cause)),
        }
    }
}
