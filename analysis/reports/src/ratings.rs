//! Results by the players' ratings.

use serde::Serialize;
use tafl_engine::Winner;
use tafl_records::GameRecord;

use crate::Pool;

/// A row of `by_rating.csv`: the games whose weaker player is in one band.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct RatingBand {
    pub variant: String,
    pub ratings: String,
    pub games: u64,
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub defender_score: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
}

impl Pool {
    /// Also counts the games that are added from now on in the bands that these ratings part.
    pub fn split_by_rating(&mut self, bounds: &[u32]) {
        self.rating_bounds = bounds.to_vec();
        self.rating_bounds.sort();
        self.rating_bounds.dedup();
    }

    pub(crate) fn add_to_band(&mut self, variant: &str, game: &GameRecord) {
        if self.rating_bounds.is_empty() {
            return;
        }
        let band = match game.ratings {
            [Some(first), Some(second)] => {
                Some(self.rating_bounds.partition_point(|&bound| f64::from(bound) <= first.min(second)))
            }
            _ => None,
        };
        self.bands.entry((variant.to_owned(), band)).or_default().add(game);
    }

    fn band_name(&self, band: Option<usize>) -> String {
        let Some(band) = band else { return "unrated".to_owned() };
        match (self.rating_bounds[..band].last(), self.rating_bounds.get(band)) {
            (Some(low), Some(high)) => format!("{low} to under {high}"),
            (Some(low), None) => format!("{low} and over"),
            (None, _) => format!("under {}", self.rating_bounds[0]),
        }
    }

    /// A row for each band that has games.
    pub fn rating_bands(&self) -> Vec<RatingBand> {
        let mut rows = Vec::new();
        for ((variant, band), counter) in &self.bands {
            let tally = counter.tally();
            let [defender_score, ci_low, ci_high] = crate::score_columns(tally);
            rows.push(RatingBand {
                variant: variant.clone(),
                ratings: self.band_name(*band),
                games: tally.games(),
                attacker_wins: tally.count(Winner::Attackers),
                defender_wins: tally.count(Winner::Defenders),
                draws: tally.count(Winner::Draw),
                unfinished: tally.count(Winner::Unfinished),
                defender_score,
                ci_low,
                ci_high,
            });
        }
        rows
    }
}
