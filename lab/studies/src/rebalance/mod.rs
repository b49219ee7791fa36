//! The search for a small change that makes a variant fair.

mod change;
mod field;
mod findings;
mod flaws;
mod keys;
mod race;
mod report;
mod setups;
mod state;
mod trial;

use std::path::{Path, PathBuf};

use change::Candidate;
pub use findings::Proposals;
use serde::{Deserialize, Serialize};
use state::State;
use tafl_engine::Rules;
use tafl_files::Folder;
use tafl_records::{Error, Result};

use crate::{Comparison, Resources, human, learning};

/// The folder of the finalists' comparison with the original.
const CONFIRMATION: &str = "confirmation";
/// Its part of the minutes. It gets half of that even if the race ran over.
const CONFIRMATION_SHARE: f64 = 0.45;
/// Of the confirmation. A score is wrong more often for want of learning than for want of games.
const LEARNING_SHARE: f64 = 0.72;
/// For each finalist. Fewer could not show the luck of learning.
const NETWORKS: usize = 3;

/// Whose games should be even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    Strongest,
    People,
}

impl Aim {
    /// How far from even these players would be, given the defenders' score in strong play.
    fn miss(self, score: f64) -> f64 {
        (if self == Aim::People { human::between_people(score) } else { score } - 0.5).abs()
    }
}

/// What to search for. `tafl rebalance --help` explains each setting, under its flag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rebalance {
    pub minutes: f64,
    pub keep: Vec<String>,
    pub aim: Aim,
    pub max_changes: usize,
    pub finalists: usize,
    pub nodes: u64,
    pub seed: u64,
    pub max_plies: usize,
    pub from: Option<PathBuf>,
    pub from_nothing: bool,
    pub rules: Rules,
}

impl Rebalance {
    /// The first candidates: each change that may be tried, alone or with one that it needs.
    fn first_candidates(&self) -> Result<Vec<Candidate>> {
        let kept = change::Kept::new(&self.keep, &self.rules)?;
        let mut candidates = keys::candidates(&self.rules, &kept, self.max_changes);
        candidates.extend(setups::candidates(&self.rules, &kept));
        if candidates.is_empty() {
            return Err(Error::input("--keep", "that leaves nothing to change; keep less"));
        }
        Ok(candidates)
    }

    fn open(&self, out: &Path) -> Result<(Vec<Candidate>, Folder, State)> {
        let candidates = self.first_candidates()?;
        let folder = Folder::claim(out, state::FILE)?;
        let state = State::open(self, &folder)?;
        Ok((candidates, folder, state))
    }

    /// Checks the settings against `out`, and marks it as this search's.
    pub fn prepare(&self, out: &Path) -> Result<()> {
        self.open(out).map(drop)
    }

    /// Does whatever `out` still lacks.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<Proposals> {
        let (candidates, folder, mut state) = self.open(out)?;
        race::run(self, candidates, &mut state, &folder, resources)?;
        let minutes = (self.minutes - state.seconds / 60.0).max(self.minutes * CONFIRMATION_SHARE / 2.0);
        let finalists = state.finalists.iter().map(|finalist| finalist.rules(&self.rules));
        let comparison = Comparison {
            minutes,
            networks: NETWORKS,
            nodes: self.nodes,
            // The race has had the seeds below this one.
            seed: learning::seed_of(self.seed, state.rounds.len()),
            max_plies: self.max_plies,
            from: self.from.clone(),
            from_nothing: self.from_nothing,
            variants: [Ok(self.rules.clone())].into_iter().chain(finalists).collect::<Result<_>>()?,
        };
        resources.job.note(&format!("confirming {} finalists afresh, for {minutes:.1} minutes", state.finalists.len()));
        let (findings, rivals) = comparison.run_sharing(LEARNING_SHARE, &folder.file(CONFIRMATION), resources)?;
        let proposals = Proposals::new(&state, &comparison, findings, &rivals, out, resources)?;
        proposals.write(&state, &folder)?;
        report::write(&proposals, &state, &folder)?;
        Ok(proposals)
    }
}
