//! Proofs of forced wins.
//!
//! The loser's every move is always tried, so a win that is found is a true one. The winner's moves
//! are first narrowed to threats, which finds long wins soon, and then all tried, which shows that no
//! win is shorter.

mod prover;
mod table;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use prover::{Allowance, Prover, Spent, Width};
use tafl_engine::{Game, Move, Side};

/// Each pass, and the share of the time and nodes that may be gone when it ends.
const PASSES: [(Width, f64); 4] =
    [(Width::All, 0.05), (Width::Threats(1), 0.2), (Width::Threats(3), 0.55), (Width::All, 1.0)];

/// Once there is a proof, this share of the time is kept for following its line.
const LINE_SHARE: f64 = 0.2;

/// How far to look for a forced win.
///
/// ```
/// use tafl_engine::{Game, Position, Rules, Side};
///
/// let position = Position::parse(&Rules::preset("brandubh")?, "/7/7/2K4/7/5t1/5t1/7/", Side::Defenders)?;
/// let proof = tafl_agents::Solver::new(5).solve(&Game::from_position(position)).proof.unwrap();
/// assert_eq!((proof.winner, proof.plies), (Side::Defenders, 3));
/// # Ok::<(), tafl_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solver {
    /// The longest win to look for, up to [`Solver::MAX_PLIES`].
    pub max_plies: usize,
    /// When to give up.
    pub time_cap: Option<Duration>,
    /// After how many moves to give up. Unlike `time_cap`, this gives the same answer on every run.
    pub nodes: u64,
    /// The most memory for its table.
    pub megabytes: usize,
    /// Raise this from another thread to have the answer at once.
    pub stop: Arc<AtomicBool>,
}

/// A win against any defence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// Who wins.
    pub winner: Side,
    /// The game ends within this many plies.
    pub plies: usize,
    /// Whether every shorter win has been ruled out.
    pub is_shortest: bool,
    /// The winning play against the longest defence. It is cut short if time runs out.
    pub line: Vec<Move>,
}

/// What a [`Solver`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The win, if one was proved.
    pub proof: Option<Proof>,
    /// Neither side can force a win within this many plies.
    pub plies_ruled_out: usize,
    /// Moves made.
    pub nodes: u64,
}

impl Solver {
    /// The longest win that can be looked for.
    pub const MAX_PLIES: usize = 200;

    /// A solver with 64 MB and no limit in time.
    pub fn new(max_plies: usize) -> Solver {
        Solver { max_plies, time_cap: None, nodes: u64::MAX, megabytes: 64, stop: Arc::default() }
    }

    /// Looks for a forced win for either side. The game's past counts, as the rules say.
    pub fn solve(&self, game: &Game) -> Solution {
        let (started, mover) = (Instant::now(), game.position().side_to_move());
        let mut prover = Prover::new(game, self.megabytes, &self.stop);
        let (mut found, mut unexplored): (Option<(Side, usize, Width)>, usize) = (None, 0);
        let deadline = |share: f64| self.time_cap.and_then(|time| started.checked_add(time.mul_f64(share)));
        let mut first_move = None;
        for (width, share) in PASSES {
            prover.allowance = Allowance {
                nodes: (self.nodes as f64 * share) as u64,
                deadline: deadline(if found.is_some() { share.min(1.0 - LINE_SHARE) } else { share }),
            };
            let longest = found.map_or(self.max_plies.min(Solver::MAX_PLIES), |found| found.1.saturating_sub(1));
            let lengths = unexplored..=longest;
            'pass: for plies in lengths {
                // Only a rare rule lets a side win on the other's move, so threats leave that out.
                let last_mover = if plies % 2 == 1 { mover } else { !mover };
                for side in [last_mover, !last_mover].into_iter().take(if width == Width::All { 2 } else { 1 }) {
                    if found.is_some_and(|found| found.0 != side) {
                        continue;
                    }
                    match prover.can_force(side, plies, width) {
                        Ok(false) => continue,
                        Ok(true) => {
                            found = Some((side, plies, width));
                            first_move = prover.first_move();
                        }
                        Err(Spent) => {}
                    }
                    break 'pass;
                }
                unexplored += usize::from(width == Width::All);
            }
            if found.is_some_and(|found| found.1 == unexplored) {
                break;
            }
        }
        prover.allowance = Allowance { nodes: u64::MAX, deadline: deadline(1.0) };
        let proof = found.map(|(winner, plies, width)| {
            let line = prover.line(winner, plies, width);
            let line = if line.is_empty() { Vec::from_iter(first_move) } else { line };
            Proof { winner, plies, is_shortest: plies == unexplored, line }
        });
        Solution { proof, plies_ruled_out: unexplored.saturating_sub(1), nodes: prover.nodes }
    }
}
