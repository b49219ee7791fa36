//! `tafl selfplay`, and the flags that it shares with `tafl match`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::{AgentSpec, Entrant};
use tafl_analysis::Tally;
use tafl_console::flags::{CapFlag, OpeningFlags, OutputFlag, VariantFlags, WorkFlags};
use tafl_engine::{Rules, Winner};
use tafl_records::{Result, Shard};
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

pub fn prepare(spec: &AgentSpec, rules: &Rules) -> Result<Entrant> {
    let entrant = Entrant::prepare(spec, rules)?;
    tafl_console::warn(entrant.warnings().iter().map(|warning| format!("agent `{}`: {warning}", entrant.name())));
    Ok(entrant)
}

/// Play games between two agents, and save them as a run
#[derive(Args)]
#[command(
    after_help = "Example:\n  tafl selfplay --attackers heuristic:depth=3 --defenders random --games 1000 --out out/run"
)]
pub struct Selfplay {
    /// The agent that attacks
    #[arg(long, default_value = "heuristic", value_name = "AGENT")]
    attackers: AgentSpec,
    /// The agent that defends
    #[arg(long, default_value = "heuristic", value_name = "AGENT")]
    defenders: AgentSpec,
    /// How many games, over all shards
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// The run's folder
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    /// Play only every Nth game, starting with game I (from 0)
    #[arg(long, default_value = "0/1", value_name = "I/N")]
    shard: Shard,
    #[command(flatten)]
    play: PlayFlags,
}

impl Selfplay {
    pub fn run(self) -> Result<()> {
        let rules = self.play.variant.rules()?;
        let (attackers, defenders) = (prepare(&self.attackers, &rules)?, prepare(&self.defenders, &rules)?);
        let mut plan = self.play.apply(Plan::selfplay(&rules, attackers, defenders, self.games))?;
        plan.manifest.shard = self.shard;
        let (started, mut tally, mut forfeits) = (Instant::now(), Tally::default(), 0);
        plan.play(Some(&self.out), |game| {
            tally.add(game.winner, 0);
            forfeits += u64::from(game.reason == Some(tafl_engine::Reason::Forfeit));
            ControlFlow::Continue(())
        })?;
        tafl_console::warn(
            (forfeits > 0).then(|| format!("{forfeits} games were forfeited; the `note` column says why")),
        );
        let (games, seconds, out) = (tally.games(), started.elapsed().as_secs_f64(), self.out.display());
        let [attackers, defenders, draws, unfinished] =
            [Winner::Attackers, Winner::Defenders, Winner::Draw, Winner::Unfinished].map(|winner| tally.count(winner));
        self.play.output.print(
            json!({ "games": games, "attacker_wins": attackers, "defender_wins": defenders, "draws": draws, "unfinished": unfinished, "seconds": seconds, "out": out.to_string() }),
            format_args!("{out} holds {games} games: attackers {attackers}, defenders {defenders}, draws {draws}, unfinished {unfinished} ({seconds:.1} s)"),
        )
    }
}
