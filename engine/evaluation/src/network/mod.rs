//! The network: sparse inputs, one hidden layer of squared clipped units, value heads that give the
//! log-odds of the side to move, and perhaps a policy head.

mod accumulator;
mod carry;
mod file;
mod heads;
mod inputs;
mod king_sights;
mod policy;
mod shape;
mod special_men;
mod symmetry;

use std::sync::Arc;

pub use accumulator::Accumulator;
pub use inputs::{InputSet, Inputs};
use policy::Policy;
pub use policy::{PolicyOutputs, RATING_PER_LOGIT};
pub use shape::{Shape, TENSOR_NAMES, Tensors};
pub use symmetry::Orbits;
use tafl_engine::{Dice, Error, Position, Rules};

use crate::evaluator::Evaluator;
use crate::vector::{Block, InstructionSet, Isa, UNIT_BITS, WithIsa};

/// Output weights are fixed-point numbers with this many bits of fraction.
const OUTPUT_BITS: i32 = 10;
const FRACTION_BITS: Tensors<i32> = Tensors {
    hidden_weights: UNIT_BITS,
    hidden_bias: UNIT_BITS,
    output_weights: OUTPUT_BITS,
    output_bias: OUTPUT_BITS,
    policy_weights: OUTPUT_BITS,
    policy_bias: UNIT_BITS,
};

/// A network's parameters as a trainer has them.
pub type Parameters = Tensors<Vec<f32>>;
/// A trainer keeps every parameter within this of zero, so that 16-bit sums have room.
pub const PARAMETER_LIMIT: f32 = 3.9;

/// A quantised network, and the rules that it was trained for.
#[derive(Clone)]
pub struct Weights {
    rules: Rules,
    origin: String,
    thrift: f64,
    shape: Shape,
    inputs: Inputs,
    hidden_weights: Vec<Block>,
    hidden_bias: Vec<Block>,
    output_weights: Vec<Block>,
    output_bias: Vec<i16>,
    policy: Option<Policy>,
}

impl Weights {
    /// Rounds a trainer's parameters to fixed point.
    pub fn quantise(rules: &Rules, shape: Shape, parameters: &Parameters) -> Result<Weights, Error> {
        let fixed = |(values, bits): (&Vec<f32>, i32)| -> Vec<i16> {
            let scale = f32::from(1i16 << bits);
            let round = |value: f32| (value + 0.5f32.copysign(value)) as i16;
            values.iter().map(|value| round(value.clamp(-PARAMETER_LIMIT, PARAMETER_LIMIT) * scale)).collect()
        };
        Weights::from_tensors(rules.clone(), shape, parameters.each_ref().zip(FRACTION_BITS).map(fixed))
    }

    /// A network that knows nothing. Its units start on the slope of their curve, and its outputs near 0.
    pub fn untrained(rules: &Rules, shape: Shape, seed: u64) -> Result<Weights, Error> {
        shape.check()?;
        let counts = shape.dimensions(rules).map(|dimensions| dimensions.into_iter().product());
        let mut dice = Dice::new(seed);
        let mut normal =
            |count: usize, spread: f64| -> Vec<f32> { (0..count).map(|_| (spread * dice.normal()) as f32).collect() };
        let parameters = Parameters {
            hidden_weights: normal(counts.hidden_weights, 0.01),
            hidden_bias: vec![0.3; shape.width],
            output_weights: normal(2 * shape.width, 0.1).repeat(counts.output_bias / 2),
            output_bias: vec![0.0; counts.output_bias],
            policy_weights: vec![0.0; counts.policy_weights],
            policy_bias: vec![0.0; counts.policy_bias],
        };
        Weights::quantise(rules, shape, &parameters)
    }

    fn from_tensors(rules: Rules, shape: Shape, tensors: Tensors<Vec<i16>>) -> Result<Weights, Error> {
        shape.check()?;
        let counts = shape.dimensions(&rules).map(|dimensions| dimensions.into_iter().product());
        if tensors.each_ref().map(Vec::len) != counts {
            return Err(Error::new("its tensors do not fit its shape"));
        }
        let blocks = |values: &[i16]| values.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Weights {
            origin: String::new(),
            thrift: 0.0,
            shape,
            inputs: Inputs::new(shape.inputs, &rules),
            hidden_weights: blocks(&tensors.hidden_weights),
            hidden_bias: blocks(&tensors.hidden_bias),
            output_weights: blocks(&tensors.output_weights),
            output_bias: tensors.output_bias,
            policy: shape.policy.then(|| Policy::new(rules.size(), &tensors.policy_weights, &tensors.policy_bias)),
            rules,
        })
    }

    fn tensors(&self) -> Tensors<Vec<i16>> {
        let flat = |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).collect();
        let (policy_weights, policy_bias) =
            self.policy.as_ref().map(|policy| policy.tensors(self.shape.width)).unwrap_or_default();
        Tensors {
            hidden_weights: flat(&self.hidden_weights),
            hidden_bias: flat(&self.hidden_bias),
            output_weights: flat(&self.output_weights),
            output_bias: self.output_bias.clone(),
            policy_weights,
            policy_bias,
        }
    }

    /// The parameters, for a trainer to carry on from.
    pub fn parameters(&self) -> Parameters {
        let real = |(values, bits): (Vec<i16>, i32)| {
            values.into_iter().map(|value| f32::from(value) / f32::from(1i16 << bits)).collect()
        };
        self.tensors().zip(FRACTION_BITS).map(real)
    }

    /// The rules that it was trained for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What its maker noted about how it was made.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The same network, with a note of how it was made.
    pub fn with_origin(self, origin: String) -> Weights {
        Weights { origin, ..self }
    }

    /// The thrift that it plays with. A quiet limit makes a dead ending a
    /// true draw, which the attackers may rightly want, so under one it has none.
    pub fn thrift_under(&self, rules: &Rules) -> f64 {
        if rules.quiet_limit().is_none() { self.thrift } else { 0.0 }
    }

    /// The same network, to be played with this thrift.
    pub fn with_thrift(self, thrift: f64) -> Weights {
        Weights { thrift, ..self }
    }

    /// What it is made of.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether it was trained for these rules. If not, the error says which it was trained for.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        if self.rules.same_board_game(rules) {
            return Ok(());
        }
        let keys = self.rules.differing_keys(rules).join(", ");
        Err(Error::new(format!(
            "it was trained for {}, which differs from {} in {keys}",
            self.rules.name(),
            rules.name()
        )))
    }

    /// Its score for the side to move, on a board of its size.
    pub fn evaluate(self: &Arc<Self>, position: &Position) -> i32 {
        struct Evaluate<'a>(Accumulator, &'a Position);
        impl WithIsa for Evaluate<'_> {
            type Output = i32;

            fn run<I: Isa>(mut self, isa: I) -> i32 {
                self.0.reset(self.1);
                self.0.evaluate(isa, self.1)
            }
        }
        InstructionSet::best().dispatch(Evaluate(Accumulator::new(self.clone()), position))
    }
}
