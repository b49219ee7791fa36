//! What several commands print alike.

use serde_json::{Value, json};
use tafl_engine::Winner;

pub fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// A run's games by winner, as JSON and as text.
pub fn results(count: impl Fn(Winner) -> u64) -> (Value, String) {
    let [attackers, defenders, draws, unfinished] =
        [Winner::Attackers, Winner::Defenders, Winner::Draw, Winner::Unfinished].map(count);
    let games = attackers + defenders + draws + unfinished;
    (
        json!({ "games": games, "attacker_wins": attackers, "defender_wins": defenders, "draws": draws, "unfinished": unfinished }),
        format!("attackers {attackers}, defenders {defenders}, draws {draws}, unfinished {unfinished}"),
    )
}
