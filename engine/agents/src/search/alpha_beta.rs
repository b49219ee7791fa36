//! The inner nodes: principal-variation search with pruning and reductions.

use tafl_engine::{Move, Side};
use tafl_evaluation::{Evaluator, Isa, MAX_EVAL, MAX_PLY};

use super::move_picker::{Stage, Wanted};
use super::transposition::{Bound, Entry};
use super::tuning;
use super::worker::{Threat, Worker};
use crate::score::{DECISIVE, INFINITY, WIN};

impl<E: Evaluator, I: Isa> Worker<'_, E, I> {
    #[inline(always)]
    pub(super) fn search(&mut self, ply: usize, depth: i32, alpha: i32, beta: i32) -> i32 {
        if depth <= 0 || ply >= MAX_PLY {
            return self.isa.enter(
                #[inline(always)]
                || self.quiescence(ply, 0, alpha, beta),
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
    pub(super) fn null_window_search(&mut self, ply: usize, depth: i32, reduction: i32, alpha: i32, beta: i32) -> i32 {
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
        if self.position.berserker().is_some() {
            return self.berserk_node(ply, depth, 0, alpha, beta);
        }
        let is_pv = beta - alpha > 1;
        let escape = match self.threat(ply) {
            Threat::Decided(score) => return score,
            Threat::Escape(escape) => Some(escape),
            Threat::None => None,
        };
        let soonest_win = WIN - ply as i32 - 1;
        if soonest_win <= alpha {
            return soonest_win;
        }
        let entry = self.table.probe(self.key(), ply);
        if let Some(entry) = entry.filter(|entry| !is_pv && entry.depth >= depth && entry.gives_cutoff(alpha, beta)) {
            return entry.score;
        }
        let hash_move = entry.map_or(Move::NONE, |entry| entry.mv);

        let static_eval = if self.prunes() && escape.is_none() && !self.king_is_threatened(ply) {
            Some(self.evaluate())
        } else {
            None
        };
        if let Some(eval) = static_eval.filter(|_| !is_pv && beta.abs() < DECISIVE)
            && let Some(score) = self.prune(ply, depth, self.best_guess(eval, entry), beta)
        {
            return score;
        }
        // Internal iterative reduction: with no hash move, a shallower search finds one cheaply for the next visit.
        if self.prunes() && hash_move == Move::NONE && depth >= 4 {
            depth -= 1;
        }

        let side = self.position.side_to_move();
        let countermove = *self.data.history.countermove(side, self.data.frames[ply - 1].mv);
        let frame = &mut self.data.frames[ply];
        frame.picker.start(
            escape.map_or(Wanted::All, Wanted::Blocks),
            hash_move,
            [frame.killers[0], frame.killers[1], countermove],
        );
        self.try_moves(ply, depth, static_eval, alpha, beta)
    }

    /// Whether the defenders are to move, and would lose their king if they passed.
    #[inline(always)]
    fn king_is_threatened(&mut self, ply: usize) -> bool {
        self.position.side_to_move() == Side::Defenders && {
            self.position.pass();
            let capture = self.position.king_capture(self.data.frames[ply].picker.scratch());
            self.position.pass();
            capture.is_some()
        }
    }

    /// The evaluation, unless an earlier search has shown which way it errs.
    #[inline(always)]
    fn best_guess(&self, eval: i32, entry: Option<Entry>) -> i32 {
        let is_better =
            |entry: &Entry| entry.depth > 0 && entry.score.abs() < MAX_EVAL && entry.gives_cutoff(eval, eval);
        entry.filter(|entry| self.tuning.prunes_by_table && is_better(entry)).map_or(eval, |entry| entry.score)
    }

    /// A score for a calm position that is too good to need its moves searched.
    #[inline(always)]
    fn prune(&mut self, ply: usize, depth: i32, eval: i32, beta: i32) -> Option<i32> {
        if self.tuning.is_reverse_futile(eval, beta, depth) {
            return Some(eval);
        }
        if depth < 2 || eval < beta + self.tuning.null_move_margin || self.data.frames[ply - 1].mv == Move::NONE {
            return None;
        }
        let moves = self.data.frames[ply].picker.scratch();
        self.position.generate(moves);
        if moves.len() < tuning::NULL_MOVE_MOBILITY {
            return None;
        }
        self.nodes += 1;
        self.position.pass();
        self.data.frames[ply].mv = Move::NONE;
        self.data.path.push_null_move(self.position.hash());
        let score = -self.search(ply + 1, self.tuning.null_move_depth(depth, eval - beta), -beta, 1 - beta);
        self.data.path.pop();
        self.position.pass();
        (score >= beta).then_some(if score >= MAX_EVAL { beta } else { score })
    }

    /// `static_eval` is there unless the king is about to escape or to be taken; then no move is skipped.
    #[inline(always)]
    fn try_moves(&mut self, ply: usize, depth: i32, static_eval: Option<i32>, mut alpha: i32, beta: i32) -> i32 {
        let is_pv = beta - alpha > 1;
        let side = self.position.side_to_move();
        let mut best = Entry { mv: Move::NONE, score: -INFINITY, depth, bound: Bound::Upper };
        let (mut failed, mut tried) = ([Move::NONE; 32], 0);
        let is_futile = static_eval.is_some_and(|eval| self.tuning.is_futile(eval, alpha, depth));
        let enough = self.tuning.late_move_count(depth, is_pv);
        self.data.frames[ply + 1].killers = [Move::NONE; 2];
        let (mut last, mut is_refuted_by_force) = (Stage::Quiet, false);
        let (above_rests_on, mut rests_on) = (self.rests_on, i32::MAX);
        // A loss is never claimed while moves are left untried.
        let may_skip = |best: &Entry| best.score > -MAX_EVAL && static_eval.is_some();
        while let Some((mv, stage)) = self.next_move(ply, last) {
            let shortfall = if stage == Stage::Quiet { self.data.frames[ply].picker.shortfall() } else { 0 };
            if may_skip(&best) && self.tuning.is_unlikely(shortfall, depth) {
                break;
            }
            let history = || self.data.history.score(side, mv);
            let reduction = match stage {
                _ if !self.prunes() || depth < 2 => 0,
                Stage::Quiet => self.tuning.late_move_reduction(depth, tried + 1, is_pv, history(), shortfall),
                Stage::Forcing if static_eval.is_some() => {
                    self.tuning.forcing_move_reduction(depth, tried + 1, is_pv, history())
                }
                _ => 0,
            };
            self.rests_on = i32::MAX;
            let score = self.try_move(
                mv,
                ply,
                #[inline(always)]
                |worker, _| match tried {
                    0 => -worker.search(ply + 1, depth - 1, -beta, -alpha),
                    _ => worker.null_window_search(ply + 1, depth - 1, reduction, alpha, beta),
                },
            );
            if self.is_stopped {
                return 0;
            }
            // A cutoff rests on its own move alone.
            rests_on = if score >= beta { self.rests_on } else { rests_on.min(self.rests_on) };
            best.score = best.score.max(score);
            if score > alpha {
                alpha = score;
                best.mv = mv;
                best.bound = Bound::Exact;
                if is_pv {
                    self.update_pv(ply, mv);
                }
                if score >= beta {
                    best.bound = Bound::Lower;
                    is_refuted_by_force = stage == Stage::Forcing;
                    self.learn_from_cutoff(ply, depth, mv, stage, &failed[..tried.min(failed.len())]);
                    break;
                }
            }
            failed[tried % failed.len()] = mv;
            tried += 1;
            if may_skip(&best) && (is_futile || tried >= enough) {
                last = if is_futile { Stage::Forcing } else { Stage::Killers };
            }
        }
        // With no move to try, there was no block.
        best.score = if best.score == -INFINITY { -WIN + ply as i32 + 2 } else { best.score };
        // The evaluation is not meant to see a capture coming.
        if let Some(eval) = static_eval.filter(|_| !is_refuted_by_force) {
            self.learn_correction(eval, &best);
        }
        self.rests_on = above_rests_on.min(rests_on);
        // A score that rests on the road here may be wrong by another. At depth 0, only its move is used.
        self.table.store(self.key(), ply, if rests_on < ply as i32 { Entry { depth: 0, ..best } } else { best });
        best.score
    }

    #[inline(always)]
    fn learn_from_cutoff(&mut self, ply: usize, depth: i32, mv: Move, stage: Stage, failed: &[Move]) {
        let side = self.position.side_to_move();
        let bonus = tuning::history_bonus(depth);
        self.data.history.reward(side, mv, bonus);
        failed.iter().for_each(|&mv| self.data.history.reward(side, mv, -bonus));
        if stage != Stage::Forcing {
            *self.data.history.countermove(side, self.data.frames[ply - 1].mv) = mv;
            let killers = &mut self.data.frames[ply].killers;
            if killers[0] != mv {
                *killers = [mv, killers[0]];
            }
        }
    }
}
