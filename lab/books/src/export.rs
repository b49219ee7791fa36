//! A book as a table, as an OpenTafl record, and as a suite of openings.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use tafl_agents::Book;
use tafl_engine::{Game, Position, Side};
use tafl_files::{Folder, to_csv, write_atomically_by};
use tafl_formats::{MAX_SUITE_OPENINGS, OtgWriter};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::ranking::TRUSTED_GAMES;
use crate::{Listed, Selection, main_lines};

const TABLE: &str = "book.csv";
/// A match of the usual 400 games needs this many, if none is to repeat.
const FEW_OPENINGS: usize = 200;

/// What to write.
pub struct Export {
    /// What the `.otg` file has.
    pub selection: Selection,
    /// How near to a half an opening of the suite must be.
    pub even_within: f64,
}

pub struct ExportReport {
    pub openings: usize,
    pub warnings: Vec<String>,
}

/// The columns of `book.csv` that say where a move is played.
#[derive(Default, Serialize)]
struct Place {
    ply: usize,
    moves: String,
    position: String,
    side_to_move: Option<Side>,
    rank: usize,
}

type Row = (Place, Listed);

#[derive(Default, Serialize)]
struct Opening {
    moves: String,
    plies: usize,
    value: f64,
}

impl Export {
    pub fn run(&self, book: &Book, out: &Path, job: &Job) -> Result<ExportReport> {
        let folder = Folder::claim(out, TABLE)?;
        let header = to_csv(Vec::<Row>::new())?;
        let mut first_line = vec![0; header.len()];
        if File::open(folder.file(TABLE))
            .is_ok_and(|mut old| old.read_exact(&mut first_line).is_err() || first_line != header)
        {
            return Err(Error::input(
                folder.file(TABLE).display(),
                "tafl did not write this, or it has been edited; choose another --out",
            ));
        }
        let mut suite = Vec::new();
        let written = write_atomically_by(&folder.file(TABLE), |file| {
            file.write_all(&header)?;
            let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
            suite = self.walk(book, job, |row| Ok(table.serialize(row)?))?;
            table.flush()
        });
        job.check().and(written.map_err(Error::from))?;
        let mut report = ExportReport { openings: suite.len(), warnings: Vec::new() };
        report.warnings.extend((suite.len() < FEW_OPENINGS).then(|| self.why_few(book, suite.len())));
        folder.write("suite.csv", to_csv(suite)?)?;
        let writer = OtgWriter::nearest(book.rules())?;
        let start = Position::start(book.rules());
        let tree = main_lines(book, &start, self.selection);
        folder.write("book.otg", writer.write_variations(tree, Listed::describe))?;
        report.warnings.extend(writer.warnings().iter().map(|warning| format!("book.otg: {warning}")));
        Ok(report)
    }

    fn why_few(&self, book: &Book, count: usize) -> String {
        let start = Listed::all(book, &Position::start(book.rules())).first().and_then(|best| best.value);
        let cause = match start.filter(|value| (value - 0.5).abs() > self.even_within) {
            Some(value) => format!(
                "it gives the defenders {} from the start, so a line is even only after a mistake, and a book follows good moves",
                tafl_reports::percent(value)
            ),
            None if start.is_none() => "it has no values from a search, and few of its lines have ten games".to_owned(),
            None => "it is small".to_owned(),
        };
        format!("few lines of the book are near even ({count}): {cause}; raise --even-within, or grow the book")
    }

    /// Shows `each` every move, by the shortest road to it, and gives the even lines, none of which begins another.
    fn walk(&self, book: &Book, job: &Job, mut each: impl FnMut(Row) -> io::Result<()>) -> io::Result<Vec<Opening>> {
        let mut even = Vec::new();
        let mut seen = HashSet::from([Position::start(book.rules()).canonical_hash()]);
        let mut waiting = VecDeque::from([String::new()]);
        while let Some(moves) = waiting.pop_front() {
            job.check().map_err(io::Error::other)?;
            let mut game = Game::new(book.rules());
            game.play_written(&moves).map_err(io::Error::other)?;
            let (position, ply) = (game.position(), game.played().len());
            for (rank, entry) in (1..).zip(book.moves(position)) {
                let mut next = position.clone();
                let listed = Listed::new(&entry, &next.make(entry.mv));
                let line = format!("{moves} {}", listed.mv).trim_start().to_owned();
                if seen.insert(next.canonical_hash()) && next.ending().is_none() {
                    let played = listed.defender_score.filter(|_| listed.games - listed.unfinished >= TRUSTED_GAMES);
                    // Among many moves that one search lists, those that seem even are often its errors.
                    let replies = book.moves(&next);
                    let confirmed = listed.value.filter(|_| replies.iter().any(|reply| reply.value.is_some()));
                    let score = confirmed.or(played).filter(|score| (score - 0.5).abs() <= self.even_within);
                    even.extend(score.map(|value| Opening { moves: line.clone(), plies: ply + 1, value }));
                    waiting.extend((!replies.is_empty()).then_some(line));
                }
                let side_to_move = Some(position.side_to_move());
                each((Place { ply, moves: moves.clone(), position: position.record(), side_to_move, rank }, listed))?;
            }
        }
        let beginnings = |opening: &Opening| -> Vec<String> {
            opening.moves.match_indices(' ').map(|(end, _)| opening.moves[..end].to_owned()).collect()
        };
        let beginnings: HashSet<String> = even.iter().flat_map(beginnings).collect();
        even.retain(|opening| !beginnings.contains(&opening.moves));
        even.sort_by(|a, b| (a.value - 0.5).abs().total_cmp(&(b.value - 0.5).abs()));
        even.truncate(MAX_SUITE_OPENINGS);
        Ok(even)
    }
}
