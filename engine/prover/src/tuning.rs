//! The prover's constants. They were chosen by how far before the end it proves people's games.

/// The longest win by threats alone that is looked for at each new position, by winner.
pub(crate) const FORCING_PLIES: [u8; 2] = [5, 7];
/// How many of the winner's moves are listed at first.
pub(crate) const FIRST_CANDIDATES: usize = 10;

/// What a move costs, as a multiple of the cost of its log-odds. A threat leaves few replies.
pub(crate) const QUIET_MOVE: f32 = 5.0;
pub(crate) const THREAT: f32 = 0.5;
/// The move that won after a sibling reply mostly wins again.
pub(crate) const KILLER: f32 = 0.05;
/// What each turn of the winner's multiplies a cost by. The guide is too hopeful of long lines.
pub(crate) const DEPTH: f32 = 1.7;
/// A move is worked on until it costs this many times the next, which saves going back and forth.
pub(crate) const PATIENCE: f32 = 1.5;
/// What a move loses in log-odds for each unit by which the policy rates it below the best.
pub(crate) const POLICY_WEIGHT: f32 = 0.2;
/// The log-odds past which the guide tells nothing more.
pub(crate) const CERTAIN: f32 = 9.0;

/// What a position with these log-odds for the winner is expected to cost.
pub(crate) fn cost(odds: f32) -> f32 {
    (1.3 * (CERTAIN - odds).clamp(0.0, 20.0)).exp()
}
