//! A model, and the threads that make batches for it.

use rayon::prelude::*;
use tafl_engine::{Dice, Rules};
use tafl_evaluation::{Shape, Weights};
use tafl_records::{Error, Result};

use crate::loss::Loss;
use crate::samples::{Encoder, Sample};
use crate::{Backend, Model, ModelState, Recipe};

const BATCHES_PER_THREAD: usize = 4;

pub struct Fitter {
    rules: Rules,
    shape: Shape,
    encoder: Encoder,
    model: Box<dyn Model>,
    pool: rayon::ThreadPool,
}

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::System(format!("could not start {threads} threads: {error}")))
}

impl Fitter {
    /// For a network like `like`, from `state`.
    pub fn new(
        like: &Weights,
        state: &ModelState,
        recipe: &Recipe,
        backend: &dyn Backend,
        threads: usize,
    ) -> Result<Fitter> {
        let (rules, shape) = (like.rules().clone(), like.shape());
        Ok(Fitter {
            encoder: Encoder::new(&rules, shape),
            model: backend.model(shape, &rules, state, recipe, threads),
            pool: thread_pool(threads)?,
            rules,
            shape,
        })
    }

    /// Takes a step on each batch of samples, in order. The threads do not change the result.
    pub fn fit(&mut self, batches: &[Vec<&Sample>], rate: f64, loss: &mut Loss, dice: &mut Dice) {
        for some in batches.chunks(BATCHES_PER_THREAD * self.pool.current_num_threads()) {
            let (encoder, seeds): (_, Vec<u64>) = (&self.encoder, some.iter().map(|_| dice.bits()).collect());
            let encode = |(samples, seed): (&Vec<&Sample>, u64)| encoder.batch(samples, &mut Dice::new(seed));
            for batch in self.pool.install(|| some.par_iter().zip(seeds).map(encode).collect::<Vec<_>>()) {
                loss.add(&batch, &self.model.step(&batch, rate));
            }
        }
    }

    pub fn loss_on(&self, samples: &[Sample]) -> Loss {
        let (mut loss, mut dice) = (Loss::default(), Dice::new(0));
        for samples in samples.chunks(4096) {
            let batch = self.encoder.batch(&Vec::from_iter(samples), &mut dice);
            loss.add(&batch, &self.model.predict(&batch));
        }
        loss
    }

    /// The network as the search will have it.
    pub fn network(&mut self) -> Result<Weights> {
        Ok(Weights::quantise(&self.rules, self.shape, &self.model.parameters()?)?)
    }

    pub fn state(&self) -> ModelState {
        self.model.state()
    }
}
