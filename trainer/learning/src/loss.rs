//! How far a model is from its targets.

use crate::Batch;

/// The divergence of predictions from targets, by side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    sums: [f64; 2],
    counts: [u64; 2],
}

impl Loss {
    pub fn add(&mut self, batch: &Batch, logits: &[f32]) {
        for ((&side, &target), &logit) in batch.sides.iter().zip(&batch.targets).zip(logits) {
            let surprise = |share: f32| if share > 0.0 { -share * share.ln() } else { 0.0 };
            let cross_entropy = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
            self.sums[side as usize] += f64::from(cross_entropy - surprise(target) - surprise(1.0 - target));
            self.counts[side as usize] += 1;
        }
    }

    /// The attackers', then the defenders'; none for a side that had no position.
    pub fn by_side(&self) -> [Option<f64>; 2] {
        [0, 1].map(|side| (self.counts[side] > 0).then(|| self.sums[side] / self.counts[side] as f64))
    }

    pub fn mean(&self) -> f64 {
        self.sums.iter().sum::<f64>() / self.counts.iter().sum::<u64>().max(1) as f64
    }
}
