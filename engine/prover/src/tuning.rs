//! The prover's constants. Those for a network of scores were chosen by how far before the end it proves people's
//! games, and those for learned costs on Brandubh's openings.

/// The longest win by threats alone that is looked for at each new position, by winner.
pub(crate) const FORCING_PLIES: [u8; 2] = [5, 7];
/// How many of the winner's moves are listed at first.
pub(crate) const FIRST_CANDIDATES: usize = 10;

/// How far the search trusts its guide.
#[derive(Clone, Copy)]
pub(crate) struct Trust {
    /// What the move that won after a sibling reply costs, as a multiple of its own cost. It mostly wins again.
    pub killer: f32,
    /// What each turn of the winner's multiplies a cost by. A guide is too hopeful of long lines.
    pub depth: f32,
    /// A move is worked on until it costs this many times the next, which saves going back and forth.
    pub patience: f32,
}

pub(crate) const TRUST_IN_SCORES: Trust = Trust { killer: 0.05, depth: 1.7, patience: 1.5 };
pub(crate) const TRUST_IN_COSTS: Trust = Trust { killer: 0.5, depth: 1.3, patience: 1.2 };

/// What a move costs, as a multiple of the cost of its log-odds. A threat leaves few replies.
pub(crate) const QUIET_MOVE: f32 = 5.0;
pub(crate) const THREAT: f32 = 0.5;
/// What a move loses in log-odds for each unit by which the policy rates it below the best.
pub(crate) const POLICY_WEIGHT: f32 = 0.2;
/// The log-odds past which a score tells nothing more.
pub(crate) const CERTAIN: f32 = 9.0;

/// What a position with these log-odds for the winner is expected to cost.
pub(crate) fn cost(odds: f32) -> f32 {
    (1.3 * (CERTAIN - odds).clamp(0.0, 20.0)).exp()
}
