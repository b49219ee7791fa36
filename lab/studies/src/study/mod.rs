//! A study: learn a variant, play it at rising skill, and say whether it is fair.

mod cautions;
mod history;
mod human;
mod ladder;
mod learning;
mod play;
mod report;
mod verdict;

use std::collections::BTreeMap;
use std::path::Path;

use human::HumanEstimate;
pub(crate) use ladder::Role;
pub use learning::TrainingRun;
pub(crate) use play::Quota;
use serde::{Deserialize, Serialize};
use tafl_engine::Rules;
use tafl_files::Folder;
use tafl_files::as_text;
use tafl_files::read_toml;
use tafl_files::to_csv;
use tafl_jobs::Job;
use tafl_records::{Openings, Result, Run};
use tafl_reports::Options;
use tafl_reports::Page;
use tafl_reports::Pool;
use tafl_reports::Rung;
use verdict::{Evidence, Verdict};

const FILE: &str = "study.toml";
const SUMMARY: &str = "summary.json";
const FORMAT: u32 = 1;
/// The part of a study's minutes that goes to learning.
const LEARNING_SHARE: f64 = 0.6;

/// What to study. `docs/study.md` explains each setting, under its flag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub agent: String,
    pub seed: u64,
    pub max_plies: usize,
    pub from_nothing: bool,
    /// The text of a recipe file.
    pub recipe: Option<String>,
    pub effort: Effort,
    pub openings: Openings,
    pub rules: Rules,
}

/// The settings that can be raised to carry a study further.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub minutes: f64,
    pub games: Option<u64>,
    pub precision: Option<f64>,
    pub nodes: u64,
    pub networks: u32,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort { minutes: 5.0, games: None, precision: None, nodes: 5000, networks: 2 }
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

/// What this machine lends a study.
pub struct Resources<'a> {
    pub threads: usize,
    pub job: &'a Job,
    /// Runs the trainer.
    pub learn: &'a dyn Fn(&TrainingRun) -> Result<()>,
}

/// What a study found, as `summary.json` holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub variant: String,
    pub verdict: Verdict,
    pub human_estimate: Option<HumanEstimate>,
    pub ladder: Vec<Rung>,
    pub warnings: Vec<String>,
    pub effort: Effort,
}

/// `study.toml`: the settings, and how long each run has been played.
#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    seconds_played: BTreeMap<String, f64>,
    study: Study,
}

#[derive(Default, Serialize)]
struct Variant {
    variant: String,
}

impl Study {
    /// The usual study of these rules.
    pub fn new(rules: &Rules) -> Study {
        let (agent, effort, openings) = ("neural".to_owned(), Effort::default(), Openings::none());
        Study {
            agent,
            seed: 0,
            max_plies: 500,
            from_nothing: false,
            recipe: None,
            effort,
            openings,
            rules: rules.clone(),
        }
    }

    /// Does whatever `out` still lacks.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<(Summary, Pool)> {
        let levels = self.ladder()?;
        let folder = Folder::claim(out, FILE)?;
        let mut state = self.open(&folder)?;
        let networks = self.learn(&folder, resources)?;
        let total_share: f64 = levels.iter().map(|level| level.time_share).sum();
        let playing_seconds = 60.0 * (self.effort.minutes - self.learning_minutes());
        let mut pool = Pool::new(Options::default());
        for level in &levels {
            for pairing in &level.pairings {
                let seconds = playing_seconds * level.time_share / total_share / level.pairings.len() as f64;
                let quota = self.quota(level, seconds);
                let plan = self.plan(pairing, &networks, quota.most_games(), resources)?;
                let run = play::play(&plan, quota, &folder, &mut state, resources.job)?;
                pool.add_run(&Run::open(&run)?.renamed(&self.rules), || resources.job.check())?;
            }
        }
        let evidence = Evidence::new(self, &levels, &pool, history::History::read(self, &folder)?);
        let summary = Summary {
            variant: self.rules.name().to_owned(),
            verdict: evidence.verdict(),
            human_estimate: evidence.human_estimate(),
            ladder: evidence.rungs.iter().map(|(_, rung)| rung.clone()).collect(),
            warnings: pool.run_warnings().into_iter().chain(evidence.cautions()).collect(),
            effort: self.effort,
        };
        pool.write_tables(&folder)?;
        let named = |rung: &Rung| (Variant { variant: as_text(&summary.variant).into_owned() }, rung.clone());
        folder.write("ladder.csv", to_csv(summary.ladder.iter().map(named))?)?;
        folder.write(Page::FILE, report::page(self, &summary, &evidence, &pool)?)?;
        folder.write(SUMMARY, format!("{:#}\n", serde_json::json!(summary)))?;
        Ok((summary, pool))
    }

    /// The summary in `out`, if this study has been done there to the end.
    pub(crate) fn finished(&self, out: &Path) -> Option<Summary> {
        let summary: Summary = serde_json::from_slice(&std::fs::read(out.join(SUMMARY)).ok()?).ok()?;
        (summary.effort == self.effort).then_some(summary)
    }

    fn open(&self, folder: &Folder) -> Result<State> {
        let mut state = State { format: FORMAT, seconds_played: BTreeMap::new(), study: self.clone() };
        let has_learned = folder.file(&learning::folder_name(0)).exists();
        // A study that failed before doing anything leaves nothing to be true to.
        if has_learned || folder.file(play::RUNS).exists() {
            let State { seconds_played, study: old, .. } = read_toml(&folder.file(FILE), FORMAT)?;
            folder.check_settings([
                ("rules", old.rules == self.rules),
                ("--agent", old.agent == self.agent || (old.agent == "heuristic" && self.agent == "neural")),
                ("--seed", old.seed == self.seed),
                ("--max-plies", old.max_plies == self.max_plies),
                ("openings", old.openings == self.openings),
                ("--from-nothing", !has_learned || old.starts_from_nothing() == self.starts_from_nothing()),
                ("--recipe", !has_learned || old.recipe == self.recipe),
            ])?;
            state.seconds_played = seconds_played;
        }
        Ok(folder.write_toml(FILE, &state).map(|()| state)?)
    }
}
