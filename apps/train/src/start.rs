//! The network that training starts from.

use std::path::Path;

use tafl_engine::Rules;
use tafl_evaluation::Weights;
use tafl_records::{Error, Result};
use tafl_selfplay::internal::Recipe;

/// A network of the recipe's shape that knows nothing.
pub fn blank(rules: &Rules, recipe: &Recipe, seed: u64) -> Result<Weights> {
    Ok(Weights::untrained(rules, recipe.inputs(), recipe.width, seed)?)
}

pub fn built_in(rules: &Rules) -> Option<Weights> {
    tafl_agents::Network::built_in(rules).map(|network| network.as_ref().clone())
}

/// The network that `--from` names, taken over for `rules`.
pub fn named(from: &Path, rules: &Rules) -> Result<Weights> {
    let preset = Rules::preset(&from.to_string_lossy()).ok().filter(|_| !from.is_file());
    let network = preset.as_ref().and_then(built_in).map_or_else(|| Weights::load(from), Ok)?;
    let (flag, theirs, ours) = (format!("--from {}", from.display()), network.rules().size(), rules.size());
    if theirs != ours {
        let cause = format!(
            "it was trained for {} on {theirs}x{theirs}, and {} is played on {ours}x{ours}",
            network.rules().name(),
            rules.name()
        );
        return Err(Error::input(flag, cause));
    }
    tafl_console::warn(network.check_rules(rules).err().map(|difference| difference.at(flag)));
    adopt(&network, rules)
}

/// The same weights, marked as trained for `rules`.
pub fn adopt(network: &Weights, rules: &Rules) -> Result<Weights> {
    Ok(Weights::quantise(rules, network.inputs().set(), &network.parameters())?)
}
