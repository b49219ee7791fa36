//! `compare.toml`: the settings, the start, and how the time has been spent.

use serde::{Deserialize, Serialize};
use tafl_files::{Folder, read_toml};
use tafl_records::Result;

use super::Comparison;
use crate::learning::Start;
use crate::play::SecondsPlayed;

pub(super) const FILE: &str = "compare.toml";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    format: u32,
    /// How long each network learns; none until the start has been chosen.
    pub minutes_each: Option<f64>,
    /// By the clock, for all the networks.
    pub learning_seconds: f64,
    pub start: Option<Start>,
    /// For each variant.
    pub seconds_played: Vec<SecondsPlayed>,
    pub comparison: Comparison,
}

impl State {
    /// The folder's own state if `new` carries on its work, else a new one.
    pub fn open(new: &Comparison, folder: &Folder) -> Result<State> {
        let stored: Option<State> =
            folder.file(FILE).exists().then(|| read_toml(&folder.file(FILE), FORMAT)).transpose()?;
        let Some(mut state) = stored.filter(|state| state.minutes_each.is_some()) else {
            let state = State {
                format: FORMAT,
                minutes_each: None,
                learning_seconds: 0.0,
                start: None,
                seconds_played: vec![SecondsPlayed::new(); new.variants.len()],
                comparison: new.clone(),
            };
            return state.save(folder).map(|()| state);
        };
        let old = &state.comparison;
        folder.check_settings([
            ("variants or changes", old.variants == new.variants),
            ("--networks", old.networks == new.networks),
            ("--seed", old.seed == new.seed),
            ("--max-plies", old.max_plies == new.max_plies),
            ("--from", Start::agrees(state.start.as_ref(), new.from.as_deref())?),
            ("--from-nothing", old.from_nothing == new.from_nothing),
        ])?;
        state.seconds_played.resize(new.variants.len(), SecondsPlayed::new());
        Ok(state)
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        Ok(folder.write_toml(FILE, self)?)
    }
}
