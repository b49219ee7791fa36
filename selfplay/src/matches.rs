//! Scoring a match as it is played.

use std::ops::ControlFlow;
use std::path::Path;

use tafl_analysis::{MatchScore, Sprt};
use tafl_records::{GameRecord, Result};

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

/// Plays a [`Plan::round_robin`], until `sprt` has a verdict on its first pairing if there is one.
pub fn play_match(plan: &Plan, out: Option<&Path>, sprt: Option<Sprt>) -> Result<MatchResult> {
    let matches = plan.pairings().into_iter().map(|pairing| (pairing, MatchScore::default())).collect();
    let mut result = MatchResult { matches, first_forfeit: None };
    let mut first_leg: Option<GameRecord> = None;
    plan.play(out, |game| {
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
