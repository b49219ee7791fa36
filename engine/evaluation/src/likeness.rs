//! How alike two games are, for choosing a network that was trained for other rules.

use tafl_engine::{Position, Rules, Square};

/// On every board, b2 is off the rim and away from the throne.
pub(crate) fn has_weak_king(rules: &Rules) -> bool {
    rules.king_falls_to_two(Square::new(2, 2))
}

/// Whether two games differ in their goal or the king's strength, so that a network of one has habits to lose in the other.
pub fn is_won_otherwise(one: &Rules, other: &Rules) -> bool {
    one.escapes_by_edge() != other.escapes_by_edge() || has_weak_king(one) != has_weak_king(other)
}

/// Whether they differ in that way or in their set-up, and so in their plans.
pub fn is_another_game(one: &Rules, other: &Rules) -> bool {
    is_won_otherwise(one, other) || Position::start(one).record() != Position::start(other).record()
}

/// How unlike two games are. The goal, the size and the king's strength each count for several keys.
fn distance(one: &Rules, other: &Rules) -> usize {
    if one.same_board_game(other) {
        return usize::from(one != other);
    }
    2 + 6 * usize::from(one.escapes_by_edge() != other.escapes_by_edge())
        + 3 * usize::from(one.size().abs_diff(other.size()))
        + 4 * usize::from(has_weak_king(one) != has_weak_king(other))
        + one.differing_keys(other).len()
}

/// Every preset, the most like these rules first.
pub fn presets_by_likeness(rules: &Rules) -> Vec<Rules> {
    let mut presets: Vec<Rules> = Rules::presets().collect();
    presets.sort_by_cached_key(|preset| distance(preset, rules));
    presets
}
