//! How games begin: with a line of a suite, random plies, and perhaps more that make the position even.

use std::sync::Arc;

use tafl_agents::{Limit, Network, Request, Searcher};
use tafl_engine::{Dice, Game, Move, Rules, Side};
use tafl_records::{Manifest, Result};

/// How near to a half an even opening's expected score is.
const EVEN_WITHIN: f64 = 0.1;
const STEERING_NODES: u64 = 500;
const CONFIRMING_NODES: u64 = 8000;
const MAX_STEERING_PLIES: usize = 40;
const ATTEMPTS: usize = 8;
const CALIBRATION_GAMES: u32 = 100;
const CALIBRATION_PLIES: usize = 150;

/// The games of a run's suite in an order that its seed fixes, or else the start alone.
pub(crate) fn starts(manifest: &Manifest) -> Result<Vec<Game>> {
    let mut starts = Vec::new();
    let mut dice = Dice::new(manifest.seed);
    for line in &manifest.openings.suite {
        let mut game = Game::new(&manifest.rules);
        game.play_written(line).map_err(|error| error.at("--openings"))?;
        starts.insert(dice.below(starts.len() + 1), game);
    }
    Ok(if starts.is_empty() { vec![Game::new(&manifest.rules)] } else { starts })
}

/// Makes the openings of a run, the same on every thread.
pub(crate) struct OpeningMaker<'a> {
    manifest: &'a Manifest,
    starts: &'a [Game],
    judge: Option<Judge>,
}

impl<'a> OpeningMaker<'a> {
    /// `bias` is what [`OpeningMaker::calibrate`] found.
    pub fn new(manifest: &'a Manifest, starts: &'a [Game], bias: f64) -> OpeningMaker<'a> {
        let judge = manifest.openings.even.then(|| Judge::new(&manifest.rules, bias));
        OpeningMaker { manifest, starts, judge }
    }

    /// The log-odds by which the judge underrates the defenders under these rules, for which it
    /// may never have been fitted. Quick games from positions that it calls even correct it, each by
    /// less than the last (the Robbins-Monro method).
    pub fn calibrate(manifest: &Manifest, starts: &[Game], check_stop: impl Fn() -> Result<()>) -> Result<f64> {
        let mut maker = OpeningMaker::new(manifest, starts, 0.0);
        let mut dice = Dice::new(manifest.seed);
        for count in (0..CALIBRATION_GAMES).filter(|_| manifest.openings.even) {
            check_stop()?;
            let game = maker.make(count.into(), &mut dice);
            if let Some(judge) = &mut maker.judge {
                judge.bias += (judge.play_out(game, &mut dice) - 0.5) * 8.0 / f64::from(count + 4);
            }
        }
        Ok(maker.judge.map_or(0.0, |judge| judge.bias))
    }

    pub fn make(&mut self, number: u64, dice: &mut Dice) -> Game {
        let Manifest { openings, max_plies, .. } = self.manifest;
        let start = &self.starts[(number % self.starts.len() as u64) as usize];
        let mut nearest = (f64::INFINITY, start.clone());
        for _ in 0..ATTEMPTS {
            let plies = openings.plies.draw(dice).min(max_plies.saturating_sub(start.played().len()));
            let game = start.clone().after_random_plies(plies, dice);
            let Some(judge) = &mut self.judge else { return game };
            judge.steer(game, *max_plies, dice, &mut nearest);
            if nearest.0 <= EVEN_WITHIN {
                break;
            }
        }
        nearest.1
    }
}

struct Judge {
    searcher: Searcher,
    bias: f64,
}

impl Judge {
    /// What the heuristic calls even is often won between strong players, so it judges only for want of a network.
    fn new(rules: &Rules, bias: f64) -> Judge {
        let neural = Network::built_in(rules).map(|network| Searcher::neural(Arc::new(network)));
        Judge { searcher: neural.unwrap_or_else(|| Searcher::heuristic(rules)), bias }
    }

    /// The best move, and by how much the side to move expects more than a half.
    fn assess(&mut self, game: &Game, nodes: u64, dice: &mut Dice) -> Option<(Move, f64)> {
        let best =
            self.searcher.search(game, &Request::new(Limit::Nodes(nodes)), dice).variations.into_iter().next()?;
        let bias = if game.position().side_to_move() == Side::Defenders { self.bias } else { -self.bias };
        let won = best.score.expected() * bias.exp();
        let lost = 1.0 - best.score.expected();
        Some((best.moves[0], won / (won + lost) - 0.5))
    }

    /// The defenders' score in a quick game.
    fn play_out(&mut self, mut game: Game, dice: &mut Dice) -> f64 {
        for _ in 0..CALIBRATION_PLIES {
            let Some((mv, _)) = self.assess(&game, STEERING_NODES, dice) else { break };
            game.play_unchecked(mv);
        }
        game.ending().and_then(|ending| ending.winner.score(Side::Defenders)).unwrap_or(0.5)
    }

    /// Has the side that is ahead move at random and the other move well, keeping in `nearest` the
    /// position that came closest to even.
    fn steer(&mut self, mut game: Game, max_plies: usize, dice: &mut Dice, nearest: &mut (f64, Game)) {
        self.searcher.forget();
        for _ in 0..MAX_STEERING_PLIES.min(max_plies.saturating_sub(game.played().len())) {
            let glance = self.assess(&game, STEERING_NODES, dice);
            let looks_even = glance.is_some_and(|(_, lead)| lead.abs() <= 1.5 * EVEN_WITHIN);
            let verdict = if looks_even { self.assess(&game, CONFIRMING_NODES, dice) } else { glance };
            let Some((best, lead)) = verdict else { return };
            if lead.abs() < nearest.0 {
                *nearest = (lead.abs(), game.clone());
            }
            if nearest.0 <= EVEN_WITHIN {
                return;
            }
            game.play_unchecked(game.random_move(dice).filter(|_| lead > 0.0).unwrap_or(best));
        }
    }
}
