//! A guide that many threads use and teach at once.

use std::sync::{Arc, Mutex, PoisonError};

use tafl_engine::{Dice, Position, Side};
use tafl_evaluation::Weights;
use tafl_records::Result;

use super::ProofGuide;
use super::fit::Fit;
use super::line::{self, Line};

pub(super) struct Tutor {
    winner: Side,
    fit: Mutex<Fit>,
    latest: Mutex<Arc<Weights>>,
}

impl Tutor {
    pub fn new(first: &ProofGuide, dice: Dice) -> Tutor {
        let fit = Mutex::new(Fit::new(&first.weights, first.winner, dice));
        Tutor { winner: first.winner, fit, latest: Mutex::new(first.weights.clone()) }
    }

    pub fn guide(&self) -> ProofGuide {
        ProofGuide { winner: self.winner, weights: self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone() }
    }

    /// Follows one random line from a position, and learns from it at this rate.
    pub fn study(&self, position: &Position, max_plies: usize, rate: f64, dice: Dice) -> Result<Line> {
        let line = line::follow(position, &self.guide(), max_plies, dice);
        let mut fit = self.fit.lock().unwrap_or_else(PoisonError::into_inner);
        if fit.learn(&line.lessons, rate) {
            let weights = Arc::new(fit.weights()?);
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = weights;
        }
        Ok(line)
    }
}
