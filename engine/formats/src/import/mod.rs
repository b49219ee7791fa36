//! Turning other programs' game files into a run.
//!
//! The files are read twice: once to check every game, and once to write them. So a bad game leaves
//! nothing behind, and memory does not grow with the files.

mod aagenielsen;
mod bologna;
mod columns;
mod fit;
mod list;
mod listing;
mod movetext;
mod otg;
mod outcome;
mod pgn;
mod reader;
mod replay;
mod rows;
mod table;
mod written;

use std::fmt;
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

pub use columns::NamedColumn;
use listing::Listing;
use reader::{Found, Sink};
use tafl_engine::{Reason, Rules, Side, Winner};
use tafl_files::{Encoding, Text};
use tafl_records::{
    Error, GameRecord, MAX_PLIES, Manifest, Openings, Result, Row, RunWriter, Schedule, Span, with_overrides,
};
use written::{Fault, WrittenGame, quote};
use xxhash_rust::xxh3::Xxh3;

const REMARKS_LISTED: u64 = 20;
const BAD_GAMES_LISTED: usize = 20;

/// Files to import.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// Game files of any format, or folders of them.
    pub files: Vec<PathBuf>,
    /// The rules of games whose file does not give them.
    pub rules: Rules,
    /// Whether `rules` stand even where a file gives its own.
    pub overrides_files: bool,
    /// Otherwise, the keys of a file's own rules to change, each as `key=value`.
    pub overrides: Vec<String>,
    /// Whether to leave bad games out, rather than refuse them all.
    pub skip_bad: bool,
    /// That of files with no byte-order mark.
    pub encoding: Encoding,
    /// The columns of tables whose headings do not say enough.
    pub columns: Vec<NamedColumn>,
    /// Who has won at `1-0`, whatever the files say.
    pub one_zero: Option<Side>,
}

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
    hash: String,
    /// A hash of the dates and ratings, if there are any.
    details: Option<String>,
    /// How many things were left out.
    remarks: u64,
}

impl ImportReport {
    /// How many of the good games ended so.
    pub fn count(&self, winner: Winner) -> u64 {
        self.by_winner[winner as usize]
    }

    fn remark(&mut self, file: &Path, line: u64, remark: &str) {
        self.remarks += 1;
        if self.remarks <= REMARKS_LISTED {
            self.warnings.push(format!("{}:{line}: {remark}", file.display()));
        }
    }

    fn warn_once(&mut self, warning: String) {
        if self.warnings.len() < 2 * REMARKS_LISTED as usize && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn refusal(&self) -> Error {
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

impl Import {
    /// An import that refuses bad games, and uses `rules` where a file has none.
    pub fn new(files: Vec<PathBuf>, rules: &Rules) -> Import {
        Import {
            files,
            rules: rules.clone(),
            overrides_files: false,
            overrides: Vec::new(),
            skip_bad: false,
            encoding: Encoding::default(),
            columns: Vec::new(),
            one_zero: None,
        }
    }

    /// Writes whatever `out` still lacks. `on_game` is called for each game of each reading, and can
    /// stop the work with an error.
    pub fn run(&self, out: &Path, mut on_game: impl FnMut() -> Result<()>) -> Result<ImportReport> {
        let (Listing { files, warnings }, mut sample) = (Listing::of(&self.files)?, fit::Sample::default());
        let open = |file: &Path| Ok(Text::new(File::open(file).map_err(Error::io(file))?, self.encoding));
        let mut report = self.read(&files, open, |game, good| {
            sample.offer(game, good.is_none());
            on_game()
        })?;
        report.warnings.extend(warnings);
        report.warnings.extend(sample.advice(&report.rules));
        if report.games == 0 || (report.skipped > 0 && !self.skip_bad) {
            return Err(report.refusal());
        }
        let mut manifest = Manifest::new(&report.rules, Schedule::Import, Vec::new(), report.games);
        (manifest.imported, manifest.max_plies) = (Some(report.hash.clone()), MAX_PLIES);
        manifest.details = report.details.clone();
        manifest.openings = Openings::new(Span::new(0, 0), false);
        let mut writer = RunWriter::open(out, &manifest, |_| {})?;
        let again = self.read(&files, open, |_, good| {
            good.filter(|(record, _)| record.number >= writer.rows()).map_or(Ok(()), |(_, row)| writer.append(row))?;
            on_game()
        })?;
        if again.hash != report.hash || again.details != report.details {
            return Err(Error::input(
                out.display(),
                "the files changed while they were read; remove this and try again",
            ));
        }
        writer.finish().map(|()| report)
    }

    /// Shows `each` every game, with its record and row if it is good.
    fn read(
        &self,
        files: &[PathBuf],
        open: impl Fn(&Path) -> Result<Text>,
        mut each: impl FnMut(WrittenGame, Option<(GameRecord, &Row)>) -> Result<()>,
    ) -> Result<ImportReport> {
        let mut report = self.empty_report();
        let (mut hasher, mut details, mut has_details) = (Xxh3::new(), Xxh3::new(), false);
        let presets: Vec<Rules> = Rules::presets().collect();
        for file in files {
            let before = report.games + report.skipped;
            let mut take =
                |found| {
                    let mut game = match found {
                        Found::Game(game) => *game,
                        Found::Remark(line, remark) => {
                            report.remark(file, line, &remark);
                            return Ok(());
                        }
                    };
                    game.remarks.iter().for_each(|(line, remark)| report.remark(file, *line, remark));
                    game.first_side = self.one_zero.or(game.first_side);
                    self.find_variant(&mut game, &presets, &mut report);
                    match self.replay(&game, &mut report) {
                        Ok(record) => {
                            if let Some(said) = game.outcome.reason.filter(|&said| {
                                replay::is_on_the_board(said) && record.reason == Some(Reason::Adjudicated)
                            }) {
                                report.remark(
                                    file,
                                    game.line,
                                    &format!("the moves do not end in {said}, so the game counts as adjudicated"),
                                );
                            }
                            let row = record.to_row();
                            hasher.update(row.as_ref());
                            details.update(record.date.as_deref().unwrap_or("\n").as_bytes());
                            record
                                .ratings
                                .iter()
                                .for_each(|rating| details.update(&rating.unwrap_or(f64::MAX).to_le_bytes()));
                            has_details |= record.date.is_some() || record.ratings != [None; 2];
                            report.games += 1;
                            report.by_winner[record.winner as usize] += 1;
                            each(game, Some((record, &row)))
                        }
                        Err(Fault { line, ply, cause }) => {
                            report.skipped += 1;
                            if report.bad_games.len() < BAD_GAMES_LISTED {
                                report.bad_games.push(BadGame { file: file.display().to_string(), line, ply, cause });
                            }
                            each(game, None)
                        }
                    }
                };
            reader::read(file, open(file)?, &self.columns, &mut Sink(&mut take))?;
            if report.games + report.skipped == before {
                let cause = "there is no game here: it should be an .otg file, or have moves such as d1-d4";
                return Err(Error::input(file.display(), cause));
            }
        }
        if report.remarks > REMARKS_LISTED {
            report.warnings.push(format!("and {} more of that kind", report.remarks - REMARKS_LISTED));
        }
        report.hash = format!("{:016x}", hasher.digest());
        report.details = has_details.then(|| format!("{:016x}", details.digest()));
        Ok(report)
    }

    fn empty_report(&self) -> ImportReport {
        ImportReport {
            rules: self.rules.clone(),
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

    /// A game that only names its rules gets the preset of that name.
    fn find_variant(&self, game: &mut WrittenGame, presets: &[Rules], report: &mut ImportReport) {
        if game.rules.is_some() || game.variant.is_empty() {
            return;
        }
        let name = game.variant.trim().to_lowercase().replace([' ', '_'], "-");
        game.rules = presets.iter().find(|preset| preset.name() == name).cloned();
        if game.rules.is_none() && !self.overrides_files {
            let (variant, used) = (quote(&game.variant), self.rules.name());
            report
                .warn_once(format!("the variant {variant} is no preset, so {used} stands in; --variant names another"));
        }
    }

    /// The first good game settles the rules of the run.
    fn replay(&self, game: &WrittenGame, report: &mut ImportReport) -> Result<GameRecord, Fault> {
        let rules = match game.rules.as_ref().filter(|_| !self.overrides_files) {
            Some(own) => &with_overrides(own, &self.overrides).map_err(|error| Fault {
                line: game.line,
                ply: None,
                cause: error.to_string(),
            })?,
            None => &self.rules,
        };
        if report.games > 0 && *rules != report.rules {
            let keys = rules.differing_keys(&report.rules).join(", ");
            let cause =
                format!("its rules differ from the first game's in {keys}; a run has one set, so import it apart");
            return Err(Fault { line: game.line, ply: None, cause });
        }
        if report.games == 0 {
            report.rules = rules.clone();
        }
        if let Some(own) = game.rules.as_ref().filter(|own| !own.same_board_game(rules)) {
            let keys = own.differing_keys(rules).join(", ");
            report.warn_once(format!("--variant or --set stands in for a file's own rules, which differ in {keys}"));
        }
        game.replay(rules, report.games)
    }

    /// The good games in the contents of a file. If the file does not give its rules, and a preset fits
    /// them better than these, that is taken.
    pub fn read_bytes(&self, name: &str, bytes: &[u8]) -> Result<(Vec<GameRecord>, ImportReport)> {
        let read = |import: &Import, sample: &mut fit::Sample| {
            let mut records = Vec::new();
            let open = |_: &Path| Ok(Text::new(Cursor::new(bytes.to_vec()), self.encoding));
            let report = import.read(&[name.into()], open, |game, good| {
                sample.offer(game, good.is_none());
                records.extend(good.map(|(record, _)| record));
                Ok(())
            })?;
            Ok::<_, Error>((records, report))
        };
        let mut sample = fit::Sample::default();
        let (mut records, mut report) = read(self, &mut sample)?;
        if !self.overrides_files
            && let Some(rules) = sample.better_presets(&report.rules).into_iter().next()
        {
            let warning = format!("the moves fit {} better than {}", rules.name(), report.rules.name());
            (records, report) = read(&Import { rules, ..self.clone() }, &mut sample)?;
            report.warnings.insert(0, warning);
        }
        match report.bad_games.first() {
            Some(bad) if records.is_empty() => Err(Error::Input(bad.to_string())),
            _ => Ok((records, report)),
        }
    }
}
