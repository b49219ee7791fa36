//! Where networks start, and having the trainer learn them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tafl_agents::Network;
use tafl_engine::{Dice, Rules};
use tafl_files::Folder;
use tafl_records::Result;
use tafl_trainer::Ancestor;

use crate::{Resources, history};

/// The ancestor, carried over to a folder's rules.
pub(crate) const START_FILE: &str = "start.net";

/// The network that learning began from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Start {
    /// A preset, or a file.
    pub name: String,
    /// A study of format 1 did not record it.
    pub fingerprint: Option<String>,
    /// Whether the ancestor had another game's habits to lose.
    pub adapts: bool,
}

impl Start {
    pub fn of(ancestor: &Ancestor, adapts: bool) -> Start {
        Start { name: ancestor.name.clone(), fingerprint: Some(ancestor.weights.fingerprint()), adapts }
    }

    /// Whether `--from`, if it is given, names the network that learning began from.
    pub fn agrees(start: Option<&Start>, from: Option<&Path>) -> Result<bool> {
        let Some(named) = from.map(Ancestor::named).transpose()? else { return Ok(true) };
        Ok(start.is_some_and(|start| match &start.fingerprint {
            Some(fingerprint) => *fingerprint == named.weights.fingerprint(),
            None => start.name == named.name,
        }))
    }
}

/// The network that `from` names, or else the nearest built-in one.
pub(crate) fn ancestor(from: Option<&Path>, rules: &Rules, resources: &Resources) -> Result<Option<Ancestor>> {
    match from {
        Some(from) => Ancestor::named(from).map(Some),
        None => Ancestor::nearest(rules, resources.threads, resources.job),
    }
}

/// In words, to follow "learned".
pub(crate) fn start_words(start: Option<&str>) -> String {
    start.map_or("from nothing".to_owned(), |name| format!("from the network of {name}"))
}

pub(crate) fn write_start(ancestor: &Ancestor, rules: &Rules, folder: &Folder) -> Result<()> {
    Ok(folder.write(START_FILE, ancestor.weights.carried_to(rules)?.to_bytes())?)
}

/// What the name of an agent has, if its network is one of its study's own.
pub(crate) const OWN_NETWORK: &str = ",net=learning-";

pub(crate) fn folder_name(network: usize) -> String {
    format!("learning-{}", network + 1)
}

/// Neighbouring seeds share no network.
pub(crate) fn seed_of(seed: u64, network: usize) -> u64 {
    Dice::stream(seed, network as u64).bits() >> 1
}

/// One network for the trainer to learn.
#[derive(Clone)]
pub struct TrainingRun {
    pub rules: PathBuf,
    pub start: Option<PathBuf>,
    pub recipe: Option<PathBuf>,
    /// Without `recipe`, whether to learn gently.
    pub polishes: bool,
    pub out: PathBuf,
    /// Until `out` holds this many minutes of work.
    pub minutes: f64,
    /// Or this many generations.
    pub generations: Option<u32>,
    pub seed: u64,
    pub threads: usize,
    /// It runs beside others and shows nothing. It also plays no matches, by which luck would keep
    /// an early generation of one network and a late one of the next.
    pub is_one_of_many: bool,
}

impl TrainingRun {
    fn best(&self) -> PathBuf {
        self.out.join("best.net")
    }

    pub(crate) fn is_done(&self) -> bool {
        let done = history::generations(&self.out).unwrap_or_default();
        let is_long_enough = match self.generations {
            Some(generations) => done.len() >= generations as usize,
            None => done.last().is_some_and(|last| last.seconds >= 60.0 * self.minutes),
        };
        self.best().exists() && is_long_enough
    }

    /// Learns whatever the folder still lacks, and gives its best network.
    pub(crate) fn finish(&self, resources: &Resources) -> Result<Network> {
        if !self.is_done() {
            // A folder that has begun knows its own start and recipe, whichever version began it.
            let carrying_on = TrainingRun { start: None, recipe: None, polishes: false, ..self.clone() };
            (resources.learn)(if self.best().exists() { &carrying_on } else { self })?;
        }
        Ok(Network::load(&self.best())?)
    }
}
