//! Who runs in each round of the race.

use tafl_engine::{Dice, Rules};

use super::change::{BOARD, Candidate};
use super::state::Round;
use super::trial::Trial;
use super::{Rebalance, flaws};
use crate::human::to_score;

/// A change that moves the log-odds by less than this is no use in a pair.
const NOTABLE: f64 = 0.35;

impl Rebalance {
    fn penalty(&self, candidate: &Candidate, trial: &Trial) -> f64 {
        flaws::penalty(candidate, self.aim.miss(to_score(trial.log_odds())), &flaws::of_games(trial))
    }

    /// The candidates of these rounds, best first.
    pub(super) fn ranking<'a>(&self, rounds: &'a [Round]) -> Vec<(&'a Candidate, &'a Trial)> {
        let results = rounds.iter().flat_map(Round::results).filter(|(candidate, _)| !candidate.changes.is_empty());
        let mut ranked: Vec<_> = results.map(|result| (self.penalty(result.0, result.1), result)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, result)| result).collect()
    }

    /// The original, and as many of the candidates as there is time for. Keys have the better chance,
    /// since set-ups can run to hundreds.
    pub(super) fn first_field(&self, mut candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
        let mut dice = Dice::new(self.seed);
        candidates.sort_by_cached_key(|candidate| dice.bits() >> u32::from(candidate.changes[0].key != BOARD));
        candidates.truncate(count);
        candidates.insert(0, Candidate::default());
        candidates
    }

    /// The pairs of changes that would be best if their effects on the log-odds added up.
    pub(super) fn pairs(&self, singles: &Round, count: usize) -> Vec<Candidate> {
        let original = singles.trials[0].log_odds();
        let is_useful = |(candidate, trial): &(&Candidate, &Trial)| {
            candidate.changes.len() == 1 && self.max_changes > 1 && (trial.log_odds() - original).abs() > NOTABLE
        };
        let useful: Vec<_> = singles.results().filter(is_useful).collect();
        let mut pairs = Vec::new();
        for (index, (one, one_trial)) in useful.iter().enumerate() {
            for (other, other_trial) in
                useful[..index].iter().filter(|other| other.0.changes[0].key != one.changes[0].key)
            {
                let pair = Candidate::of(&[&other.changes[0], &one.changes[0]]);
                let score = to_score(one_trial.log_odds() + other_trial.log_odds() - original);
                let flaws = [flaws::of_games(one_trial), flaws::of_games(other_trial)].concat();
                pairs.push((flaws::penalty(&pair, self.aim.miss(score), &flaws), pair));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen: Vec<Rules> = singles.field.iter().filter_map(|single| single.rules(&self.rules).ok()).collect();
        let is_new = |pair: &Candidate| {
            pair.sound_rules(&self.rules).filter(|rules| !seen.contains(rules)).map(|rules| seen.push(rules)).is_some()
        };
        varied(pairs.into_iter().map(|(_, pair)| pair), count, count.div_ceil(8), is_new)
    }

    /// The best of these rounds.
    pub(super) fn survivors(
        &self,
        rounds: &[Round],
        count: usize,
        is_fit: impl Fn(&Candidate) -> bool,
    ) -> Vec<Candidate> {
        let ranked = || self.ranking(rounds).into_iter().map(|(candidate, _)| candidate.clone());
        let mut field = varied(ranked(), count, count.div_ceil(4).max(2), &is_fit);
        let rest: Vec<Candidate> = ranked().filter(|candidate| !field.contains(candidate)).collect();
        field.extend(rest.into_iter().filter(is_fit).take(count - field.len()));
        field
    }
}

/// The first `count` that are fit, with no change in more than `most_alike` of them. One that
/// the players misjudge would otherwise fill the field.
fn varied(
    ranked: impl Iterator<Item = Candidate>,
    count: usize,
    most_alike: usize,
    mut is_fit: impl FnMut(&Candidate) -> bool,
) -> Vec<Candidate> {
    let mut field: Vec<Candidate> = Vec::new();
    for candidate in ranked {
        let uses = |change| field.iter().filter(|chosen| chosen.changes.contains(change)).count();
        if field.len() < count && candidate.changes.iter().all(|change| uses(change) < most_alike) && is_fit(&candidate)
        {
            field.push(candidate);
        }
    }
    field
}
