//! The positions of the game and of the line being searched, for repetition and the quiet limit.

use tafl_engine::{Game, Position, Winner};

use crate::score::WIN;
use tafl_evaluation::MAX_EVAL;

const FILTER: usize = 4096;

#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    /// Plies since the last capture.
    quiet: usize,
    /// Plies since the last capture or pass: how far back a repetition can lie.
    window: usize,
}

pub(super) struct Path {
    steps: Vec<Step>,
    /// How many steps have each hash ending, so that most positions need no scan.
    filter: Box<[u8; FILTER]>,
    quiet_limit: usize,
}

impl Path {
    pub fn new() -> Path {
        Path { steps: Vec::new(), filter: Box::new([0; FILTER]), quiet_limit: usize::MAX }
    }

    pub fn reset(&mut self, game: &Game) {
        while !self.steps.is_empty() {
            self.pop();
        }
        for (quiet, &hash) in game.since_last_capture().iter().enumerate() {
            self.push_step(Step { hash, quiet, window: quiet });
        }
        self.quiet_limit = game.rules().quiet_limit().unwrap_or(usize::MAX);
    }

    #[inline(always)]
    fn last(&self) -> Step {
        self.steps[self.steps.len() - 1]
    }

    #[inline(always)]
    fn push_step(&mut self, step: Step) {
        let count = &mut self.filter[step.hash as usize % FILTER];
        *count = count.wrapping_add(1);
        self.steps.push(step);
    }

    #[inline(always)]
    pub fn push(&mut self, hash: u64, captured: bool) {
        let last = self.last();
        self.push_step(if captured {
            Step { hash, quiet: 0, window: 0 }
        } else {
            Step { hash, quiet: last.quiet + 1, window: last.window + 1 }
        });
    }

    pub fn push_null_move(&mut self, hash: u64) {
        self.push_step(Step { hash, quiet: self.last().quiet, window: 0 });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            let count = &mut self.filter[step.hash as usize % FILTER];
            *count = count.wrapping_sub(1);
        }
    }

    /// Whether one more quiet move draws the game.
    #[inline(always)]
    pub fn is_last_quiet_ply(&self) -> bool {
        self.last().quiet + 1 >= self.quiet_limit
    }

    /// The score for the side that has just moved, if the past settles it. `ply` counts from the root.
    #[inline(always)]
    pub fn verdict(&self, position: &Position, ply: usize) -> Option<i32> {
        let last = self.last();
        let repetition =
            if self.filter[last.hash as usize % FILTER] == 1 { None } else { self.repetition(position, ply) };
        repetition.or((last.quiet >= self.quiet_limit).then_some(0))
    }

    /// A cycle inside the search can be gone round again, so it counts as if it had been.
    #[inline(never)]
    fn repetition(&self, position: &Position, ply: usize) -> Option<i32> {
        let (last, rules, mover) = (self.last(), position.rules(), !position.side_to_move());
        let mut distances =
            (4..=last.window).step_by(2).filter(|back| self.steps[self.steps.len() - 1 - back].hash == last.hash);
        let nearest = distances.next()?;
        // Where repetition is ignored, only a cycle that both sides choose now keeps the game from ending.
        let Some(winner) = rules.repetition_winner(mover) else { return (nearest <= ply).then_some(0) };
        let stake = match 2 + distances.count() >= rules.repetition_count() {
            true => WIN - ply as i32,
            false if nearest <= ply => MAX_EVAL,
            false => return None,
        };
        Some(match winner {
            Winner::Draw => 0,
            _ if winner == mover.into() => stake,
            _ => -stake,
        })
    }
}
