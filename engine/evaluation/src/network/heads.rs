//! Giving a network other heads on the same hidden layer.

use tafl_engine::Error;

use super::{Parameters, Shape, Weights};

impl Weights {
    /// The same network with a policy or without, and with views or without. A new policy rates all
    /// moves alike, new views are copies of the one value, and one value is the mean of the views.
    pub fn with_heads(&self, policy: bool, views: bool) -> Result<Weights, Error> {
        let shape = Shape { policy, views, ..self.shape };
        let old = self.parameters();
        let counts = shape.dimensions(&self.rules).map(|dimensions| dimensions.into_iter().product());
        let outputs = |old: Vec<f32>| match (self.shape.views, views) {
            (false, true) => old.repeat(2),
            (true, false) => old.iter().zip(&old[old.len() / 2..]).map(|(one, other)| (one + other) / 2.0).collect(),
            _ => old,
        };
        let mut new =
            Parameters { output_weights: outputs(old.output_weights), output_bias: outputs(old.output_bias), ..old };
        new.policy_weights.resize(counts.policy_weights, 0.0);
        new.policy_bias.resize(counts.policy_bias, 0.0);
        Ok(Weights::quantise(&self.rules, shape, &new)?.with_thrift(self.thrift))
    }
}
