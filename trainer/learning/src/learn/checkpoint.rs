//! The folder of a learning job.
//!
//! A generation's network is written first, and then `checkpoint.toml`, which alone says that the
//! generation happened. Every other file is made again from those, so a kill at any moment is safe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Recipe;
use serde::{Deserialize, Serialize};
use tafl_agents::Network;
use tafl_engine::Rules;
use tafl_files::{Folder, read_toml, to_csv, write_atomically};
use tafl_records::{Error, Result};

use super::progress::{Generation, plot};

const FILE: &str = "checkpoint.toml";
const FORMAT: u32 = 1;
/// How many of the latest networks are kept as opponents.
const NETWORKS_KEPT: u32 = 8;
/// Among the presets, those that stall leave over 6% of their games unfinished, and the rest under 1%.
const STALLING_SHARES: [f64; 2] = [0.01, 0.06];

#[derive(Serialize, Deserialize)]
pub struct State {
    format: u32,
    pub seed: u64,
    /// The fingerprint of the network that it started from, unless that was blank.
    pub from: Option<String>,
    pub recipe: Recipe,
    pub rules: Rules,
    pub generations: Vec<Generation>,
}

impl State {
    pub fn new(rules: &Rules, recipe: Recipe, seed: u64, from: Option<String>) -> State {
        State { format: FORMAT, seed, from, recipe, rules: rules.clone(), generations: Vec::new() }
    }

    /// The recipe's thrift, as far as the later games show attackers who cannot finish. It has no
    /// threshold, at which a few games would flip a verdict.
    fn thrift(&self) -> f64 {
        let later = self.generations[self.generations.len() / 2..].iter();
        let shares = later.filter_map(|generation| Some((generation.games as f64, generation.unfinished_share?)));
        let (games, unfinished) =
            shares.fold((0.0, 0.0), |sums, (games, share)| (sums.0 + games, sums.1 + games * share));
        let [least, most] = STALLING_SHARES;
        let stalling = ((unfinished / f64::max(games, 1.0) - least) / (most - least)).clamp(0.0, 1.0);
        (10.0 * self.recipe.thrift * stalling).round() / 10.0
    }

    /// The last generation; before the first, generation 0 with nothing done.
    pub fn last(&self) -> Generation {
        self.generations.last().cloned().unwrap_or_default()
    }
}

pub struct Checkpoint {
    pub folder: Folder,
}

impl Checkpoint {
    pub fn open(out: &Path) -> Result<(Checkpoint, Option<State>)> {
        let folder = Folder::claim(out, FILE)?;
        let state: Option<State> =
            folder.file(FILE).exists().then(|| read_toml(&folder.file(FILE), FORMAT)).transpose()?;
        state
            .iter()
            .try_for_each(|state| state.recipe.check())
            .map_err(|cause| Error::input(folder.file(FILE).display(), cause))?;
        Ok((Checkpoint { folder }, state))
    }

    fn network_file(&self, generation: u32) -> PathBuf {
        self.folder.file("generations").join(format!("{generation:05}.net"))
    }

    pub fn has_network(&self, generation: u32) -> bool {
        self.network_file(generation).exists()
    }

    pub fn network(&self, generation: u32) -> Result<Arc<Network>> {
        Ok(Arc::new(Network::load(&self.network_file(generation))?))
    }

    /// The networks from before the last, to play against.
    pub fn earlier_networks(&self, state: &State) -> Result<Vec<Arc<Network>>> {
        let last = state.last().generation;
        (last.saturating_sub(NETWORKS_KEPT - 1).max(1)..last).map(|generation| self.network(generation)).collect()
    }

    /// Saves `state`, whose last generation made `network`.
    pub fn save(&self, state: &State, network: &Network) -> Result<()> {
        if state.generations.is_empty() {
            self.folder.write_toml(FILE, state)?;
        }
        let networks = self.folder.file("generations");
        std::fs::create_dir_all(&networks).map_err(Error::io(&networks))?;
        write_atomically(&self.network_file(state.last().generation), &network.to_bytes())?;
        self.folder.write_toml(FILE, state)?;
        self.publish(state)
    }

    /// Writes the files that are for the user, and removes networks that are no longer needed.
    pub fn publish(&self, state: &State) -> Result<()> {
        let last = state.last();
        let best = Network::as_ref(&*self.network(last.best_generation)?).clone();
        self.folder.write("best.net", best.with_thrift(state.thrift()).to_bytes())?;
        self.folder.write_toml("recipe.toml", &state.recipe)?;
        self.folder.write("progress.csv", to_csv(state.generations.iter().cloned())?)?;
        self.folder.write("progress.svg", plot(&state.generations)?)?;
        for old in (0..last.generation.saturating_sub(NETWORKS_KEPT - 1)).filter(|&old| old != last.best_generation) {
            // Most are gone already.
            let _ = std::fs::remove_file(self.network_file(old));
        }
        Ok(())
    }
}
