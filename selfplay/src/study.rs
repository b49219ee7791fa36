//! A study: learn a variant, play it at several levels of skill, and write the tables.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tafl_agents::{Entrant, Network};
use tafl_analysis::{Options, Pool};
use tafl_engine::Rules;
use tafl_records::{Folder, Result, Run, Span, read_toml};

use crate::{Plan, Progress, interrupt};

const FILE: &str = "study.toml";
const LEARNING: &str = "learning";
const FORMAT: u32 = 1;
/// The part of a study's time that goes to learning.
const LEARNING_SHARE: f64 = 0.6;
const MAX_GAMES: u64 = 100_000;

/// Who attacks and who defends, after how many random plies, for what share of the playing time.
/// The fallible players start from the real set-up, so that their openings are their own.
const PAIRINGS: [(&str, &str, usize, f64); 7] = [
    ("random", "random", 0, 0.02),
    ("heuristic:nodes=1000,noise=0.02", "heuristic:nodes=1000,noise=0.02", 0, 0.1),
    ("heuristic:nodes=5000", "heuristic:nodes=5000", 2, 0.2),
    ("neural:nodes=5000", "heuristic:nodes=5000", 2, 0.14),
    ("heuristic:nodes=5000", "neural:nodes=5000", 2, 0.14),
    ("neural:nodes=1000,noise=0.02", "neural:nodes=1000,noise=0.02", 0, 0.15),
    ("neural:nodes=5000", "neural:nodes=5000", 2, 0.25),
];

/// Learns in the given folder until it has learned for so many minutes in all, and gives the path of
/// the network.
pub type Learner<'a> = &'a dyn Fn(&Path, f64) -> Result<PathBuf>;

/// What to study, and for how long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// The variant.
    pub rules: Rules,
    /// The time for learning and playing together.
    pub minutes: f64,
    /// Fixes everything random.
    pub seed: u64,
    /// A game is cut off, unfinished, at this length.
    pub max_plies: usize,
    /// How many games to play at once.
    pub threads: usize,
}

/// `study.toml`: the settings, and how long each run has been played.
#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    seed: u64,
    max_plies: usize,
    seconds_played: std::collections::BTreeMap<String, f64>,
    rules: Rules,
}

impl Study {
    /// A study with seed 0 and a cap of 500 plies, on one thread.
    pub fn new(rules: &Rules, minutes: f64) -> Study {
        Study { rules: rules.clone(), minutes, seed: 0, max_plies: 500, threads: 1 }
    }

    /// Does whatever `out` still lacks. Without a learner, only the heuristic plays.
    pub fn run(&self, out: &Path, learner: Option<Learner>) -> Result<Pool> {
        let folder = Folder::claim(out, FILE)?;
        let mut state = self.open(&folder)?;
        folder.check_settings([("--agent", learner.is_some() || !folder.file(LEARNING).exists())])?;
        let network = learner.map(|learn| learn(&folder.file(LEARNING), self.minutes * LEARNING_SHARE)).transpose()?;
        let network = network.map(|path| Network::load(&path)).transpose()?.map(Arc::new);

        let pairings: Vec<_> = PAIRINGS
            .into_iter()
            .filter(|pairing| network.is_some() || !(is_neural(pairing.0) || is_neural(pairing.1)))
            .collect();
        let playing_minutes = self.minutes * if network.is_some() { 1.0 - LEARNING_SHARE } else { 1.0 };
        let seconds_per_share = 60.0 * playing_minutes / pairings.iter().map(|pairing| pairing.3).sum::<f64>();
        let mut pool = Pool::new(Options::default());
        for (attackers, defenders, opening_plies, share) in pairings {
            let entrant = |agent: &str| Entrant::prepare_with(&agent.parse()?, &self.rules, network.clone());
            let mut plan = Plan::selfplay(&self.rules, entrant(attackers)?, entrant(defenders)?, MAX_GAMES);
            (plan.manifest.seed, plan.manifest.max_plies, plan.threads) = (self.seed, self.max_plies, self.threads);
            plan.manifest.openings.plies = Span::new(opening_plies, opening_plies);
            let name = run_name(&plan);
            play_for(&plan, &folder, &name, share * seconds_per_share, &mut state)?;
            pool.add_run(&Run::open(&folder.file("runs").join(name))?, interrupt::check)?;
        }
        if let Some(score) = network_score(&pool).filter(|&score| score < 0.5) {
            pool.warn(format!("the network scores only {:.0}% against the heuristic, so its rows are not the strongest play; give more --minutes", 100.0 * score));
        }
        pool.write_tables(&folder)?;
        Ok(pool)
    }

    fn open(&self, folder: &Folder) -> Result<State> {
        // A study that failed before doing anything leaves nothing to be true to.
        if !["runs", LEARNING].iter().any(|work| folder.file(work).exists()) {
            let state = State {
                format: FORMAT,
                seed: self.seed,
                max_plies: self.max_plies,
                seconds_played: Default::default(),
                rules: self.rules.clone(),
            };
            return folder.write_toml(FILE, &state).map(|()| state);
        }
        let state: State = read_toml(&folder.file(FILE), FORMAT)?;
        let checks = [
            ("rules", state.rules == self.rules),
            ("--seed", state.seed == self.seed),
            ("--max-plies", state.max_plies == self.max_plies),
        ];
        folder.check_settings(checks).map(|()| state)
    }
}

fn is_neural(agent: &str) -> bool {
    agent.starts_with("neural")
}

/// The network's score against the heuristic, as the mean of its two sides.
fn network_score(pool: &Pool) -> Option<f64> {
    let rows = pool.win_rates();
    let defender_score = |neural: (bool, bool)| {
        rows.iter().find(|row| (is_neural(&row.attackers), is_neural(&row.defenders)) == neural)?.defender_score
    };
    Some((1.0 - defender_score((true, false))? + defender_score((false, true))?) / 2.0)
}

/// A longer study learns a new network, whose games must not be mixed with the old one's.
fn run_name(plan: &Plan) -> String {
    let agents = &plan.manifest.agents;
    let network =
        agents.iter().find_map(|agent| agent.network.as_ref()).map_or(String::new(), |hash| format!("_{hash:.8}"));
    format!("{}_vs_{}{network}", agents[0].name, agents[1].name).replace([':', ','], "-").replace('=', "")
}

/// Adds games to a run until it has been played for `seconds` in all.
fn play_for(plan: &Plan, folder: &Folder, name: &str, seconds: f64, state: &mut State) -> Result<()> {
    let out = folder.file("runs").join(name);
    let before = state.seconds_played.get(name).copied().filter(|_| out.exists()).unwrap_or(0.0);
    if before >= seconds {
        return Ok(());
    }
    let agents = &plan.manifest.agents;
    let progress = Progress::timed(
        &format!("{} against {}", agents[0].name, agents[1].name),
        before as u64,
        seconds.ceil() as u64,
    );
    let started = Instant::now();
    let spent = || before + started.elapsed().as_secs_f64();
    let outcome = plan.play(Some(&out), |game| {
        progress.update(spent() as u64, format!("{} games", game.number + 1));
        if spent() < seconds { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    state.seconds_played.insert(name.to_owned(), if outcome.is_ok() { seconds } else { spent().min(0.99 * seconds) });
    folder.write_toml(FILE, state)?;
    outcome
}
