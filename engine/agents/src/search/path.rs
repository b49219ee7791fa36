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

/// A score that repetition or the quiet limit gives.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// For the side that has just moved.
    pub score: i32,
    /// The ply of the earliest position that it depends on; negative if that is before the root.
    pub rests_on: i32,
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

    /// The latest ply from which the count of quiet plies is the same by any road.
    #[inline(always)]
    pub fn before_last_capture(&self, ply: usize) -> i32 {
        ply as i32 - self.last().quiet as i32 - 1
    }

    /// What the past says of the position, if it settles it. `ply` counts from the root.
    #[inline(always)]
    pub fn verdict(&self, position: &Position, ply: usize) -> Option<Verdict> {
        let last = self.last();
        let repetition =
            if self.filter[last.hash as usize % FILTER] == 1 { None } else { self.repetition(position, ply) };
        let quiet_draw = || Verdict { score: 0, rests_on: self.before_last_capture(ply) };
        repetition.or((last.quiet >= self.quiet_limit).then(quiet_draw))
    }

    /// A cycle inside the search can be gone round again, so it counts as if it had been.
    #[inline(never)]
    fn repetition(&self, position: &Position, ply: usize) -> Option<Verdict> {
        let last = self.last();
        let rules = position.rules();
        let mover = !position.side_to_move();
        let distances =
            (4..=last.window).step_by(2).filter(|back| self.steps[self.steps.len() - 1 - back].hash == last.hash);
        let nearest = distances.clone().next()?;
        let winner = rules.repetition_winner(mover);
        let (stake, distance) = match distances.clone().nth(rules.repetition_count() - 2) {
            Some(furthest) if winner.is_some() => (WIN - ply as i32, furthest),
            _ if nearest <= ply => (MAX_EVAL, nearest),
            _ => return None,
        };
        let score = match winner {
            // Where repetition is ignored, going round for ever is no better than a draw.
            None | Some(Winner::Draw) => 0,
            Some(winner) if winner == mover.into() => stake,
            Some(_) => -stake,
        };
        Some(Verdict { score, rests_on: ply as i32 - distance as i32 })
    }
}
