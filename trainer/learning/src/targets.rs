//! What a position should be worth, given how its game went on: TD(λ) over the search's scores.

use tafl_engine::{Move, MoveList, Position, Side, Winner};
use tafl_evaluation::DRAW_IN_A_VIEW;

use crate::Recipe;
use crate::samples::{Encoder, Sample};

/// One move of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ply {
    pub played: Move,
    /// What its player chose. If another was played, what follows says nothing about the position.
    pub best: Option<Move>,
    /// The defenders' expected score before it, in ten-thousandths.
    pub score: Option<u16>,
}

impl Ply {
    pub const SCALE: u16 = 10_000;
}

/// A game as learning sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoredGame {
    pub start: Position,
    pub plies: Vec<Ply>,
    /// None if its ending says nothing about the board, as a forfeit does not.
    pub winner: Option<Winner>,
}

impl ScoredGame {
    /// Who made each move. Only a berserker starts from where the last move ended.
    fn movers(&self) -> Vec<Side> {
        let mut mover = !self.start.side_to_move();
        let mut last_end = None;
        let next = |ply: &Ply| {
            if last_end.replace(ply.played.to()) != Some(ply.played.from()) {
                mover = !mover;
            }
            mover
        };
        self.plies.iter().map(next).collect()
    }

    /// The defenders' target for the position before each ply, in one side's view or else in an onlooker's.
    fn targets(&self, recipe: &Recipe, view: Option<Side>, stall_credit: f64) -> Vec<Option<f64>> {
        let for_defenders = |own: f64| view.map_or(0.5, |side| if side == Side::Attackers { 1.0 - own } else { own });
        let stall = for_defenders(stall_credit);
        // A view has the score of every second ply.
        let lambda = if view.is_some() { recipe.lambda.powi(2) } else { recipe.lambda };
        let mut later = match (self.winner, view) {
            (Some(Winner::Unfinished), Some(_)) => Some(stall),
            (Some(Winner::Draw), Some(_)) => Some(for_defenders(DRAW_IN_A_VIEW.max(stall_credit))),
            (winner, _) => winner.and_then(|winner| winner.score(Side::Defenders)),
        };
        let mut targets = vec![None; self.plies.len()];
        for ((ply, target), mover) in self.plies.iter().zip(&mut targets).zip(self.movers()).rev() {
            let score = ply.score.filter(|_| view.is_none_or(|side| side == mover));
            // Drawn toward a stall, so that a quick win is worth more than a slow one.
            let outcome =
                later.filter(|_| ply.best == Some(ply.played)).map(|later| stall + (later - stall) * recipe.discount);
            later = match (score.map(|score| f64::from(score) / f64::from(Ply::SCALE)), outcome) {
                (Some(score), Some(outcome)) => Some(score + lambda * (outcome - score)),
                (score, outcome) => score.or(outcome),
            };
            *target = later;
        }
        targets
    }

    /// The positions that are worth fitting. A stall is worth `stall_credit` to each side in its own view.
    pub fn samples(&self, encoder: &Encoder, recipe: &Recipe, stall_credit: f64) -> Vec<Sample> {
        let mut position = self.start.clone();
        let mut scratch = MoveList::new();
        let mut samples = Vec::new();
        let [first, second] = [Side::Attackers, Side::Defenders]
            .map(|side| self.targets(recipe, encoder.has_views().then_some(side), stall_credit));
        for (ply, (first, second)) in self.plies.iter().zip(first.into_iter().zip(second)) {
            let wanted = first.zip(second).zip(ply.best).filter(|_| is_evaluated(&mut position, &mut scratch));
            let sample =
                wanted.and_then(|(targets, best)| encoder.sample(&position, targets.into(), best, &mut scratch));
            let made = position.make(ply.played);
            samples.extend(sample.filter(|_| !(recipe.skip_captures && made.is_capture())));
        }
        samples
    }
}

/// Whether the search ever asks for this position's value. It never does when the king is about to
/// escape or to be taken, or inside a berserker's run.
pub fn is_evaluated(position: &mut Position, scratch: &mut MoveList) -> bool {
    position.berserker().is_none()
        && !position.exits().any()
        && (position.side_to_move() == Side::Defenders || position.king_capture(scratch).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each ply is a score, and whether its move was random. The attackers move first.
    fn of(plies: &[(Option<u16>, bool)], winner: Winner, discount: f64, view: Option<Side>) -> Vec<Option<f64>> {
        let played: Move = "d1-d2".parse().unwrap();
        let ply =
            |&(score, is_random): &(Option<u16>, bool)| Ply { played, best: (!is_random).then_some(played), score };
        let start = Position::start(&tafl_engine::Rules::preset("brandubh").unwrap());
        let game = ScoredGame { start, plies: plies.iter().map(ply).collect(), winner: Some(winner) };
        game.targets(&Recipe { lambda: 0.5, discount, ..Recipe::default() }, view, 0.0)
    }

    #[test]
    fn a_result_fades_back_through_the_scores_until_a_random_move_cuts_it() {
        let plies = [(Some(2500), true), (Some(5000), false), (Some(5000), false)];
        assert_eq!(of(&plies, Winner::Defenders, 1.0, None), [Some(0.25), Some(0.625), Some(0.75)]);
    }

    #[test]
    fn without_scores_the_target_is_the_discounted_result() {
        let plies = [(None, true), (None, false), (None, false)];
        assert_eq!(of(&plies, Winner::Defenders, 0.5, None), [None, Some(0.625), Some(0.75)]);
    }

    #[test]
    fn without_views_an_unfinished_game_ends_on_its_last_score() {
        let plies = [(Some(5000), false), (Some(0), false), (None, false)];
        assert_eq!(of(&plies, Winner::Unfinished, 1.0, None), [Some(0.25), Some(0.0), None]);
    }

    #[test]
    fn in_its_own_view_a_side_gets_nothing_for_a_stall_and_less_for_a_slow_win() {
        let plies = [(None, false); 2];
        for (side, nothing) in [(Side::Attackers, 1.0), (Side::Defenders, 0.0)] {
            assert_eq!(of(&plies, Winner::Unfinished, 0.5, Some(side)), [Some(nothing); 2]);
            assert_eq!(of(&plies, (!side).into(), 0.5, Some(side)), [Some(nothing); 2]);
        }
        assert_eq!(of(&plies, Winner::Defenders, 0.5, Some(Side::Defenders)), [Some(0.25), Some(0.5)]);
        assert_eq!(of(&plies, Winner::Attackers, 0.5, Some(Side::Attackers)), [Some(0.75), Some(0.5)]);
        assert_eq!(of(&plies, Winner::Draw, 1.0, Some(Side::Attackers)), [Some(1.0 - DRAW_IN_A_VIEW); 2]);
    }

    #[test]
    fn a_credit_for_a_stall_goes_to_each_side_in_its_own_view() {
        let played: Move = "d1-d2".parse().unwrap();
        let start = Position::start(&tafl_engine::Rules::preset("brandubh").unwrap());
        let plies = vec![Ply { played, best: Some(played), score: None }];
        let game = ScoredGame { start, plies, winner: Some(Winner::Unfinished) };
        let targets = [Side::Attackers, Side::Defenders].map(|side| game.targets(&Recipe::default(), Some(side), 0.25));
        assert_eq!(targets, [[Some(0.75)], [Some(0.25)]]);
    }

    #[test]
    fn a_berserkers_moves_are_all_his_own_sides() {
        let mut game = tafl_engine::Game::new(&tafl_engine::Rules::preset("berserk").unwrap());
        let mut dice = tafl_engine::Dice::new(0);
        while game.played().iter().filter(|made| made.keeps_turn()).count() < 3 {
            game = if game.played().len() < 200 {
                game.after_random_plies(50, &mut dice)
            } else {
                tafl_engine::Game::from_position(game.start())
            };
        }
        let plies = game.played().iter().map(|made| Ply { played: made.mv(), best: None, score: None }).collect();
        let sides: Vec<Side> = game.played().iter().map(|made| made.piece().side()).collect();
        assert_eq!(ScoredGame { start: game.start(), plies, winner: None }.movers(), sides);
    }

    #[test]
    fn a_view_heeds_only_the_scores_of_its_own_side() {
        let plies = [(Some(5000), false), (Some(0), false)];
        assert_eq!(of(&plies, Winner::Defenders, 1.0, Some(Side::Attackers)), [Some(0.625), Some(1.0)]);
        assert_eq!(of(&plies, Winner::Defenders, 1.0, Some(Side::Defenders)), [Some(0.25), Some(0.25)]);
    }
}
