//! A study's networks.

use std::path::PathBuf;
use std::sync::Arc;

use tafl_agents::{AgentSpec, Network};
use tafl_engine::Dice;
use tafl_files::Folder;
use tafl_records::Result;

use super::{LEARNING_SHARE, Resources, Study};

/// One network for the trainer to learn.
pub struct TrainingRun {
    pub rules: PathBuf,
    pub recipe: Option<PathBuf>,
    pub out: PathBuf,
    /// Until `out` holds this many minutes of work.
    pub minutes: f64,
    pub seed: u64,
    pub threads: usize,
    pub from_built_in: bool,
}

pub(super) fn folder_name(network: usize) -> String {
    format!("learning-{}", network + 1)
}

impl Study {
    /// How many networks it trains.
    pub fn networks_to_learn(&self) -> usize {
        let needs_network = self.agent.parse::<AgentSpec>().is_ok_and(|spec| spec.needs_network());
        if needs_network { self.effort.networks as usize } else { 0 }
    }

    pub(crate) fn learning_minutes(&self) -> f64 {
        if self.networks_to_learn() > 0 { self.effort.minutes * LEARNING_SHARE } else { 0.0 }
    }

    /// A recipe can be judged only by a network that owes everything to it.
    pub(super) fn starts_from_nothing(&self) -> bool {
        self.from_nothing || self.recipe.is_some() || Network::built_in(&self.rules).is_none()
    }

    pub(super) fn learn(&self, folder: &Folder, resources: &Resources) -> Result<Vec<Arc<Network>>> {
        folder.write("rules.toml", self.rules.to_toml())?;
        self.recipe.iter().try_for_each(|recipe| folder.write("recipe.toml", recipe))?;
        let learn = |network: usize| {
            let training = TrainingRun {
                rules: folder.file("rules.toml"),
                recipe: self.recipe.as_ref().map(|_| folder.file("recipe.toml")),
                out: folder.file(&folder_name(network)),
                minutes: self.learning_minutes() / self.networks_to_learn() as f64,
                // Studies of neighbouring seeds share no network.
                seed: Dice::stream(self.seed, network as u64).bits() >> 1,
                threads: resources.threads,
                from_built_in: !self.starts_from_nothing(),
            };
            (resources.learn)(&training)?;
            Ok(Arc::new(Network::load(&training.out.join("best.net"))?))
        };
        (0..self.networks_to_learn()).map(learn).collect()
    }
}
