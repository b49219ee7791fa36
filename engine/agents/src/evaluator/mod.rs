//! What the search asks of an evaluation.

pub(crate) mod line_ends;

use tafl_engine::{Position, Undo};

use crate::vector::Isa;

/// An evaluation that follows the search down and up its tree. It sees no finished game.
pub(crate) trait Evaluator: Clone + Send + 'static {
    /// Starts again from this position.
    fn reset(&mut self, position: &Position);

    /// Follows the move that has just been made in `position`.
    fn push(&mut self, position: &Position, made: &Undo);

    /// Goes back to before the last `push`.
    fn pop(&mut self);

    /// The score for the side to move.
    fn evaluate(&self, isa: impl Isa, position: &Position) -> i32;
}

#[cfg(test)]
mod tests;
