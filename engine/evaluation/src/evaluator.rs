//! What the search asks of an evaluation.

use tafl_engine::{Position, Undo};

use crate::vector::Isa;

/// Points for one unit of log-odds.
pub const PER_LOGIT: i32 = 256;
/// No evaluation goes past this.
pub const MAX_EVAL: i32 = 8000;
/// How many moves an evaluation can follow from its start.
pub const MAX_PLY: usize = 96;

/// An evaluation that follows the search down and up its tree. It sees no finished game.
pub trait Evaluator: Clone + Send + 'static {
    /// Starts again from this position.
    fn reset(&mut self, position: &Position);

    /// Follows the move that has just been made in `position`.
    fn push(&mut self, position: &Position, made: &Undo);

    /// Goes back to before the last `push`.
    fn pop(&mut self);

    /// The score for the side to move.
    fn evaluate(&self, isa: impl Isa, position: &Position) -> i32;
}
