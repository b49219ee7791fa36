//! Each player's accuracy, by side.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;
use tafl_analysis::Interval;
use tafl_engine::Side;
use tafl_files::as_text;
use tafl_reports::rounded;

use super::Reviewed;
use crate::{Judgement, MoveReview};

/// Outside these chances nearly any move will do, and counting those that did would flatter a player.
const UNDECIDED: RangeInclusive<f64> = 0.05..=0.95;

/// A row of `players.csv`.
#[derive(Clone, Default, Serialize)]
pub struct PlayerRow {
    pub player: String,
    pub side: Option<Side>,
    pub games: usize,
    pub moves: usize,
    pub mean_loss: f64,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub undecided_moves: usize,
    /// The share of those that are not blamed.
    pub accuracy: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
}

impl PlayerRow {
    pub(super) fn for_a_spreadsheet(&self) -> PlayerRow {
        PlayerRow { player: as_text(&self.player).into_owned(), ..self.clone() }
    }
}

/// The share of good moves and its interval, from each game's good moves and all its moves. The moves of a
/// game go together, so they count for fewer where games differ by more than chance.
fn accuracy(games: &[(f64, f64)]) -> Option<(f64, Interval)> {
    let moves: f64 = games.iter().map(|game| game.1).sum();
    let share = games.iter().map(|game| game.0).sum::<f64>() / moves;
    let count = games.len() as f64;
    let squares: f64 = games.iter().map(|(good, all)| (good - share * all).powi(2)).sum();
    let variance = squares / moves.powi(2) * count / (count - 1.0).max(1.0);
    let trials = if variance > 0.0 { moves.min(share * (1.0 - share) / variance) } else { moves };
    (moves > 0.0).then(|| (share, Interval::wilson(share, trials)))
}

fn row(player: &str, side: Side, games: &[Vec<&MoveReview>]) -> PlayerRow {
    let moves = || games.iter().flatten();
    let count = |judgement| moves().filter(|review| review.judgement == Some(judgement)).count();
    let counts = |game: &Vec<&MoveReview>| {
        let undecided =
            || game.iter().filter(|review| UNDECIDED.contains(&review.chances()) || review.judgement.is_some());
        (undecided().filter(|review| review.judgement.is_none()).count() as f64, undecided().count() as f64)
    };
    let counts: Vec<(f64, f64)> = games.iter().map(counts).filter(|game| game.1 > 0.0).collect();
    let accuracy = accuracy(&counts);
    PlayerRow {
        player: player.to_owned(),
        side: Some(side),
        games: games.len(),
        moves: moves().count(),
        mean_loss: rounded(moves().map(|review| review.loss).sum::<f64>() / moves().count() as f64),
        inaccuracies: count(Judgement::Inaccuracy),
        mistakes: count(Judgement::Mistake),
        blunders: count(Judgement::Blunder),
        undecided_moves: counts.iter().map(|game| game.1 as usize).sum(),
        accuracy: accuracy.map(|(share, _)| rounded(share)),
        ci_low: accuracy.map(|(_, interval)| rounded(interval.low)),
        ci_high: accuracy.map(|(_, interval)| rounded(interval.high)),
    }
}

/// Opening plies that a player was given are not theirs.
pub(super) fn rows(games: &[Reviewed]) -> Vec<PlayerRow> {
    let mut by_player: BTreeMap<(&str, Side), Vec<Vec<&MoveReview>>> = BTreeMap::new();
    for (game, &side) in games.iter().flat_map(|game| Side::ALL.iter().map(move |side| (game, side))) {
        let chosen = game.reviews.iter().skip(game.record.opening_plies);
        let own: Vec<&MoveReview> = chosen.filter(|review| review.mover == side).collect();
        if !own.is_empty() {
            by_player.entry((game.player(side), side)).or_default().push(own);
        }
    }
    by_player.iter().map(|(&(player, side), games)| row(player, side, games)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_differ_widely_count_for_fewer_moves() {
        assert_eq!(accuracy(&[(10.0, 20.0); 4]), Some((0.5, Interval::wilson(0.5, 80.0))));
        let uneven = [(20.0, 20.0), (0.0, 20.0), (20.0, 20.0), (0.0, 20.0)];
        assert_eq!(accuracy(&uneven), Some((0.5, Interval::wilson(0.5, 3.0))));
        assert_eq!(accuracy(&[]), None);
    }
}
