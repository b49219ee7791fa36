//! What several commands print alike.

use serde_json::{Value, json};
use tafl_engine::Winner;

pub fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// As it must be typed in a command.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    // shlex would quote these too, and a reader has no need of that.
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=:,+".contains(c));
    shlex::try_quote(&word).ok().filter(|_| !is_plain).map_or(word.to_string(), String::from)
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
