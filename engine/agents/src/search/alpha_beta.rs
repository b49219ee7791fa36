//! The inner nodes: principal-variation search with pruning and reductions.

use tafl_engine::{Move, Side};
use tafl_evaluation::{Evaluator, Isa, MAX_EVAL, MAX_PLY};

use super::picker::{Stage, Wanted};
use super::table::{Bound, Entry};
use super::tuning;
use super::worker::{Crisis, Worker};
use crate::score::{DECISIVE, INFINITY, WIN};

impl<E: Evaluator, I: Isa> Worker<'_, E, I> {
    #[inline(always)]
    pub(super) fn search(&mut self, ply: usize, depth: i32, alpha: i32, beta: i32) -> i32 {
        if depth <= 0 || ply >= MAX_PLY {
            return self.isa.enter(
                #[inline(always)]
                || self.settle(ply, 0, alpha, beta),
            );
        }
        self.isa.enter(
            #[inline(always)]
            || self.node(ply, depth, alpha, beta),
        )
    }

    /// Searches the move just made with a null window, less deeply by `reduction`, and looks again
    /// only if it turns out well.
    #[inline(always)]
    pub(super) fn scout(&mut self, ply: usize, depth: i32, reduction: i32, alpha: i32, beta: i32) -> i32 {
        let mut score = -self.search(ply, depth - reduction, -alpha - 1, -alpha);
        if score > alpha && reduction > 0 {
            score = -self.search(ply, depth, -alpha - 1, -alpha);
        }
        if score > alpha && score < beta {
            score = -self.search(ply, depth, -beta, -alpha);
        }
        score
    }

    #[inline(always)]
    fn node(&mut self, ply: usize, mut depth: i32, alpha: i32, beta: i32) -> i32 {
        let is_principal = beta - alpha > 1;
        let escape = match self.crisis(ply) {
            Crisis::Decided(score) => return score,
            Crisis::Escape(escape) => Some(escape),
            Crisis::None => None,
        };
        let soonest_win = WIN - ply as i32 - 1;
        if soonest_win <= alpha {
            return soonest_win;
        }
        let entry = self.table.probe(self.key(), ply);
        if let Some(entry) = entry.filter(|entry| !is_principal && entry.depth >= depth && entry.settles(alpha, beta)) {
            return entry.score;
        }
        let remembered = entry.map_or(Move::NONE, |entry| entry.mv);

        let calm_eval = if escape.is_none() && !self.king_is_threatened(ply) { Some(self.evaluate()) } else { None };
        if let Some(eval) = calm_eval.filter(|_| !is_principal && beta.abs() < DECISIVE)
            && let Some(score) = self.prune(ply, depth, eval, beta)
        {
            return score;
        }
        // With no move remembered, a shallower search finds one cheaply for the next visit.
        if remembered == Move::NONE && depth >= 4 {
            depth -= 1;
        }

        let side = self.position.side_to_move();
        let reply = *self.memory.history.reply(side, self.memory.frames[ply - 1].mv);
        let frame = &mut self.memory.frames[ply];
        frame.picker.start(
            escape.map_or(Wanted::All, Wanted::Blocks),
            remembered,
            [frame.killers[0], frame.killers[1], reply],
        );
        self.try_moves(ply, depth, calm_eval, alpha, beta)
    }

    /// Whether the defenders are to move, and would lose their king if they passed.
    #[inline(always)]
    fn king_is_threatened(&mut self, ply: usize) -> bool {
        self.position.side_to_move() == Side::Defenders && {
            self.position.pass();
            let capture = self.position.king_capture(self.memory.frames[ply].picker.scratch());
            self.position.pass();
            capture.is_some()
        }
    }

    /// A score for a calm position that is too good to need its moves searched.
    #[inline(always)]
    fn prune(&mut self, ply: usize, depth: i32, eval: i32, beta: i32) -> Option<i32> {
        if tuning::is_safely_above(eval, beta, depth) {
            return Some(eval);
        }
        if depth < 2 || eval < beta || self.memory.frames[ply - 1].mv == Move::NONE {
            return None;
        }
        self.nodes += 1;
        self.position.pass();
        self.memory.frames[ply].mv = Move::NONE;
        self.memory.trail.push_pass(self.position.hash());
        let score = -self.search(ply + 1, tuning::depth_after_pass(depth), -beta, 1 - beta);
        self.memory.trail.pop();
        self.position.pass();
        (score >= beta).then_some(if score >= MAX_EVAL { beta } else { score })
    }

    /// `calm_eval` is there unless the king is about to escape or to be taken; then no move is skipped.
    #[inline(always)]
    fn try_moves(&mut self, ply: usize, depth: i32, calm_eval: Option<i32>, mut alpha: i32, beta: i32) -> i32 {
        let is_principal = beta - alpha > 1;
        let side = self.position.side_to_move();
        let mut best = Entry { mv: Move::NONE, score: -INFINITY, depth, bound: Bound::AtMost };
        let (mut failed, mut tried) = ([Move::NONE; 32], 0);
        let is_hopeless = calm_eval.is_some_and(|eval| tuning::is_hopelessly_below(eval, alpha, depth));
        let enough = tuning::moves_worth_trying(depth, is_principal);
        self.memory.frames[ply + 1].killers = [Move::NONE; 2];
        let mut last = Stage::Quiet;
        while let Some((mv, stage)) = self.memory.frames[ply].picker.next(&self.position, &self.memory.history, last) {
            let reduction = match stage {
                Stage::Quiet if depth >= 2 => {
                    tuning::reduction(depth, tried + 1, is_principal, self.memory.history.score(side, mv))
                        .clamp(0, depth - 1)
                }
                _ => 0,
            };
            let score = self.try_move(
                mv,
                ply,
                #[inline(always)]
                |worker, _| match tried {
                    0 => -worker.search(ply + 1, depth - 1, -beta, -alpha),
                    _ => worker.scout(ply + 1, depth - 1, reduction, alpha, beta),
                },
            );
            if self.is_stopped {
                return 0;
            }
            best.score = best.score.max(score);
            if score > alpha {
                (alpha, best.mv, best.bound) = (score, mv, Bound::Exact);
                if is_principal {
                    self.extend_line(ply, mv);
                }
                if score >= beta {
                    best.bound = Bound::AtLeast;
                    self.learn_from_cutoff(ply, depth, mv, stage, &failed[..tried.min(failed.len())]);
                    break;
                }
            }
            failed[tried % failed.len()] = mv;
            tried += 1;
            // A loss is never claimed while moves are left untried.
            if best.score > -MAX_EVAL && calm_eval.is_some() && (is_hopeless || tried >= enough) {
                last = if is_hopeless { Stage::Forcing } else { Stage::Killers };
            }
        }
        // With no move to try, there was no block.
        best.score = if best.score == -INFINITY { -WIN + ply as i32 + 2 } else { best.score };
        self.table.store(self.key(), ply, best);
        best.score
    }

    #[inline(always)]
    fn learn_from_cutoff(&mut self, ply: usize, depth: i32, mv: Move, stage: Stage, failed: &[Move]) {
        let side = self.position.side_to_move();
        let bonus = tuning::history_bonus(depth);
        self.memory.history.reward(side, mv, bonus);
        failed.iter().for_each(|&mv| self.memory.history.reward(side, mv, -bonus));
        if stage != Stage::Forcing {
            *self.memory.history.reply(side, self.memory.frames[ply - 1].mv) = mv;
            let killers = &mut self.memory.frames[ply].killers;
            if killers[0] != mv {
                *killers = [mv, killers[0]];
            }
        }
    }
}
