//! `tafl book build`, `show` and `export`.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use serde_json::{Value, json};
use tafl_agents::{AgentSpec, Book, Network};
use tafl_books::{Growth, Listed, main_lines};
use tafl_console::flags::{DEFAULT_VARIANT, MovesFlags, OptionalVariantFlags, OutputFlag, WorkFlags, positive};
use tafl_engine::Rules;
use tafl_records::{Branch, Error, Result, Run};

const DEFAULT_NODES: u64 = 200_000;

#[derive(Subcommand)]
pub enum Command {
    Build(Build),
    Show(Show),
    Export(Export),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Build(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Export(command) => command.run(),
        }
    }
}

/// Make a book from runs, or grow one by search
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl book build out/human --out human.book\n  tafl book build --variant brandubh --minutes 2 --out brandubh.book"
)]
pub struct Build {
    /// Runs whose games to count
    #[arg(value_name = "RUN", required_unless_present_any = ["minutes", "positions"])]
    runs: Vec<PathBuf>,
    /// The book's file
    #[arg(long, value_name = "BOOK")]
    out: PathBuf,
    /// Grow it until it holds this many minutes of search
    #[arg(long, value_parser = positive)]
    minutes: Option<f64>,
    /// Grow it until it has this many searched positions, however long they take
    #[arg(long, conflicts_with = "minutes", value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Who searches each position [default: neural:nodes=200000, or the heuristic where no network is built in]
    #[arg(long)]
    agent: Option<AgentSpec>,
    /// The longest line [default: 16 from runs, 40 by search]
    #[arg(long, value_parser = value_parser!(u8).range(1..=100))]
    max_plies: Option<u8>,
    #[command(flatten)]
    rules: OptionalVariantFlags,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Build {
    fn run(self) -> Result<()> {
        let runs = self.runs.iter().map(|path| Run::open(path)).collect::<Result<Vec<Run>>>()?;
        let rules = self.rules.rules()?.or_else(|| Some(runs.first()?.manifest().rules.clone()));
        let rules = rules.or_else(|| Some(Book::load(&self.out).ok()?.rules().clone()));
        let rules = rules.map_or_else(|| Rules::preset(DEFAULT_VARIANT), Ok)?;
        let has_given_openings =
            |run: &&Run| run.manifest().imported.is_none() && run.manifest().openings != tafl_records::Openings::none();
        tafl_console::warn(runs.iter().filter(has_given_openings).map(|run| {
            format!(
                "{} began with {}, which count as if they had been chosen",
                run.folder().display(),
                run.manifest().openings
            )
        }));
        let growth = (self.minutes.is_some() || self.positions.is_some()).then(|| self.growth(&rules)).transpose()?;
        let max_plies = self.max_plies.map_or(if runs.is_empty() { 40 } else { 16 }, usize::from);
        let (book, games) = tafl_books::Build { rules, runs, growth, max_plies }.run(&self.out)?;
        let (out, positions, moves) = (self.out.display(), book.position_count(), book.move_count());
        self.output.print(
            json!({ "out": out.to_string(), "variant": book.rules().name(), "positions": positions, "moves": moves, "new_games": games }),
            format_args!("{out} has {moves} moves in {positions} positions of {}; {games} games were new to it", book.rules().name()),
        )
    }

    fn growth(&self, rules: &Rules) -> Result<Growth> {
        let kind = if Network::shipped(rules).is_some() { "neural" } else { "heuristic" };
        let agent = self.agent.clone().map_or_else(|| format!("{kind}:nodes={DEFAULT_NODES}").parse(), Ok)?;
        let (judge, positions) =
            (crate::selfplay::prepare(&agent, rules)?, self.positions.map(|positions| positions as usize));
        Ok(Growth { judge, minutes: self.minutes, positions, seed: self.work.seed, threads: self.work.threads() })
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
        let check = |rules| {
            book.check_rules(rules).map_err(|error| Error::input(format_args!("book {}", self.book.display()), error))
        };
        self.rules.rules()?.iter().try_for_each(check)?;
        Ok(book)
    }
}

#[derive(Args)]
struct TreeFlags {
    /// How many moves of each position the tree has
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..))]
    width: u16,
    /// How long its lines are at most
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(1..=100))]
    max_plies: u8,
}

/// Print the moves of a position, or the main lines as a tree
#[derive(Args)]
#[command(after_help = "Example:\n  tafl book show brandubh --moves d2-c2 --tree")]
pub struct Show {
    #[command(flatten)]
    book: BookFlags,
    #[command(flatten)]
    position: MovesFlags,
    /// Follow the best moves on
    #[arg(long)]
    tree: bool,
    #[command(flatten)]
    shape: TreeFlags,
    #[command(flatten)]
    output: OutputFlag,
}

fn tree_json(branches: &[Branch<Listed>]) -> Vec<Value> {
    let branch_json = |branch: &Branch<Listed>| {
        let mut json = json!(branch.note);
        json["replies"] = json!(tree_json(&branch.replies));
        json
    };
    branches.iter().map(branch_json).collect()
}

fn tree_text(branches: &[Branch<Listed>], indent: &str) -> String {
    let branch_text = |branch: &Branch<Listed>| {
        format!(
            "{indent}{:<9} {}\n{}",
            branch.note.mv,
            branch.note.describe(),
            tree_text(&branch.replies, &format!("{indent}  "))
        )
    };
    branches.iter().map(branch_text).collect()
}

impl Show {
    fn run(self) -> Result<()> {
        let book = self.book.open()?;
        let game = self.position.game(book.rules())?;
        let (plies, width) =
            if self.tree { (self.shape.max_plies.into(), self.shape.width.into()) } else { (1, usize::MAX) };
        let (position, name) = (game.position(), book.rules().name());
        let (lines, side) = (main_lines(&book, position, plies, width), position.side_to_move());
        let text = match lines.is_empty() {
            true => format!("This position of {name} is not in the book."),
            false => format!(
                "{name}, {side} to move, best first. Values and scores are the defenders'.\n{}",
                tree_text(&lines, "")
            ),
        };
        self.output.print(
            json!({ "variant": name, "position": position.record(), "side_to_move": side, "moves": tree_json(&lines) }),
            text,
        )
    }
}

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
    fn run(self) -> Result<()> {
        let (width, max_plies) = (self.shape.width.into(), self.shape.max_plies.into());
        let (book, out) = (self.book.open()?, self.out.display());
        let report = tafl_books::Export { width, max_plies, even_within: self.even_within }.run(&book, &self.out)?;
        tafl_console::warn(&report.warnings);
        self.output.print(
            json!({ "out": out.to_string(), "moves": book.move_count(), "openings": report.openings, "warnings": report.warnings }),
            format_args!("{out} has the book's {} moves, and a suite of {} openings", book.move_count(), report.openings),
        )
    }
}
