//! The work on one position: a proof of it, or else the moves by which to split it.

use std::sync::Arc;
use std::time::Instant;

use tafl_agents::{Limit, Network, Request, Score, Searcher};
use tafl_engine::{Dice, Game, Move, Position, Rules, Side};
use tafl_jobs::Job;
use tafl_proofs::{PartWriter, Sequel};
use tafl_prover::{Budget, Guide, Prover, Step};

/// The log-odds of a win that the search has seen, before its plies count against it.
const SEEN: f32 = 20.0;
/// A position that has no proof must not look better than one that may have.
const UNPROVED: f32 = 12.0;
pub(crate) const FIRST_CANDIDATES: usize = 3;

/// How hard to try each position, and with what.
#[derive(Clone)]
pub struct Effort {
    /// Without one, the heuristic leads.
    pub network: Option<Arc<Network>>,
    /// What the prover may spend on a position before it is split.
    pub nodes: u64,
    /// For each thread.
    pub megabytes: usize,
}

pub(crate) enum Finding {
    Proved {
        plies: usize,
        positions: u64,
        part: Vec<u8>,
    },
    /// The winner's best moves or all of the loser's, each with the winner's log-odds after it. Mirror images, and a move
    /// that loses at once, are left out. `is_whole` says that the winner has no others.
    Split {
        moves: Vec<(Move, f32)>,
        is_whole: bool,
    },
}

pub(crate) struct Examiner<'a> {
    winner: Side,
    effort: &'a Effort,
    searcher: Searcher,
    prover: Option<Prover>,
    job: &'a Job,
    deadline: Option<Instant>,
    /// Moves made since this was last taken.
    pub nodes: u64,
}

fn log_odds(score: Score) -> f32 {
    let expected = score.expected() as f32;
    match score.plies_to_end() {
        Some(plies) => (SEEN - plies as f32 / 10.0).copysign(expected - 0.5),
        None => (expected / (1.0 - expected)).ln().clamp(-UNPROVED, UNPROVED),
    }
}

fn wins_at_once(position: &Position) -> bool {
    position.legal_moves().into_iter().any(|mv| {
        let mut next = position.clone();
        next.make(mv);
        next.ending().is_some_and(|ending| ending.winner == position.side_to_move().into())
    })
}

impl Effort {
    fn searcher(&self, rules: &Rules) -> Searcher {
        self.network.clone().map_or_else(|| Searcher::heuristic(rules), Searcher::neural)
    }

    /// The side that a search takes to be ahead, in a game that is not over.
    pub fn favourite(&self, game: &Game) -> Side {
        let mut request = Request::new(Limit::Nodes(300_000));
        request.thrift = Some(0.0);
        let analysis = self.searcher(game.rules()).search(game, &request, &mut Dice::new(0));
        let mover = game.position().side_to_move();
        if analysis.variations.first().is_some_and(|best| best.score.expected() > 0.5) { mover } else { !mover }
    }
}

impl<'a> Examiner<'a> {
    pub fn new(
        rules: &Rules,
        winner: Side,
        effort: &'a Effort,
        deadline: Option<Instant>,
        job: &'a Job,
    ) -> Examiner<'a> {
        Examiner { winner, effort, searcher: effort.searcher(rules), prover: None, job, deadline, nodes: 0 }
    }

    /// So that the next finding does not depend on the earlier ones.
    pub fn forget(&mut self) {
        self.searcher.forget();
        self.prover = None;
    }

    pub fn is_out_of_time(&self) -> bool {
        self.job.check().is_err() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `listed` is how many of the winner's moves have been tried here already. There is no finding if time runs out.
    pub fn examine(&mut self, position: &Position, max_plies: usize, listed: usize) -> Option<Finding> {
        let game = Game::from_position(position.clone());
        let finding = match position.side_to_move() == self.winner {
            true if listed == 0 => {
                self.prove(&game, max_plies).unwrap_or_else(|| self.candidates(&game, FIRST_CANDIDATES))
            }
            true => self.candidates(&game, 3 * listed),
            false => self.replies(game),
        };
        (matches!(finding, Finding::Proved { .. }) || !self.is_out_of_time()).then_some(finding)
    }

    fn prove(&mut self, game: &Game, max_plies: usize) -> Option<Finding> {
        let guide =
            || Guide::new(game.rules(), self.effort.network.as_ref().map(|network| Network::clone(network).into()));
        let prover = self
            .prover
            .get_or_insert_with(|| Prover::new(game, self.winner, max_plies, guide(), self.effort.megabytes));
        prover.turn_to_without_past(game.position(), max_plies);
        let plies =
            prover.run(Budget { nodes: self.effort.nodes, deadline: self.deadline, stop: &self.job.stop_flag() });
        self.nodes += prover.nodes();
        let (plies, mut part) = (plies?, PartWriter::new(game.position(), plies?));
        prover.walk(|step| match step {
            Step::Move(mv) => part.winners_turn(Sequel::Move(mv)),
            Step::Replies(answers) => {
                part.answers(answers.iter().map(|each| (each.reply, each.answer.map_or(Sequel::Again, Sequel::Move))))
            }
        });
        let (part, positions) = part.finish();
        Some(Finding::Proved { plies, positions, part })
    }

    fn search(&mut self, game: &Game, nodes: u64, lines: usize) -> Vec<(Move, f32)> {
        let mut request = Request::new(Limit::Nodes(nodes.max(1)));
        request.lines = lines;
        request.folds_mirror_images = true;
        request.thrift = Some(0.0);
        request.stop = self.job.stop_flag();
        request.time_cap = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let analysis = self.searcher.search(game, &request, &mut Dice::new(0));
        self.nodes += analysis.nodes;
        analysis.variations.iter().map(|line| (line.moves[0], log_odds(line.score))).collect()
    }

    fn candidates(&mut self, game: &Game, lines: usize) -> Finding {
        let moves = self.search(game, self.effort.nodes / 8, lines);
        Finding::Split { is_whole: moves.len() < lines, moves }
    }

    fn replies(&mut self, mut game: Game) -> Finding {
        let mut moves = Vec::new();
        let mut replies = game.legal_moves();
        replies.retain(|&reply| game.mirror_images(reply)[0] == reply);
        for reply in replies {
            game.play_unchecked(reply);
            let is_winners_turn = game.position().side_to_move() == self.winner;
            match game.position().ending() {
                Some(ending) if ending.winner == self.winner.into() => {}
                Some(_) => moves.push((reply, -SEEN)),
                None if is_winners_turn && wins_at_once(game.position()) => {}
                None => {
                    let next = Game::from_position(game.position().clone());
                    let odds = self.search(&next, self.effort.nodes / 500, 1)[0].1;
                    moves.push((reply, if is_winners_turn { odds } else { -odds }));
                }
            }
            game.take_back();
        }
        Finding::Split { moves, is_whole: true }
    }
}
