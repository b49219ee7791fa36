//! What a position should be worth, given how its game went on: TD(λ) over the search's scores.

use tafl_engine::{MoveList, Position, Side};

use crate::Recipe;

/// One move of a game. Scores are the defenders' expected score.
#[derive(Clone, Copy)]
pub struct Step {
    pub score: Option<f64>,
    /// A random move: what follows says nothing about the position before it.
    pub is_random: bool,
}

/// A target for the position before each step. A game with no `result` ends on its last score.
pub fn targets(steps: &[Step], result: Option<f64>, recipe: &Recipe) -> Vec<Option<f64>> {
    let mut later = result;
    let mut targets = vec![None; steps.len()];
    for (step, target) in steps.iter().zip(&mut targets).rev() {
        // Drawn toward a half, so that a quick win is worth more than a slow one.
        let outcome = later.filter(|_| !step.is_random).map(|later| 0.5 + (later - 0.5) * recipe.discount);
        later = match (step.score, outcome) {
            (Some(score), Some(outcome)) => Some(score + recipe.lambda * (outcome - score)),
            (score, outcome) => score.or(outcome),
        };
        *target = later;
    }
    targets
}

/// Whether the search ever asks for this position's value. It never does when the king is about to
/// escape or to be taken.
pub fn is_evaluated(position: &mut Position, scratch: &mut MoveList) -> bool {
    !position.exits().any() && (position.side_to_move() == Side::Defenders || position.king_capture(scratch).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(steps: &[(Option<f64>, bool)], result: Option<f64>, discount: f64) -> Vec<Option<f64>> {
        let steps: Vec<Step> = steps.iter().map(|&(score, is_random)| Step { score, is_random }).collect();
        targets(&steps, result, &Recipe { lambda: 0.5, discount, ..Recipe::default() })
    }

    #[test]
    fn a_result_fades_back_through_the_scores_until_a_random_move_cuts_it() {
        let steps = [(Some(0.25), true), (Some(0.5), false), (Some(0.5), false)];
        assert_eq!(of(&steps, Some(1.0), 1.0), [Some(0.25), Some(0.625), Some(0.75)]);
    }

    #[test]
    fn without_scores_the_target_is_the_discounted_result() {
        assert_eq!(of(&[(None, true), (None, false), (None, false)], Some(1.0), 0.5), [None, Some(0.625), Some(0.75)]);
    }

    #[test]
    fn an_unfinished_game_ends_on_its_last_score() {
        assert_eq!(
            of(&[(Some(0.5), false), (Some(0.0), false), (None, false)], None, 1.0),
            [Some(0.25), Some(0.0), None]
        );
    }
}
