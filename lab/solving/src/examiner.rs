//! The work on one position: a proof of it, or else the moves by which to split it.

use std::sync::Arc;
use std::time::Instant;

use tafl_agents::{Limit, Network, Request, Score, Searcher};
use tafl_engine::{Dice, Game, Move, Position, Rules, Side};
use tafl_jobs::Job;
use tafl_proofs::{PartWriter, Sequel};
use tafl_prover::{Budget, CostScale, Guide, Prover, Step};

use crate::ProofGuide;

/// The log-odds of a win that the search has seen, before its plies count against it.
const SEEN: f32 = 20.0;
/// A position that has no proof must not look better than one that may have.
const UNPROVED: f32 = 12.0;
pub(crate) const FIRST_CANDIDATES: usize = 3;
/// Under a guide, an attempt stops after one in this many of its nodes, if it is not expected to succeed.
const TRIAL: u64 = 8;
/// A guide cannot tell a hard win from none. Where it expects this many times the nodes, the engine vets its moves.
const VETTED: f32 = 5.0;
/// That search gets this share of what the position is expected to take, and at most this many times the nodes.
const VETTING_SHARE: f32 = 0.02;
const MOST_VETTING: f32 = 10.0;
const VETTED_LINES: usize = 5;
/// A move is left for later if it is this much worse than the best, in log-odds.
const VETTING_MARGIN: f32 = 0.5;

/// How hard to try each position, and with what.
#[derive(Clone)]
pub struct Effort {
    /// Without one, the heuristic leads.
    pub network: Option<Arc<Network>>,
    /// With one, it leads in place of the network, and all odds are on its [`CostScale`].
    pub guide: Option<ProofGuide>,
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
    pub winner: Side,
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

    fn prover(&self, game: &Game, winner: Side) -> Prover {
        let guide = match &self.guide {
            Some(guide) => Guide::of_costs(guide.weights.clone()),
            None => Guide::new(game.rules(), self.network.as_ref().map(|network| Network::clone(network).into())),
        };
        Prover::new(game, winner, 0, guide, self.megabytes)
    }

    /// Under a guide, the odds of a position that one attempt can just prove.
    pub(crate) fn reach(&self) -> Option<f32> {
        self.guide.as_ref().map(|_| CostScale::odds(self.nodes as f32))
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

    pub fn follow(&mut self, guide: ProofGuide) {
        let start = || Game::new(guide.weights.rules());
        let prover = self.prover.get_or_insert_with(|| self.effort.prover(&start(), self.winner));
        prover.set_guide(Guide::of_costs(guide.weights));
    }

    pub fn is_out_of_time(&self) -> bool {
        self.job.check().is_err() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `listed` is how many of the winner's moves have been tried here already. There is no finding if time runs out.
    pub fn examine(&mut self, position: &Position, max_plies: usize, listed: usize) -> Option<Finding> {
        let game = Game::from_position(position.clone());
        let finding = match position.side_to_move() == self.winner {
            true if self.effort.guide.is_some() => {
                self.prove(&game, max_plies).unwrap_or_else(|| self.open_moves(&game, listed))
            }
            true if listed == 0 => {
                self.prove(&game, max_plies).unwrap_or_else(|| self.candidates(&game, FIRST_CANDIDATES))
            }
            true => self.candidates(&game, 3 * listed),
            false => self.replies(game, max_plies),
        };
        (matches!(finding, Finding::Proved { .. }) || !self.is_out_of_time()).then_some(finding)
    }

    /// Starts the prover on a position, and gives the length of the win if these nodes prove it.
    fn attempt(&mut self, game: &Game, max_plies: usize, nodes: u64) -> Option<usize> {
        let stop = self.job.stop_flag();
        let budget = |nodes| Budget { nodes, deadline: self.deadline, stop: &stop };
        let prover = self.prover.get_or_insert_with(|| self.effort.prover(game, self.winner));
        prover.turn_to_without_past(game.position(), max_plies);
        let first = if self.effort.guide.is_some() { nodes.min(self.effort.nodes / TRIAL) } else { nodes };
        let mut plies = prover.run(budget(first));
        if plies.is_none() && first < nodes && prover.cost() < nodes as f32 {
            plies = prover.run(budget(nodes - first));
        }
        self.nodes += prover.nodes();
        plies
    }

    fn prove(&mut self, game: &Game, max_plies: usize) -> Option<Finding> {
        let plies = self.attempt(game, max_plies, self.effort.nodes)?;
        let (prover, mut part) = (self.prover.as_mut()?, PartWriter::new(game.position(), plies));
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

    /// What the attempt that has just failed made of each move.
    fn open_moves(&mut self, game: &Game, listed: usize) -> Finding {
        let mut moves = self.prover.as_ref().map(Prover::open_moves).unwrap_or_default();
        moves.sort_by(|a, b| a.1.total_cmp(&b.1));
        let count = moves.len();
        if let Some(sound) = moves.first().filter(|_| listed == 0).and_then(|&(_, cost)| self.sound_moves(game, cost)) {
            let is_sound = |&(mv, _): &(Move, f32)| game.mirror_images(mv).iter().any(|image| sound.contains(image));
            if moves.iter().any(is_sound) {
                moves.retain(is_sound);
            }
        }
        let with_odds = |&(mv, cost): &(Move, f32)| (mv, CostScale::odds(cost).max(-SEEN));
        Finding::Split { is_whole: moves.len() == count, moves: moves.iter().map(with_odds).collect() }
    }

    /// The engine's best moves, if a position of this cost is worth asking it about, and only a few are good.
    fn sound_moves(&mut self, game: &Game, cost: f32) -> Option<Vec<Move>> {
        let nodes = self.effort.nodes as f32;
        self.effort.network.as_ref().filter(|_| cost > VETTED * nodes)?;
        let lines = self.search(game, (VETTING_SHARE * cost).min(MOST_VETTING * nodes) as u64, VETTED_LINES);
        let least = lines.first()?.1 - VETTING_MARGIN;
        let sound: Vec<Move> = lines.iter().filter(|&&(_, odds)| odds >= least).map(|&(mv, _)| mv).collect();
        (sound.len() < lines.len()).then_some(sound)
    }

    /// The winner's odds, by a short search.
    fn glance(&mut self, position: &Position, max_plies: usize) -> f32 {
        let (game, nodes) = (Game::from_position(position.clone()), self.effort.nodes / 500);
        if self.effort.guide.is_none() {
            let odds = self.search(&game, nodes, 1)[0].1;
            return if position.side_to_move() == self.winner { odds } else { -odds };
        }
        let rest = self.attempt(&game, max_plies, nodes).map_or(self.prover.as_ref().map(Prover::cost), |_| None);
        CostScale::odds(1.0 + nodes as f32 + rest.unwrap_or(0.0)).max(-SEEN)
    }

    fn replies(&mut self, mut game: Game, max_plies: usize) -> Finding {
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
                None => moves.push((reply, self.glance(game.position(), max_plies.saturating_sub(1)))),
            }
            game.take_back();
        }
        Finding::Split { moves, is_whole: true }
    }
}
