//! The network that training starts from.

use std::path::Path;

use tafl_agents::Network;
use tafl_engine::Rules;
use tafl_evaluation::{Shape, Weights};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::Recipe;

/// A network of the recipe's shape that knows nothing.
pub fn blank(rules: &Rules, recipe: &Recipe, seed: u64) -> Result<Weights> {
    let network = Weights::untrained(rules, recipe.clone().for_rules(rules).shape(), seed)?;
    Ok(if recipe.symmetric { network.made_symmetric()? } else { network })
}

/// The network that a recipe begins with, given the one that it starts from, if any.
pub fn first_network(from: Option<Weights>, rules: &Rules, recipe: &Recipe, seed: u64) -> Result<Weights> {
    let Some(from) = from else { return blank(rules, recipe, seed) };
    let Shape { policy, views, .. } = recipe.clone().for_rules(rules).shape();
    Ok(from.with_heads(policy, views)?)
}

pub fn built_in(rules: &Rules) -> Option<Weights> {
    tafl_agents::Network::built_in(rules).map(|network| network.as_ref().clone())
}

/// The network in this file, or the built-in one of the preset with this name.
pub fn named(from: &Path) -> Result<Weights> {
    let preset = Rules::preset(&from.to_string_lossy()).ok().filter(|_| !from.is_file());
    match preset.as_ref().and_then(built_in) {
        Some(weights) => Ok(weights),
        None if from.exists() => Ok(Network::load(from)?.as_ref().clone()),
        None => {
            let error =
                tafl_engine::Error::new("there is no such network file or preset; `tafl variants` lists the presets");
            let presets: Vec<Rules> = Rules::presets().collect();
            let error = error.suggesting(&from.to_string_lossy(), presets.iter().map(Rules::name));
            Err(Error::input(format_args!("--from {}", from.display()), error))
        }
    }
}

/// The same, carried over to `rules` for learning, which gives it a thrift of its own.
pub fn carried(from: &Path, rules: &Rules, job: &Job) -> Result<Weights> {
    let weights = named(from)?;
    if let Err(difference) = weights.check_rules(rules) {
        job.note(&format!("starting from {}; {difference}", from.display()));
    }
    Ok(weights.carried_to(rules)?.with_thrift(0.0))
}
