//! AdamW. libtorch's own keeps its moments where no checkpoint can reach them.

use tch::Tensor;

const DECAYS: [f64; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-8;
/// Keeps the moments of what never has a gradient from decaying into denormals, which are slow.
const GRADIENT_FLOOR: f64 = 1e-15;

/// A tensor of parameters, with the running means of its gradient and of that one's square.
pub struct Variable {
    pub value: Tensor,
    pub moments: [Tensor; 2],
}

impl Variable {
    /// Takes the `nth` step, counting from 1. The gradient is used as scratch.
    pub fn step(&self, mut gradient: Tensor, nth: u64, rate: f64, weight_decay: f64) {
        let _guard = tch::no_grad_guard();
        let [mut mean, mut mean_square] = self.moments.each_ref().map(Tensor::shallow_clone);
        gradient += GRADIENT_FLOOR;
        let _ = mean.lerp_(&gradient, 1.0 - DECAYS[0]);
        let _ = mean_square.lerp_(&gradient.square_(), 1.0 - DECAYS[1]);

        let [mean_bias, square_bias] = DECAYS.map(|decay| 1.0 - decay.powf(nth as f64));
        let mut divisor = mean_square.sqrt_out(&gradient);
        divisor += EPSILON * square_bias.sqrt();
        divisor *= -mean_bias / (rate * square_bias.sqrt());
        let mut value = self.value.shallow_clone();
        value *= 1.0 - rate * weight_decay;
        let _ = value.addcdiv_(&mean, &divisor);
    }
}

#[cfg(test)]
mod tests {
    use tch::nn::{self, OptimizerConfig};
    use tch::{Device, Kind};

    use super::*;

    #[test]
    fn its_steps_are_those_of_libtorchs_adamw() {
        let start = Tensor::from_slice(&[0.5f32, -1.0, 2.0, 1.5]);
        // The last never has a gradient, like the weight of an input that is never on.
        let heard = Tensor::from_slice(&[1f32, 1.0, 1.0, 0.0]);
        let store = nn::VarStore::new(Device::Cpu);
        let theirs = store.root().var_copy("x", &start);
        let mut optimizer = nn::adamw(0.9, 0.999, 0.1).build(&store, 0.05).unwrap();
        let ours = Variable { value: start.copy(), moments: [start.zeros_like(), start.zeros_like()] };
        for nth in 1..=20 {
            optimizer.backward_step(&(theirs.square() * &heard).sum(Kind::Float));
            ours.step(ours.value.detach() * &heard * 2.0, nth, 0.05, 0.1);
        }
        assert!(!ours.value.allclose(&start, 0.1, 0.1, false));
        assert!(ours.value.allclose(&theirs, 1e-4, 1e-5, false), "{:?} {theirs:?}", ours.value);
    }
}
