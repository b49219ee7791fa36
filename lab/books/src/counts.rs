//! The games in which each move was played. Most of a large book is this, so it is kept flat.

use tafl_agents::BookMove;
use tafl_analysis::Tally;
use tafl_engine::{Move, Side};

#[derive(Clone, Copy)]
pub(crate) struct Count {
    /// Of the position.
    pub key: u64,
    pub mover: Side,
    /// Folded.
    pub mv: Move,
    pub games: [u32; 4],
    pub squared_copies: u64,
}

impl Count {
    pub fn new(key: u64, mover: Side, mv: Move, tally: Tally) -> Count {
        let (games, squared_copies) = tally.parts();
        Count { key, mover, mv, games, squared_copies }
    }

    pub fn add_to(&self, entry: &mut BookMove) {
        entry.games = self.games;
        entry.squared_copies = self.squared_copies;
    }
}

#[derive(Default)]
pub(crate) struct Counts {
    rows: Vec<Count>,
    /// So many of the first rows are in order, with each move once.
    merged: usize,
}

impl Counts {
    pub fn add(&mut self, count: Count) {
        self.rows.push(count);
        if self.rows.len() > self.merged + self.merged / 2 + 100_000 {
            self.merge();
        }
    }

    /// How many moves it had when it was last merged.
    pub fn len(&self) -> usize {
        self.merged
    }

    /// The moves in the order of their positions' keys.
    pub fn merge(&mut self) -> &[Count] {
        if self.merged < self.rows.len() {
            self.rows.sort_unstable_by_key(|row| (row.key, row.mv.to_bits()));
            self.rows.dedup_by(|later, first| {
                let is_same = (later.key, later.mv) == (first.key, first.mv);
                if is_same {
                    first.games = std::array::from_fn(|winner| first.games[winner].saturating_add(later.games[winner]));
                    first.squared_copies += later.squared_copies;
                }
                is_same
            });
            self.merged = self.rows.len();
        }
        &self.rows
    }
}
