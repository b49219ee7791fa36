//! `study.toml`: the settings, the start, and how long each run has been played.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tafl_agents::Network;
use tafl_files::{Folder, read_toml};
use tafl_records::Result;
use tafl_reports::Provenance;

use super::Study;
use crate::Resources;
use crate::learning::{self, START_FILE, Start};
use crate::play::{RUNS, SecondsPlayed};

pub(super) const FILE: &str = "study.toml";
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    format: u32,
    /// The version of tafl that began it. 0.1.0 did not say.
    #[serde(default)]
    pub begun_by: Option<String>,
    /// What its games and networks are seeded with, if that is not the study's own seed.
    #[serde(default)]
    dice: Option<u64>,
    pub start: Option<Start>,
    pub seconds_played: SecondsPlayed,
    pub study: Study,
}

impl State {
    pub fn read(out: &Path) -> Result<State> {
        let mut state: State = read_toml(&out.join(FILE), FORMAT)?;
        if state.format == 1 {
            state.start =
                state.study.own_ancestor().map(|own| Start { name: own.name, fingerprint: None, adapts: false });
        }
        Ok(state)
    }

    /// The folder's own state if `study` carries on its work, else a new one.
    pub(super) fn open(study: &Study, folder: &Folder, resources: &Resources) -> Result<State> {
        let mut state = State {
            format: FORMAT,
            begun_by: Some(Provenance::VERSION.to_owned()),
            dice: study.own_dice()?,
            start: None,
            seconds_played: SecondsPlayed::new(),
            study: study.clone(),
        };
        let has_learned = folder.file(&learning::folder_name(0)).exists();
        // A study that failed before doing anything leaves nothing to be true to.
        if has_learned || folder.file(RUNS).exists() {
            let old = State::read(folder.path())?;
            old.check(study, has_learned, folder)?;
            state.seconds_played = old.seconds_played;
            state.start = old.start;
            state.begun_by = old.begun_by;
            state.dice = old.dice;
        }
        if !has_learned {
            // This file must be the first, since it marks the folder as a study's.
            state.save(folder)?;
            state.start = study.choose_start(folder, resources)?;
        } else if let Some(own) =
            study.own_ancestor().filter(|_| state.start.is_some() && !folder.file(START_FILE).exists())
        {
            learning::write_start(&own, &study.rules, folder)?;
        }
        state.save(folder).map(|()| state)
    }

    pub(super) fn seed(&self) -> u64 {
        self.dice.unwrap_or(self.study.seed)
    }

    /// Whether some of its games or networks may be those of other players than this version's.
    pub(super) fn is_of_another_version(&self) -> bool {
        self.begun_by.as_deref() != Some(Provenance::VERSION) && self.study.agent != "random"
    }

    fn check(&self, new: &Study, has_learned: bool, folder: &Folder) -> Result<()> {
        let old = &self.study;
        // In format 1, rules with no built-in network were learned from nothing with the flag or without.
        let flag_was_idle = self.format == 1 && Network::built_in(&old.rules).is_none();
        Ok(folder.check_settings([
            ("rules", old.rules == new.rules),
            ("--agent", old.agent == new.agent || (old.agent == "heuristic" && new.agent == "neural")),
            ("--seed", old.seed == new.seed),
            ("--max-plies", old.max_plies == new.max_plies),
            ("openings", old.openings == new.openings),
            ("--recipe", !has_learned || old.own_recipe() == new.own_recipe()),
            ("--from", !has_learned || Start::agrees(self.start.as_ref(), new.from.as_deref())?),
            ("--from-nothing", !has_learned || flag_was_idle || old.asks_for_no_start() == new.asks_for_no_start()),
        ])?)
    }

    pub(super) fn save(&self, folder: &Folder) -> Result<()> {
        Ok(folder.write_toml(FILE, self)?)
    }
}
