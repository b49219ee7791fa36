//! Scoring a match as it is played.

use std::ops::ControlFlow;
use std::path::Path;

use tafl_analysis::{MatchScore, Sprt, ratings};
use tafl_records::{Error, GameRecord, Result, Schedule};

use crate::Plan;

/// How a match or a round robin went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchResult {
    /// For every two entrants, by index, the match from the first one's side.
    pub matches: Vec<([usize; 2], MatchScore)>,
    /// The cause of the first forfeit.
    pub first_forfeit: Option<String>,
}

impl MatchResult {
    /// The match between two entrants, by index with the lower first, from that one's side.
    pub fn between(&self, first: usize, second: usize) -> Option<&MatchScore> {
        self.matches.iter().find(|(pair, _)| *pair == [first, second]).map(|(_, score)| score)
    }

    /// Each entrant's Elo rating. They average 0.
    pub fn ratings(&self) -> Vec<f64> {
        ratings(self.matches.last().map_or(0, |([_, last], _)| last + 1), &self.matches)
    }
}

/// Plays a whole [`Plan::round_robin`], until `sprt` has a verdict on its first pairing if there is one.
pub fn play_match(plan: &Plan, out: Option<&Path>, sprt: Option<Sprt>) -> Result<MatchResult> {
    watch_match(plan, out, sprt, |_| {})
}

/// As [`play_match`]. `watch` sees every game in order, those that `out` already holds too.
pub fn watch_match(
    plan: &Plan,
    out: Option<&Path>,
    sprt: Option<Sprt>,
    mut watch: impl FnMut(&GameRecord) + Send,
) -> Result<MatchResult> {
    if plan.manifest.schedule != Schedule::Match || plan.manifest.shard.count() > 1 {
        return Err(Error::Input("only a whole round robin, with no shard, can be scored as a match".to_owned()));
    }
    let matches = plan.pairings().into_iter().map(|pairing| (pairing, MatchScore::default())).collect();
    let mut result = MatchResult { matches, first_forfeit: None };
    let mut first_leg: Option<GameRecord> = None;
    plan.play(out, |game| {
        watch(game);
        if result.first_forfeit.is_none() && !game.note.is_empty() {
            result.first_forfeit = Some(format!("game {}: {}", game.number, game.note));
        }
        let Some(first) = first_leg.take() else {
            first_leg = Some(game.clone());
            return ControlFlow::Continue(());
        };
        let pairing = (game.number / 2) as usize % result.matches.len();
        result.matches[pairing].1.add_pair([&first, game]);
        match sprt.and_then(|sprt| sprt.verdict(&result.matches[0].1)) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    })?;
    Ok(result)
}

#[cfg(test)]
mod tests {
    use tafl_agents::Entrant;

    use super::*;

    #[test]
    fn games_that_are_not_pairs_are_not_scored_as_a_match() {
        let rules = tafl_engine::Rules::preset("brandubh").unwrap();
        let random = || Entrant::prepare(&"random".parse().unwrap(), &rules).unwrap();
        let plan = Plan::round_robin(&rules, vec![random(), random()], 4);
        assert_eq!(play_match(&plan, None, None).unwrap().between(0, 1).unwrap().games(), 4);
        assert!(play_match(&plan.with_shard("0/2".parse().unwrap()), None, None).is_err());
        assert!(play_match(&Plan::selfplay(&rules, random(), random(), 4), None, None).is_err());
    }
}
