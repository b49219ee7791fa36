//! The flags that `tafl selfplay` and `tafl match` share.

use std::path::Path;

use clap::Args;
use tafl_agents::{AgentSpec, Entrant};
use tafl_console::flags::{CapFlag, OpeningFlags, OutputFlag, VariantFlags, WorkFlags};
use tafl_engine::Rules;
use tafl_jobs::{Extent, Job, Progress};
use tafl_records::{Result, Run};
use tafl_selfplay::Plan;

use crate::agents::prepare;

pub const MAX_GAMES: u64 = 1_000_000_000;

/// A warning, if this version has added to a run that another began.
pub fn version_warning(run: &Path) -> Result<Option<String>> {
    Ok(tafl_reports::mixed_programs(Run::open(run)?.manifest().programs_that_think()))
}

#[derive(Args)]
pub struct PlayFlags {
    #[command(flatten)]
    pub variant: VariantFlags,
    #[command(flatten)]
    openings: OpeningFlags,
    /// After the random plies, play on until the built-in network, or else the heuristic, finds the position near even
    #[arg(long)]
    pub even_openings: bool,
    #[command(flatten)]
    cap: CapFlag,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    pub output: OutputFlag,
    /// Agents from the calling program, each in place of the one named in its position.
    #[arg(skip)]
    pub guests: Vec<Option<Entrant>>,
}

impl PlayFlags {
    pub fn entrant(&self, index: usize, spec: &AgentSpec, rules: &Rules) -> Result<Entrant> {
        self.guests.get(index).cloned().flatten().map_or_else(|| prepare(spec, rules), Ok)
    }

    /// The plan as the flags have it, and a bar for its games.
    pub fn apply(&self, plan: Plan, job: &Job) -> Result<(Plan, Box<dyn Progress>)> {
        let manifest = plan.manifest();
        let mut openings = self.openings.read(&manifest.rules, manifest.openings.plies)?;
        openings.even = self.even_openings;
        let progress = job.begin(manifest.rules.name(), 0, Extent::Count(manifest.games_in_shard(), "games"));
        let mut plan = plan.with_openings(openings).with_seed(self.work.seed).with_max_plies(self.cap.max_plies());
        plan.threads = self.work.threads();
        plan.stop = job.stop_flag();
        Ok((plan, progress))
    }
}
