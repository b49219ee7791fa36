//! What people have scored under the presets.

use serde::{Deserialize, Serialize};
use tafl_analysis::Interval;
use tafl_engine::Rules;

use super::rows;

/// What people have scored under a preset's rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HumanRecord {
    pub variant: String,
    pub defender_score: f64,
    pub games: u64,
}

impl HumanRecord {
    pub(super) fn all() -> impl Iterator<Item = HumanRecord> {
        rows(tafl_data::HUMAN_SCORES)
    }

    pub(super) fn is_of(&self, rules: &Rules) -> bool {
        Rules::preset(&self.variant).is_ok_and(|preset| preset == *rules)
    }

    pub fn of(rules: &Rules) -> Option<HumanRecord> {
        HumanRecord::all().find(|record| record.is_of(rules))
    }

    pub fn sentence(&self) -> String {
        let Interval { low, high } = Interval::wilson(self.defender_score, self.games as f64);
        format!(
            "Between people, the defenders have scored {:.0}% ({:.0} to {:.0}) in {} games on the World Tafl Federation's site.",
            100.0 * self.defender_score,
            100.0 * low,
            100.0 * high,
            self.games
        )
    }
}
