//! Proofs of forced wins.
//!
//! A win that is found holds against every defence. A full-width search finds
//! short wins and shows that none is shorter, and the best-first prover finds long ones.

mod best_first;
mod full_width;
mod table;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use full_width::{Allowance, FullWidth, Spent};
use tafl_engine::{Game, Move, Side};

use crate::Network;

/// The share of the time and nodes that may be gone after the first full-width pass, and after the best-first one.
const FIRST_PASS: f64 = 0.04;
const BEST_FIRST_PASS: f64 = 0.9;
/// Once there is a proof, this share of the time is kept for following its line.
const LINE_SHARE: f64 = 0.05;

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
    /// The most memory for its tables.
    pub megabytes: usize,
    /// Whether to spend everything on trying every move. That settles short lengths soonest, and misses long wins.
    pub is_full_width: bool,
    /// What leads the search for long wins. Unset, it is the built-in network, or else the heuristic.
    pub network: Option<Arc<Network>>,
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
    /// The winning play against the longest defence that was found. It is cut short if time runs out.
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

    /// A solver with 64 MB and no limit in time. To find long wins, set `time_cap` or `nodes`: with neither, it only tries every move.
    pub fn new(max_plies: usize) -> Solver {
        Solver {
            max_plies,
            time_cap: None,
            nodes: u64::MAX,
            megabytes: 64,
            is_full_width: false,
            network: None,
            stop: Arc::default(),
        }
    }

    /// Looks for a forced win for either side. The game's past counts, as the rules say.
    pub fn solve(&self, game: &Game) -> Solution {
        let started = Instant::now();
        let allowance = |share: f64| Allowance {
            nodes: (self.nodes as f64 * share) as u64,
            deadline: self
                .time_cap
                .and_then(|time| started.checked_add(Duration::try_from_secs_f64(time.as_secs_f64() * share).ok()?)),
        };
        let mut search = FullWidth::new(game, self.megabytes / 4, &self.stop);
        let max_plies = self.max_plies.min(Solver::MAX_PLIES);
        let (mut unexplored, mut long_win) = (0, None);
        search.allowance = allowance(if self.is_full_width { 1.0 - LINE_SHARE } else { FIRST_PASS });
        let mut shortest_win = shortest(&mut search, &mut unexplored, max_plies);
        if shortest_win.is_none() && unexplored <= max_plies && !self.is_full_width {
            let Allowance { nodes, deadline } = allowance(BEST_FIRST_PASS);
            let spent;
            (long_win, spent) =
                best_first::search(self, game, unexplored, nodes.saturating_sub(search.nodes), deadline);
            search.nodes += spent;
            search.allowance = allowance(1.0 - LINE_SHARE);
            shortest_win =
                shortest(&mut search, &mut unexplored, long_win.as_ref().map_or(max_plies, |win| win.plies - 1));
        }
        search.allowance = Allowance { nodes: u64::MAX, ..allowance(1.0) };
        let proof = match (shortest_win, long_win) {
            (Some(winner), _) => {
                let first_move = search.first_move();
                let line = search.line(winner, unexplored);
                let line = if line.is_empty() { Vec::from_iter(first_move) } else { line };
                Some(Proof { winner, plies: unexplored, is_shortest: true, line })
            }
            (None, Some(win)) if win.plies == unexplored && win.line.len() < win.plies => {
                let line = Some(search.line(win.winner, win.plies)).filter(|line| line.len() == win.plies);
                Some(Proof { is_shortest: true, line: line.unwrap_or(win.line), ..win })
            }
            (None, win) => win.map(|win| Proof { is_shortest: win.plies == unexplored, ..win }),
        };
        Solution { proof, plies_ruled_out: unexplored.saturating_sub(1), nodes: search.nodes }
    }
}

/// Tries each length from `unexplored` to `longest`, and stops at the first in which a side wins.
fn shortest(search: &mut FullWidth, unexplored: &mut usize, longest: usize) -> Option<Side> {
    while *unexplored <= longest {
        let last_mover = if *unexplored % 2 == 1 { search.mover() } else { !search.mover() };
        // A rare rule lets a side win on the other's move.
        for side in [last_mover, !last_mover] {
            match search.can_force(side, *unexplored) {
                Ok(true) => return Some(side),
                Ok(false) => {}
                Err(Spent) => return None,
            }
        }
        *unexplored += 1;
    }
    None
}
