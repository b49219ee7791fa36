//! Agents as the commands take them.

use clap::{Args, value_parser};
use tafl_agents::{AgentSpec, Entrant, Network};
use tafl_engine::Rules;
use tafl_records::Result;

/// The flags of a command that makes one search at a time.
#[derive(Args)]
pub struct SearchFlags {
    /// How many threads search; with more than one, the result can vary
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    /// Fixes everything random
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

pub fn prepare(spec: &AgentSpec, rules: &Rules) -> Result<Entrant> {
    let entrant = Entrant::prepare(spec, rules)?;
    tafl_console::warn(entrant.warnings().iter().map(|warning| format!("agent `{}`: {warning}", entrant.name())));
    Ok(entrant)
}

/// The agent that was asked for; or else the built-in network, or the heuristic, with a limit such as `nodes=1000`.
pub fn prepare_or_strongest(spec: Option<&AgentSpec>, limit: &str, rules: &Rules) -> Result<Entrant> {
    let kind = if Network::built_in(rules).is_some() { "neural" } else { "heuristic" };
    prepare(spec.unwrap_or(&format!("{kind}:{limit}").parse()?), rules)
}
