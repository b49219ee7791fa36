//! A study: learn a variant, play it at rising skill, and say whether it is fair.

mod cautions;
mod depth;
mod ladder;
mod learning;
mod method;
mod report;
mod state;
mod stored;
mod summary;
mod verdict;

use std::path::{Path, PathBuf};

pub(crate) use ladder::Role;
use serde::{Deserialize, Serialize};
pub(crate) use state::State;
pub use stored::StoredStudy;
pub use summary::Summary;
use tafl_engine::Rules;
use tafl_files::{Folder, as_text, to_csv};
use tafl_records::{Openings, Result, Run};
use tafl_reports::{Options, Page, Pool, Rung};
use verdict::Evidence;

use crate::history::{self, History};
use crate::{Resources, SUMMARY, play};

/// What to study. `tafl study --help` explains each setting, under its flag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub agent: String,
    pub seed: u64,
    pub max_plies: usize,
    pub from_nothing: bool,
    /// A preset or a network's file.
    #[serde(default)]
    pub from: Option<PathBuf>,
    /// Whether it also plays with a shallower and a deeper search.
    #[serde(default)]
    pub probes_depth: bool,
    /// The text of a recipe file.
    pub recipe: Option<String>,
    pub effort: Effort,
    pub openings: Openings,
    pub rules: Rules,
    #[serde(default)]
    pub peers: Option<Peers>,
}

/// The cells of an experiment that differ only in keys of the rules. They all learn alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Peers {
    /// Whether any of them has another goal or king than the baseline.
    pub are_other_games: bool,
    /// The first one's rules, whose nearest network they start from.
    pub baseline: Rules,
}

/// The settings that can be raised to carry a study further.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub minutes: f64,
    pub games: Option<u64>,
    pub precision: Option<f64>,
    pub nodes: u64,
    pub networks: u32,
    /// For each network, in place of its share of the minutes.
    #[serde(default)]
    pub generations: Option<u32>,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort { minutes: 5.0, games: None, precision: None, nodes: 5000, networks: 2, generations: None }
    }
}

impl Effort {
    /// The first setting that is out of its range, and why.
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        let ranges = [
            ("minutes", Some(self.minutes), 1e-6, 1e6),
            ("games", self.games.map(|games| games as f64), 1.0, 1e7),
            ("precision", self.precision, 0.001, 0.5),
            ("nodes", Some(self.nodes as f64), 1.0, 1e9),
            ("networks", Some(self.networks.into()), 0.0, 16.0),
            ("generations", self.generations.map(f64::from), 1.0, 1e6),
        ];
        match ranges
            .into_iter()
            .find(|(_, value, least, most)| value.is_some_and(|value| !(*least..=*most).contains(&value)))
        {
            Some((name, _, least, most)) => Err((name, format!("give a number from {least} to {most}"))),
            None if self.games.is_some() && self.precision.is_some() => {
                Err(("precision", "give this or a number of games, not both".to_owned()))
            }
            None => Ok(()),
        }
    }
}

#[derive(Default, Serialize)]
struct Variant {
    variant: String,
}

impl Study {
    /// The usual study of these rules.
    pub fn new(rules: &Rules) -> Study {
        let agent = "neural".to_owned();
        let effort = Effort::default();
        let openings = Openings::none();
        Study {
            agent,
            seed: 0,
            max_plies: 500,
            from_nothing: false,
            from: None,
            probes_depth: false,
            peers: None,
            recipe: None,
            effort,
            openings,
            rules: rules.clone(),
        }
    }

    /// Does whatever `out` still lacks.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<(Summary, Pool)> {
        let levels = self.ladder()?;
        let folder = Folder::claim(out, state::FILE)?;
        let mut state = State::open(self, &folder, resources)?;
        let networks = self.learn(state.start.as_ref(), state.seed(), &folder, resources)?;
        let total_share: f64 = levels.iter().map(|level| level.time_share).sum();
        let playing_seconds = 60.0 * (self.effort.minutes - self.learning_minutes());
        let mut pool = Pool::new(Options::default());
        let mut in_full = Options::default();
        in_full.opening_depth = Options::MAX_OPENING_DEPTH;
        let mut lines = Pool::new(in_full);
        for level in &levels {
            for pairing in &level.pairings {
                let seconds = playing_seconds * level.time_share / total_share / level.pairings.len() as f64;
                let quota = self.quota(level, seconds);
                let plan = self.plan(pairing, &networks, quota.most_games(), resources)?.with_seed(state.seed());
                let run = play::play(&plan, quota, &folder, &mut state.seconds_played, resources.job);
                state.save(&folder)?;
                let run = Run::open(&run?)?.renamed(&self.rules);
                pool.add_run(&run, || resources.job.check())?;
                if level.role.keeps_to_lines() {
                    lines.add_run(&run, || resources.job.check())?;
                }
            }
        }
        let generations = |network| history::generations(&folder.file(&crate::learning::folder_name(network)));
        let history = History((0..self.networks_to_learn()).map(generations).collect::<Result<_>>()?);
        let evidence = Evidence {
            is_of_another_version: state.is_of_another_version(),
            ..Evidence::new(self, &levels, &pool, &lines, history)
        };
        let summary = evidence.summary(state.start.map(|start| start.name), pool.run_warnings(), resources.command);
        pool.write_tables(&folder)?;
        let named = |rung: &Rung| (Variant { variant: as_text(&summary.variant).into_owned() }, rung.clone());
        folder.write("ladder.csv", to_csv(summary.ladder.iter().map(named))?)?;
        folder.write(Page::FILE, report::page(self, &summary, &evidence, &pool)?)?;
        folder.write(SUMMARY, format!("{:#}\n", serde_json::json!(summary)))?;
        Ok((summary, pool))
    }

    /// Its rules as text, without their name.
    pub(crate) fn nameless_rules(&self) -> Result<String> {
        let mut nameless = self.rules.to_builder();
        nameless.rename("");
        Ok(nameless.build()?.to_toml())
    }

    /// An experiment counts its cells as separate evidence. With the same dice, two whose rules seldom differ in
    /// play would repeat each other's games.
    fn own_dice(&self) -> Result<Option<u64>> {
        let dice = xxhash_rust::xxh3::xxh3_64_with_seed(self.nameless_rules()?.as_bytes(), self.seed) >> 1;
        Ok(self.peers.is_some().then_some(dice))
    }

    /// The summary in `out`, if this study has been done there to the end.
    pub(crate) fn finished(&self, out: &Path) -> Option<Summary> {
        let summary: Summary = serde_json::from_slice(&std::fs::read(out.join(SUMMARY)).ok()?).ok()?;
        (summary.effort == self.effort).then_some(summary)
    }
}
