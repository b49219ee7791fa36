//! What a network is made of, and the tensors that follow from that.

use serde::{Deserialize, Serialize};
use tafl_engine::{Error, Rules};

use super::{InputSet, Inputs, PolicyOutputs};
use crate::vector::LANES;

/// The widest hidden layer. Its output cannot overflow 32 bits.
const MAX_WIDTH: usize = 1024;

/// A network's architecture, on a board of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub inputs: InputSet,
    /// Hidden units.
    pub width: usize,
    /// Whether it also rates moves.
    pub policy: bool,
    /// Whether each side has values of its own: its chance of winning outright, to which a stall adds nothing.
    pub views: bool,
}

impl Default for Shape {
    fn default() -> Shape {
        Shape { inputs: InputSet::default(), width: 128, policy: false, views: false }
    }
}

impl Shape {
    /// Says what is wrong with it, if anything is.
    pub fn check(&self) -> Result<(), Error> {
        let width = self.width;
        if width == 0 || !width.is_multiple_of(LANES) || width > MAX_WIDTH {
            return Err(Error::new(format!(
                "a network's width is a multiple of {LANES} up to {MAX_WIDTH}, not {width}"
            )));
        }
        Ok(())
    }

    /// Those of each tensor. The policy's are empty if it has none.
    pub fn dimensions(&self, rules: &Rules) -> Tensors<Vec<usize>> {
        let policy_outputs = if self.policy { PolicyOutputs::count(rules.size()) } else { 0 };
        let rows = if self.views { 4 } else { 2 };
        Tensors {
            hidden_weights: vec![Inputs::new(self.inputs, rules).count(), self.width],
            hidden_bias: vec![self.width],
            output_weights: vec![rows, self.width],
            output_bias: vec![rows],
            policy_weights: vec![2, self.width, policy_outputs],
            policy_bias: vec![2, policy_outputs],
        }
    }
}

/// Something for each of a network's tensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensors<T> {
    /// A row of `width` for each input.
    pub hidden_weights: T,
    pub hidden_bias: T,
    /// A row of `width` for each side to move. With views, the attackers' two come first.
    pub output_weights: T,
    pub output_bias: T,
    /// For each side to move and each hidden unit, a row of the policy's outputs.
    pub policy_weights: T,
    pub policy_bias: T,
}

impl<T> Tensors<T> {
    pub fn into_array(self) -> [T; 6] {
        [
            self.hidden_weights,
            self.hidden_bias,
            self.output_weights,
            self.output_bias,
            self.policy_weights,
            self.policy_bias,
        ]
    }

    pub fn from_array(array: [T; 6]) -> Tensors<T> {
        let [hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias] = array;
        Tensors { hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias }
    }

    pub fn each_ref(&self) -> Tensors<&T> {
        let Tensors { hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias } = self;
        Tensors { hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias }
    }

    pub fn each_mut(&mut self) -> Tensors<&mut T> {
        let Tensors { hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias } = self;
        Tensors { hidden_weights, hidden_bias, output_weights, output_bias, policy_weights, policy_bias }
    }

    pub fn map<U>(self, each: impl FnMut(T) -> U) -> Tensors<U> {
        Tensors::from_array(self.into_array().map(each))
    }

    pub fn try_map<U, E>(self, each: impl FnMut(T) -> Result<U, E>) -> Result<Tensors<U>, E> {
        let [a, b, c, d, e, f] = self.into_array().map(each);
        Ok(Tensors::from_array([a?, b?, c?, d?, e?, f?]))
    }

    pub fn zip<U>(self, other: Tensors<U>) -> Tensors<(T, U)> {
        let mut others = other.into_array().into_iter();
        self.map(|own| (own, others.next().expect("both have as many")))
    }
}

/// What files call the tensors.
pub const TENSOR_NAMES: Tensors<&str> = Tensors {
    hidden_weights: "hidden.weight",
    hidden_bias: "hidden.bias",
    output_weights: "output.weight",
    output_bias: "output.bias",
    policy_weights: "policy.weight",
    policy_bias: "policy.bias",
};
