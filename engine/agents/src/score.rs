//! The search's scores: log-odds of winning for the side to move, in fixed point.

use tafl_engine::Side;
use tafl_evaluation::{MAX_EVAL, PER_LOGIT};

/// A win now; a win in `n` plies is `WIN - n`.
pub(crate) const WIN: i32 = 30_000;
/// Scores from here up are wins that the search has seen to the end.
pub(crate) const DECISIVE: i32 = WIN - 1000;
pub(crate) const INFINITY: i32 = WIN + 1;

/// What a search thinks of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The expected score, from 0 to 1.
    pub fn expected(self) -> f64 {
        match self.plies_to_end() {
            Some(_) => f64::from(self.0 > 0),
            None => 1.0 / (1.0 + (-f64::from(self.0) / f64::from(PER_LOGIT)).exp()),
        }
    }

    /// The defenders' expected score, given that this is `side`'s.
    pub fn defender_score(self, side: Side) -> f64 {
        (if side == Side::Defenders { self } else { -self }).expected()
    }

    /// In how many plies the search sees the game won or lost. The search prunes, so this is no proof.
    pub fn plies_to_end(self) -> Option<usize> {
        (self.0.abs() >= DECISIVE).then(|| (WIN - self.0.abs()).max(0) as usize)
    }

    /// The evaluation whose expected score is nearest to `expected`.
    pub fn from_expected(expected: f64) -> Score {
        let expected = expected.clamp(0.0, 1.0);
        let points = (expected / (1.0 - expected)).ln() * f64::from(PER_LOGIT);
        Score((points.round() as i32).clamp(-MAX_EVAL, MAX_EVAL))
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}
