//! A study's networks.

use std::sync::Arc;

use tafl_agents::{AgentSpec, Network};
use tafl_evaluation::is_won_otherwise;
use tafl_files::Folder;
use tafl_records::Result;
use tafl_trainer::{Ancestor, Recipe};

use super::Study;
use crate::Resources;
use crate::learning::{self, START_FILE, Start, TrainingRun};

/// The part of a study's minutes that goes to learning.
const LEARNING_SHARE: f64 = 0.6;

impl Study {
    fn needs_network(&self) -> bool {
        self.agent.parse::<AgentSpec>().is_ok_and(|spec| spec.needs_network())
    }

    /// How many networks it trains.
    pub fn networks_to_learn(&self) -> usize {
        if self.needs_network() { self.effort.networks as usize } else { 0 }
    }

    pub(crate) fn learning_minutes(&self) -> f64 {
        if self.networks_to_learn() > 0 { self.effort.minutes * LEARNING_SHARE } else { 0.0 }
    }

    /// What its recipe's text means.
    pub(crate) fn own_recipe(&self) -> Option<Recipe> {
        self.recipe.as_deref().and_then(|text| Recipe::from_text(text, &self.rules))
    }

    /// A recipe can be judged only by a network that owes everything to it.
    pub(super) fn asks_for_no_start(&self) -> bool {
        self.from_nothing || (self.recipe.is_some() && self.from.is_none())
    }

    /// The built-in network of these very rules, which was the only start before format 2.
    pub(super) fn own_ancestor(&self) -> Option<Ancestor> {
        let own = Ancestor::by_likeness(&self.rules).next();
        own.filter(|own| {
            self.needs_network() && !self.asks_for_no_start() && own.weights.check_rules(&self.rules).is_ok()
        })
    }

    /// Finds the network to start from, and puts it in the folder.
    pub(super) fn choose_start(&self, folder: &Folder, resources: &Resources) -> Result<Option<Start>> {
        if self.networks_to_learn() == 0 || self.asks_for_no_start() {
            return Ok(self.own_ancestor().map(|own| Start::of(&own, false)));
        }
        let rules = self.peers.as_ref().map_or(&self.rules, |peers| &peers.baseline);
        let ancestor = learning::ancestor(self.from.as_deref(), rules, resources)?;
        ancestor.iter().try_for_each(|ancestor| learning::write_start(ancestor, &self.rules, folder))?;
        let adapts = |ancestor: &Ancestor| {
            is_won_otherwise(ancestor.weights.rules(), rules)
                || self.peers.as_ref().is_some_and(|peers| peers.are_other_games)
        };
        Ok(ancestor.map(|ancestor| Start::of(&ancestor, adapts(&ancestor))))
    }

    pub(super) fn learn(
        &self,
        start: Option<&Start>,
        seed: u64,
        folder: &Folder,
        resources: &Resources,
    ) -> Result<Vec<Arc<Network>>> {
        folder.write("rules.toml", self.rules.to_toml())?;
        self.recipe.iter().try_for_each(|recipe| folder.write("recipe.toml", recipe))?;
        if self.networks_to_learn() > 0 {
            let words = learning::start_words(start.map(|start| start.name.as_str()));
            resources.job.note(&format!("learning {} {words}", self.rules.name()));
        }
        let learn = |network: usize| {
            let training = TrainingRun {
                rules: folder.file("rules.toml"),
                start: start.map(|_| folder.file(START_FILE)),
                recipe: self.recipe.as_ref().map(|_| folder.file("recipe.toml")),
                polishes: start.is_some_and(|start| !start.adapts),
                out: folder.file(&learning::folder_name(network)),
                minutes: self.learning_minutes() / self.networks_to_learn() as f64,
                generations: self.effort.generations,
                seed: learning::seed_of(seed, network),
                threads: resources.threads,
                is_one_of_many: false,
            };
            training.finish(resources).map(Arc::new)
        };
        (0..self.networks_to_learn()).map(learn).collect()
    }
}
