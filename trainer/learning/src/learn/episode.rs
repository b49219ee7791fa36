//! The self-play games that a network learns from.

use std::sync::Arc;

use crate::Recipe;
use tafl_agents::{Limit, Network, Request, Searcher};
use tafl_engine::{Dice, Game, MoveList, Position, Side};
use tafl_jobs::Job;

use crate::samples::Sample;
use crate::targets::{Step, is_evaluated, targets};

/// The share of a game's positions that are offered as starts for later games.
const RESTART_OFFERS: f64 = 0.02;

const LONGEST_OPENING: usize = 40;
/// The scores at which both sides have a real chance.
pub const EVEN: std::ops::RangeInclusive<f64> = 0.2..=0.8;

/// One game to play.
pub struct EpisodeStart {
    pub network: Arc<Network>,
    /// An earlier network, and the side that it plays.
    pub opponent: Option<(Arc<Network>, Side)>,
    pub restart: Option<Position>,
    pub dice: Dice,
}

/// What a game yields.
pub struct Episode {
    pub samples: Vec<Sample>,
    /// Positions to restart from, each with the defenders' expected score.
    pub offers: Vec<(Position, f64)>,
    /// The moves up to its first position that looked even, if it began at the start.
    pub even_opening: Option<String>,
    pub plies: usize,
    pub defender_score: Option<f64>,
    /// From the start, and against itself: only such games describe the variant.
    pub is_plain: bool,
}

pub fn play(start: EpisodeStart, recipe: &Recipe, job: &Job) -> Episode {
    let EpisodeStart { network, opponent, restart, mut dice } = start;
    let is_plain = opponent.is_none() && restart.is_none();
    let is_from_start = restart.is_none();
    let mut even_opening = None;
    let mut game = match restart {
        // A random move first, or the game would be played again as it was.
        Some(position) => {
            let mut game = Game::from_position(position);
            game.random_move(&mut dice).into_iter().for_each(|mv| game.play_unchecked(mv));
            game
        }
        None => Game::new(network.rules()).after_random_plies(recipe.opening_plies.draw(&mut dice), &mut dice),
    };
    let mut request = Request::new(Limit::Nodes(recipe.nodes));
    request.noise = recipe.noise;
    let inputs = Network::as_ref(&network).inputs();
    let mut own = Searcher::neural(network.clone());
    let mut earlier = opponent.map(|(network, side)| (Searcher::neural(network), side));
    let (mut steps, mut samples, mut offers, mut scratch) = (Vec::new(), Vec::new(), Vec::new(), MoveList::new());
    while let Some(random) =
        game.random_move(&mut dice).filter(|_| game.played().len() < recipe.max_plies && job.check().is_ok())
    {
        let side = game.position().side_to_move();
        let earlier = earlier.as_mut().filter(|earlier| earlier.1 == side).map(|earlier| &mut earlier.0);
        let is_own = earlier.is_none();
        let best = earlier.unwrap_or(&mut own).search(&game, &request, &mut dice).variations.swap_remove(0);
        let score = best.score.defender_score(side);
        let mut position = game.position().clone();
        let is_calm = is_evaluated(&mut position, &mut scratch);
        let is_early = is_from_start && game.played().len() <= LONGEST_OPENING;
        if is_early && is_calm && even_opening.is_none() && EVEN.contains(&score) {
            even_opening = Some(game.played().iter().map(|made| format!("{} ", made.mv())).collect());
        }
        let is_random = is_calm && dice.chance(recipe.random_moves);
        game.play_unchecked(if is_random { random } else { best.moves[0] });

        let is_skipped = recipe.skip_captures && game.played().last().is_some_and(|made| made.is_capture());
        steps.push(Step { score: is_own.then_some(score), is_random });
        samples.push((is_calm && !is_skipped).then(|| Sample::new(&inputs, &position)));
        if is_calm && dice.chance(RESTART_OFFERS) {
            offers.push((position, score));
        }
    }
    let defender_score = game.ending().and_then(|ending| ending.winner.score(Side::Defenders));
    let labelled = samples.into_iter().zip(targets(&steps, defender_score, recipe));
    let samples = labelled.filter_map(|(sample, target)| Some(sample?.with_target(target?))).collect();
    Episode { samples, offers, even_opening, plies: game.played().len(), defender_score, is_plain }
}
