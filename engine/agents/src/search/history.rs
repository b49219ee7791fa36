//! Which quiet moves have been refuting others lately.

use tafl_engine::{Line, Move, Side, Square};

const LIMIT: i32 = 8192;
const MOVES: usize = 1 << 16;

pub(super) struct History {
    by_move: Box<[[i16; MOVES]; 2]>,
    /// Each square is held under both of its lines, so that a move finds it without turning itself.
    by_target: [[[i16; 32]; Line::COUNT]; 2],
    /// By the square where the last move stopped.
    countermoves: [[Move; Square::COUNT]; 2],
}

/// Moves a value toward the limit by less the nearer it is, so that old news fades.
#[inline(always)]
pub(super) fn nudged(value: i32, bonus: i32, limit: i32) -> i32 {
    value + bonus - value * bonus.abs() / limit
}

#[inline(always)]
fn nudge(value: &mut i16, bonus: i32) -> i16 {
    *value = nudged((*value).into(), bonus, LIMIT) as i16;
    *value
}

impl History {
    pub fn new() -> History {
        let by_move = vec![[0; MOVES]; 2].into_boxed_slice().try_into().expect("there are two sides");
        History { by_move, by_target: [[[0; 32]; Line::COUNT]; 2], countermoves: [[Move::NONE; Square::COUNT]; 2] }
    }

    #[inline(always)]
    pub fn score(&self, side: Side, mv: Move) -> i32 {
        let (line, _, to) = mv.path();
        i32::from(self.by_move[side as usize][usize::from(mv.to_bits())])
            + i32::from(self.by_target[side as usize][line.index()][usize::from(to)])
    }

    #[inline(always)]
    pub fn reward(&mut self, side: Side, mv: Move, bonus: i32) {
        let (line, _, to) = mv.path();
        let by_target = &mut self.by_target[side as usize];
        nudge(&mut self.by_move[side as usize][usize::from(mv.to_bits())], bonus);
        by_target[line.crossing(to).index()][usize::from(line.number())] =
            nudge(&mut by_target[line.index()][usize::from(to)], bonus);
    }

    #[inline(always)]
    pub fn countermove(&mut self, side: Side, to_move: Move) -> &mut Move {
        &mut self.countermoves[side as usize][to_move.to().index()]
    }
}
