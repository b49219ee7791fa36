//! Reading a run, one checked game at a time.

use std::path::{Path, PathBuf};

use tafl_engine::Position;
use tafl_files::{Table, Text, read_toml};

use crate::game::{self, COLUMNS, DETAILS, Forts};
use crate::{Error, GameRecord, Manifest, Result, Schedule, manifest};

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

    /// The same run, under the name of `rules` if they are its own.
    pub fn renamed(mut self, rules: &tafl_engine::Rules) -> Run {
        if self.manifest.rules == *rules {
            self.manifest.rules = rules.clone();
        }
        self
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
        let mut table = Table::new(&path, Text::open(&path)?)?;
        let no_header = || format!("there is no header; it should be {}", COLUMNS.join(","));
        let columns = find_header(&mut table)?.ok_or_else(|| Error::input(path.display(), no_header()))?;
        let start = Position::start(&self.manifest.rules);
        let fortless_start = self.fortless_start()?;
        let details = DETAILS.map(|name| table.column(name));
        let mut games = Games { table, columns, details, manifest: self.manifest.clone(), start, fortless_start };
        Ok(std::iter::from_fn(move || games.next_game().transpose()))
    }

    /// For a run whose forts an earlier rule may have judged: its start, under rules that have none.
    fn fortless_start(&self) -> Result<Option<Position>> {
        let rules = &self.manifest.rules;
        let mut builder = rules.to_builder();
        builder.set("exit_fort", "false")?;
        let fortless = self.manifest.is_format_1().then(|| builder.build()).transpose()?;
        Ok(fortless.filter(|fortless| fortless != rules).map(|fortless| Position::start(&fortless)))
    }
}

/// Where each of [`COLUMNS`] is in a row.
type Columns = [usize; COLUMNS.len()];

/// Skips any title above the header.
fn find_header(table: &mut Table) -> Result<Option<Columns>> {
    if !table.find_header(&["winner", "moves"])? {
        return Ok(None);
    }
    Ok(Some(table.columns(COLUMNS)?))
}

struct Games {
    table: Table,
    columns: Columns,
    details: [Option<usize>; DETAILS.len()],
    manifest: Manifest,
    start: Position,
    fortless_start: Option<Position>,
}

impl Games {
    fn next_game(&mut self) -> Result<Option<GameRecord>> {
        let Games { table, columns, details, manifest, start, fortless_start } = self;
        if !table.advance()? {
            return Ok(None);
        }
        let cells = columns.map(|column| table.cell(column));
        let is_entered = |name: &String| {
            manifest.schedule == Schedule::Import || manifest.agents.iter().any(|agent| agent.name.trim() == name)
        };
        let cells = cells.each_ref().map(|cell| cell.trim());
        let game = GameRecord::from_cells(cells, start, Forts::ByTheRules).or_else(|fault| match fortless_start {
            Some(start) => GameRecord::from_cells(cells, start, Forts::AsRecorded),
            None => Err(fault),
        });
        let details = details.map(|column| column.map(|column| table.cell(column)).unwrap_or_default());
        let game = game.and_then(|game| game.with_details(details.each_ref().map(|cell| cell.trim())));
        // A kill may cut the last row in the middle of a letter.
        if game.is_ok() || !table.ended_mid_line() {
            table.check_text("save the file as UTF-8")?;
        }
        match game {
            _ if table.ended_mid_line() && columns.iter().any(|&column| column >= table.width()) => Ok(None),
            Ok(game) if game.number >= manifest.games || !manifest.shard.holds(game.number) => Err(table
                .fault(format_args!("game {} is not one of those that run.toml describes", game.number))
                .into()),
            Ok(game) if ![&game.attackers, &game.defenders].into_iter().all(is_entered) => {
                Err(table.fault("its agents are not those of run.toml").into())
            }
            Ok(game) => Ok(Some(game)),
            Err(_) if table.ended_mid_line() => Ok(None),
            Err(cause) => Err(table.fault(cause).into()),
        }
    }
}
