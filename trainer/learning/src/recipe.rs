//! The recipe: every choice that shapes a network. `docs/reference/learning.md` explains each.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tafl_engine::{Position, Rules, Side};
use tafl_evaluation::{InputSet, Shape, Weights};
use tafl_files::read_toml;
use tafl_records::{Error, Result, Span};

const FORMAT: u32 = 2;
/// Three attackers seal a corner.
const MEN_TO_SEAL_THE_CORNERS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub format: u32,

    pub width: usize,
    pub king_radius: u8,
    pub line_ends: bool,
    pub king_sights: bool,
    pub symmetric: bool,
    pub policy: bool,
    /// Unset, it depends on whether the rules let games stall.
    pub views: Option<bool>,

    pub nodes: u64,
    pub noise: f64,
    pub opening_plies: Span,
    pub max_plies: usize,
    pub random_moves: f64,
    pub restarts: f64,
    pub earlier_opponents: f64,
    pub drills: f64,
    pub stall_plies: usize,

    pub lambda: f64,
    pub discount: f64,
    pub skip_captures: bool,
    pub policy_weight: f64,

    pub window: usize,
    pub window_share: f64,
    pub reuse: f64,
    pub batch: usize,
    pub learning_rate: f64,
    pub final_learning_rate: f64,
    pub weight_decay: f64,
    pub games_per_update: usize,
    pub positions_per_generation: u64,

    pub thrift: f64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        let Shape { inputs: InputSet { king_radius, line_ends, king_sights }, width, .. } = Shape::default();
        Recipe {
            format: FORMAT,
            width,
            king_radius,
            line_ends,
            king_sights,
            symmetric: true,
            policy: true,
            views: None,
            nodes: 400,
            noise: 0.0,
            opening_plies: Span::new(2, 8),
            max_plies: 250,
            random_moves: 0.01,
            restarts: 0.35,
            earlier_opponents: 0.0,
            drills: 0.35,
            stall_plies: 70,
            lambda: 0.8,
            discount: 0.995,
            skip_captures: true,
            policy_weight: 0.03,
            window: 300_000,
            window_share: 0.33,
            reuse: 5.0,
            batch: 512,
            learning_rate: 0.002,
            final_learning_rate: 0.00003,
            weight_decay: 0.01,
            games_per_update: 32,
            positions_per_generation: 400_000,
            thrift: 40.0,
        }
    }
}

impl Recipe {
    /// The defaults for learning these rules. Games of edge escape are short, and have no forts to drill.
    pub fn usual(rules: &Rules) -> Recipe {
        if !rules.escapes_by_edge() {
            return Recipe::default();
        }
        Recipe {
            restarts: 0.15,
            drills: 0.0,
            lambda: 0.85,
            discount: 0.99,
            window_share: 0.25,
            weight_decay: 0.08,
            ..Recipe::default()
        }
    }

    /// The default recipe, with the changes in `path` if there is one.
    pub fn load(path: Option<&Path>) -> Result<Recipe> {
        path.map_or(Ok(Recipe::default()), |path| Recipe::default().changed_by(path))
    }

    /// This recipe, with the keys that a file gives.
    pub fn changed_by(self, path: &Path) -> Result<Recipe> {
        let (given, keys): (Recipe, toml::Table) = (read_toml(path, FORMAT)?, read_toml(path, FORMAT)?);
        given.check().map_err(|cause| Error::input(path.display(), cause))?;
        self.with_keys(&given, &keys).map_err(|error| Error::input(path.display(), error))
    }

    /// The recipe that a file's text means under these rules, if it is one.
    pub fn from_text(text: &str, rules: &Rules) -> Option<Recipe> {
        Recipe::usual(rules).with_keys(&toml::from_str(text).ok()?, &toml::from_str(text).ok()?).ok()
    }

    fn with_keys(self, given: &Recipe, keys: &toml::Table) -> serde_json::Result<Recipe> {
        let given = json!(given);
        let mut changed = json!(self);
        keys.keys().for_each(|key| changed[key] = given[key].clone());
        serde_json::from_value(changed).map(|recipe| Recipe { format: FORMAT, ..recipe })
    }

    /// The defaults of format 1.
    fn of_format_1() -> Recipe {
        let recipe = Recipe {
            format: 1,
            nodes: 500,
            random_moves: 0.02,
            restarts: 0.3,
            earlier_opponents: 0.1,
            lambda: 0.7,
            reuse: 6.0,
            batch: 256,
            learning_rate: 0.001,
            ..Recipe::default()
        };
        recipe.into_stored()
    }

    /// As a learning folder meant it. One of format 1 goes on without what came later.
    pub(crate) fn into_stored(self) -> Recipe {
        if self.format == 1 { Recipe { policy: false, views: Some(false), drills: 0.0, ..self } } else { self }
    }

    /// Whether `given` is the recipe that made this stored one, under the defaults of its day.
    pub(crate) fn was_made_by(&self, given: &Recipe, rules: &Rules) -> bool {
        let now = Recipe::usual(rules).for_rules(rules);
        let then = if self.format == 1 { Recipe::of_format_1() } else { Recipe::default().for_rules(rules) };
        let [stored, given, now, then] =
            [self, &given.clone().for_rules(rules), &now, &then].map(|recipe| json!(recipe));
        let agrees =
            |(key, value): (&String, &Value)| *value == given[key] || *value == then[key] && given[key] == now[key];
        stored.as_object().into_iter().flatten().all(agrees)
    }

    /// With `views` decided. Games stall where the attackers can seal every goal, and no limit ends that.
    pub(crate) fn for_rules(self, rules: &Rules) -> Recipe {
        let has_no_limit = rules.quiet_limit().is_none();
        let can_seal =
            !rules.escapes_by_edge() && Position::start(rules).men(Side::Attackers) >= MEN_TO_SEAL_THE_CORNERS;
        Recipe { views: Some(has_no_limit && self.views.unwrap_or(can_seal)), ..self }
    }

    /// For a network that knows its game, or one much like it. At the default rate and reuse it would
    /// unlearn more in a few minutes than their games can teach it. Nor would it learn a new head in time.
    pub fn polishing(network: &Weights) -> Recipe {
        let Shape { policy, views, .. } = network.shape();
        let views = (!views).then_some(false);
        let usual =
            if policy { Recipe { window_share: 1.0, ..Recipe::usual(network.rules()) } } else { Recipe::of_format_1() };
        Recipe { format: FORMAT, views, batch: 256, learning_rate: 0.0002, reuse: 3.0, ..usual }
    }

    pub fn check(&self) -> Result<(), String> {
        self.shape().check().map_err(|error| error.to_string())?;
        let ranges = [
            ("king_radius", self.king_radius.into(), 0.0, 18.0),
            ("nodes", self.nodes as f64, 1.0, 1e8),
            ("noise", self.noise, 0.0, 1.0),
            ("max_plies", self.max_plies as f64, 10.0, 10_000.0),
            ("random_moves", self.random_moves, 0.0, 1.0),
            ("restarts", self.restarts, 0.0, 0.95),
            ("earlier_opponents", self.earlier_opponents, 0.0, 1.0),
            ("drills", self.drills, 0.0, 0.95),
            ("stall_plies", self.stall_plies as f64, 10.0, 10_000.0),
            ("window_share", self.window_share, 0.01, 1.0),
            ("policy_weight", self.policy_weight, 1e-6, 100.0),
            ("lambda", self.lambda, 0.0, 1.0),
            ("discount", self.discount, 0.5, 1.0),
            ("window", self.window as f64, 1000.0, 5e7),
            ("reuse", self.reuse, 0.1, 1000.0),
            ("batch", self.batch as f64, 16.0, 65_536.0),
            ("learning_rate", self.learning_rate, 1e-7, 1.0),
            ("final_learning_rate", self.final_learning_rate, 0.0, 1.0),
            ("weight_decay", self.weight_decay, 0.0, 1.0),
            ("games_per_update", self.games_per_update as f64, 2.0, 10_000.0),
            ("positions_per_generation", self.positions_per_generation as f64, 100.0, 1e9),
            ("thrift", self.thrift, 0.0, 1000.0),
        ];
        match ranges.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((key, value, least, most)) => Err(format!("`{key}` is {value}, and should be from {least} to {most}")),
            None => Ok(()),
        }
    }

    pub fn shape(&self) -> Shape {
        let Recipe { king_radius, line_ends, king_sights, width, policy, .. } = *self;
        let inputs = InputSet { king_radius, line_ends, king_sights };
        Shape { inputs, width, policy, views: self.views == Some(true) }
    }

    /// The same recipe, with the hidden layer that a network already has.
    pub fn shaped_like(self, network: &Weights) -> Recipe {
        let Shape { inputs: InputSet { king_radius, line_ends, king_sights }, width, .. } = network.shape();
        Recipe { width, king_radius, line_ends, king_sights, symmetric: network.is_symmetric(), ..self }
    }

    /// The rate falls in a straight line as `progress` goes from 0 to 1.
    pub fn rate_at(&self, progress: f64) -> f64 {
        self.learning_rate + (self.final_learning_rate - self.learning_rate) * progress.clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_go_to_the_rules_whose_games_can_stall() {
        let has_views = |recipe: &Recipe, rules: &Rules| recipe.clone().for_rules(rules).shape().views;
        let stalling: Vec<Rules> = Rules::presets().filter(|rules| has_views(&Recipe::default(), rules)).collect();
        assert_eq!(
            Vec::from_iter(stalling.iter().map(Rules::name)),
            ["copenhagen", "fetlar", "old-hnefatafl", "berserk", "alea-evangelii"]
        );
        let wanted = Recipe { views: Some(true), ..Recipe::default() };
        assert!(has_views(&wanted, &Rules::preset("tablut").unwrap()));
        assert!(!has_views(&wanted, &Rules::preset("copenhagen-lite").unwrap()));
    }

    #[test]
    fn a_recipe_is_symmetric_if_the_network_that_it_starts_from_is() {
        for symmetric in [false, true] {
            let made_by = Recipe { symmetric, ..Recipe::default() };
            let network = crate::start::blank(&Rules::preset("brandubh").unwrap(), &made_by, 0).unwrap();
            assert_eq!(Recipe { symmetric: !symmetric, ..made_by }.shaped_like(&network).symmetric, symmetric);
        }
    }

    #[test]
    fn a_file_changes_only_its_own_keys_of_the_rules_defaults() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "lambda = 0.8\nopening_plies = 3\n").unwrap();
        let usual = Recipe::usual(&Rules::preset("tablut").unwrap());
        assert_ne!(usual, Recipe::default());
        let changed = Recipe { lambda: 0.8, opening_plies: Span::new(3, 3), ..usual.clone() };
        assert_eq!(usual.changed_by(file.path()).unwrap(), changed);
    }

    #[test]
    fn a_stored_recipe_knows_the_file_that_made_it_under_the_defaults_of_its_day() {
        let rules = Rules::preset("copenhagen").unwrap();
        let narrow = Recipe { width: 64, ..Recipe::default() };
        for stored in [Recipe { width: 64, ..Recipe::of_format_1() }, narrow.clone().for_rules(&rules)] {
            assert!(stored.was_made_by(&narrow, &rules));
            assert!(stored.was_made_by(&Recipe { format: FORMAT, ..stored.clone() }, &rules));
            assert!(!stored.was_made_by(&Recipe::default(), &rules));
            assert!(!stored.was_made_by(&Recipe { nodes: 7, ..narrow.clone() }, &rules));
        }
    }
}
