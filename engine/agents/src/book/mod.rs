//! Looking moves up in an opening book. The `tafl-books` crate makes books.

mod file;
mod player;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use player::{BookAgent, Repertoire};
use tafl_engine::{Error, Move, Orientation, Position, Rules, Side, Winner};

/// A move of a book. Scores are the expected score of the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// It stands for its mirror images too, where the position has any.
    pub mv: Move,
    /// What an agent chooses by. It never plays a move that has none.
    #[doc(hidden)]
    pub merit: Option<f64>,
    /// What one search of the position gave it.
    #[doc(hidden)]
    pub searched: Option<f64>,
    /// Its searched score, or the one backed up by minimax from the book's later positions.
    pub value: Option<f64>,
    /// How many plies ahead `value` looks.
    #[doc(hidden)]
    pub depth: u8,
    /// Who is proved to win after it, and within how many plies, itself included.
    #[doc(hidden)]
    pub proof: Option<(Side, u8)>,
    /// The games in which it was played, by [`Winner`].
    #[doc(hidden)]
    pub games: [u32; 4],
    /// Over its distinct finished games, the sum of the square of how often each came up.
    #[doc(hidden)]
    pub squared_copies: u64,
}

impl BookMove {
    /// How many of the games in which it was played ended so.
    pub fn count(&self, winner: Winner) -> u64 {
        self.games[winner as usize].into()
    }

    /// Who is proved to win after it.
    pub fn proved_winner(&self) -> Option<Side> {
        self.proof.map(|(winner, _)| winner)
    }

    /// Within how many plies, itself included.
    pub fn proved_plies(&self) -> Option<usize> {
        self.proof.map(|(_, plies)| plies.into())
    }

    /// A move of which nothing is known.
    #[doc(hidden)]
    pub fn new(mv: Move) -> BookMove {
        BookMove {
            mv,
            merit: None,
            searched: None,
            value: None,
            depth: 0,
            proof: None,
            games: [0; 4],
            squared_copies: 0,
        }
    }
}

/// An opening book. It is searched as it lies in its file, so even a large one opens at once.
pub struct Book {
    rules: Rules,
    origin: String,
    bytes: Cow<'static, [u8]>,
    rows: Range<usize>,
}

fn check_rules(made_for: &Rules, rules: &Rules) -> Result<(), Error> {
    if made_for == rules {
        return Ok(());
    }
    let ours = made_for.name();
    let keys = made_for.differing_keys(rules).join(", ");
    Err(Error::new(format!("it was made for {ours}, which differs from {} in {keys}", rules.name())))
}

impl Book {
    /// The built-in book for these rules, if there is one.
    pub fn built_in(rules: &Rules) -> Option<Book> {
        let fits = |(name, _): &&(&str, &[u8])| Rules::preset(name).is_ok_and(|preset| preset == *rules);
        tafl_data::BOOKS.iter().filter(fits).find_map(|(_, bytes)| Book::from_bytes(*bytes).ok())
    }

    /// The book in a file, or else the built-in one of the preset with this name.
    #[doc(hidden)]
    pub fn named(name: &std::path::Path) -> Result<Book, Error> {
        match Rules::preset(&name.to_string_lossy()).ok().filter(|_| !name.is_file()) {
            Some(preset) => Book::built_in(&preset).ok_or_else(|| {
                Error::new(format!("no book is built in for {}; make one with `tafl book build`", preset.name()))
            }),
            None => Book::load(name),
        }
    }

    /// The rules that it was made for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What its maker noted about how it was made.
    #[doc(hidden)]
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Whether it was made for these rules. Its proofs rest on every one of them.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        check_rules(&self.rules, rules)
    }

    /// Its moves in a position, best first, turned to fit the position as it stands.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let orientation = Orientation::of(position);
        let rows = self.rows();
        let first = rows.partition_point(|row| file::key(row) < orientation.key());
        let stored = rows[first..].iter().take_while(|row| file::key(row) == orientation.key()).map(file::decode);
        let turned = stored.filter_map(|entry| Some(BookMove { mv: *orientation.unfold(entry.mv).first()?, ..entry }));
        turned.filter(|entry| position.is_legal(entry.mv)).collect()
    }

    /// How many positions it has moves for.
    pub fn position_count(&self) -> usize {
        self.rows().chunk_by(|a, b| file::key(a) == file::key(b)).count()
    }

    /// How many moves it has.
    pub fn move_count(&self) -> usize {
        self.rows().len()
    }

    fn rows(&self) -> &[file::Row] {
        self.bytes[self.rows.clone()].as_chunks().0
    }
}
