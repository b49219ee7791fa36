//! Playing one pairing for as long as it is due.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use tafl_analysis::Counter;
use tafl_files::Folder;
use tafl_jobs::{Extent, Job};
use tafl_records::Result;
use tafl_selfplay::Plan;
use xxhash_rust::xxh3::xxh3_64;

pub(crate) const RUNS: &str = "runs";
/// Past this, more time on a cheap rung buys nothing that a verdict needs.
const MOST_TIMED_GAMES: u64 = 20_000;
/// A precision is given up on at this many times the games that it should take.
const PATIENCE: f64 = 4.0;

/// The options of the agents at each level of skill.
pub(crate) const CARELESS: &str = "depth=1,noise=0.1";
pub(crate) const FALLIBLE: &str = "nodes=1000,noise=0.03";

pub(crate) fn deep_options(nodes: u64) -> String {
    format!("nodes={nodes},noise=0.005")
}

/// The agents of a study's usual ladder, of each kind from the weakest.
pub fn ladder_agents() -> Vec<String> {
    let skills = [CARELESS.to_owned(), FALLIBLE.to_owned(), deep_options(crate::Effort::default().nodes)];
    let of_kind = |kind| skills.each_ref().map(|options| format!("{kind}:{options}"));
    ["random".to_owned()].into_iter().chain(of_kind("heuristic")).chain(of_kind("neural")).collect()
}

/// By the name of a run that goes by the clock.
pub(crate) type SecondsPlayed = BTreeMap<String, f64>;

/// When a pairing has played enough. None of these looks at the score, so its interval stays valid.
#[derive(Clone, Copy)]
pub(crate) enum Quota {
    Seconds(f64),
    Games(u64),
    /// Finished games, discounted for copies.
    EffectiveGames(f64),
}

impl Quota {
    pub fn most_games(self) -> u64 {
        match self {
            Quota::Seconds(_) => MOST_TIMED_GAMES,
            Quota::Games(games) => games,
            Quota::EffectiveGames(games) => (PATIENCE * games) as u64,
        }
    }
}

/// A longer study learns new networks, whose games must not be mixed with the old ones'.
fn run_name(plan: &Plan) -> String {
    let agents = &plan.manifest().agents;
    let kind = |index: usize| agents[index].name.split([':', ' ']).next().unwrap_or_default();
    format!("{}-{}-{:08x}", kind(0), kind(1), xxh3_64(serde_json::json!(agents).to_string().as_bytes()) as u32)
}

/// Adds games to the plan's run until it has its quota, and gives its folder. `seconds_played` is
/// brought up to date even if it is stopped.
pub(crate) fn play(
    plan: &Plan,
    quota: Quota,
    folder: &Folder,
    seconds_played: &mut SecondsPlayed,
    job: &Job,
) -> Result<PathBuf> {
    let (name, agents) = (run_name(plan), &plan.manifest().agents);
    let out = folder.file(RUNS).join(&name);
    let label = if agents[0] == agents[1] {
        agents[0].name.clone()
    } else {
        format!("{} against {}", agents[0].name, agents[1].name)
    };
    let before = seconds_played.get(&name).copied().filter(|_| out.exists()).unwrap_or(0.0);
    let extent = match quota {
        Quota::Seconds(seconds) if before >= seconds => return Ok(out),
        Quota::Seconds(seconds) => Extent::Seconds(seconds),
        Quota::Games(games) => Extent::Count(games, "games"),
        Quota::EffectiveGames(games) => Extent::Count(games as u64, "games"),
    };
    let progress = job.begin(&label, before as u64, extent);
    let (started, mut counter) = (Instant::now(), Counter::default());
    let spent = || before + started.elapsed().as_secs_f64();
    let outcome = plan.play(Some(&out), |game| {
        counter.add(game);
        let (done, due) = match quota {
            Quota::Seconds(seconds) => (spent(), seconds),
            Quota::Games(games) => (counter.tally().games() as f64, games as f64),
            Quota::EffectiveGames(games) => (counter.tally().effective_games(), games),
        };
        progress.update(done as u64, String::new());
        if done < due { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    if let Quota::Seconds(seconds) = quota {
        seconds_played.insert(name, if outcome.is_ok() { seconds } else { spent().min(0.99 * seconds) });
    }
    outcome.map(|()| out)
}
