//! The network in libtorch, and one step of fitting it.

use tafl_engine::Rules;
use tafl_evaluation::{Orbits, PARAMETER_LIMIT, Parameters, Shape, Tensors};
use tafl_records::{Error, Result};
use tafl_trainer::{Batch, CANDIDATES, Model, ModelState, Predictions, Recipe, Sparse};
use tch::{Device, Kind, Reduction, Tensor};

use crate::adam::Variable;
use crate::tied::Tied;

/// Adam's first steps are wild, since it has no history to scale them by.
const WARM_UP_STEPS: f64 = 100.0;

pub struct TorchModel {
    shape: Shape,
    device: Device,
    variables: Tensors<Tied>,
    steps: u64,
    weight_decay: f64,
    policy_weight: f64,
}

fn values(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor.copy_data(&mut values, tensor.numel());
    values
}

fn side_counts(batch: &Batch) -> [i64; 2] {
    [batch.attackers, batch.positions() - batch.attackers].map(|count| count as i64)
}

impl TorchModel {
    /// A network that starts symmetric stays so.
    pub fn new(shape: Shape, rules: &Rules, state: &ModelState, recipe: &Recipe, device: Device) -> TorchModel {
        let tensors = |set: &Parameters| {
            set.each_ref().zip(shape.dimensions(rules)).map(|(values, dimensions)| {
                let dimensions: Vec<i64> = dimensions.into_iter().map(|length| length as i64).collect();
                Tensor::from_slice(values).reshape(dimensions).to(device)
            })
        };
        let moments = tensors(&state.moments[0]).zip(tensors(&state.moments[1]));
        let orbits = shape.orbits(rules);
        let is_symmetric = orbits.are_level_in(&state.parameters);
        let variable = |((value, moments), orbits): ((Tensor, (Tensor, Tensor)), Orbits)| {
            Tied::new(Variable { value, moments: moments.into() }, is_symmetric.then_some(&orbits))
        };
        TorchModel {
            shape,
            device,
            variables: tensors(&state.parameters).zip(moments).zip(orbits).map(variable),
            steps: state.steps,
            weight_decay: recipe.weight_decay,
            policy_weight: recipe.policy_weight,
        }
    }

    fn tensor<T: tch::kind::Element>(&self, values: &[T]) -> Tensor {
        Tensor::from_slice(values).to(self.device)
    }

    /// `sparse` times `dense`.
    fn product(&self, sparse: &Sparse, dense: &Tensor) -> Tensor {
        let columns = self.tensor(&sparse.columns);
        let starts = self.tensor(&sparse.starts);
        Tensor::embedding_bag(dense, &columns, &starts, false, 0, false, None::<Tensor>, true).0
    }

    /// Each candidate move's logit.
    fn ratings(&self, units: &Tensor, batch: &Batch) -> Tensor {
        let Tensors { policy_weights, policy_bias, .. } = &self.variables;
        let weights = policy_weights.value.unbind(0);
        let bias = policy_bias.value.unbind(0);
        let counts = side_counts(batch);
        let candidates = self.tensor(batch.candidates.as_flattened().as_flattened()).view([-1, 4 * CANDIDATES as i64]);
        let units = units.split_with_sizes(counts, 0);
        let candidates = candidates.split_with_sizes(counts, 0);
        let of_side = |side: usize| bias[side].addmm(&units[side], &weights[side]).gather(1, &candidates[side], false);
        Tensor::cat(&[of_side(0), of_side(1)], 0).view([-1, 4, CANDIDATES as i64]).sum_dim_intlist(
            1,
            false,
            Kind::Float,
        )
    }

    /// The loss and the predictions, from the first layer's sums.
    fn forward(&self, sums: &Tensor, batch: &Batch) -> (Tensor, Predictions) {
        let Tensors { hidden_bias, output_weights, output_bias, .. } = &self.variables;
        let clipped = (sums + &hidden_bias.value).clamp(0.0, 1.0);
        let units = &clipped * &clipped;
        // By position, by view, and by side to move.
        let outputs = units.linear(&output_weights.value, Some(&output_bias.value));
        let outputs = outputs.view([batch.positions() as i64, -1, 2]).split_with_sizes(side_counts(batch), 0);
        let logits = Tensor::cat(&[outputs[0].select(2, 0), outputs[1].select(2, 1)], 0).flatten(0, 1);
        let targets = self.tensor(&batch.targets);
        let mut loss = logits.binary_cross_entropy_with_logits::<Tensor>(&targets, None, None, Reduction::Sum)
            / batch.positions() as f64;
        let mut predictions = Predictions { logits: values(&logits), policy_loss: None };
        if self.shape.policy {
            let policy_loss = -self.ratings(&units, batch).log_softmax(1, Kind::Float).select(1, 0).mean(Kind::Float);
            predictions.policy_loss = Some(policy_loss.double_value(&[]));
            loss += self.policy_weight * policy_loss;
        }
        (loss, predictions)
    }

    /// The first layer's gradient is the transposed inputs times the gradient of its sums. That is
    /// one more sparse product, several times faster than libtorch's own way back through the first.
    fn gradients(&self, batch: &Batch) -> (Vec<(&Tied, Tensor)>, Predictions) {
        let [first, others @ ..] = self.variables.each_ref().into_array();
        let others = others.into_iter().filter(|variable| variable.value.numel() > 0);
        let sums = self.product(&batch.inputs, &first.value.detach()).set_requires_grad(true);
        let (loss, predictions) = self.forward(&sums, batch);
        let leaves: Vec<&Tensor> = [&sums].into_iter().chain(others.clone().map(|variable| &variable.value)).collect();
        let mut gradients = Tensor::run_backward(&[loss], &leaves, false, false);
        gradients[0] = self.product(&batch.transposed, &gradients[0]);
        ([first].into_iter().chain(others).zip(gradients).collect(), predictions)
    }
}

impl Model for TorchModel {
    fn predict(&self, batch: &Batch) -> Predictions {
        tch::no_grad(|| self.forward(&self.product(&batch.inputs, &self.variables.hidden_weights.value), batch).1)
    }

    fn step(&mut self, batch: &Batch, rate: f64) -> Predictions {
        self.steps += 1;
        let rate = rate * (self.steps as f64 / WARM_UP_STEPS).min(1.0);
        let (gradients, predictions) = self.gradients(batch);
        for (variable, gradient) in gradients {
            variable.step(gradient, self.steps, rate, self.weight_decay);
        }
        predictions
    }

    fn parameters(&mut self) -> Result<Parameters> {
        self.variables.each_ref().map(|variable| variable.clamp(PARAMETER_LIMIT.into()));
        let parameters = self.variables.each_ref().map(|variable| values(&variable.value));
        if parameters.output_bias.iter().any(|bias| bias.is_nan()) {
            return Err(Error::Input("training diverged; lower `learning_rate` in the recipe".to_owned()));
        }
        Ok(parameters)
    }

    fn state(&self) -> ModelState {
        let variables = self.variables.each_ref();
        ModelState {
            parameters: variables.map(|variable| values(&variable.value)),
            moments: [0, 1].map(|moment| variables.map(|variable| values(&variable.moment(moment)))),
            steps: self.steps,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tafl_engine::{Dice, Game, Move, MoveList, Position, Rules, RulesBuilder, Side};
    use tafl_evaluation::{Accumulator, Evaluator, RATING_PER_LOGIT, Weights};
    use tafl_trainer::Encoder;

    use super::*;

    /// With no symmetry, so that a batch holds its positions as they are.
    fn lopsided() -> Rules {
        let mut builder = RulesBuilder::preset("copenhagen").unwrap();
        builder.set("zones.odd.squares", "b3").unwrap();
        builder.set("zones.odd.crossed_by", "king").unwrap();
        builder.build().unwrap()
    }

    fn nearest_to_a1(position: &Position) -> Move {
        position.legal_moves().into_iter().min_by_key(|mv| mv.to()).unwrap()
    }

    /// A model that has learned who is ahead in men and to head for a1, and positions that it has not seen.
    fn fitted() -> (TorchModel, Vec<Position>, Batch) {
        let recipe = Recipe { views: Some(false), ..Recipe::default() };
        let (mut dice, rules) = (Dice::new(1), lopsided());
        let state = ModelState::of(&tafl_trainer::start::blank(&rules, &recipe, 1).unwrap());
        let mut model = TorchModel::new(recipe.shape(), &rules, &state, &recipe, Device::Cpu);
        let encoder = Encoder::new(&rules, recipe.shape());
        let mut draw = || {
            let position = |_| Game::new(&rules).after_random_plies(dice.below(150), &mut dice).position().clone();
            let mut positions: Vec<Position> = (0..256).map(position).collect();
            positions.sort_by_key(|position| position.side_to_move() == Side::Defenders);
            let sample = |position: &Position| {
                let lead = 2.0 * position.men(Side::Defenders) as f64 - position.men(Side::Attackers) as f64;
                let score = (0.5 + lead / 8.0).clamp(0.0, 1.0);
                encoder.sample(position, [score; 2], nearest_to_a1(position), &mut MoveList::new()).unwrap()
            };
            let samples: Vec<_> = positions.iter().map(sample).collect();
            (positions, encoder.batch(&Vec::from_iter(&samples), &mut dice))
        };
        (0..400).for_each(|_| drop(model.step(&draw().1, 0.003)));
        let (positions, batch) = draw();
        (model, positions, batch)
    }

    fn quantised(model: &mut TorchModel) -> Arc<Weights> {
        Arc::new(Weights::quantise(&lopsided(), model.shape, &model.parameters().unwrap()).unwrap())
    }

    #[test]
    fn the_quantised_network_is_within_two_points_of_libtorchs_and_half_a_point_on_average() {
        let (mut model, positions, batch) = fitted();
        let network = Arc::new(tafl_agents::Network::from(Weights::clone(&quantised(&mut model))));
        let exact: Vec<f64> =
            model.predict(&batch).logits.iter().map(|&logit| 1.0 / (1.0 + f64::from(-logit).exp())).collect();
        assert!(exact.iter().any(|&score| score < 0.2) && exact.iter().any(|&score| score > 0.8));
        let error = |(position, exact): (&Position, &f64)| (network.evaluate(position).expected() - exact).abs();
        let errors: Vec<f64> = positions.iter().zip(&exact).map(error).collect();
        assert!(errors.iter().all(|&error| error < 0.02), "{errors:?}");
        assert!(errors.iter().sum::<f64>() / (errors.len() as f64) < 0.005);
    }

    #[test]
    fn the_search_rates_moves_as_the_policy_has_learned_to() {
        let (mut model, positions, batch) = fitted();
        assert!(model.predict(&batch).policy_loss.unwrap() < 1.5);
        let mut accumulator = Accumulator::new(quantised(&mut model));
        let mut chance_of_the_best = |position: &Position| {
            let moves = position.legal_moves();
            let mut ratings = vec![0; moves.len()];
            accumulator.reset(position);
            accumulator.rate_moves(position, &moves, &mut ratings);
            let odds = |rating: &i32| (f64::from(*rating) / f64::from(RATING_PER_LOGIT)).exp();
            let best = moves.iter().position(|&mv| mv == nearest_to_a1(position)).unwrap();
            odds(&ratings[best]) / ratings.iter().map(odds).sum::<f64>()
        };
        let mean = positions.iter().map(&mut chance_of_the_best).sum::<f64>() / positions.len() as f64;
        assert!(mean > 0.2, "{mean}, where a guess would have 0.01");
    }

    #[test]
    fn a_network_is_symmetric_after_fitting_if_it_was_before() {
        let (rules, mut dice) = (Rules::preset("brandubh").unwrap(), Dice::new(0));
        for symmetric in [false, true] {
            let recipe = Recipe { symmetric, ..Recipe::default() };
            let before = ModelState::of(&tafl_trainer::start::blank(&rules, &recipe, 1).unwrap());
            let mut model = TorchModel::new(recipe.shape(), &rules, &before, &recipe, Device::Cpu);
            let encoder = Encoder::new(&rules, recipe.shape());
            let position = Game::new(&rules).after_random_plies(5, &mut dice).position().clone();
            let sample = encoder.sample(&position, [0.9; 2], nearest_to_a1(&position), &mut MoveList::new()).unwrap();
            let batch = encoder.batch(&[&sample], &mut dice);
            (0..200).for_each(|_| drop(model.step(&batch, 0.003)));
            assert!((model.predict(&batch).logits[0].abs() - 9f32.ln()).abs() < 0.1);
            let tensors = recipe.shape().orbits(&rules).zip(model.parameters().unwrap());
            let are_level = tensors.map(|(orbits, values)| orbits.are_level_in(&values)).into_array();
            assert_eq!(are_level, [symmetric, symmetric, symmetric, true, symmetric, symmetric]);
        }
    }

    #[test]
    fn the_first_layers_gradient_is_the_one_that_autograd_finds() {
        let (model, _, batch) = fitted();
        let ours = model.gradients(&batch).0.swap_remove(0).1;
        let weights = &model.variables.hidden_weights.value;
        model.forward(&model.product(&batch.inputs, weights), &batch).0.backward();
        assert!(ours.abs().max().double_value(&[]) > 1e-4);
        assert!(ours.allclose(&weights.grad(), 1e-3, 1e-7, false));
    }
}
