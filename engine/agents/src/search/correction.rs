//! Correction history: by how much searches have lately differed from the evaluation, in like positions.

use tafl_engine::{Position, Side, Square};

use super::history::nudged;

const LIMIT: i32 = 1 << 15;
/// Counts of men are told apart modulo this.
const COUNTS: usize = 32;
/// The mean of the two entries, at its limit, is worth this many points.
const MOST_POINTS: i32 = 85;

/// The king's square and the count of men each have an entry, for each side to move.
pub(super) struct Correction {
    entries: Box<[[i32; 2]]>,
}

#[inline(always)]
fn slots(position: &Position) -> [usize; 2] {
    let men = |side| position.men(side) % COUNTS;
    [position.king().map_or(0, Square::index), Square::COUNT + men(Side::Attackers) * COUNTS + men(Side::Defenders)]
}

impl Correction {
    pub fn new() -> Correction {
        Correction { entries: vec![[0; 2]; Square::COUNT + COUNTS * COUNTS].into() }
    }

    /// What to add to the position's evaluation.
    #[inline(always)]
    pub fn of(&self, position: &Position) -> i32 {
        let [by_king, by_men] = slots(position).map(|slot| self.entries[slot][position.side_to_move() as usize]);
        (by_king + by_men) * MOST_POINTS / (2 * LIMIT)
    }

    /// Takes note that a search to `depth` scored the position higher than its corrected evaluation, by `error`.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, depth: i32, error: i32) {
        let step = (4 * error * depth).clamp(-LIMIT / 8, LIMIT / 8);
        for slot in slots(position) {
            let entry = &mut self.entries[slot][position.side_to_move() as usize];
            *entry = nudged(*entry, step, LIMIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use tafl_engine::Rules;

    use super::*;

    #[test]
    fn a_correction_follows_the_errors_up_to_its_limit_and_is_the_movers_alone() {
        let mut position = Position::start(&Rules::preset("copenhagen").unwrap());
        let mut correction = Correction::new();
        correction.learn(&position, 5, -100);
        assert!((1 - MOST_POINTS..0).contains(&correction.of(&position)));
        (0..1000).for_each(|_| correction.learn(&position, 20, 5000));
        assert_eq!(correction.of(&position), MOST_POINTS);
        position.pass();
        assert_eq!(correction.of(&position), 0);
    }
}
