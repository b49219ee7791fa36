//! A candidate's games in one round of the race.

use std::ops::ControlFlow;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tafl_analysis::Counter;
use tafl_engine::{Reason, Winner};
use tafl_records::Result;
use tafl_reports::{Rung, rounded};
use tafl_selfplay::Plan;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trial {
    pub games: u64,
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub repetitions: u64,
    pub distinct_games: u64,
    #[serde(default)]
    pub effective_games: Option<f64>,
    pub mean_plies: f64,
}

impl Trial {
    /// Plays for about so long, and keeps no games.
    pub fn play(plan: &Plan, seconds: f64) -> Result<Trial> {
        let (started, mut counter) = (Instant::now(), Counter::default());
        let (mut plies, mut repetitions) = (0, 0);
        plan.play(None, |game| {
            counter.add(game);
            plies += game.played.len();
            repetitions += u64::from(game.reason == Some(Reason::Repetition));
            if started.elapsed().as_secs_f64() < seconds { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let tally = counter.tally();
        Ok(Trial {
            games: tally.games(),
            attacker_wins: tally.count(Winner::Attackers),
            defender_wins: tally.count(Winner::Defenders),
            draws: tally.count(Winner::Draw),
            unfinished: tally.count(Winner::Unfinished),
            repetitions,
            distinct_games: counter.distinct_games(),
            effective_games: Some(tally.effective_games()),
            mean_plies: rounded(plies as f64 / tally.games().max(1) as f64),
        })
    }

    pub fn of(rung: &Rung) -> Trial {
        let &Rung { games, attacker_wins, defender_wins, draws, unfinished, distinct_games, mean_plies, .. } = rung;
        let repetitions = rung.ended_by(Reason::Repetition);
        let effective_games = Some(rung.effective_games);
        Trial {
            games,
            attacker_wins,
            defender_wins,
            draws,
            unfinished,
            repetitions,
            effective_games,
            distinct_games,
            mean_plies,
        }
    }

    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.games.max(1) as f64
    }

    /// The defenders' score, if any game was finished.
    pub fn score(&self) -> Option<f64> {
        let finished = (self.games - self.unfinished) as f64;
        (finished > 0.0).then(|| rounded((self.defender_wins as f64 + self.draws as f64 / 2.0) / finished))
    }

    pub fn log_odds(&self) -> f64 {
        crate::human::log_odds(self.attacker_wins, self.defender_wins, self.draws)
    }
}
