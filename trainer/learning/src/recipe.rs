//! The recipe: every choice that shapes a network. `docs/learning.md` says what each is worth.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tafl_evaluation::{InputSet, Weights};
use tafl_files::read_toml;
use tafl_records::{Error, Result, Span};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub format: u32,

    pub width: usize,
    pub king_radius: u8,
    pub line_ends: bool,
    pub king_sights: bool,

    pub nodes: u64,
    pub noise: f64,
    pub opening_plies: Span,
    pub max_plies: usize,
    pub random_moves: f64,
    pub restarts: f64,
    pub earlier_opponents: f64,

    pub lambda: f64,
    pub discount: f64,
    pub skip_captures: bool,

    pub window: usize,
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
        let InputSet { king_radius, line_ends, king_sights } = InputSet::default();
        Recipe {
            format: FORMAT,
            width: Weights::USUAL_WIDTH,
            king_radius,
            line_ends,
            king_sights,
            nodes: 500,
            noise: 0.0,
            opening_plies: Span::new(2, 8),
            max_plies: 250,
            random_moves: 0.02,
            restarts: 0.3,
            earlier_opponents: 0.1,
            lambda: 0.7,
            discount: 0.995,
            skip_captures: true,
            window: 300_000,
            reuse: 6.0,
            batch: 256,
            learning_rate: 0.001,
            final_learning_rate: 0.00003,
            weight_decay: 0.01,
            games_per_update: 32,
            positions_per_generation: 400_000,
            thrift: 40.0,
        }
    }
}

impl Recipe {
    /// The default recipe, with the changes in `path` if there is one.
    pub fn load(path: Option<&Path>) -> Result<Recipe> {
        let Some(path) = path else { return Ok(Recipe::default()) };
        let recipe: Recipe = read_toml(path, FORMAT)?;
        recipe.check().map_err(|cause| Error::input(path.display(), cause))?;
        Ok(recipe)
    }

    /// For a network that knows its game, or one much like it. At the default rate and reuse it would
    /// unlearn more in a few minutes than their games can teach it.
    pub fn polishing() -> Recipe {
        Recipe { learning_rate: 0.0002, reuse: 3.0, ..Recipe::default() }
    }

    pub fn check(&self) -> Result<(), String> {
        Weights::check_width(self.width).map_err(|error| error.to_string())?;
        let ranges = [
            ("king_radius", self.king_radius.into(), 0.0, 18.0),
            ("nodes", self.nodes as f64, 1.0, 1e8),
            ("noise", self.noise, 0.0, 1.0),
            ("max_plies", self.max_plies as f64, 10.0, 10_000.0),
            ("random_moves", self.random_moves, 0.0, 1.0),
            ("restarts", self.restarts, 0.0, 0.95),
            ("earlier_opponents", self.earlier_opponents, 0.0, 1.0),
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

    pub fn inputs(&self) -> InputSet {
        let Recipe { king_radius, line_ends, king_sights, .. } = *self;
        InputSet { king_radius, line_ends, king_sights }
    }

    /// A network that is carried on keeps its own shape.
    pub fn shaped_like(self, network: &Weights) -> Recipe {
        let InputSet { king_radius, line_ends, king_sights } = network.inputs().set();
        Recipe { width: network.width(), king_radius, line_ends, king_sights, ..self }
    }

    /// The rate falls in a straight line as `progress` goes from 0 to 1.
    pub fn rate_at(&self, progress: f64) -> f64 {
        self.learning_rate + (self.final_learning_rate - self.learning_rate) * progress.clamp(0.0, 1.0)
    }
}
