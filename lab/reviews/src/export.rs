//! Writing a run out for other programs: an `.otg` file for each game, and a table of positions.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tafl_agents::Entrant;
use tafl_files::{Folder, read_toml};
use tafl_formats::OtgWriter;
use tafl_jobs::{Extent, Job, in_order};
use tafl_records::{AgentEntry, Error, GameRecord, Result, Run};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::positions;

const FILE: &str = "export.toml";
const FORMAT: u32 = 1;
const TABLE: &str = "positions.csv";
/// The table's name until it is whole.
const GROWING_TABLE: &str = "positions.csv.partial";
const GAMES_AT_ONCE: usize = 512;
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// What to write.
#[derive(Clone)]
#[non_exhaustive]
pub struct Export {
    /// Writes the `.otg` files; there are none without it.
    pub otg: Option<OtgWriter>,
    /// Gives each position its value; there is no table without it.
    pub judge: Option<Entrant>,
    /// How many games to judge at once.
    pub threads: usize,
}

/// What an export's folder holds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ExportReport {
    /// The games of the run.
    pub games: u64,
    /// Their plies.
    pub positions: u64,
}

/// `export.toml`: the settings, and how far the work has got.
#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    has_otg: bool,
    games: u64,
    /// Of those games, so that another run's are not added to them.
    hash: String,
    table_bytes: u64,
    judge: Option<AgentEntry>,
    rules: tafl_engine::Rules,
}

impl State {
    fn count(&mut self, game: &GameRecord) {
        let seed = u64::from_str_radix(&self.hash, 16).unwrap_or(0);
        self.games += 1;
        self.hash = format!("{:x}", xxh3_64_with_seed(game.to_row().as_ref(), seed));
    }
}

impl Export {
    /// An export of whichever parts are given, on one thread.
    pub fn new(otg: Option<OtgWriter>, judge: Option<Entrant>) -> Export {
        Export { otg, judge, threads: 1 }
    }

    /// Writes whatever `out` still lacks.
    pub fn run(&self, run: &Run, out: &Path, job: &Job) -> Result<ExportReport> {
        // Damage is found before anything is written.
        let report = run.games()?.try_fold(ExportReport::default(), |ExportReport { games, positions }, game| {
            let plies = job.check().and(game)?.played.len() as u64;
            Ok::<_, Error>(ExportReport { games: games + 1, positions: positions + plies })
        })?;
        let folder = Folder::claim(out, FILE)?;
        let mut games = run.games()?.take(report.games as usize);
        let mut state = self.resume(&folder, run, &mut games)?;
        let mut table = self.judge.as_ref().map(|_| open_table(&folder, &mut state)).transpose()?;
        let progress = job.begin("exporting", state.games, Extent::Count(report.games, "games"));
        let mut saved = Instant::now();
        let table_failed = |error| Error::io(&folder.file(TABLE))(error);
        let save = |table: &Option<File>, state: &State| -> Result<()> {
            table.iter().try_for_each(File::sync_data).map_err(table_failed)?;
            Ok(folder.write_toml(FILE, state)?)
        };
        while state.games < report.games {
            let batch: Vec<GameRecord> = games.by_ref().take(GAMES_AT_ONCE).collect::<Result<_>>()?;
            if batch.is_empty() {
                return Err(Error::input(run.folder().display(), "it was cut short while it was read"));
            }
            let rules = &run.manifest().rules;
            in_order(
                0..batch.len() as u64,
                self.threads,
                || self.judge.as_ref().map(Entrant::create),
                |judge, index| {
                    let game = job.check().map(|()| &batch[index as usize])?;
                    if let Some(otg) = &self.otg {
                        write_otg(&folder, otg, game)?;
                    }
                    let rows = judge.as_mut().map(|judge| positions::rows(game, rules, judge.as_mut(), job));
                    Ok((game, rows.transpose()?.unwrap_or_default()))
                },
                |(game, rows)| {
                    table.iter_mut().try_for_each(|table| table.write_all(rows.as_bytes())).map_err(table_failed)?;
                    state.table_bytes += rows.len() as u64;
                    state.count(game);
                    progress.advance();
                    if saved.elapsed() > SAVE_EVERY {
                        saved = save(&table, &state).map(|()| Instant::now())?;
                    }
                    Ok(ControlFlow::Continue(()))
                },
            )?;
        }
        save(&table, &state)?;
        table.map_or(Ok(()), |_| fs::rename(folder.file(GROWING_TABLE), folder.file(TABLE))).map_err(table_failed)?;
        Ok(report)
    }

    /// The state of the folder, with `games` moved past those that it holds.
    fn resume(&self, folder: &Folder, run: &Run, games: impl Iterator<Item = Result<GameRecord>>) -> Result<State> {
        let has_otg = self.otg.is_some();
        let judge = self.judge.as_ref().map(tafl_selfplay::agent_entry);
        let rules = run.manifest().rules.clone();
        let mut state = State { format: FORMAT, has_otg, games: 0, hash: String::new(), table_bytes: 0, judge, rules };
        if !folder.file(FILE).exists() {
            return Ok(folder.write_toml(FILE, &state).map(|()| state)?);
        }
        let mut old: State = read_toml(&folder.file(FILE), FORMAT)?;
        games.take(old.games as usize).try_for_each(|game| game.map(|game| state.count(&game)))?;
        // The first release wrote no `.otg` files for rules that OpenTafl lacks.
        let lacks_otg = has_otg && !old.has_otg && state.rules.to_opentafl().is_err();
        old.has_otg |= lacks_otg;
        folder.check_settings([
            ("games", old.hash == state.hash && old.rules == state.rules),
            ("--only or --agent", old.has_otg == state.has_otg && old.judge == state.judge),
        ])?;
        if let Some(otg) = self.otg.as_ref().filter(|_| lacks_otg) {
            run.games()?.take(old.games as usize).try_for_each(|game| write_otg(folder, otg, &game?))?;
        }
        Ok(old)
    }
}

fn write_otg(folder: &Folder, otg: &OtgWriter, game: &GameRecord) -> Result<()> {
    Ok(folder.write(&format!("game-{:06}.otg", game.number), otg.write(game))?)
}

/// The table, cut back to its last saved row and ready for the next.
fn open_table(folder: &Folder, state: &mut State) -> Result<File> {
    let whole = folder.file(TABLE);
    let growing = folder.file(GROWING_TABLE);
    let length = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
    let is_whole = whole.exists();
    if if is_whole { length(&whole) != state.table_bytes } else { length(&growing) < state.table_bytes } {
        return Err(Error::input(whole.display(), "this has been changed or removed; choose another --out"));
    }
    let mut open = || {
        if is_whole {
            fs::rename(&whole, &growing)?;
        }
        // Windows does not let a file that is open for appending be cut.
        let mut file = File::options().create(true).write(true).truncate(false).open(&growing)?;
        file.set_len(state.table_bytes)?;
        file.seek(SeekFrom::End(0))?;
        if state.table_bytes == 0 {
            file.write_all(positions::HEADER.as_bytes())?;
            state.table_bytes = positions::HEADER.len() as u64;
        }
        Ok(file)
    };
    open().map_err(Error::io(&whole))
}
