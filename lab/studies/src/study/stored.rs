//! A study's folder, read by other commands.

use std::path::{Path, PathBuf};

use tafl_agents::Network;
use tafl_records::{AgentEntry, Error, Result, Run};

use super::{State, Study, Summary, state};
use crate::learning;
use crate::play::RUNS;

pub struct StoredStudy {
    pub(crate) study: Study,
    pub(crate) folder: PathBuf,
}

impl StoredStudy {
    pub fn is_at(path: &Path) -> bool {
        path.join(state::FILE).is_file()
    }

    pub fn open(path: &Path) -> Result<StoredStudy> {
        if !StoredStudy::is_at(path) {
            return Err(Error::input(path.display(), "this is not a study's folder"));
        }
        Ok(StoredStudy { study: State::read(path)?.study, folder: path.to_owned() })
    }

    pub(crate) fn summary(&self) -> Result<Summary> {
        let cause = "this study is not finished; give its command again";
        self.study.finished(&self.folder).ok_or_else(|| Error::input(self.folder.display(), cause))
    }

    /// Its runs, but for those of networks that longer learning has replaced.
    pub fn runs(&self) -> Result<Vec<Run>> {
        let fingerprint =
            |network| Network::load(&self.folder.join(learning::folder_name(network)).join("best.net")).ok();
        let networks: Vec<String> =
            (0..self.study.networks_to_learn()).filter_map(fingerprint).map(|network| network.fingerprint()).collect();
        let is_current = |agent: &AgentEntry| {
            !agent.name.contains(learning::OWN_NETWORK)
                || agent.network.as_ref().is_some_and(|network| networks.contains(network))
        };
        let entries = std::fs::read_dir(self.folder.join(RUNS)).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.join("run.toml").exists()).collect();
        folders.sort();
        let mut runs =
            folders.iter().map(|run| Ok(Run::open(run)?.renamed(&self.study.rules))).collect::<Result<Vec<Run>>>()?;
        runs.retain(|run| run.manifest().agents.iter().all(is_current));
        // A study that learns nothing plays again when the built-in network changes.
        let built_in = Network::built_in(&self.study.rules).map(|network| network.fingerprint());
        let agents = runs.iter().flat_map(|run| run.manifest().agents.clone());
        let newest: Vec<AgentEntry> = agents.filter(|agent| built_in.is_some() && agent.network == built_in).collect();
        let is_replaced =
            |agent: &AgentEntry| newest.iter().any(|new| new.name == agent.name && new.network != agent.network);
        runs.retain(|run| !run.manifest().agents.iter().any(is_replaced));
        if runs.is_empty() {
            return Err(Error::input(self.folder.display(), "this study has played no games yet"));
        }
        Ok(runs)
    }

    /// One of its agents, as it could be typed from outside its folder.
    pub fn name_from_outside(&self, agent: &str) -> String {
        let folder = self.folder.components().as_path().display();
        agent.replace(learning::OWN_NETWORK, &learning::OWN_NETWORK.replace('=', &format!("={folder}/")))
    }
}
