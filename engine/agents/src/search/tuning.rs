//! The search's margins and rates, tuned together by matches on boards of 7, 9 and 11. Scores are
//! 256 to one unit of log-odds.

/// Plies past the horizon in which captures are tried, and in which the king's threats are.
pub const CAPTURE_PLIES: i32 = 4;
pub const THREAT_PLIES: i32 = 2;
/// The most that a capture past the horizon is expected to gain.
pub const CAPTURE_GAIN: i32 = 600;
/// A side with fewer moves than this may be in zugzwang, and is given no null move.
pub const NULL_MOVE_MOBILITY: usize = 10;
/// Half the first window around the last iteration's score.
pub const ASPIRATION_MARGIN: i32 = 40;

/// Reverse futility pruning: whether a position is so far above `beta` that searching it would be a waste.
#[inline(always)]
pub fn is_reverse_futile(eval: i32, beta: i32, depth: i32) -> bool {
    depth <= 4 && eval - 30 - 40 * depth >= beta
}

/// Futility pruning: whether a position is so far below `alpha` that no quiet move will bring it back.
#[inline(always)]
pub fn is_futile(eval: i32, alpha: i32, depth: i32) -> bool {
    depth <= 3 && eval + 150 * depth <= alpha
}

/// The depth at which to search after a null move.
#[inline(always)]
pub fn null_move_depth(depth: i32) -> i32 {
    depth - 3 - depth / 4
}

/// Late-move pruning: how many moves a node tries before it gives up on the quiet ones.
#[inline(always)]
pub fn late_move_count(depth: i32, is_pv: bool) -> usize {
    ((5 + 5 * depth * depth) << i32::from(is_pv)) as usize
}

/// By how many plies to shorten the search of a node's `nth` move, if it is quiet.
#[inline(always)]
pub fn late_move_reduction(depth: i32, nth: usize, is_pv: bool, history: i32) -> i32 {
    (log(depth) * log(nth as i32) * 40 + 800) / 1600 - i32::from(is_pv) - history / 4096
}

/// The same at the root, whose moves are all searched at least one ply further.
#[inline(always)]
pub fn root_reduction(depth: i32, nth: usize) -> i32 {
    late_move_reduction(depth, nth, true, 0).min(depth - 2).max(0)
}

/// What a refutation adds to its move's history, and takes from those that failed before it.
#[inline(always)]
pub fn history_bonus(depth: i32) -> i32 {
    (400 * depth).min(2000)
}

/// Four times the base-2 logarithm, near enough.
#[inline(always)]
fn log(value: i32) -> i32 {
    let whole = (value | 1).ilog2() as i32;
    4 * whole + (value << 2 >> whole & 3)
}
