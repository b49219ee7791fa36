//! The network in libtorch, and one step of fitting it.

use tafl_engine::Rules;
use tafl_evaluation::{InputSet, Parameters, Weights};
use tafl_records::{Error, Result};
use tafl_trainer::{Batch, Model, Recipe, Sparse};
use tch::nn::{self, OptimizerConfig};
use tch::{Device, Reduction, Tensor};

/// Adam's first steps are wild, since it has no history to scale them by.
const WARM_UP_STEPS: f64 = 100.0;
/// Keeps Adam's averages for unseen inputs from decaying into denormals, which are slow.
const GRADIENT_FLOOR: f64 = 1e-15;

pub struct TorchModel {
    rules: Rules,
    inputs: InputSet,
    device: Device,
    hidden_weights: Tensor,
    hidden_bias: Tensor,
    output_weights: Tensor,
    output_bias: Tensor,
    optimizer: nn::Optimizer,
    steps: u64,
}

fn values(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor.copy_data(&mut values, tensor.numel());
    values
}

impl TorchModel {
    pub fn new(network: &Weights, recipe: &Recipe, device: Device) -> Result<TorchModel> {
        let store = nn::VarStore::new(device);
        let (parameters, width) = (network.parameters(), network.width() as i64);
        let variable = |name, values: &[f32], shape: &[i64]| {
            store.root().var_copy(name, &Tensor::from_slice(values).reshape(shape))
        };
        let hidden_weights = variable("hidden_weights", &parameters.hidden_weights, &[-1, width]);
        // Gives it a gradient for `step` to overwrite.
        hidden_weights.sum(tch::Kind::Float).backward();
        Ok(TorchModel {
            rules: network.rules().clone(),
            inputs: network.inputs().set(),
            device,
            hidden_weights,
            hidden_bias: variable("hidden_bias", &parameters.hidden_bias, &[width]),
            output_weights: variable("output_weights", &parameters.output_weights, &[2, width]),
            output_bias: variable("output_bias", &parameters.output_bias, &[2]),
            optimizer: nn::adamw(0.9, 0.999, recipe.weight_decay)
                .build(&store, 0.0)
                .map_err(|error| Error::System(format!("libtorch: {error}")))?,
            steps: 0,
        })
    }

    /// `sparse` times `dense`.
    fn product(&self, sparse: &Sparse, dense: &Tensor) -> Tensor {
        let [columns, starts] =
            [&sparse.columns, &sparse.starts].map(|values| Tensor::from_slice(values).to(self.device));
        Tensor::embedding_bag(&dense.detach(), &columns, &starts, false, 0, false, None::<Tensor>, true).0
    }

    fn logits(&self, sums: &Tensor, batch: &Batch) -> Tensor {
        let clipped = (sums + &self.hidden_bias).clamp(0.0, 1.0);
        let heads = (&clipped * &clipped).linear(&self.output_weights, Some(&self.output_bias));
        heads.gather(1, &Tensor::from_slice(&batch.sides).to(self.device).unsqueeze(1), false).squeeze_dim(1)
    }

    /// The first layer's gradient is the transposed inputs times the gradient of its sums. That is
    /// one more sparse product, several times faster than libtorch's own way back through the first.
    fn find_gradients(&mut self, batch: &Batch) -> Vec<f32> {
        [&mut self.hidden_bias, &mut self.output_weights, &mut self.output_bias]
            .into_iter()
            .for_each(Tensor::zero_grad);
        let sums = self.product(&batch.inputs, &self.hidden_weights).set_requires_grad(true);
        let logits = self.logits(&sums, batch);
        let targets = Tensor::from_slice(&batch.targets).to(self.device);
        logits.binary_cross_entropy_with_logits::<Tensor>(&targets, None, None, Reduction::Mean).backward();
        let gradient = self.product(&batch.inputs.transposed(self.hidden_weights.size()[0] as usize), &sums.grad());
        let _ = gradient.add_scalar_out(&self.hidden_weights.grad(), GRADIENT_FLOOR);
        values(&logits)
    }
}

impl Model for TorchModel {
    fn predict(&self, batch: &Batch) -> Vec<f32> {
        values(&tch::no_grad(|| self.logits(&self.product(&batch.inputs, &self.hidden_weights), batch)))
    }

    fn step(&mut self, batch: &Batch, rate: f64) -> Vec<f32> {
        let predictions = self.find_gradients(batch);
        self.steps += 1;
        self.optimizer.set_lr(rate * (self.steps as f64 / WARM_UP_STEPS).min(1.0));
        self.optimizer.step();
        predictions
    }

    fn quantised(&mut self) -> Result<Weights> {
        let limit = f64::from(Parameters::LIMIT);
        let tensors =
            [&mut self.hidden_weights, &mut self.hidden_bias, &mut self.output_weights, &mut self.output_bias];
        let [hidden_weights, hidden_bias, output_weights, output_bias] =
            tensors.map(|tensor| values(&tch::no_grad(|| tensor.clamp_(-limit, limit))));
        if output_bias.iter().any(|bias| bias.is_nan()) {
            return Err(Error::Input("training diverged; lower `learning_rate` in the recipe".to_owned()));
        }
        Ok(Weights::quantise(
            &self.rules,
            self.inputs,
            &Parameters { hidden_weights, hidden_bias, output_weights, output_bias },
        )?)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tafl_engine::{Dice, Position, Side};

    use super::*;
    use tafl_trainer::{Batcher, Sample};

    /// A model that has learned who is ahead in men, and positions that it has not seen.
    fn fitted() -> (TorchModel, Vec<Position>, Batch) {
        let (mut dice, recipe) = (Dice::new(1), Recipe::default());
        let mut builder = tafl_engine::RulesBuilder::preset("copenhagen").unwrap();
        builder.set("zones.odd.squares", "b3").unwrap();
        builder.set("zones.odd.crossed_by", "king").unwrap();
        let lopsided = builder.build().unwrap();
        let network = tafl_trainer::start::blank(&lopsided, &recipe, 1).unwrap();
        let (mut model, batcher) =
            (TorchModel::new(&network, &recipe, Device::Cpu).unwrap(), Batcher::new(&lopsided, &network.inputs()));
        let mut draw = || {
            let position =
                |_| tafl_engine::Game::new(&lopsided).after_random_plies(dice.below(150), &mut dice).position().clone();
            let positions: Vec<Position> = (0..256).map(position).collect();
            let lead = |position: &Position| {
                0.5 + (2.0 * position.men(Side::Defenders) as f64 - position.men(Side::Attackers) as f64) / 8.0
            };
            let samples: Vec<Sample> = positions
                .iter()
                .map(|position| Sample::new(&network.inputs(), position).with_target(lead(position).clamp(0.0, 1.0)))
                .collect();
            (positions, batcher.batch(&samples, &mut dice))
        };
        (0..400).for_each(|_| drop(model.step(&draw().1, 0.003)));
        let (positions, batch) = draw();
        (model, positions, batch)
    }

    #[test]
    fn the_quantised_network_is_within_two_points_of_libtorchs_and_half_a_point_on_average() {
        let (mut model, positions, batch) = fitted();
        let network = Arc::new(tafl_agents::Network::from(model.quantised().unwrap()));
        let exact: Vec<f64> =
            model.predict(&batch).iter().map(|&logit| 1.0 / (1.0 + f64::from(-logit).exp())).collect();
        assert!(exact.iter().any(|&score| score < 0.2) && exact.iter().any(|&score| score > 0.8));
        let error = |(position, exact): (&Position, &f64)| (network.evaluate(position).expected() - exact).abs();
        let errors: Vec<f64> = positions.iter().zip(&exact).map(error).collect();
        assert!(errors.iter().all(|&error| error < 0.02), "{errors:?}");
        assert!(errors.iter().sum::<f64>() / (errors.len() as f64) < 0.005);
    }

    #[test]
    fn the_first_layers_gradient_is_the_one_that_autograd_finds() {
        let (mut model, _, batch) = fitted();
        model.find_gradients(&batch);
        let ours = model.hidden_weights.grad().copy();
        model.hidden_weights.zero_grad();
        let [columns, starts] = [&batch.inputs.columns, &batch.inputs.starts].map(|values| Tensor::from_slice(values));
        let sums =
            Tensor::embedding_bag(&model.hidden_weights, &columns, &starts, false, 0, false, None::<Tensor>, true).0;
        let targets = Tensor::from_slice(&batch.targets);
        model
            .logits(&sums, &batch)
            .binary_cross_entropy_with_logits::<Tensor>(&targets, None, None, Reduction::Mean)
            .backward();
        assert!(ours.abs().max().double_value(&[]) > 1e-4);
        assert!(ours.allclose(&model.hidden_weights.grad(), 1e-3, 1e-7, false));
    }
}
