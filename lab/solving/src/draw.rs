//! Choosing the loser's reply in a random line of a proof.

use tafl_engine::Dice;

/// An index, drawn in proportion to its share. There is none only if there are no shares.
pub(crate) fn draw(shares: &[f64], dice: &mut Dice) -> Option<usize> {
    let mut left: f64 = shares.iter().sum();
    for (index, share) in shares.iter().enumerate() {
        if dice.chance((share / left).min(1.0)) {
            return Some(index);
        }
        left -= share;
    }
    shares.len().checked_sub(1)
}
