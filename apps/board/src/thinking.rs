//! Everything that searches. Each has a limit in time, and stops when its request is dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tafl_agents::{Limit, Request, Solver, Variation};
use tafl_engine::{Dice, Game, Move};
use tafl_records::{Error, Result};
use tafl_reviews::Critic;

use crate::archive::Archive;
use crate::explorer;
use crate::variants::Variant;
use crate::view::Query;

const MOVE_TIME: Duration = Duration::from_millis(1500);
const ANALYSIS_TIME: Duration = Duration::from_millis(500);
/// A review is sent in parts, each of which starts no move after this long.
const REVIEW_TIME: Duration = Duration::from_millis(700);

pub(crate) struct Level {
    pub name: &'static str,
    /// How far it looks ahead, in words.
    pub sight: &'static str,
    limit: Limit,
    noise: f64,
    /// The share of its moves that are random. Any search sees every short win, which no beginner could bear.
    lapses: f64,
}

pub(crate) const LEVELS: [Level; 5] = [
    Level { name: "Beginner", sight: "barely looks ahead", limit: Limit::Depth(1), noise: 0.3, lapses: 0.6 },
    Level { name: "Casual", sight: "looks 1 move ahead", limit: Limit::Depth(1), noise: 0.15, lapses: 0.1 },
    Level { name: "Keen", sight: "looks 3 moves ahead", limit: Limit::Depth(3), noise: 0.04, lapses: 0.0 },
    Level { name: "Strong", sight: "looks 6 moves ahead", limit: Limit::Depth(6), noise: 0.005, lapses: 0.0 },
    Level {
        name: "Full strength",
        sight: "looks as far as it can",
        limit: Limit::Time(MOVE_TIME),
        noise: 0.0,
        lapses: 0.0,
    },
];

fn request(limit: Limit, stop: &Arc<AtomicBool>) -> Request {
    let mut request = Request::new(limit);
    request.time_cap = Some(MOVE_TIME);
    request.stop = stop.clone();
    // Thrift, or a side's own view, is a style of play, and would bend the values that are shown.
    request.thrift = Some(0.0);
    request
}

fn strings(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

pub(crate) fn choose(
    variant: &Variant,
    game: &Game,
    level: usize,
    dice: &mut Dice,
    stop: &Arc<AtomicBool>,
) -> Result<Move> {
    let level = LEVELS.get(level).ok_or_else(|| Error::Input("there is no such level".to_owned()))?;
    let random = game.random_move(dice).ok_or_else(|| Error::Input("the game is over".to_owned()))?;
    if dice.chance(level.lapses) {
        return Ok(random);
    }
    let book = variant.book.as_ref().filter(|_| level.noise == 0.0);
    if let Some(choice) = book.and_then(|book| book.choose(game, 0.0, dice)) {
        return Ok(choice.mv);
    }
    let mut request = request(level.limit, stop);
    request.noise = level.noise;
    request.thrift = None;
    Ok(variant.searcher().search(game, &request, dice).variations[0].moves[0])
}

fn solver(max_plies: usize, time: Duration, stop: &Arc<AtomicBool>) -> Solver {
    let mut solver = Solver::new(max_plies);
    solver.time_cap = Some(time);
    solver.megabytes = 16;
    solver.stop = stop.clone();
    solver
}

pub(crate) fn analysis(variant: &Variant, archive: Option<&Archive>, game: &Game, stop: &Arc<AtomicBool>) -> Value {
    let quick_look = request(Limit::Nodes(Critic::NODES), stop);
    let mut request = request(Limit::Time(ANALYSIS_TIME), stop);
    request.lines = 3;
    request.folds_mirror_images = true;
    let analysis = variant.searcher().search(game, &request, &mut Dice::new(0));
    let side = game.position().side_to_move();
    let line = |variation: &Variation| json!({ "moves": strings(&variation.moves), "defender_score": variation.score.defender_score(side) });
    let proof = solver(25, ANALYSIS_TIME, stop).solve(game).proof.filter(|proof| proof.plies > 0);
    json!({
        "depth": analysis.depth,
        "lines": analysis.variations.iter().map(line).collect::<Vec<_>>(),
        "openings": explorer::openings(variant, archive, game, &quick_look),
        "proof": proof.map(|proof| json!({ "winner": proof.winner, "plies": proof.plies, "line": strings(&proof.line) })),
    })
}

/// The reviews of the next few moves, as `tafl review` gives them.
pub(crate) fn review(variant: &Variant, game: &Game, query: &Query, stop: &Arc<AtomicBool>) -> Value {
    let moves = game.played().iter().map(|made| made.mv()).collect();
    let critic = Critic::new(game.start(), moves, !query.goes_on, request(Limit::Nodes(Critic::NODES), stop));
    let mut searcher = variant.searcher();
    let started = Instant::now();
    let has_time = |&ply: &usize| ply == query.plies || (started.elapsed() < REVIEW_TIME && !stop.load(Relaxed));
    let described = |ply| {
        let review = critic.review(ply, &mut searcher);
        let mut json = json!(review);
        json["comment"] = json!(review.comment());
        json
    };
    (query.plies..game.played().len()).take_while(has_time).map(described).collect()
}

/// The play of a puzzle's win, if it is still there; and whether the solver had the time to tell.
pub(crate) fn puzzle(game: &Game, plies: usize, stop: &Arc<AtomicBool>) -> Value {
    let solution = solver(plies, MOVE_TIME, stop).solve(game);
    let is_settled = solution.proof.is_some() || solution.plies_ruled_out >= plies;
    let win = solution.proof.filter(|proof| proof.winner == game.start().side_to_move());
    json!({ "line": win.map(|win| strings(&win.line)), "is_settled": is_settled })
}

#[cfg(test)]
mod tests {
    use tafl_agents::Entrant;
    use tafl_engine::Side;

    use super::*;
    use crate::variants::Variants;

    #[test]
    fn a_careless_player_beats_the_lowest_level_from_either_side_and_loses_to_the_middle_one() {
        let variant = &Variants::presets().0[0];
        let mut careless =
            Entrant::prepare(&"heuristic:depth=1,noise=0.1".parse().unwrap(), &variant.rules).unwrap().create();
        let mut wins = |side: Side, level| {
            let is_won = |seed: &u64| {
                let (mut game, mut dice) = (Game::new(&variant.rules), Dice::new(*seed));
                while game.ending().is_none() {
                    game.play_unchecked(match game.position().side_to_move() == side {
                        true => careless.choose(&game, &mut dice).unwrap().mv,
                        false => choose(variant, &game, level, &mut dice, &Arc::default()).unwrap(),
                    });
                }
                game.ending().unwrap().winner == side.into()
            };
            (0..10).filter(is_won).count()
        };
        let wins =
            [(Side::Attackers, 0), (Side::Defenders, 0), (Side::Attackers, 2)].map(|(side, level)| wins(side, level));
        assert!(wins[0] > 5 && wins[1] > 5 && wins[2] < 3, "{wins:?}");
    }
}
