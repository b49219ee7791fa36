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
mod report;
mod rows;
mod table;
mod written;

use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use columns::NamedColumn;
use listing::Listing;
use reader::{Found, Sink};
use report::Digest;
pub use report::{BadGame, ImportReport};
use tafl_engine::{Reason, Rules, Side};
use tafl_files::{Encoding, Text};
use tafl_records::{
    Error, GameRecord, MAX_PLIES, Manifest, Openings, Result, Row, RunWriter, Schedule, Span, with_overrides,
};
use written::{Fault, WrittenGame, quote};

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
        let Listing { files, warnings } = Listing::of(&self.files)?;
        let mut sample = fit::Sample::default();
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
        manifest.imported = Some(report.hash.clone());
        manifest.max_plies = MAX_PLIES;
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
        let mut report = ImportReport::new(&self.rules);
        let mut digest = Digest::default();
        for file in files {
            let before = report.games + report.skipped;
            let mut take = |found| {
                let mut game = match found {
                    Found::Game(game) => *game,
                    Found::Remark(line, remark) => {
                        report.remark(file, line, &remark);
                        return Ok(());
                    }
                };
                game.remarks.iter().for_each(|(line, remark)| report.remark(file, *line, remark));
                game.first_side = self.one_zero.or(game.first_side);
                self.find_variant(&mut game, &mut report);
                let record = match self.replay(&game, &mut report) {
                    Ok(record) => record,
                    Err(fault) => {
                        report.add_bad(file, fault);
                        return each(game, None);
                    }
                };
                let is_unreached =
                    |&said: &Reason| replay::is_on_the_board(said) && record.reason == Some(Reason::Adjudicated);
                if let Some(said) = game.outcome.reason.filter(is_unreached) {
                    let remark = format!("the moves do not end in {said}, so the game counts as adjudicated");
                    report.remark(file, game.line, &remark);
                }
                let row = record.to_row();
                digest.add(&record, &row);
                report.add_good(&record);
                each(game, Some((record, &row)))
            };
            reader::read(file, open(file)?, &self.columns, &mut Sink(&mut take))?;
            if report.games + report.skipped == before {
                let cause = "there is no game here: it should be an .otg file, or have moves such as d1-d4";
                return Err(Error::input(file.display(), cause));
            }
        }
        Ok(report.finish(&digest))
    }

    /// A game that only names its rules gets the preset of that name.
    fn find_variant(&self, game: &mut WrittenGame, report: &mut ImportReport) {
        // Building them all takes far longer than reading a game.
        static PRESETS: LazyLock<Vec<Rules>> = LazyLock::new(|| Rules::presets().collect());
        if game.rules.is_some() || game.variant.is_empty() {
            return;
        }
        let name = game.variant.trim().to_lowercase().replace([' ', '_'], "-");
        game.rules = PRESETS.iter().find(|preset| preset.name() == name).cloned();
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
