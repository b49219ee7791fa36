//! What the search asks of an evaluation.

use tafl_engine::{Move, Position, Side, Undo};

use crate::vector::Isa;

/// Points for one unit of log-odds.
pub const PER_LOGIT: i32 = 256;
/// No evaluation goes past this.
pub const MAX_EVAL: i32 = 8000;
/// What a draw is worth to a side in its own view. That is about what an even position is, since a
/// view discounts a win that is far off.
pub const DRAW_IN_A_VIEW: f64 = 0.35;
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

    /// Whether it rates moves.
    fn has_policy(&self) -> bool {
        false
    }

    /// Writes how promising each of the position's moves is, if it has a policy.
    fn rate_moves(&mut self, _position: &Position, _moves: &[Move], _ratings: &mut [i32]) {}

    /// Whether the two sides value positions differently.
    fn has_views(&self) -> bool {
        false
    }

    /// From now on it judges as this side does, or else as an onlooker.
    fn take_view(&mut self, _side: Option<Side>) {}
}
