//! The network that training starts from.

use std::path::Path;

use tafl_engine::Rules;
use tafl_evaluation::Weights;
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::Recipe;

/// A network of the recipe's shape that knows nothing.
pub fn blank(rules: &Rules, recipe: &Recipe, seed: u64) -> Result<Weights> {
    Ok(Weights::untrained(rules, recipe.inputs(), recipe.width, seed)?)
}

pub fn built_in(rules: &Rules) -> Option<Weights> {
    tafl_agents::Network::built_in(rules).map(|network| network.as_ref().clone())
}

/// The network in this file, or the built-in one of the preset with this name, taken over for `rules`.
pub fn named(from: &Path, rules: &Rules, job: &Job) -> Result<Weights> {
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
    if let Err(difference) = network.check_rules(rules) {
        job.note(&format!("warning: {flag}: {difference}"));
    }
    adopt(&network, rules)
}

/// The same weights, marked as trained for `rules`.
pub fn adopt(network: &Weights, rules: &Rules) -> Result<Weights> {
    Ok(Weights::quantise(rules, network.inputs().set(), &network.parameters())?)
}
