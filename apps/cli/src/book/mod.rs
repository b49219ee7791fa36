//! `tafl book`, and the flags that its commands share.

mod build;
mod export;
mod show;

use std::path::PathBuf;

use build::Build;
use clap::{Args, Subcommand, value_parser};
use export::Export;
use show::Show;
use tafl_agents::Book;
use tafl_console::Answer;
use tafl_console::flags::OptionalVariantFlags;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

#[derive(Subcommand)]
pub enum Command {
    Build(Build),
    Show(Show),
    Export(Export),
}

impl Command {
    pub fn run(self, job: &Job) -> Result<Answer> {
        match self {
            Command::Build(command) => command.run(job),
            Command::Show(command) => command.run(),
            Command::Export(command) => command.run(job),
        }
    }
}

#[derive(Args)]
struct BookFlags {
    /// A book's file, or a preset that has one built in
    book: PathBuf,
    #[command(flatten)]
    rules: OptionalVariantFlags,
}

impl BookFlags {
    fn open(&self) -> Result<Book> {
        let book = Book::named(&self.book)?;
        let fits = book.check_rules(&self.rules.rules(Some(book.rules()))?);
        fits.map(|()| book).map_err(|error| Error::input(format_args!("book {}", self.book.display()), error))
    }
}

#[derive(Args)]
struct TreeFlags {
    /// How many of the best moves of each position the tree has
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..))]
    lines: u16,
    /// How long its lines are at most
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(1..=100))]
    max_plies: u8,
}
