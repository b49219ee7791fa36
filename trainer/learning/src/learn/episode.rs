//! The self-play games that a network learns from.

use std::sync::Arc;

use tafl_agents::{Limit, Network, Request, Searcher};
use tafl_engine::{Dice, Game, MoveList, Position, Side, Winner};
use tafl_jobs::Job;

use super::drills;
use crate::samples::{Encoder, Sample};
use crate::targets::{Ply, ScoredGame, is_evaluated};
use crate::{Recipe, kept};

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
    /// A position to make a drill of.
    pub drill: Option<Position>,
    /// The side that usually wins.
    pub favourite: Side,
    pub restart: Option<Position>,
    pub stall_credit: f64,
    pub dice: Dice,
}

/// What a game yields.
pub struct Episode {
    pub samples: Vec<Sample>,
    /// Its line in the table of its generation.
    pub row: String,
    /// Positions to restart from, each with the defenders' expected score.
    pub offers: Vec<(Position, f64)>,
    /// The moves up to its first position that looked even, if it began at the start.
    pub even_opening: Option<String>,
    pub plies: usize,
    pub defender_score: Option<f64>,
    /// From the start, and against itself: only such games describe the variant.
    pub is_plain: bool,
}

pub fn play(start: EpisodeStart, encoder: &Encoder, recipe: &Recipe, job: &Job) -> Episode {
    let EpisodeStart { network, opponent, drill, favourite, restart, stall_credit, mut dice } = start;
    let restart = drill.and_then(|from_play| drills::drill(&from_play, favourite, &mut dice)).or(restart);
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
    let mut own = Searcher::neural(network.clone());
    let mut earlier = opponent.map(|(network, side)| (Searcher::neural(network), side));
    let mut scored = ScoredGame { start: game.position().clone(), plies: Vec::new(), winner: None };
    let (mut offers, mut scratch) = (Vec::new(), MoveList::new());
    let goes_on = |game: &Game| {
        let has_stalled = encoder.has_views() && game.since_last_capture().len() > recipe.stall_plies;
        game.played().len() < recipe.max_plies && !has_stalled && job.check().is_ok()
    };
    while let Some(random) = game.random_move(&mut dice).filter(|_| goes_on(&game)) {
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
        let played = if is_calm && dice.chance(recipe.random_moves) { random } else { best.moves[0] };
        game.play_unchecked(played);
        // A view needs the scores of its side, even those of an earlier network.
        let kept_score = (is_own || encoder.has_views())
            .then(|| (best.own_score.defender_score(side) * f64::from(Ply::SCALE)).round() as u16);
        scored.plies.push(Ply { played, best: Some(best.moves[0]), score: kept_score });
        if is_calm && dice.chance(RESTART_OFFERS) {
            offers.push((position, score));
        }
    }
    let winner = game.ending().map_or(Winner::Unfinished, |ending| ending.winner);
    scored.winner = Some(winner);
    Episode {
        samples: scored.samples(encoder, recipe, stall_credit),
        row: kept::row(&scored),
        offers,
        even_opening,
        plies: game.played().len(),
        defender_score: winner.score(Side::Defenders),
        is_plain,
    }
}
