//! The folder of a learning job.
//!
//! A generation's network, snapshot and games are written first, and then `checkpoint.toml`, which
//! alone says that the generation happened.
//! Every other file is made again from those, so a kill at any moment is safe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tafl_agents::Network;
use tafl_engine::Rules;
use tafl_files::{Folder, read_toml, to_csv, write_atomically};
use tafl_records::{Error, Result};

use super::progress::{Generation, plot};
use super::snapshot::Snapshot;
use crate::{Recipe, kept};

const FILE: &str = "checkpoint.toml";
const FORMAT: u32 = 2;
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
    /// Once asked for, it holds for the life of the folder.
    #[serde(default)]
    pub keeps_positions: bool,
    pub recipe: Recipe,
    pub rules: Rules,
    pub generations: Vec<Generation>,
}

impl State {
    pub fn new(rules: &Rules, recipe: Recipe, seed: u64, from: Option<String>) -> State {
        State {
            format: FORMAT,
            seed,
            from,
            keeps_positions: false,
            recipe,
            rules: rules.clone(),
            generations: Vec::new(),
        }
    }

    /// None if this is no learning folder.
    pub fn read(folder: &Path) -> Result<Option<State>> {
        let file = folder.join(FILE);
        if !file.exists() {
            return Ok(None);
        }
        let state: State = read_toml(&file, FORMAT)?;
        state.recipe.check().map_err(|cause| Error::input(file.display(), cause))?;
        Ok(Some(State { format: FORMAT, recipe: state.recipe.into_stored(), ..state }))
    }

    /// The first generation that has positions in the replay buffer.
    fn first_in_window(&self) -> u32 {
        let mut later_positions = 0;
        let fills_it = |generation: &&Generation| {
            later_positions += generation.positions;
            later_positions >= self.recipe.window as u64
        };
        self.generations.iter().rev().find(fills_it).map_or(1, |generation| generation.generation)
    }

    /// The recipe's thrift, as far as the later games show attackers who cannot finish. It has no
    /// threshold, at which a few games would flip a verdict.
    fn thrift(&self) -> f64 {
        if self.recipe.shape().views {
            return 0.0;
        }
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
        Ok((Checkpoint { folder }, State::read(out)?))
    }

    fn network_file(&self, generation: u32) -> PathBuf {
        self.folder.file("generations").join(format!("{generation:05}.net"))
    }

    fn snapshot_file(&self, generation: u32) -> PathBuf {
        self.network_file(generation).with_extension("state")
    }

    /// The snapshot that was saved with a generation's network. A folder of format 1 has none.
    pub fn snapshot(&self, generation: u32, network: &Network) -> Result<Snapshot> {
        let file = self.snapshot_file(generation);
        if !file.exists() {
            return Ok(Snapshot::fresh(network.as_ref()));
        }
        Snapshot::from_bytes(&std::fs::read(&file).map_err(Error::io(&file))?, network.as_ref()).map_err(|cause| {
            Error::input(
                file.display(),
                format_args!("it is damaged ({cause}); delete it to carry on from the network alone"),
            )
        })
    }

    /// The tables that the replay buffer is filled from, as far as they are there.
    pub fn window_tables(&self, state: &State) -> Vec<(u32, PathBuf)> {
        let generations = state.first_in_window()..=state.last().generation;
        generations
            .map(|generation| (generation, kept::file(self.folder.path(), generation)))
            .filter(|(_, table)| table.exists())
            .collect()
    }

    /// Saves what is needed to carry on exactly from a generation, before that is saved itself.
    pub fn save_learner(&self, generation: u32, snapshot: &Snapshot, rows: &str) -> Result<()> {
        let tables = self.folder.file(kept::FOLDER);
        std::fs::create_dir_all(&tables).map_err(Error::io(&tables))?;
        write_atomically(&kept::file(self.folder.path(), generation), (kept::header() + rows).as_bytes())?;
        Ok(write_atomically(&self.snapshot_file(generation), &snapshot.to_bytes())?)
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

    /// Writes the files that are for the user, and removes those that are no longer needed.
    pub fn publish(&self, state: &State) -> Result<()> {
        let last = state.last();
        let best = Network::as_ref(&*self.network(last.best_generation)?).clone();
        self.folder.write("best.net", best.with_thrift(state.thrift()).to_bytes())?;
        self.folder.write_toml("recipe.toml", &state.recipe)?;
        self.folder.write("progress.csv", to_csv(state.generations.iter().cloned())?)?;
        self.folder.write("progress.svg", plot(&state.generations)?)?;
        let networks =
            (0..last.generation.saturating_sub(NETWORKS_KEPT - 1)).filter(|&old| old != last.best_generation);
        let tables = (1..state.first_in_window()).filter(|_| !state.keeps_positions);
        let old_files = networks
            .map(|old| self.network_file(old))
            .chain((1..last.generation).map(|old| self.snapshot_file(old)))
            .chain(tables.map(|old| kept::file(self.folder.path(), old)));
        // Most are gone already.
        old_files.for_each(|file| drop(std::fs::remove_file(file)));
        Ok(())
    }
}
