//! Quiescence search, past the horizon: only captures, the king's threats and their answers.

use tafl_engine::{Move, Side};
use tafl_evaluation::{Evaluator, Isa, MAX_PLY};

use super::move_picker::{Stage, Wanted};
use super::worker::{Threat, Worker};
use crate::score::WIN;

impl<E: Evaluator, I: Isa> Worker<'_, E, I> {
    /// Scores a position `past` plies beyond the horizon.
    #[inline(always)]
    pub(super) fn quiescence(&mut self, ply: usize, past: i32, alpha: i32, beta: i32) -> i32 {
        if self.position.berserker().is_some() {
            return self.berserk_node(ply, 0, past, alpha, beta);
        }
        let (wanted, floor) = match self.threat(ply) {
            Threat::Decided(score) => return score,
            _ if ply >= MAX_PLY => return self.evaluate(),
            Threat::Escape(escape) => (Wanted::Blocks(escape), -WIN + ply as i32 + 2),
            Threat::None => {
                let eval = self.evaluate();
                let captures = past < self.tuning.capture_plies && eval + self.tuning.capture_gain > alpha;
                let threats = past < self.tuning.threat_plies && self.position.side_to_move() == Side::Defenders;
                if eval >= beta || !self.prunes() || !(captures || threats) {
                    return eval;
                }
                (Wanted::Forcing { captures, threats }, eval)
            }
        };
        self.isa.enter(
            #[inline(always)]
            || self.try_forcing_moves(ply, past, wanted, floor, alpha, beta),
        )
    }

    /// Tries the forcing moves of a position that is worth at least `floor`.
    #[inline(always)]
    fn try_forcing_moves(&mut self, ply: usize, past: i32, wanted: Wanted, floor: i32, alpha: i32, beta: i32) -> i32 {
        let (mut best, is_pv) = (floor, beta - alpha > 1);
        self.data.frames[ply].picker.start(wanted, Move::NONE, [Move::NONE; 3]);
        while let Some((mv, _)) = self.next_move(ply, Stage::Forcing) {
            let alpha = alpha.max(best);
            let score = self.try_move(
                mv,
                ply,
                #[inline(always)]
                |worker, _| -worker.quiescence(ply + 1, past + 1, -beta, -alpha),
            );
            if is_pv && score > alpha {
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
