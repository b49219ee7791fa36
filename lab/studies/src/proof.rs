//! A set-up can be lost before it starts, as when the attackers already stand in a ring.

use serde::{Deserialize, Serialize};
use tafl_agents::{Proof, Solver};
use tafl_engine::{Game, Move, Rules, Side};

const PLIES: usize = 15;
const NODES: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProvedStart {
    pub winner: Side,
    pub plies: usize,
    pub line: Vec<String>,
}

impl ProvedStart {
    /// What a fraction of a second can prove.
    pub fn of(rules: &Rules) -> Option<ProvedStart> {
        let mut solver = Solver::new(PLIES);
        solver.nodes = NODES;
        solver.megabytes = 4;
        let Proof { winner, plies, line, .. } = solver.solve(&Game::new(rules)).proof?;
        Some(ProvedStart { winner, plies, line: line.iter().map(Move::to_string).collect() })
    }

    pub fn sentence(&self) -> String {
        format!("The start is a proved win for the {}: {}", self.winner, self.line.join(" "))
    }
}
