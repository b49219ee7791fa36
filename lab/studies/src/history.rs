//! How networks learned.

use std::path::Path;

use serde::Deserialize;
use tafl_records::{Error, Result};

use crate::mean;

/// The columns of a network's `progress.csv` that a study reads.
#[derive(Deserialize)]
pub(crate) struct Generation {
    pub seconds: f64,
    games: f64,
    pub heuristic_as_attackers: Option<f64>,
    pub heuristic_as_defenders: Option<f64>,
    pub defender_score: Option<f64>,
    score_against_best: Option<f64>,
}

/// Each network's generations.
pub(crate) struct History(pub Vec<Vec<Generation>>);

fn mean_by_games(generations: &[Generation], value: fn(&Generation) -> Option<f64>) -> Option<f64> {
    let known = || generations.iter().filter_map(|generation| Some((generation.games, value(generation)?)));
    known().next().map(|_| mean(known().map(|(games, value)| games * value)) / mean(known().map(|(games, _)| games)))
}

/// The generations that a learning folder holds.
pub(crate) fn generations(folder: &Path) -> Result<Vec<Generation>> {
    let path = folder.join("progress.csv");
    let rows = csv::Reader::from_path(&path).and_then(|mut reader| reader.deserialize().collect());
    rows.map_err(|error| Error::input(path.display(), error))
}

impl History {
    /// The mean over the networks of something about their earlier and their later generations.
    fn of_halves(&self, measure: fn(&[Generation], &[Generation]) -> Option<f64>) -> Option<f64> {
        let halves = self.0.iter().map(|generations| generations.split_at(generations.len() / 2));
        let values: Vec<f64> = halves.filter_map(|(earlier, later)| measure(earlier, later)).collect();
        (!values.is_empty()).then(|| mean(values))
    }

    /// How far the defenders' score in training moved from the one half to the other.
    pub fn drift(&self) -> Option<f64> {
        // The first generation plays almost at random.
        self.of_halves(|earlier, later| {
            Some(
                mean_by_games(later, |row| row.defender_score)?
                    - mean_by_games(earlier.get(1..)?, |row| row.defender_score)?,
            )
        })
    }

    /// What the later generations scored against the best before them.
    pub fn late_gain(&self) -> Option<f64> {
        self.of_halves(|_, later| mean_by_games(later, |row| row.score_against_best))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drift_leaves_out_the_first_generation_and_weighs_the_rest_by_their_games() {
        let generation = |(games, score): (f64, f64)| Generation {
            seconds: 0.0,
            games,
            heuristic_as_attackers: None,
            heuristic_as_defenders: None,
            defender_score: Some(score),
            score_against_best: Some(score),
        };
        let history = History(vec![[(1.0, 0.0), (1.0, 1.0), (3.0, 0.875), (1.0, 0.375)].map(generation).into()]);
        assert_eq!((history.drift(), history.late_gain()), (Some(-0.25), Some(0.75)));
    }
}
