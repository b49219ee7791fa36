//! Learning: a [`Recipe`], positions and their targets, [`Learning`] by self-play and [`Training`] on
//! recorded games. The arithmetic of fitting is a [`Backend`]'s, so this crate needs no libtorch.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod ancestor;
mod backend;
mod fitter;
mod kept;
mod learn;
mod loss;
mod recipe;
mod replay_buffer;
mod samples;
mod sources;
pub mod start;
mod targets;
mod train;

pub use ancestor::Ancestor;
pub use backend::{Backend, Model, ModelState, Predictions};
pub use learn::{Learning, LearningReport, Length};
pub use recipe::Recipe;
pub use samples::{Batch, CANDIDATES, Encoder, Sample, Sparse};
pub use sources::Source;
pub use train::{Epoch, Training, TrainingReport};

fn shuffled<T>(items: impl IntoIterator<Item = T>, dice: &mut tafl_engine::Dice) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    (1..items.len()).for_each(|index| items.swap(index, dice.below(index + 1)));
    items
}
