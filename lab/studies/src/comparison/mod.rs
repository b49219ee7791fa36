//! A comparison: what each of some variants does to a base, as like players find it.

mod findings;
mod networks;
mod of_studies;
mod report;
mod rival;
mod shifts;
mod state;
mod typical;

use std::path::{Path, PathBuf};

pub use findings::Findings;
pub(crate) use findings::{Effect, LEAST_SECONDS, TOO_SHORT};
pub use of_studies::StudiesCompared;
pub(crate) use report::show_levels;
pub(crate) use rival::{Players, Rival};
use serde::{Deserialize, Serialize};
use state::State;
use tafl_engine::Rules;
use tafl_files::Folder;
use tafl_records::{Error, Result};
use tafl_reports::Provenance;

use crate::difference::Difference;
use crate::{Resources, learning};

/// The part of the minutes that goes to learning.
const LEARNING_SHARE: f64 = 0.5;
/// Play gets this part of its due even if learning ran over.
const LEAST_PLAYING_SHARE: f64 = 0.6;

/// What to compare. `tafl compare --help` explains each setting, under its flag.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub minutes: f64,
    /// For each variant.
    pub networks: usize,
    pub nodes: u64,
    pub seed: u64,
    pub max_plies: usize,
    pub from: Option<PathBuf>,
    pub from_nothing: bool,
    /// The base first.
    pub variants: Vec<Rules>,
}

impl Comparison {
    pub const MAX_OTHERS: usize = 16;

    fn open(&self, out: &Path) -> Result<(Folder, State)> {
        if !(2..=Comparison::MAX_OTHERS + 1).contains(&self.variants.len()) {
            let most = Comparison::MAX_OTHERS;
            return Err(Error::Input(format!("give from 1 to {most} other variants or --change KEY=VALUE")));
        }
        let folder = Folder::claim(out, state::FILE)?;
        State::open(self, &folder).map(|state| (folder, state))
    }

    /// Checks the settings against `out`, and marks it as this comparison's.
    pub fn prepare(&self, out: &Path) -> Result<()> {
        self.open(out).map(drop)
    }

    /// Does whatever `out` still lacks.
    pub fn run(&self, out: &Path, resources: &Resources) -> Result<Findings> {
        self.run_sharing(LEARNING_SHARE, out, resources).map(|(findings, _)| findings)
    }

    /// The same, with this part of the minutes for learning.
    pub(crate) fn run_sharing(
        &self,
        learning_share: f64,
        out: &Path,
        resources: &Resources,
    ) -> Result<(Findings, Vec<Rival>)> {
        let (folder, mut state) = self.open(out)?;
        let mut rivals =
            (0..self.variants.len()).map(|index| Rival::open(self, index, &folder)).collect::<Result<Vec<_>>>()?;
        // They are given again with the answer, but by then the minutes are spent.
        findings::warnings_of_rules(&rivals).iter().for_each(|warning| resources.job.note(&format!("note: {warning}")));
        networks::learn(self, learning_share, &mut rivals, &mut state, &folder, resources)?;
        let least_seconds = 60.0 * self.minutes * (1.0 - learning_share) * LEAST_PLAYING_SHARE;
        let seconds = (60.0 * self.minutes - state.learning_seconds).max(least_seconds);
        rival::play(self, &mut rivals, seconds, &mut state, &folder, resources)?;
        let findings = Findings::new(self, &rivals, &state, resources.command);
        findings.write_tables(&folder)?;
        report::write(&findings, &rivals, &folder)?;
        Ok((findings, rivals))
    }

    /// In words that are fit to cite.
    pub(crate) fn method(&self, started_from: Option<&str>, seconds_each: f64) -> String {
        format!(
            "Under each of {} sets of rules, {} networks learned by self-play {}, for {seconds_each:.0} s each, by one recipe and the same seeds. Each then played itself from the start position, in strong play with an alpha-beta search of {} nodes a move and slight noise. Games were cut off at {} plies. {} An effect is the difference between the means over two sets of networks. {}",
            self.variants.len(),
            self.networks,
            learning::start_words(started_from),
            self.nodes,
            self.max_plies,
            Provenance::SCORE,
            Difference::INTERVAL_WORDS
        )
    }
}
