//! Choosing a move: the heuristic and the network, the search over either, the solver, books and other programs.
#![warn(missing_docs)]

mod agent;
mod book;
mod entrant;
mod evaluator;
mod external;
/// For the `fit_heuristic` example alone; it may change in any release.
#[doc(hidden)]
pub mod heuristic;
mod network;
mod score;
mod search;
mod solver;
mod spec;
mod vector;

pub use agent::{Agent, Choice, Forfeit};
pub use book::{Book, BookMove, Orientation};
pub use entrant::Entrant;
pub use network::{InputSet, Inputs, Network, Parameters};
pub use score::Score;
pub use search::{Analysis, Limit, Request, Searcher, Variation};
pub use solver::{Proof, Solution, Solver};
pub use spec::AgentSpec;
pub use vector::InstructionSet;
