//! How far a model is from its targets.

use crate::{Batch, Predictions};

/// The divergence of predictions from targets, by side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    sums: [f64; 2],
    counts: [u64; 2],
    policy_sum: Option<f64>,
}

impl Loss {
    pub fn add(&mut self, batch: &Batch, predictions: &Predictions) {
        if let Some(mean) = predictions.policy_loss {
            *self.policy_sum.get_or_insert(0.0) += mean * batch.targets.len() as f64;
        }
        for (index, (&target, &logit)) in batch.targets.iter().zip(&predictions.logits).enumerate() {
            let side = usize::from(index * batch.positions() >= batch.attackers * batch.targets.len());
            let surprise = |share: f32| if share > 0.0 { -share * share.ln() } else { 0.0 };
            let cross_entropy = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
            self.sums[side] += f64::from(cross_entropy - surprise(target) - surprise(1.0 - target));
            self.counts[side] += 1;
        }
    }

    /// The attackers', then the defenders'; none for a side that had no position.
    pub fn by_side(&self) -> [Option<f64>; 2] {
        [0, 1].map(|side| (self.counts[side] > 0).then(|| self.sums[side] / self.counts[side] as f64))
    }

    /// None for a network with no policy.
    pub fn of_policy(&self) -> Option<f64> {
        Some(self.policy_sum? / self.counts.iter().sum::<u64>() as f64)
    }

    /// Of the values alone.
    pub fn mean(&self) -> f64 {
        self.sums.iter().sum::<f64>() / self.counts.iter().sum::<u64>().max(1) as f64
    }
}
