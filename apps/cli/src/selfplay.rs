//! `tafl selfplay`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::AgentSpec;
use tafl_analysis::Tally;
use tafl_console::Answer;
use tafl_jobs::Job;
use tafl_records::{Result, Shard};
use tafl_selfplay::Plan;

use crate::output::results;
use crate::play_flags::{MAX_GAMES, PlayFlags, version_warning};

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
    pub play: PlayFlags,
}

impl Selfplay {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let rules = self.play.variant.rules()?;
        let attackers = self.play.entrant(0, &self.attackers, &rules)?;
        let defenders = self.play.entrant(1, &self.defenders, &rules)?;
        let plan = Plan::selfplay(&rules, attackers, defenders, self.games).with_shard(self.shard);
        let (plan, progress) = self.play.apply(plan, job)?;
        let started = Instant::now();
        let mut tally = Tally::default();
        let mut forfeits = 0;
        plan.play(Some(&self.out), |game| {
            progress.advance();
            tally.add(game.winner, 0);
            forfeits += u64::from(game.reason == Some(tafl_engine::Reason::Forfeit));
            ControlFlow::Continue(())
        })?;
        drop(progress);
        let mut warnings = Vec::from_iter(
            (forfeits > 0).then(|| format!("{forfeits} games were forfeited; the `note` column says why")),
        );
        warnings.extend(version_warning(&self.out)?);
        tafl_console::warn(&warnings);
        let games = tally.games();
        let seconds = started.elapsed().as_secs_f64();
        let out = self.out.display();
        let (mut json, results) = results(|winner| tally.count(winner));
        (json["seconds"], json["out"]) = (json!(seconds), json!(out.to_string()));
        json["warnings"] = json!(warnings);
        self.play.output.answer(json, format_args!("{out} holds {games} games: {results} ({seconds:.1} s)"))
    }
}
