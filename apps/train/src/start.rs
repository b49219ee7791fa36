//! The network that training starts from.

use std::path::Path;

use tafl_agents::Network;
use tafl_engine::Rules;
use tafl_records::{Error, Result};
use tafl_selfplay::internal::Recipe;

/// A network of the recipe's shape that knows nothing.
pub fn blank(rules: &Rules, recipe: &Recipe, seed: u64) -> Result<Network> {
    Ok(Network::untrained(rules, recipe.inputs(), recipe.width, seed)?)
}

/// The network that `--from` names, taken over for `rules`.
pub fn named(from: &Path, rules: &Rules) -> Result<Network> {
    let preset = Rules::preset(&from.to_string_lossy()).ok().filter(|_| !from.is_file());
    let network = preset.as_ref().and_then(Network::built_in).map_or_else(|| Network::load(from), Ok)?;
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
pub fn adopt(network: &Network, rules: &Rules) -> Result<Network> {
    Ok(Network::quantise(rules, network.inputs().set(), &network.parameters())?)
}
