//! Choosing a move: the search over the heuristic or a network, the solver, books and other
//! programs. An [`Agent`] plays one game, and an [`Entrant`] makes one for each thread of a run.
#![warn(missing_docs)]

mod agent;
mod book;
mod entrant;
mod external;
mod network;
mod score;
mod search;
mod solver;
mod spec;

pub use agent::{Agent, Choice, Forfeit};
pub use book::{Book, BookMove};
pub use entrant::Entrant;
pub use network::Network;
pub use score::Score;
pub use search::{Analysis, Limit, Request, Searcher, Variation};
pub use solver::{Proof, Solution, Solver};
pub use spec::AgentSpec;
