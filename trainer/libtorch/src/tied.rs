//! A tensor of parameters, some of which may be tied to have one value.

use tafl_evaluation::Orbits;
use tch::{Device, Kind, Tensor};

use crate::adam::Variable;

/// [`Orbits`], as indices for `take`.
struct Ties {
    members: Tensor,
    of_parameter: Tensor,
}

pub struct Tied {
    /// Every parameter, as the network uses them.
    pub value: Tensor,
    /// One for each orbit. Without ties it shares the memory of `value`.
    free: Variable,
    ties: Option<Ties>,
}

fn indices(indices: &[usize], device: Device) -> Tensor {
    Tensor::from_slice(&Vec::from_iter(indices.iter().map(|&index| index as i64))).to(device)
}

impl Tied {
    /// Without orbits, each parameter is free.
    pub fn new(whole: Variable, orbits: Option<&Orbits>) -> Tied {
        let Variable { value, moments } = whole;
        let ties =
            orbits.filter(|orbits| orbits.count() < value.numel()).map(|Orbits { members, of_parameter }| Ties {
                members: indices(&members.concat(), value.device()).view([members.len() as i64, -1]),
                of_parameter: indices(of_parameter, value.device()).view_as(&value),
            });
        let pick = |whole: Tensor| ties.as_ref().map_or(whole.detach(), |ties| whole.take(&ties.members.get(0)));
        let free = Variable { value: pick(value.shallow_clone()), moments: moments.map(pick) };
        let tied = Tied { value: value.set_requires_grad(true), free, ties };
        tied.refresh();
        tied
    }

    fn refresh(&self) {
        if let Some(ties) = &self.ties {
            let _ = self.free.value.take_out(&self.value.detach(), &ties.of_parameter);
        }
    }

    /// As [`Variable::step`], given the gradient of every parameter.
    pub fn step(&self, gradient: Tensor, nth: u64, rate: f64, weight_decay: f64) {
        let mean = self.ties.as_ref().map(|ties| gradient.take(&ties.members).mean_dim(0, false, Kind::Float));
        self.free.step(mean.unwrap_or(gradient), nth, rate, weight_decay);
        self.refresh();
    }

    pub fn clamp(&self, limit: f64) {
        let _ = self.free.value.detach().clamp_(-limit, limit);
        self.refresh();
    }

    /// One of Adam's two moments, for every parameter.
    pub fn moment(&self, which: usize) -> Tensor {
        let free = &self.free.moments[which];
        self.ties.as_ref().map_or(free.shallow_clone(), |ties| free.take(&ties.of_parameter))
    }
}
