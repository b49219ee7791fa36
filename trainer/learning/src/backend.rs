//! What learning asks of a library of tensors.

use tafl_evaluation::Weights;
use tafl_records::Result;

use crate::{Batch, Recipe};

pub trait Backend {
    /// Where it works, such as `cpu`.
    fn device_name(&self) -> &'static str;

    /// A model that starts from `weights`, and is fitted on so many threads.
    fn model(&self, weights: &Weights, recipe: &Recipe, threads: usize) -> Result<Box<dyn Model>>;
}

/// A network in full precision, with its optimiser.
pub trait Model {
    /// The log-odds of each position's side to move.
    fn predict(&self, batch: &Batch) -> Vec<f32>;

    /// Fits one batch, and gives the predictions from before it did.
    fn step(&mut self, batch: &Batch, rate: f64) -> Vec<f32>;

    /// The network as the search will have it. Parameters that have left its range are pulled back.
    fn quantised(&mut self) -> Result<Weights>;
}
