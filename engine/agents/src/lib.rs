//! Choosing a move: the heuristic and the network, the search over either, the solver, books and other
//! programs. An [`Agent`] plays one game, and an [`Entrant`] makes one for each thread of a run.
#![warn(missing_docs)]

mod agent;
mod book;
mod entrant;
mod evaluator;
mod external;
mod heuristic;
mod network;
mod score;
mod search;
mod solver;
mod spec;
mod vector;

pub use agent::{Agent, Choice, Forfeit};
pub use book::{Book, BookMove};
pub use entrant::Entrant;
pub use network::Network;
pub use score::Score;
pub use search::{Analysis, Limit, Request, Searcher, Variation};
pub use solver::{Proof, Solution, Solver};
pub use spec::AgentSpec;

/// What the toolkit's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::book::Orientation;
    pub use crate::network::{InputSet, Inputs, Parameters};
    pub use crate::vector::InstructionSet;

    /// For the `fit_heuristic` example.
    pub mod heuristic {
        pub use crate::heuristic::{FAMILIES, WEIGHT_PER_LOGIT, terms};
    }
}
