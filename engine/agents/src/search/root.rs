//! Iterative deepening over the root's moves.

use tafl_engine::{Dice, Move};
use tafl_evaluation::{Evaluator, Isa, MAX_EVAL, PER_LOGIT};

use super::worker::Worker;
use super::{Analysis, Request, Task, Variation, Watch, tuning};
use crate::score::{DECISIVE, INFINITY, Score};

/// Near an even position, a change in expected score is a quarter of that in log-odds.
const POINTS_PER_SCORE: f64 = 4.0 * PER_LOGIT as f64;

struct RootMove {
    mv: Move,
    /// Exact for the leading moves; for the others, a bound that serves to order them.
    score: i32,
    /// By how much a fallible agent overrates it.
    error: i32,
    /// By the policy, if there is one.
    rating: i32,
    line: Vec<Move>,
}

impl RootMove {
    /// The true score that this move must beat to seem better than `leader`. A win or a loss that
    /// the search has seen to the end is never misjudged.
    fn bar(&self, leader: &RootMove) -> i32 {
        if self.error == leader.error || leader.score.abs() >= DECISIVE {
            return leader.score;
        }
        (leader.score + leader.error - self.error).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// An iteration that stops after `tried` moves may have seen only that those lose. The position is
/// not lost while another move may hold, so the most promising of the rest takes the lead.
fn prefer_untried_to_lost(moves: &mut [RootMove], tried: usize) {
    let untried = (tried..moves.len()).rev().max_by_key(|&index| moves[index].score);
    if let Some(index) = untried.filter(|&index| moves[0].score <= -DECISIVE && moves[index].score > -DECISIVE) {
        moves[..=index].rotate_right(1);
        moves[0].line = vec![moves[0].mv];
    }
}

impl<E: Evaluator, I: Isa> Worker<'_, E, I> {
    pub(super) fn iterative_deepening(&mut self, task: &Task, mut dice: Dice, watch: Option<Watch>) -> Analysis {
        let Task { game, request, depth: max_depth, .. } = *task;
        let mut moves = Vec::new();
        let is_listed = |mv: &Move| !request.folds_mirror_images || game.mirror_images(*mv)[0] == *mv;
        for mv in game.legal_moves().into_iter().filter(is_listed) {
            let error =
                if request.noise > 0.0 { (request.noise * POINTS_PER_SCORE * dice.normal()).round() as i32 } else { 0 };
            moves.push(RootMove { mv, score: -INFINITY, error, rating: 0, line: Vec::new() });
            // Shuffled, so that equal moves are equally likely wherever they are on the board.
            let last = moves.len() - 1;
            moves.swap(last, dice.below(last + 1));
        }
        if self.data.evaluator.has_policy() {
            let legal: Vec<Move> = moves.iter().map(|root| root.mv).collect();
            let mut ratings = vec![0; legal.len()];
            let evaluator = &mut self.data.evaluator;
            let position = &self.position;
            self.isa.enter(
                #[inline(always)]
                || evaluator.rate_moves(position, &legal, &mut ratings),
            );
            moves.iter_mut().zip(ratings).for_each(|(root, rating)| root.rating = rating);
            moves.sort_by_key(|root| -root.rating);
        }
        let hash_move = self.table.probe(self.key(), 0).map(|entry| entry.mv);
        moves.sort_by_key(|root| Some(root.mv) != hash_move);
        let lines = request.lines.min(moves.len());
        let mut analysis = Analysis { variations: Vec::new(), depth: 0, nodes: 0 };
        for depth in 1..=max_depth {
            for first in 0..lines {
                self.isa.enter(
                    #[inline(always)]
                    || self.search_root(&mut moves[first..], depth),
                );
            }
            // Half an iteration still improves one line, but would leave several at mixed depths.
            if !self.is_stopped || lines == 1 {
                let variation = |root: &RootMove| Variation {
                    moves: root.line.clone(),
                    score: Score(root.score),
                    own_score: Score(root.score),
                };
                analysis.variations = moves[..lines].iter().map(variation).collect();
            }
            if self.is_stopped {
                break;
            }
            analysis.depth = depth as u32;
            let is_seen_out = |root: &RootMove| {
                Score(root.score).plies_to_end().is_some_and(|plies| plies as i32 + 2 * i32::from(plies > 1) <= depth)
            };
            // The first iteration always finishes, so that there is a move to give.
            self.check_budget();
            if self.is_stopped || moves[..lines].iter().all(is_seen_out) {
                break;
            }
            if depth <= 2 {
                moves[lines..].sort_by_key(|root| -root.score - root.rating);
            }
            if let Some(watch) = watch.filter(|_| depth < max_depth) {
                watch(&self.report(analysis.clone(), request));
            }
        }
        self.report(analysis, request)
    }

    fn report(&mut self, mut analysis: Analysis, request: &Request) -> Analysis {
        if request.noise == 0.0 {
            analysis.variations.sort_by_key(|variation| -variation.score);
        }
        for variation in &mut analysis.variations {
            variation.score = Score(self.onlookers_score(&variation.moves, variation.score.0));
        }
        Analysis { nodes: self.nodes, ..analysis }
    }

    /// Searches every move to `depth`, and brings the best to the front.
    #[inline(always)]
    fn search_root(&mut self, moves: &mut [RootMove], depth: i32) {
        for index in 0..moves.len() {
            // A loss is never claimed while moves are left untried.
            if self.prunes() && index >= self.tuning.root_move_count(depth) && moves[0].score > -MAX_EVAL {
                break;
            }
            let (mv, previous) = (moves[index].mv, moves[index].score);
            let bar = if index == 0 { -INFINITY } else { moves[index].bar(&moves[0]) };
            let score = self.try_move(
                mv,
                0,
                #[inline(always)]
                |worker, made| {
                    if index == 0 {
                        return worker.aspiration_search(depth, previous);
                    }
                    let is_forcing = made.is_capture() || worker.position.exits().any();
                    let reduction =
                        if is_forcing || !worker.prunes() { 0 } else { worker.tuning.root_reduction(depth, index) };
                    worker.null_window_search(1, depth - 1, reduction, bar, INFINITY)
                },
            );
            if self.is_stopped {
                return prefer_untried_to_lost(moves, index);
            }
            moves[index].score = score;
            if score > bar {
                self.update_pv(0, mv);
                moves[index].line.clone_from(&self.data.frames[0].pv);
                moves[..=index].rotate_right(1);
            }
        }
    }

    /// Scores the move just made, trying first a narrow window around its last score.
    #[inline(always)]
    fn aspiration_search(&mut self, depth: i32, previous: i32) -> i32 {
        let mut margin = if depth < 4 || previous.abs() >= DECISIVE { 2 * INFINITY } else { tuning::ASPIRATION_MARGIN };
        let mut alpha = previous - margin;
        let mut beta = previous + margin;
        loop {
            let score = -self.search(1, depth - 1, -beta.min(INFINITY), -alpha.max(-INFINITY));
            margin *= 3;
            match score {
                _ if self.is_stopped => return score,
                _ if score <= alpha => alpha = score - margin,
                _ if score >= beta => beta = score + margin,
                _ => return score,
            }
        }
    }
}
