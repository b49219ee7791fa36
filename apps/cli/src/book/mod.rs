//! `tafl book`, and the flags that its commands share.

mod build;
mod disagreements;
mod export;
mod show;

use std::path::PathBuf;

use build::Build;
use clap::{Args, Subcommand, ValueEnum, value_parser};
use disagreements::Disagreements;
use export::Export;
use show::Show;
use tafl_agents::Book;
use tafl_books::Selection;
use tafl_console::Answer;
use tafl_console::flags::OptionalVariantFlags;
use tafl_engine::Side;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

#[derive(Subcommand)]
pub enum Command {
    Build(Build),
    Show(Show),
    Disagreements(Disagreements),
    Export(Export),
}

impl Command {
    pub fn run(self, job: &Job) -> Result<Answer> {
        match self {
            Command::Build(command) => command.run(job),
            Command::Show(command) => command.run(),
            Command::Disagreements(command) => command.run(job),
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
    /// Give this side only its best move in the tree, as in a repertoire: attackers or defenders
    #[arg(long = "for", value_name = "SIDE")]
    owner: Option<Side>,
    /// Which moves come first
    #[arg(long, value_enum, default_value_t = Order::Best)]
    sort: Order,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Order {
    Best,
    /// The most played
    #[value(alias = "games")]
    Popularity,
}

impl TreeFlags {
    fn selection(&self) -> Selection {
        Selection {
            lines: self.lines.into(),
            plies: self.max_plies.into(),
            side: self.owner,
            by_popularity: self.sort == Order::Popularity,
        }
    }
}
