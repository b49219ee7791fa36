//! `tafl book export`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, positive};
use tafl_jobs::Job;
use tafl_records::Result;

use super::{BookFlags, TreeFlags};

/// Write a book as CSV, as an OpenTafl record, and as a suite of even openings
#[derive(Args)]
#[command(after_help = "Example:\n  tafl book export tablut --out out/tablut-book")]
pub struct Export {
    #[command(flatten)]
    book: BookFlags,
    /// The folder for book.csv, book.otg and suite.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How near to a half the score of an opening in the suite must be
    #[arg(long, default_value_t = 0.1, value_parser = positive, value_name = "SHARE")]
    even_within: f64,
    #[command(flatten)]
    shape: TreeFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Export {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let (book, out) = (self.book.open()?, self.out.display());
        let report = tafl_books::Export { selection: self.shape.selection(), even_within: self.even_within }
            .run(&book, &self.out, job)?;
        tafl_console::warn(&report.warnings);
        self.output.answer(
            json!({ "out": out.to_string(), "move_count": book.move_count(), "openings": report.openings, "warnings": report.warnings }),
            format_args!("{out} has the book's {} moves, and a suite of {} openings", book.move_count(), report.openings),
        )
    }
}
