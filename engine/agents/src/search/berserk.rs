//! The nodes inside a berserker's run, where the side that has just moved is to move again.

use tafl_evaluation::{Evaluator, Isa, MAX_PLY};

use super::worker::Worker;
use crate::score::INFINITY;

impl<E: Evaluator, I: Isa> Worker<'_, E, I> {
    /// Scores the position for the side that is not to move, as the node above expects. A whole run counts as
    /// one ply of depth. With no depth left, `past` is how far beyond the horizon it is.
    #[inline(never)]
    pub(super) fn berserk_node(&mut self, ply: usize, depth: i32, past: i32, alpha: i32, beta: i32) -> i32 {
        -self.isa.enter(
            #[inline(always)]
            || self.try_berserk_moves(ply, depth, past, -beta, -alpha),
        )
    }

    #[inline(always)]
    fn try_berserk_moves(&mut self, ply: usize, depth: i32, past: i32, alpha: i32, beta: i32) -> i32 {
        if ply >= MAX_PLY {
            return self.evaluate();
        }
        let mut best = -INFINITY;
        self.position.generate(self.data.frames[ply].picker.scratch());
        for index in 0..self.data.frames[ply].picker.scratch().len() {
            let mv = self.data.frames[ply].picker.scratch()[index];
            let alpha = alpha.max(best);
            let score = self.try_move(
                mv,
                ply,
                #[inline(always)]
                |worker, _| match (depth, index) {
                    (..=0, _) => -worker.quiescence(ply + 1, past, -beta, -alpha),
                    (_, 0) => -worker.search(ply + 1, depth, -beta, -alpha),
                    _ => worker.null_window_search(ply + 1, depth, 0, alpha, beta),
                },
            );
            if score > alpha {
                self.update_pv(ply, mv);
            }
            best = best.max(score);
            if best >= beta || self.is_stopped {
                break;
            }
        }
        best
    }
}
