//! The flags that `tafl selfplay` and `tafl match` share.

use clap::Args;
use tafl_console::flags::{CapFlag, OpeningFlags, OutputFlag, VariantFlags, WorkFlags};
use tafl_records::Result;
use tafl_selfplay::Plan;

pub const MAX_GAMES: u64 = 1_000_000_000;

#[derive(Args)]
pub struct PlayFlags {
    #[command(flatten)]
    pub variant: VariantFlags,
    #[command(flatten)]
    openings: OpeningFlags,
    /// After the random plies, play on until the heuristic finds the position near even
    #[arg(long)]
    pub even_openings: bool,
    #[command(flatten)]
    cap: CapFlag,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    pub output: OutputFlag,
}

impl PlayFlags {
    pub fn apply(&self, mut plan: Plan) -> Result<Plan> {
        plan.manifest.openings = self.openings.read(&plan.manifest.rules, plan.manifest.openings.plies)?;
        plan.manifest.openings.even = self.even_openings;
        (plan.manifest.seed, plan.manifest.max_plies) = (self.work.seed, self.cap.max_plies());
        (plan.threads, plan.label) = (self.work.threads(), Some(plan.manifest.rules.name().to_owned()));
        Ok(plan)
    }
}
