//! Game clocks, and how much of one to spend on a move.

use std::time::Duration;

use tafl_engine::Side;

/// A share of the main time for each move, as if so many were always left.
const MOVES_TO_GO: u64 = 30;
/// Kept back for the host's own delays.
const RESERVE_MS: u64 = 1000;

/// For a clock that has so many milliseconds `left`, and gains an `increment` with each move.
pub fn share_of_main_time(left: u64, increment: u64) -> Duration {
    Duration::from_millis((left / MOVES_TO_GO + increment).min(left / 2))
}

/// OpenTafl's.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// By side: the milliseconds left, and whether they are of an overtime period.
    left: [(u64, bool); 2],
    overtime_ms: u64,
    overtimes: [u64; 2],
}

impl Clock {
    /// Reads the arguments of `clock`.
    pub fn parse(text: &str) -> Option<Clock> {
        let number = |word: &str| word.trim_end_matches('*').parse::<i32>().ok().map(|number| number.max(0) as u64);
        let mut words = text.split_whitespace();
        let mut time = || words.next().and_then(|word| Some((number(word)?, word.ends_with('*'))));
        let left = [time()?, time()?];
        let mut count = || words.next().map_or(Some(0), number);
        Some(Clock { left, overtime_ms: 1000 * count()?, overtimes: [count()?, count()?] })
    }

    pub fn think_time(&self, side: Side) -> Duration {
        let safely = |time: u64| if time > RESERVE_MS { time - RESERVE_MS } else { time / 2 };
        let ms = match self.left[side as usize] {
            (period, true) => safely(period),
            (main, false) if self.overtimes[side as usize] > 0 => main / MOVES_TO_GO + safely(self.overtime_ms),
            (main, false) => main.saturating_sub(RESERVE_MS) / MOVES_TO_GO,
        };
        Duration::from_millis(ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_takes_a_share_of_main_time_or_most_of_an_overtime_period() {
        let ms = |text, side| Clock::parse(text).unwrap().think_time(side).as_millis();
        assert_eq!(ms("60000 31000 0 0 0 ", Side::Defenders), 1000);
        assert_eq!(ms("60000 4000* 5 2 1", Side::Attackers), 6000);
        assert_eq!(ms("60000 4000* 5 2 1", Side::Defenders), 3000);
        assert!(Clock::parse("soon").is_none());
    }
}
