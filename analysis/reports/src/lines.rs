//! The luck in which openings a rung's players keep to.

use std::collections::BTreeMap;

use tafl_analysis::{Interval, Tally};
use tafl_engine::Winner;

use crate::{Pool, Rung};

/// The variance of the score if each group is one piece of evidence: the cluster-robust estimate.
fn variance_by_groups(groups: &[Tally]) -> f64 {
    let finished = |tally: &Tally| (tally.games() - tally.count(Winner::Unfinished)) as f64;
    let scored = || groups.iter().filter_map(|tally| Some((finished(tally), tally.defender_score()?)));
    let games = scored().map(|(games, _)| games).sum::<f64>().max(1.0);
    let mean = scored().map(|(games, score)| games * score).sum::<f64>() / games;
    scored().map(|(count, score)| (count / games * (score - mean)).powi(2)).sum()
}

impl Pool {
    /// A rung's interval, widened for the openings that other players as strong would choose. It looks as
    /// deep as the pool lists openings.
    pub fn interval_over_lines(&self, rung: &Rung) -> Option<Interval> {
        let at_depth = |depth: usize| {
            let mut lines = BTreeMap::<u64, Tally>::new();
            let openings = self.pairings_of(&rung.pairings).filter_map(|pairing| pairing.openings.0.get(depth));
            // Random plies are a fair sample, whoever plays.
            for (&position, opening) in openings.flatten().filter(|(_, opening)| opening.random_plies == 0) {
                *lines.entry(position).or_default() += opening.tally;
            }
            variance_by_groups(&Vec::from_iter(lines.into_values()))
        };
        let by_lines = (0..self.options.opening_depth).map(at_depth).fold(0.0, f64::max);
        Some(widened(rung.defender_score?, rung.effective_games, by_lines))
    }
}

/// What the lines add to the games' own variance counts twice, since the other players would have luck too.
fn widened(score: f64, games: f64, by_lines: f64) -> Interval {
    let of_a_game = score * (1.0 - score);
    let added = by_lines - of_a_game / games;
    Interval::wilson(score, if added > 0.0 { of_a_game / (by_lines + added) } else { games })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(defenders: usize, attackers: usize, unfinished: usize) -> Tally {
        let mut tally = Tally::default();
        for (winner, count) in
            [(Winner::Defenders, defenders), (Winner::Attackers, attackers), (Winner::Unfinished, unfinished)]
        {
            (0..count).for_each(|_| tally.add(winner, 0));
        }
        tally
    }

    #[test]
    fn two_lines_that_differ_are_worth_few_games_however_often_they_are_played() {
        for scale in [1, 100] {
            let lines = [tally(40 * scale, 60 * scale, 7), tally(60 * scale, 40 * scale, 0), tally(0, 0, 3)];
            assert!((variance_by_groups(&lines) - 0.005).abs() < 1e-12);
        }
        let Interval { low, high } = widened(0.5, 200.0, 0.005);
        assert!((low - 0.328).abs() < 1e-3 && (high - 0.672).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn lines_that_agree_or_are_played_once_add_nothing() {
        let alike = variance_by_groups(&[tally(30, 70, 0); 2]);
        let singles = variance_by_groups(&[vec![tally(1, 0, 0); 60], vec![tally(0, 1, 0); 140]].concat());
        for by_lines in [alike, singles] {
            assert!((widened(0.3, 200.0, by_lines).high - Interval::wilson(0.3, 200.0).high).abs() < 1e-9);
        }
        assert_eq!(widened(1.0, 200.0, 0.0), Interval::wilson(1.0, 200.0));
    }
}
