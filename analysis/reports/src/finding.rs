//! What an interval says about a variant's balance.

use serde::{Deserialize, Serialize};
use tafl_analysis::Interval;

/// Whether a variant is fair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Finding {
    /// The whole interval is within [`Finding::FAIR`].
    Fair,
    /// It is wholly below a half.
    FavoursAttackers,
    /// It is wholly above a half.
    FavoursDefenders,
    /// Most games are drawn, and neither side is shown to be ahead.
    Drawn,
    /// It allows both an even game and an unfair one.
    NotSettled,
}

impl Finding {
    /// The defenders' scores that count as fair: neither side has half again the other's points.
    pub const FAIR: Interval = Interval { low: 0.4, high: 0.6 };

    /// The finding for an interval of the defenders' score, given the share of games that were drawn.
    pub fn of(interval: Interval, draws: f64) -> Finding {
        let is_near_even = interval.low >= Finding::FAIR.low && interval.high <= Finding::FAIR.high;
        match interval {
            _ if is_near_even && draws <= 0.5 => Finding::Fair,
            _ if !is_near_even && interval.low > 0.5 => Finding::FavoursDefenders,
            _ if !is_near_even && interval.high < 0.5 => Finding::FavoursAttackers,
            _ if draws > 0.5 => Finding::Drawn,
            _ => Finding::NotSettled,
        }
    }

    /// In plain words.
    pub fn words(self) -> &'static str {
        match self {
            Finding::Fair => "Fair",
            Finding::FavoursAttackers => "Favours the attackers",
            Finding::FavoursDefenders => "Favours the defenders",
            Finding::Drawn => "Mostly drawn",
            Finding::NotSettled => "Not settled",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Finding::*;
    use super::*;

    #[test]
    fn only_a_narrow_interval_with_few_draws_is_fair() {
        let cases = [(0.45, 0.55, 0.1), (0.45, 0.55, 0.8), (0.45, 0.65, 0.1), (0.52, 0.65, 0.1), (0.1, 0.49, 0.6)];
        let findings = cases.map(|(low, high, draws)| Finding::of(Interval { low, high }, draws));
        assert_eq!(findings, [Fair, Drawn, NotSettled, FavoursDefenders, FavoursAttackers]);
    }
}
