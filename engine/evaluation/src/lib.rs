//! What a position is worth: the heuristic, the network, and the vector code under them. Nothing here
//! knows of the search, which follows an [`Evaluator`] down its tree.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod evaluator;
pub mod heuristic;
mod likeness;
mod line_ends;
mod network;
#[cfg(test)]
mod tests;
mod vector;

pub use evaluator::{DRAW_IN_A_VIEW, Evaluator, MAX_EVAL, MAX_PLY, PER_LOGIT};
pub use heuristic::Heuristic;
pub use likeness::{is_another_game, is_won_otherwise, presets_by_likeness};
pub use network::{
    Accumulator, InputSet, Inputs, Orbits, PARAMETER_LIMIT, Parameters, PolicyOutputs, RATING_PER_LOGIT, Shape,
    TENSOR_NAMES, Tensors, Weights,
};
pub use vector::{InstructionSet, Isa, WithIsa};
