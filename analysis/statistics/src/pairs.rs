//! A match between two agents, scored by pairs of games (the pentanomial model).
//!
//! The two games of an opening are far from independent, so the pair is the unit. The interval and
//! the sequential test both come from the likelihood of the five pair scores under a given mean,
//! which holds up where a normal approximation fails: a clean sweep, or every pair drawn.

use std::str::FromStr;

use tafl_engine::{Error, Reason, Side, Winner};
use tafl_records::GameRecord;

use crate::Tally;
use crate::interval::Z95;
use crate::tally::Copies;

/// A difference in strength, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate. A clean sweep is rated as if half a game had been dropped.
    pub value: f64,
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl Elo {
    /// Stands for no bound at all.
    pub const UNBOUNDED: f64 = 9999.0;
}

fn to_elo(score: f64) -> f64 {
    (400.0 * (score / (1.0 - score)).log10()).clamp(-Elo::UNBOUNDED, Elo::UNBOUNDED)
}

fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// Closes in on the point between `inside` and `outside` where `holds` stops being true.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = (inside + outside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

/// A match from its first agent's side.
#[derive(Clone, Debug, Default)]
pub struct MatchScore {
    /// By the side that the agent played.
    by_side: [Tally; 2],
    pairs: [u64; 5],
    /// Pairs in which the same side won both games.
    one_sided_pairs: u64,
    forfeits: [u64; 2],
    copies: Copies,
    squared_copies: u64,
}

impl MatchScore {
    /// Counts an opening, which the agent played first as the attackers and then as the defenders.
    pub fn add_pair(&mut self, games: [&GameRecord; 2]) {
        let mut half_points = 0;
        let earlier_copies = self.copies.add(games[0].fingerprint().rotate_left(1) ^ games[1].fingerprint());
        for (&side, game) in Side::ALL.iter().zip(games) {
            self.by_side[side as usize].add(game.winner, earlier_copies);
            half_points += (2.0 * game.winner.score(side).unwrap_or(0.5)) as usize;
            if game.reason == Some(Reason::Forfeit) {
                self.forfeits[usize::from(game.winner == side.into())] += 1;
            }
        }
        self.pairs[half_points] += 1;
        self.one_sided_pairs += u64::from(
            games[0].winner == games[1].winner && matches!(games[0].winner, Winner::Attackers | Winner::Defenders),
        );
        self.squared_copies += 2 * u64::from(earlier_copies) + 1;
    }

    /// How many pairs gave the agent 0, ½, 1, 1½ and 2 points.
    pub fn pairs(&self) -> [u64; 5] {
        self.pairs
    }

    /// How many of the pairs are different.
    pub fn distinct_pairs(&self) -> u64 {
        self.copies.distinct()
    }

    /// How many games were played.
    pub fn games(&self) -> u64 {
        2 * self.pairs.iter().sum::<u64>()
    }

    /// The games in which the agent played `side`.
    pub fn as_side(&self, side: Side) -> &Tally {
        &self.by_side[side as usize]
    }

    /// How many games ended so.
    pub fn count(&self, winner: Winner) -> u64 {
        self.by_side.iter().map(|tally| tally.count(winner)).sum()
    }

    /// The games that the agent forfeited, and that its opponent did.
    pub fn forfeits(&self) -> [u64; 2] {
        self.forfeits
    }

    /// The agent's score with one side; a draw or an unfinished game is a half.
    pub fn score_as(&self, side: Side) -> f64 {
        let tally = self.as_side(side);
        0.5 + (tally.count(side.into()) as f64 - tally.count((!side).into()) as f64) / (2 * tally.games().max(1)) as f64
    }

    /// The agent's score over all games.
    pub fn score(&self) -> f64 {
        (self.score_as(Side::Attackers) + self.score_as(Side::Defenders)) / 2.0
    }

    /// The side that wins whoever plays it, if that is so in three pairs of four.
    pub fn dominant_side(&self) -> Option<Side> {
        let side = if self.count(Winner::Attackers) > self.count(Winner::Defenders) {
            Side::Attackers
        } else {
            Side::Defenders
        };
        (self.games() >= 10 && 8 * self.one_sided_pairs >= 3 * self.games()).then_some(side)
    }

    /// By how much the best distribution of pair scores with this mean explains the match worse than
    /// the best of any mean, in log-likelihood. Copies of one pair count as a cluster.
    fn misfit(&self, mean: f64) -> f64 {
        let seen = || {
            (0..5)
                .filter(|&index| self.pairs[index] > 0)
                .map(|index| (self.pairs[index] as f64, index as f64 / 4.0 - mean))
        };
        let slope = |tilt: f64| seen().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum::<f64>();
        let tilt = boundary(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) > 0.0);
        let independent_share = (self.games() / 2) as f64 / self.squared_copies.max(1) as f64;
        independent_share * seen().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum::<f64>()
    }

    /// The 95% interval of its score.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [0.0, 1.0].map(|limit| boundary(self.score(), limit, |mean| 2.0 * self.misfit(mean) <= Z95 * Z95))
    }

    /// By how much the agent is the stronger.
    pub fn elo(&self) -> Elo {
        let margin = 0.5 / self.games().max(1) as f64;
        let [low, high] = self.bounds().map(to_elo);
        Elo { value: to_elo(self.score().clamp(margin, 1.0 - margin)), low, high }
    }
}

/// A sequential test of whether the first agent is `elo1` stronger, against only `elo0`. It is
/// wrong at most about 5% of the time either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// What an [`Sprt`] has decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The agent is nearer `elo0`.
    H0,
    /// The agent is nearer `elo1`.
    H1,
}

impl Sprt {
    /// The test decides when the log-likelihood ratio is this far from 0: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_438_979_166_44;

    /// A test between two differences within 1000 Elo of zero, the smaller first.
    pub fn new(elo0: f64, elo1: f64) -> Result<Sprt, Error> {
        let is_sound = -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0;
        let cause = "give ELO0,ELO1 within 1000 of zero, the smaller first, such as 0,10";
        if is_sound { Ok(Sprt { elo0, elo1 }) } else { Err(Error::new(cause)) }
    }

    /// Its two hypotheses, in Elo.
    pub fn hypotheses(&self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn ratio(&self, score: &MatchScore) -> f64 {
        score.misfit(to_score(self.elo0)) - score.misfit(to_score(self.elo1))
    }

    /// Its verdict, once it has one.
    pub fn verdict(&self, score: &MatchScore) -> Option<Hypothesis> {
        let ratio = self.ratio(score);
        (ratio.abs() >= Sprt::BOUND).then_some(if ratio > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 })
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        let (elo0, elo1) = text.split_once(',').unwrap_or_default();
        let elo = |text: &str| text.trim().parse().unwrap_or(f64::NAN);
        Sprt::new(elo(elo0), elo(elo1))
    }
}
