//! What learning asks of a library of tensors.

use tafl_engine::Rules;
use tafl_evaluation::{Parameters, Shape, Weights};
use tafl_records::Result;

use crate::{Batch, Recipe};

pub trait Backend {
    /// Where it works, such as `cpu`.
    fn device_name(&self) -> &'static str;

    /// A model of this shape for these rules, which is fitted on so many threads.
    fn model(&self, shape: Shape, rules: &Rules, state: &ModelState, recipe: &Recipe, threads: usize)
    -> Box<dyn Model>;
}

/// All that a model needs to carry on as if it had never stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelState {
    pub parameters: Parameters,
    /// Adam's running means of the gradients, and of their squares.
    pub moments: [Parameters; 2],
    pub steps: u64,
}

impl ModelState {
    /// With an optimiser that has taken no step.
    pub fn of(weights: &Weights) -> ModelState {
        let parameters = weights.parameters();
        let zeros = parameters.each_ref().map(|values| vec![0.0; values.len()]);
        ModelState { parameters, moments: [zeros.clone(), zeros], steps: 0 }
    }
}

/// What a model makes of a batch.
pub struct Predictions {
    /// The log-odds of each position's side to move, as the targets are laid out.
    pub logits: Vec<f32>,
    /// The mean cross-entropy of picking the best move from each position's candidates.
    pub policy_loss: Option<f64>,
}

/// A network in full precision, with its optimiser.
pub trait Model {
    fn predict(&self, batch: &Batch) -> Predictions;

    /// Fits one batch, and gives the predictions from before it did.
    fn step(&mut self, batch: &Batch, rate: f64) -> Predictions;

    /// Its parameters. Those that have left the range of the search's network are first pulled back.
    fn parameters(&mut self) -> Result<Parameters>;

    fn state(&self) -> ModelState;
}
