//! Making a book file, or carrying one on.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tafl_agents::Book;
use tafl_engine::{Rules, Side};
use tafl_files::{FileLock, write_atomically};
use tafl_jobs::Job;
use tafl_records::{AgentEntry, Error, Result, Run};

use crate::Growth;
use crate::games::{Counted, add_runs};
use crate::tree::Tree;

/// What a book remembers of its making.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Origin {
    counted: Vec<Counted>,
    /// How much of each of those games.
    counted_plies: Option<usize>,
    /// Whose search gave its values, and for how long.
    judge: Option<AgentEntry>,
    seconds: f64,
    /// The fingerprint of the book that it started as.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
}

/// What to put in a book.
pub struct Build {
    pub rules: Rules,
    /// What a new book starts as.
    pub from: Option<Book>,
    pub runs: Vec<Run>,
    /// Only this player's games are counted.
    pub player: Option<String>,
    /// Whom the book is for: it grows for that side alone, and a player's games on the other are left out.
    pub side: Option<Side>,
    pub growth: Option<Growth>,
    /// How much of each game is counted.
    pub max_plies: usize,
}

impl Build {
    /// Does whatever `out` still lacks. Gives the book, and how many games were new to it.
    pub fn run(&self, out: &Path, job: &Job) -> Result<(Book, u64)> {
        if let Some(run) = self.runs.iter().find(|run| run.manifest().rules != self.rules) {
            let keys = run.manifest().rules.differing_keys(&self.rules).join(", ");
            let cause = format!(
                "its rules differ from {} in {keys}; a book is for one variant, so import with --variant",
                self.rules.name()
            );
            return Err(Error::input(run.folder().display(), cause));
        }
        let _lock = FileLock::claim(out)?;
        let (mut tree, mut origin) = self.open(out)?;
        let games = add_runs(&mut tree, self, &mut origin.counted, job)?;
        let seconds = origin.seconds;
        let mut save = |tree: &mut Tree, seconds| -> Result<()> {
            origin.seconds = seconds;
            Ok(write_atomically(out, tree.make_book(serde_json::json!(origin).to_string()).as_bytes())?)
        };
        if let Some(growth) = &self.growth {
            growth.why_idle(&tree, seconds).iter().for_each(|why| job.note(why));
        }
        match &self.growth {
            // Time is left out of a book that is to be the same on every run.
            Some(growth) => growth.run(&mut tree, self.side, seconds, job, |tree, spent| {
                save(tree, if growth.minutes.is_some() { spent } else { seconds })
            })?,
            None => save(&mut tree, seconds)?,
        }
        drop(tree);
        Ok((Book::load(out)?, games))
    }

    fn open(&self, out: &Path) -> Result<(Tree, Origin)> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::Input(format!("{cause}\n  repeat its settings to carry on, or choose another --out"))
        };
        let (tree, mut origin) = if out.exists() {
            let book = Book::load(out).map_err(|error| Error::Input(format!("{error}\n  choose another --out")))?;
            book.check_rules(&self.rules).map_err(|error| refuse(&error.at(format_args!("book {}", out.display()))))?;
            (Tree::from_book(&book), serde_json::from_str(book.origin()).unwrap_or_default())
        } else if let Some(book) = &self.from {
            book.check_rules(&self.rules).map_err(|error| Error::input("--from", error))?;
            let origin = serde_json::from_str(book.origin()).unwrap_or_default();
            (Tree::from_book(book), Origin { seconds: 0.0, from: Some(book.fingerprint()), ..origin })
        } else {
            (Tree::new(&self.rules), Origin::default())
        };
        if self.from.as_ref().is_some_and(|book| origin.from != Some(book.fingerprint())) {
            return Err(refuse(&format!("book {}: it did not start --from that book", out.display())));
        }
        if !self.runs.is_empty() && *origin.counted_plies.get_or_insert(self.max_plies) != self.max_plies {
            let plies = origin.counted_plies.unwrap_or_default();
            return Err(refuse(&format!("book {}: its games were counted with --max-plies {plies}", out.display())));
        }
        if let Some(growth) = &self.growth {
            let judge = tafl_selfplay::agent_entry(&growth.judge);
            // The effort may change, but two evaluations' scores cannot be set against each other.
            if let Some(old) = origin.judge.replace(judge.clone()).filter(|old| old.network != judge.network) {
                let cause = format!("book {}: it was grown by `{}`, with another evaluation", out.display(), old.name);
                return Err(Error::Input(format!(
                    "{cause}\n  grow it with that network, or choose another --out\n  a built-in network may change with \
                     each release; a book of the old one can still be played, shown, exported and given games"
                )));
            }
        }
        Ok((tree, origin))
    }
}
