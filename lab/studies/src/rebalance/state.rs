//! `rebalance.toml`: the settings, and the race so far.

use serde::{Deserialize, Serialize};
use tafl_files::{Folder, read_toml};
use tafl_records::Result;

use super::Rebalance;
use super::change::Candidate;
use super::trial::Trial;
use crate::learning::Start;

pub(super) const FILE: &str = "rebalance.toml";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    format: u32,
    /// What the race has taken, by the clock.
    pub seconds: f64,
    /// How many first candidates there was no time for.
    pub left_out: usize,
    pub start: Option<Start>,
    pub rebalance: Rebalance,
    /// None until the race is over.
    pub finalists: Vec<Candidate>,
    pub rounds: Vec<Round>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Round {
    /// For each candidate.
    pub learning_seconds: f64,
    pub playing_seconds: f64,
    pub nodes: u64,
    /// Of the first so many of the field.
    pub trials: Vec<Trial>,
    pub field: Vec<Candidate>,
}

impl Round {
    pub fn results(&self) -> impl Iterator<Item = (&Candidate, &Trial)> {
        self.field.iter().zip(&self.trials)
    }
}

impl State {
    /// The folder's own state if `new` carries on its work, else a new one.
    pub fn open(new: &Rebalance, folder: &Folder) -> Result<State> {
        let stored: Option<State> =
            folder.file(FILE).exists().then(|| read_toml(&folder.file(FILE), FORMAT)).transpose()?;
        let Some(mut state) = stored.filter(|state| !state.rounds.is_empty()) else {
            let state = State {
                format: FORMAT,
                seconds: 0.0,
                left_out: 0,
                start: None,
                rebalance: new.clone(),
                finalists: Vec::new(),
                rounds: Vec::new(),
            };
            return state.save(folder).map(|()| state);
        };
        let old = &state.rebalance;
        folder.check_settings([
            ("rules", old.rules == new.rules),
            ("--keep", old.keep == new.keep),
            ("--aim", old.aim == new.aim),
            ("--max-changes", old.max_changes == new.max_changes),
            ("--finalists", old.finalists == new.finalists),
            ("--nodes", old.nodes == new.nodes),
            ("--seed", old.seed == new.seed),
            ("--max-plies", old.max_plies == new.max_plies),
            ("--from", Start::agrees(state.start.as_ref(), new.from.as_deref())?),
            ("--from-nothing", old.from_nothing == new.from_nothing),
        ])?;
        state.rebalance = new.clone();
        Ok(state)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        Ok(folder.write_toml(FILE, self)?)
    }
}
