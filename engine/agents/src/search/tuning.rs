//! The search's margins and rates, tuned by matches on boards of 7, 9 and 11. Scores are 256 to one
//! unit of log-odds.

use tafl_engine::Rules;
use tafl_evaluation::{PER_LOGIT, RATING_PER_LOGIT};

/// A side with fewer moves than this may be in zugzwang, and is given no null move.
pub const NULL_MOVE_MOBILITY: usize = 10;
/// Half the first window around the last iteration's score.
pub const ASPIRATION_MARGIN: i32 = 40;

/// What one unit of a policy's log-odds is worth in history.
const HISTORY_PER_LOGIT: i32 = 5760;

/// The margins that depend on how well the moves are ordered.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Plies past the horizon in which captures are tried, and in which the king's threats are.
    pub capture_plies: i32,
    pub threat_plies: i32,
    /// The most that a capture past the horizon is expected to gain.
    pub capture_gain: i32,
    /// How far above `beta` a position must be for a null move.
    pub null_move_margin: i32,
    /// Whether a score in the table, from a shallower search, stands in for the evaluation in pruning.
    pub prunes_by_table: bool,
    reverse_futility_base: i32,
    reverse_futility_per_ply: i32,
    futility_per_ply: i32,
    /// In quarters of a move.
    late_moves_base: i32,
    late_moves_per_square: i32,
    /// The same at the root, if any are skipped there.
    root_moves_per_square: Option<i32>,
    /// Whether moves are skipped for their ratings alone.
    skips_unlikely_moves: bool,
    /// In 16ths of a ply, as is the next for each unit of log-odds above `beta`.
    null_move_reduction: i32,
    null_move_per_logit: i32,
    /// In 1600ths of a ply.
    reduction_base: i32,
    reduction_slope: i32,
    reduction_per_logit: i32,
    root_reduction_slope: i32,
    /// The slope for captures and threats, if they are reduced.
    forcing_reduction_slope: Option<i32>,
}

impl Tuning {
    const BY_HISTORY: Tuning = Tuning {
        capture_plies: 4,
        threat_plies: 2,
        capture_gain: 600,
        null_move_margin: 0,
        prunes_by_table: false,
        reverse_futility_base: 30,
        reverse_futility_per_ply: 40,
        futility_per_ply: 150,
        late_moves_base: 20,
        late_moves_per_square: 20,
        root_moves_per_square: None,
        skips_unlikely_moves: false,
        null_move_reduction: 48,
        null_move_per_logit: 0,
        reduction_base: 800,
        reduction_slope: 40,
        reduction_per_logit: 0,
        root_reduction_slope: 40,
        forcing_reduction_slope: None,
    };
    const BY_POLICY: Tuning = Tuning {
        reverse_futility_base: 12,
        reverse_futility_per_ply: 36,
        futility_per_ply: 190,
        late_moves_base: 20,
        late_moves_per_square: 4,
        root_moves_per_square: Some(16),
        skips_unlikely_moves: true,
        null_move_reduction: 64,
        null_move_per_logit: 64,
        reduction_base: 1500,
        reduction_slope: 40,
        reduction_per_logit: 700,
        root_reduction_slope: 42,
        forcing_reduction_slope: Some(33),
        ..Tuning::BY_HISTORY
    };
    /// Where the whole edge is a goal, the king has many idle threats, which cost more than they find.
    const BY_POLICY_TO_THE_EDGE: Tuning = Tuning {
        capture_plies: 2,
        threat_plies: 0,
        capture_gain: 800,
        null_move_margin: 60,
        prunes_by_table: true,
        reverse_futility_base: 40,
        reverse_futility_per_ply: 50,
        ..Tuning::BY_POLICY
    };

    pub fn new(has_policy: bool, rules: &Rules) -> Tuning {
        match has_policy {
            false => Tuning::BY_HISTORY,
            true if rules.escapes_by_edge() && rules.size() >= 9 => Tuning::BY_POLICY_TO_THE_EDGE,
            true => Tuning::BY_POLICY,
        }
    }

    /// Reverse futility pruning: whether a position is so far above `beta` that searching it would be a waste.
    #[inline(always)]
    pub fn is_reverse_futile(&self, eval: i32, beta: i32, depth: i32) -> bool {
        depth <= 4 && eval - self.reverse_futility_base - self.reverse_futility_per_ply * depth >= beta
    }

    /// Futility pruning: whether a position is so far below `alpha` that no quiet move will bring it back.
    #[inline(always)]
    pub fn is_futile(&self, eval: i32, alpha: i32, depth: i32) -> bool {
        depth <= 3 && eval + self.futility_per_ply * depth <= alpha
    }

    /// Late-move pruning: how many moves a node tries before it gives up on the quiet ones.
    #[inline(always)]
    pub fn late_move_count(&self, depth: i32, is_pv: bool) -> usize {
        (((self.late_moves_base + self.late_moves_per_square * depth * depth) / 4) << i32::from(is_pv)) as usize
    }

    /// Whether a quiet move that is rated `shortfall` below the best such is not worth a search.
    #[inline(always)]
    pub fn is_unlikely(&self, shortfall: i32, depth: i32) -> bool {
        self.skips_unlikely_moves && shortfall > (32 + 13 * depth) * (HISTORY_PER_LOGIT / 10)
    }

    /// The depth at which to search after a null move, in a position that is `lead` above `beta`.
    #[inline(always)]
    pub fn null_move_depth(&self, depth: i32, lead: i32) -> i32 {
        depth - (self.null_move_reduction + 4 * depth + lead.min(400) * self.null_move_per_logit / PER_LOGIT) / 16
    }

    /// By how many plies to shorten the search of a node's `nth` move, if it is quiet and is
    /// rated `shortfall` below the best such.
    #[inline(always)]
    pub fn late_move_reduction(&self, depth: i32, nth: usize, is_pv: bool, history: i32, shortfall: i32) -> i32 {
        let lateness = log(depth) * log(nth as i32) * self.reduction_slope;
        let reduction = self.reduction_base + lateness + shortfall * self.reduction_per_logit / HISTORY_PER_LOGIT;
        in_plies(reduction, depth, is_pv, history)
    }

    /// The same for a capture or a threat.
    #[inline(always)]
    pub fn forcing_move_reduction(&self, depth: i32, nth: usize, is_pv: bool, history: i32) -> i32 {
        self.forcing_reduction_slope
            .map_or(0, |slope| in_plies(200 + log(depth) * log(nth as i32) * slope, depth, is_pv, history))
    }

    /// The same at the root, whose moves are all searched at least one ply further.
    #[inline(always)]
    pub fn root_reduction(&self, depth: i32, nth: usize) -> i32 {
        let reduction = (log(depth) * log(nth as i32) * self.root_reduction_slope + 800) / 1600 - 1;
        reduction.min(depth - 2).max(0)
    }

    /// How many of the root's moves an iteration searches. The first searches all.
    #[inline(always)]
    pub fn root_move_count(&self, depth: i32) -> usize {
        self.root_moves_per_square
            .filter(|_| depth > 1)
            .map_or(usize::MAX, |moves| (moves * depth * depth / 4) as usize)
    }
}

/// A policy's rating of a move, on the scale of history.
#[inline(always)]
pub fn prior(rating: i32) -> i32 {
    rating * HISTORY_PER_LOGIT / RATING_PER_LOGIT
}

/// A reduction in 1600ths of a ply, eased on the principal variation and for a move with a good history.
#[inline(always)]
fn in_plies(reduction: i32, depth: i32, is_pv: bool, history: i32) -> i32 {
    (reduction / 1600 - i32::from(is_pv) - history / 4096).clamp(0, depth - 1)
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
