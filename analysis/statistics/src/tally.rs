//! Counts of results, which know that a repeated game is no new evidence.

use std::borrow::Cow;
use std::collections::HashMap;

use tafl_engine::Winner;
use tafl_records::GameRecord;

use crate::Interval;

/// How a set of games ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    by_winner: [u32; 4],
    /// Over the distinct finished games, the sum of the square of how often each came up.
    squared_copies: u64,
}

impl Tally {
    /// The inverse of [`Tally::parts`].
    #[doc(hidden)]
    pub fn from_parts(by_winner: [u32; 4], squared_copies: u64) -> Tally {
        Tally { by_winner, squared_copies }
    }

    /// The games by winner; and over the distinct finished ones, the sum of the square of how often
    /// each came up.
    #[doc(hidden)]
    pub fn parts(&self) -> ([u32; 4], u64) {
        (self.by_winner, self.squared_copies)
    }

    /// Counts a game that has come up `earlier_copies` times before.
    pub fn add(&mut self, winner: Winner, earlier_copies: u32) {
        self.by_winner[winner as usize] += 1;
        if winner != Winner::Unfinished {
            self.squared_copies += 2 * u64::from(earlier_copies) + 1;
        }
    }

    /// How many games ended so.
    pub fn count(&self, winner: Winner) -> u64 {
        self.by_winner[winner as usize].into()
    }

    /// All the games.
    pub fn games(&self) -> u64 {
        Winner::ALL.iter().map(|&winner| self.count(winner)).sum()
    }

    fn finished(&self) -> f64 {
        (self.games() - self.count(Winner::Unfinished)) as f64
    }

    /// The defenders' wins plus half the draws, over the finished games, if there are any.
    pub fn defender_score(&self) -> Option<f64> {
        let points = self.count(Winner::Defenders) as f64 + self.count(Winner::Draw) as f64 / 2.0;
        (self.finished() > 0.0).then(|| points / self.finished())
    }

    /// How many independent games the finished ones are worth. Copies of one game count as a cluster,
    /// by Kish's effective sample size.
    pub fn effective_games(&self) -> f64 {
        self.finished().powi(2) / self.squared_copies.max(1) as f64
    }

    /// The least and the most that the defenders' score could be, had every game been finished.
    pub fn score_bounds(&self) -> Interval {
        let games = self.games().max(1) as f64;
        let points = self.defender_score().unwrap_or(0.0) * self.finished();
        Interval { low: points / games, high: 1.0 - (self.finished() - points) / games }
    }

    /// The 95% interval of the defenders' score.
    pub fn interval(&self) -> Option<Interval> {
        Some(Interval::wilson(self.defender_score()?, self.effective_games()))
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.by_winner.iter_mut().zip(other.by_winner).for_each(|(count, more)| *count += more);
        self.squared_copies += other.squared_copies;
    }
}

/// A tally that sees for itself which games are copies.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    tally: Tally,
    copies: Copies,
}

/// The bit of a counter's hashes that marks a finished game.
const FINISHED: u64 = 1;

impl Counter {
    /// Counts a game, and says how often it has come up before.
    pub fn add(&mut self, game: &GameRecord) -> u32 {
        let mark = if game.winner == Winner::Unfinished { 0 } else { FINISHED };
        let earlier_copies = self.copies.add(game.fingerprint() & !FINISHED | mark);
        self.tally.add(game.winner, earlier_copies);
        earlier_copies
    }

    /// The games so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// How many of them are different.
    pub fn distinct_games(&self) -> u64 {
        self.copies.distinct()
    }

    /// The games of them all, where one that two of them have is a copy too.
    #[doc(hidden)]
    pub fn merged<'a>(counters: impl Iterator<Item = &'a Counter>) -> Cow<'a, Counter> {
        let merge = |mut all: Cow<'a, Counter>, more: Cow<'a, Counter>| {
            let Counter { tally, copies } = all.to_mut();
            *tally += more.tally;
            for (&hash, &count) in &more.copies.0 {
                let earlier = copies.0.entry(hash).or_default();
                if hash & FINISHED != 0 {
                    tally.squared_copies += 2 * u64::from(*earlier) * u64::from(count);
                }
                *earlier += count;
            }
            all
        };
        counters.map(Cow::Borrowed).reduce(merge).unwrap_or_default()
    }
}

/// How often each game, or pair of games, has come up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Copies(HashMap<u64, u32>);

impl Copies {
    /// Counts one more, and returns how many came before.
    pub fn add(&mut self, hash: u64) -> u32 {
        let count = self.0.entry(hash).or_default();
        std::mem::replace(count, *count + 1)
    }

    pub fn distinct(&self) -> u64 {
        self.0.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counter(winners: &[Winner]) -> Counter {
        let mut counter = Counter::default();
        for &winner in winners {
            let mut game = GameRecord::new(0, "a", "b");
            game.winner = winner;
            counter.add(&game);
        }
        counter
    }

    #[test]
    fn games_that_two_pairings_share_are_copies() {
        use Winner::{Attackers, Defenders, Draw, Unfinished};
        let games = [Attackers, Attackers, Unfinished, Draw, Attackers, Defenders, Unfinished, Attackers, Draw];
        let parts: Vec<Counter> = games.chunks(3).map(counter).collect();
        let merged = Counter::merged(parts.iter());
        assert_eq!(merged.tally().parts(), (counter(&games).tally().parts().0, 16 + 4 + 1));
        assert_eq!(merged.distinct_games(), 4);
    }
}
